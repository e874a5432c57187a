"""The sentences that shuffled problems are drawn from: those of known writers, and those of a download."""

import itertools
import random
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from styleseam.errors import StyleseamError
from styleseam.formats.document import Document as Text
from styleseam.formats.units import split_units
from train.corpus.problems import Document
from train.corpus.writers import Writer, by_genre

STORIES = ("fanfiction", "fiction")
SENTENCE_WORDS = (6, 100)
WRITER_WORDS = 3600  # or more, where a genre has too few writers for its share


@dataclass(frozen=True)
class Scene:
    """A passage. `rows` are its sentences' places in the pool."""

    topic: str | None
    rows: range


@dataclass(frozen=True, eq=False)
class Author:
    genre: str
    scenes: Sequence[Scene]


@dataclass(frozen=True, eq=False)
class Given:
    """A downloaded problem. Each of its runs stands for an author, because the truth does not say who returns."""

    level: str
    runs: Sequence[Author]


@dataclass(frozen=True)
class Pool:
    sentences: list[str] = field(default_factory=list)
    authors: list[Author] = field(default_factory=list)
    given: list[Given] = field(default_factory=list)

    @classmethod
    def of(cls, writers: Sequence[Writer], documents: Sequence[Document], words: int) -> "Pool":
        """About so many `words` are taken from each genre."""
        pool = cls()
        for members in by_genre(writers).values():
            share = max(WRITER_WORDS, words // len(members))
            richest = sorted(
                members,
                key=lambda writer: -min(share, sum(len(p.split()) for p in writer.passages)),
            )
            for writer in richest[: max(2, words // share)]:
                if scenes := pool._scenes(writer, share):
                    pool.authors.append(Author(writer.genre, scenes))
        for document in documents:
            edges = [0, *np.flatnonzero(document.changes) + 1, len(document.units)]
            runs = [pool._scene(None, document.units[a:b]) for a, b in itertools.pairwise(edges)]
            pool.given.append(
                Given(document.level, [Author(document.corpus, [run]) for run in runs])
            )
        return pool

    def _scenes(self, writer: Writer, words: int) -> list[Scene]:
        scenes = []
        for i in random.Random(writer.name).sample(
            range(len(writer.passages)), len(writer.passages)
        ):
            if words > 0:
                units = [
                    " ".join(u.text.split())
                    for u in split_units(Text.plain("", writer.passages[i]), "sentence")
                ]
                kept = [
                    unit
                    for unit in units
                    if SENTENCE_WORDS[0] <= len(unit.split()) <= SENTENCE_WORDS[1]
                ]
                words -= sum(len(unit.split()) for unit in kept)
                scenes += [self._scene(writer.topic(i), kept)] if kept else []
        return scenes

    def _scene(self, topic: str | None, sentences: Sequence[str]) -> Scene:
        self.sentences.extend(sentences)
        return Scene(topic, range(len(self.sentences) - len(sentences), len(self.sentences)))


def storytellers(writers: Sequence[Writer], genres: Sequence[str]) -> list[Writer]:
    """Those of `genres`. By default those of STORIES or, if there are none, all."""
    for unknown in set(genres) - {writer.genre for writer in writers}:
        raise StyleseamError(f"there is no genre named {unknown} among the writers")
    return [writer for writer in writers if writer.genre in (genres or STORIES)] or list(writers)
