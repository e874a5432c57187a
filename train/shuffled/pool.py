"""The sentences that shuffled problems are drawn from: known writers', and a download's."""

import itertools
import random
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from styleseam.errors import StyleseamError
from train.corpus.problems import Problem
from train.corpus.writers import Writer, by_genre, passages_of
from train.splicing.cuts import split_sentences

STORIES = ("fanfiction", "fiction")
SENTENCE_WORDS = (6, 100)
WRITER_WORDS = 3600  # or more, where a genre has too few writers for its share


@dataclass(frozen=True)
class Scene:
    """A passage. `rows` are its sentences' places in the pool."""

    topic: str | None
    rows: range


@dataclass(frozen=True, eq=False)
class Storyteller:
    """A writer's passages in the pool."""

    genre: str
    scenes: Sequence[Scene]

    @property
    def topics(self) -> list[str | None]:
        return [scene.topic for scene in self.scenes]


@dataclass(frozen=True, eq=False)
class Given:
    """A downloaded problem. Each run stands for an author: the truth does not say who returns."""

    level: str
    runs: Sequence[Storyteller]


@dataclass(frozen=True)
class Pool:
    """All sentences in one list, and the authors and downloaded problems that point into it."""

    sentences: list[str] = field(default_factory=list)
    authors: list[Storyteller] = field(default_factory=list)
    given: list[Given] = field(default_factory=list)

    @classmethod
    def of(cls, writers: Sequence[Writer], problems: Sequence[Problem], words: int) -> "Pool":
        """Gathers about so many `words` from each genre, and all of the problems."""
        pool = cls()
        for members in by_genre(writers).values():
            pool._add_genre(members, words)
        for problem in problems:
            pool._add_problem(problem)
        return pool

    def _add_genre(self, writers: Sequence[Writer], words: int) -> None:
        share = max(WRITER_WORDS, words // len(writers))
        longest_first = sorted(writers, key=lambda writer: -min(share, writer.count_words()))
        for writer in longest_first[: max(2, words // share)]:
            scenes = self._scenes(writer, share)
            if scenes:
                self.authors.append(Storyteller(writer.genre, scenes))

    def _add_problem(self, problem: Problem) -> None:
        edges = [0, *np.flatnonzero(problem.changes) + 1, len(problem.units)]
        runs = []
        for start, end in itertools.pairwise(edges):
            scene = self._scene(None, problem.units[start:end])
            runs.append(Storyteller(problem.corpus, [scene]))
        self.given.append(Given(problem.level, runs))

    def _scenes(self, writer: Writer, words: int) -> list[Scene]:
        """Adds a writer's passages in random order, until they have given so many words."""
        shortest, longest = SENTENCE_WORDS
        passages = passages_of([writer])
        scenes = []
        for passage in random.Random(writer.name).sample(passages, len(passages)):
            if words <= 0:
                break
            sentences = [sentence.split() for sentence in split_sentences(passage.text).sentences]
            kept = [sentence for sentence in sentences if shortest <= len(sentence) <= longest]
            words -= sum(map(len, kept))
            if kept:
                scenes.append(self._scene(passage.topic, [" ".join(sentence) for sentence in kept]))
        return scenes

    def _scene(self, topic: str | None, sentences: Sequence[str]) -> Scene:
        self.sentences.extend(sentences)
        return Scene(topic, range(len(self.sentences) - len(sentences), len(self.sentences)))


def storytellers(writers: Sequence[Writer], genres: Sequence[str]) -> list[Writer]:
    """Returns the writers of `genres`: by default of STORIES or, if there are none, of all."""
    for unknown in set(genres) - {writer.genre for writer in writers}:
        raise StyleseamError(f"there is no genre named {unknown} among the writers")
    return [writer for writer in writers if writer.genre in (genres or STORIES)] or list(writers)
