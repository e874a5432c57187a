"""Reads a reference population, and keeps the compared texts' own writers out of it."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

import numpy as np

from styleseam import own_words
from styleseam.errors import StyleseamError
from styleseam.formats.arguments import Text, as_document
from styleseam.formats.corpus import read_corpus
from styleseam.own_words import OwnWords
from styleseam.own_words.sharing import Words, distinct_codes
from styleseam.style.encoder import StyleEncoder
from styleseam.style.reference import Reference
from styleseam.verification.profiles import Profile, total

Source = str | os.PathLike[str] | Iterable[tuple[str, Text | OwnWords]]

LEAST_WRITERS = 10
LEAST_WORDS = 100
MOST_CHARACTERS = 30_000_000
# The share of its runs of words that a copy keeps after one word in five is edited.
SAME_TEXT = 0.15


@dataclass(frozen=True)
class Population:
    """The writers of a reference, a row for each. rates: (writers, items), as `Profile.rates`."""

    reference: Reference
    rates: np.ndarray

    @classmethod
    def of(cls, writers: Sequence[Profile]) -> "Population":
        vectors = np.array([writer.embedding.vector for writer in writers])
        rates = np.array([writer.rates for writer in writers])
        return cls(Reference(vectors), rates)

    def __len__(self) -> int:
        return len(self.rates)

    def only(self, kept: np.ndarray) -> "Population":
        """Returns the writers whom `kept` marks."""
        return Population(Reference(self.reference.vectors[kept]), self.rates[kept])


class Roster:
    """A reference's writers, with the runs of words in their texts."""

    def __init__(self, source: Source, encoder: StyleEncoder) -> None:
        name = str(source) if isinstance(source, str | os.PathLike) else "the reference"
        texts = _by_writer(source, name)
        words = {text: _words(text) for own in texts.values() for text in own}
        self._names = [
            writer
            for writer, own in texts.items()
            if sum(len(words[text]) for text in own) >= LEAST_WORDS
        ]
        if len(self._names) < LEAST_WRITERS:
            raise StyleseamError(
                f"{name}: a reference needs {LEAST_WRITERS} writers with {LEAST_WORDS} words of "
                f"English each, and this has {len(self._names)}; 25 are better"
            )
        used = [
            (number, text) for number, writer in enumerate(self._names) for text in texts[writer]
        ]
        self._profiles = {_key(text): Profile.of(encoder, text) for _, text in used}
        totals = [
            total(self._profiles[_key(text)] for text in texts[writer]) for writer in self._names
        ]
        self._all = Population.of(totals)
        self._spellings = np.array([_spelling(writer) for writer in self._names])

        # All the texts' runs in one sorted array, each with the number of the text that holds it.
        runs = [distinct_codes([words[text].runs()]) for _, text in used]
        self._owners = np.array([number for number, _ in used])
        self._sizes = np.array([len(codes) for codes in runs])
        codes = np.concatenate(runs)
        order = np.argsort(codes)
        self._codes = codes[order]
        self._holders = np.repeat(np.arange(len(runs)), self._sizes)[order]

    def profile(self, text: str) -> Profile | None:
        """Returns the profile of a text that is in the reference, as every text of a class is."""
        return self._profiles.get(_key(text))

    def without(self, compared: Iterable[OwnWords]) -> tuple[Population | None, list[str]]:
        """Returns the writers of none of the compared texts, and a note on each of the others.

        A writer is known by a copy of a compared text, or by the name that it is filed under. The
        population is None if too few are left.
        """
        kept = np.ones(len(self._names), dtype=bool)
        for text in compared:
            kept[self._owners[self._copies(text)]] = False
            kept &= ~np.isin(self._spellings, _filed_under(text.name))
        notes = [left_out(self._names[number]) for number in np.flatnonzero(~kept)]
        if kept.sum() < LEAST_WRITERS - 2:  # The two writers of a pair may well be in it.
            notes.append(
                f"the reference is not used, because only {kept.sum()} of its writers are left"
            )
            return None, notes
        return self._all.only(kept), notes

    def _copies(self, text: OwnWords) -> np.ndarray:
        """Marks the reference's texts that are near copies of `text`."""
        runs = distinct_codes([text.words.runs()])
        starts = np.searchsorted(self._codes, runs, "left")
        ends = np.searchsorted(self._codes, runs, "right")
        found = starts < ends
        holders = [
            self._holders[start:end] for start, end in zip(starts[found], ends[found], strict=True)
        ]
        shared = np.bincount(
            np.concatenate([np.zeros(0, int), *holders]), minlength=len(self._sizes)
        )
        return shared > SAME_TEXT * np.minimum(self._sizes, len(runs))


def left_out(writer: str) -> str:
    """Returns the note that a writer is left out of the reference."""
    return (
        f"{writer} is left out of the reference, because a text of theirs is among those compared"
    )


def _key(text: str) -> str:
    return " ".join(text.split())


def _words(text: str) -> Words:
    return Words.of(text, [(0, len(text))])


def _spelling(name: str) -> str:
    """Returns a name without the case and separators in which its spellings differ."""
    return " ".join(re.split(r"[\s_.,-]+", unicodedata.normalize("NFKC", name).casefold().strip()))


def _filed_under(name: str) -> list[str]:
    """Returns the names that a path may hold: `Ann/essay.txt`, `Ann_essay.txt` or `Ann.txt`."""
    path = PurePath(name)
    if not path.suffix:
        return []
    return [_spelling(part) for part in (path.parent.name, path.stem, path.stem.partition("_")[0])]


def _by_writer(source: Source, name: str) -> dict[str, list[str]]:
    """Reads each writer's own words, sorted so that the source's order cannot move an answer."""
    writers = []
    texts = []
    size = 0
    for writer, text in _read(source):
        size += len(text.document.text)
        if size > MOST_CHARACTERS:
            raise StyleseamError(
                f"{name}: has more than the limit of {MOST_CHARACTERS:,} characters; give a sample"
            )
        writers.append(writer)
        texts.append(text)
    own = defaultdict[str, set[str]](set)
    for writer, text in zip(writers, own_words.among(texts, writers), strict=True):
        if text.prose.strip():
            own[writer].add(text.prose)
    return {writer: sorted(own[writer]) for writer in sorted(own)}


def _read(source: Source) -> Iterator[tuple[str, OwnWords]]:
    """Yields each text's writer and own words."""
    items = read_corpus(Path(source)) if isinstance(source, str | os.PathLike) else source
    for item in items:
        if not isinstance(item, tuple | list) or len(item) != 2:
            raise StyleseamError(
                "a reference is the path of a corpus, or a list of (author, text) pairs"
            )
        writer, text = item
        own = text if isinstance(text, OwnWords) else own_words.choose(as_document(text))
        yield str(writer), own
