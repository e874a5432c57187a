"""Reads a reference population, and keeps the compared texts' own writers out of it."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from styleseam.errors import StyleseamError
from styleseam.formats.arguments import as_document
from styleseam.formats.cautions import is_english
from styleseam.formats.corpus import read_corpus
from styleseam.model_folder import PathLike
from styleseam.style.encoder import StyleEncoder
from styleseam.style.overlap import Runs
from styleseam.style.reference import Reference
from styleseam.style.tokens import tokens
from styleseam.verification.profiles import Profile, total

Source = PathLike | Iterable[tuple[str, PathLike]]
LEAST_WRITERS, LEAST_WORDS = 10, 100
MOST_CHARACTERS = 30_000_000
SAME_TEXT = 0.5  # the share of the shorter text; an assignment's question, which all of them quote, is less


@dataclass(frozen=True)
class Population:
    """One row for each writer. rates: (writers, items), as `Profile.rates`."""

    reference: Reference
    rates: np.ndarray

    @classmethod
    def of(cls, writers: Sequence[Profile]) -> "Population":
        vectors, rates = zip(*((writer.embedding.vector, writer.rates) for writer in writers), strict=True)
        return cls(Reference(np.array(vectors)), np.array(rates))

    def __len__(self) -> int:
        return len(self.rates)


class Roster:
    """A reference's writers, with the runs of words in their texts."""

    def __init__(self, source: Source, encoder: StyleEncoder) -> None:
        name = str(source) if isinstance(source, str | os.PathLike) else "the reference"
        texts = _by_writer(source, name)
        split = {writer: [tokens(text) for text in own] for writer, own in texts.items()}
        self._names = [w for w in texts if sum(t[0].isalnum() for each in split[w] for t in each) >= LEAST_WORDS]
        if len(self._names) < LEAST_WRITERS:
            raise StyleseamError(
                f"{name}: a reference needs {LEAST_WRITERS} writers with {LEAST_WORDS} words of English each, "
                f"and this has {len(self._names)}; 25 are better"
            )
        self._profiles = {_key(text): Profile.of(encoder, text) for writer in self._names for text in texts[writer]}
        self._all = Population.of([total(self._profiles[_key(text)] for text in texts[w]) for w in self._names])
        runs = [(number, Runs.of(each).codes) for number, writer in enumerate(self._names) for each in split[writer]]
        self._owners, self._sizes = np.array([(number, len(codes)) for number, codes in runs]).T
        codes = np.concatenate([codes for _, codes in runs])
        order = np.argsort(codes)
        self._codes, self._texts = codes[order], np.repeat(np.arange(len(runs)), self._sizes)[order]

    def profile(self, text: str) -> Profile | None:
        """If it is one of the writers' texts, as every text of a class is."""
        return self._profiles.get(_key(text))

    def without(self, compared: Iterable[Runs]) -> tuple[Population | None, list[str]]:
        """All the writers who wrote none of the compared texts, if they are enough, and warnings about the others."""
        kept = np.ones(len(self._names), dtype=bool)
        for runs in compared:
            starts, ends = (np.searchsorted(self._codes, runs.codes, side) for side in ("left", "right"))
            holders = [self._texts[a:b] for a, b in zip(starts[starts < ends], ends[starts < ends], strict=True)]
            shared = np.bincount(np.concatenate([np.zeros(0, int), *holders]), minlength=len(self._sizes))
            kept[self._owners[shared > SAME_TEXT * np.minimum(self._sizes, len(runs.codes))]] = False
        warnings = [left_out(self._names[i]) for i in np.flatnonzero(~kept)]
        if kept.sum() < LEAST_WRITERS - 2:  # the two writers of a pair may well be in it
            return None, [*warnings, f"the reference is not used, because only {kept.sum()} of its writers are left"]
        return Population(Reference(self._all.reference.vectors[kept]), self._all.rates[kept]), warnings


def _key(text: str) -> str:
    return " ".join(text.split())


def left_out(writer: str) -> str:
    return f"{writer} is left out of the reference, because a text of theirs is among those compared"


def _by_writer(source: Source, name: str) -> dict[str, list[str]]:
    """In sorted order, so that the source's own cannot move an answer."""
    texts, size = defaultdict[str, set[str]](set), 0
    for writer, text in read_corpus(Path(source)) if isinstance(source, str | os.PathLike) else _given(source):
        if (size := size + len(text)) > MOST_CHARACTERS:
            raise StyleseamError(f"{name}: has more than the limit of {MOST_CHARACTERS:,} characters; give a sample")
        if is_english(text):
            texts[writer].add(text)
    return {writer: sorted(texts[writer]) for writer in sorted(texts)}


def _given(source: Iterable[tuple[str, PathLike]]) -> Iterator[tuple[str, str]]:
    for item in source:
        if not isinstance(item, tuple | list) or len(item) != 2:
            raise StyleseamError("a reference is the path of a corpus, or a list of (author, text) pairs")
        yield str(item[0]), as_document(item[1]).prose
