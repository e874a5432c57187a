"""The sentences that shuffled problems are made of: known writers', and a download's."""

import itertools
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from styleseam.errors import StyleseamError
from train.corpus.problems import Problem
from train.corpus.writers import Writer, by_genre
from train.shuffled.fandoms import Names
from train.splicing.cuts import split_sentences

STORIES = ("fanfiction", "fiction", "tales")
LONG_SENTENCE = 100  # characters; PAN 2026 has none that are shorter
SHORT_SENTENCE = 45  # characters
LONGEST_SENTENCE = 600  # characters
SHORT_FANDOMS = 0.1  # the share of fandoms whose short sentences are kept too
RECAST_FANDOMS = 0.8  # the share of invented fandoms whose writers share their characters
FANDOM_WRITERS = 8
REAL_FANDOM = 4  # writers on one topic, with two passages or more each
WRITER_WORDS = 4000  # or more, where a genre has too few writers for its share


@dataclass(frozen=True, eq=False)
class Storyteller:
    """One writer's passages in one fandom. Each of `scenes` is a passage's rows in the pool."""

    genre: str
    fandom: str
    scenes: Sequence[range]

    @property
    def rows(self) -> np.ndarray:
        return np.concatenate(self.scenes)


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
        """Adds the real fandoms of a genre, and gathers its other passages into invented ones."""
        genre = writers[0].genre
        share = max(WRITER_WORDS, words // len(writers))
        real_fandoms = _real_fandoms(writers)
        others = []
        for writer in sorted(writers, key=lambda writer: -min(2 * share, writer.count_words())):
            by_fandom = defaultdict(list)
            for number, passage in enumerate(writer.passages):
                topic = writer.topic(number)
                by_fandom[topic if topic in real_fandoms else None].append(passage)
            others.append(by_fandom.pop(None, []))
            for topic, passages in by_fandom.items():
                self._add_author(genre, f"{genre} {topic}", passages, share, LONG_SENTENCE)
        self._add_invented_fandoms(genre, list(filter(None, others)), words, share)

    def _add_invented_fandoms(
        self, genre: str, writers: Sequence[Sequence[str]], words: int, share: int
    ) -> None:
        """Adds writers, each of whom is a list of passages, until they have given `words`."""
        all_passages = list(itertools.chain(*writers))
        names = Names(all_passages)
        for first in range(0, len(writers), FANDOM_WRITERS):
            if words <= 0:
                return
            fandom = f"{genre} {first // FANDOM_WRITERS}"
            rng = random.Random(fandom)
            cast = names.draw_cast(all_passages, rng) if rng.random() < RECAST_FANDOMS else []
            shortest = SHORT_SENTENCE if rng.random() < SHORT_FANDOMS else LONG_SENTENCE
            for passages in writers[first : first + FANDOM_WRITERS]:
                recast = names.recast(passages, cast, rng)
                words -= self._add_author(genre, fandom, recast, share, shortest)

    def _add_author(
        self, genre: str, fandom: str, passages: Sequence[str], words: int, shortest: int
    ) -> int:
        """Adds a writer's passages until they have given `words`. Returns how many they gave."""
        scenes = []
        added = 0
        for passage in passages:
            if added >= words:
                break
            sentences = split_sentences(passage).sentences
            kept = [each for each in sentences if shortest <= len(each) <= LONGEST_SENTENCE]
            added += sum(len(sentence.split()) for sentence in kept)
            if kept:
                scenes.append(self._scene(kept))
        if scenes:
            self.authors.append(Storyteller(genre, fandom, scenes))
        return added

    def _add_problem(self, problem: Problem) -> None:
        edges = [0, *np.flatnonzero(problem.changes) + 1, len(problem.units)]
        runs = []
        for start, end in itertools.pairwise(edges):
            scene = self._scene(problem.units[start:end])
            runs.append(Storyteller(problem.corpus, problem.corpus, [scene]))
        self.given.append(Given(problem.level, runs))

    def _scene(self, sentences: Sequence[str]) -> range:
        self.sentences.extend(sentences)
        return range(len(self.sentences) - len(sentences), len(self.sentences))


def storytellers(writers: Sequence[Writer], genres: Sequence[str]) -> list[Writer]:
    """Returns the writers of `genres`: by default of STORIES or, if there are none, of all."""
    for unknown in set(genres) - {writer.genre for writer in writers}:
        raise StyleseamError(f"there is no genre named {unknown} among the writers")
    return [writer for writer in writers if writer.genre in (genres or STORIES)] or list(writers)


def _real_fandoms(writers: Sequence[Writer]) -> set[str]:
    """Returns the topics on which enough writers have written enough."""
    writer_counts = Counter[str]()
    for writer in writers:
        passage_counts = Counter(filter(None, writer.topics))
        writer_counts.update(topic for topic, count in passage_counts.items() if count > 1)
    return {topic for topic, count in writer_counts.items() if count >= REAL_FANDOM}
