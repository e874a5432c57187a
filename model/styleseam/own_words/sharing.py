"""Finds the passages that texts share word for word, whatever their marks and letter case."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.formats.document import Span
from styleseam.stylometry.tokens import lookup, ngram_codes

RUN = 8  # words that writers seldom share by chance
SHORT_RUN = 4  # words that carry a shared passage on, past an edit
LONGEST_EDIT = 8  # words between two parts of one passage, such as a name on a cover sheet
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
LONGEST_WORD = 64  # letters whose order counts in a word's code
LONGEST_MARKS = 4  # characters before and after a passage that belong to it


@dataclass(frozen=True)
class Words:
    """The words of a text. Each has a code, and a start and an end in the text."""

    codes: np.ndarray
    starts: np.ndarray
    ends: np.ndarray

    @classmethod
    def of(cls, text: str, blocks: Sequence[Span]) -> "Words":
        """Finds the runs of letters and digits within `blocks`."""
        lower = text.replace("İ", "i").lower()  # Only this letter would become two.
        characters = np.frombuffer(lower.encode("utf-32-le", "replace"), dtype="<u4")
        is_letter = np.zeros(len(characters) + 2, dtype=bool)
        for start, end in blocks:
            is_letter[start + 1 : end + 1] = _letters().take(characters[start:end], mode="clip")
        edges = np.flatnonzero(is_letter[1:] != is_letter[:-1]).astype(np.int32)
        starts = edges[::2]
        ends = edges[1::2]
        codes = np.zeros(len(starts), dtype=np.uint64)
        unfinished = np.arange(len(starts))
        for place in range(LONGEST_WORD):
            unfinished = unfinished[starts[unfinished] + place < ends[unfinished]]
            if not len(unfinished):
                break
            codes[unfinished] = (
                codes[unfinished] + characters[starts[unfinished] + place]
            ) * MULTIPLIER
        return cls(codes, starts, ends)

    def __len__(self) -> int:
        return len(self.codes)

    def runs(self, length: int = RUN) -> np.ndarray:
        """Returns a code for the run of `length` words that starts at each word."""
        return ngram_codes(self.codes, length)

    def spans(self, text: str, shared: np.ndarray) -> list[Span]:
        """Returns the spans of the words that `shared` marks, with the punctuation beside them."""
        spans = []
        for first, stop in stretches(shared).tolist():
            start = int(self.starts[first])
            end = int(self.ends[stop - 1])
            earliest = max(start - LONGEST_MARKS, int(self.ends[first - 1]) if first else 0)
            latest = min(
                end + LONGEST_MARKS, int(self.starts[stop]) if stop < len(self) else len(text)
            )
            while start > earliest and not text[start - 1].isspace():
                start -= 1
            while end < latest and not text[end].isspace():
                end += 1
            spans.append((start, end))
        return spans


@dataclass(frozen=True)
class Fingerprints:
    """The sorted codes of the distinct runs of words in one or more texts."""

    runs: np.ndarray
    short_runs: np.ndarray

    @classmethod
    def of(cls, texts: Sequence[Words]) -> "Fingerprints":
        def distinct(length: int) -> np.ndarray:
            return distinct_codes([words.runs(length) for words in texts])

        return cls(distinct(RUN), distinct(SHORT_RUN))

    def shared_words(self, words: Words) -> np.ndarray:
        """Marks each of `words` that is in a passage of these texts, even if lightly edited."""
        anchors = covered(is_among(words.runs(), self.runs), RUN, len(words))
        if not anchors.any():
            return anchors
        alike = covered(is_among(words.runs(SHORT_RUN), self.short_runs), SHORT_RUN, len(words))
        return passages(alike, anchors, RUN)


def distinct_codes(codes: Sequence[np.ndarray]) -> np.ndarray:
    """Returns the codes in order, each once."""
    ordered = np.sort(np.concatenate([np.zeros(0, np.uint64), *codes]))
    is_new = np.ones(len(ordered), dtype=bool)
    is_new[1:] = ordered[1:] != ordered[:-1]
    return ordered[is_new]


def is_among(codes: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Says which of `codes` are in the sorted array `known`."""
    if not len(known):
        return np.zeros(len(codes), dtype=bool)
    return lookup(known, codes) >= 0


def covered(matches: np.ndarray, length: int, size: int) -> np.ndarray:
    """Marks each of `size` words that is in a matching run of `length` words."""
    inside = np.zeros(size, dtype=bool)
    for offset in range(length):
        inside[offset : offset + len(matches)] |= matches
    return inside


def passages(alike: np.ndarray, anchors: np.ndarray, least: int) -> np.ndarray:
    """Joins the `alike` words across small edits, and keeps the passages with `least` anchors."""
    joined = alike.copy()
    for start, stop in stretches(~alike).tolist():
        if start > 0 and stop < len(alike) and stop - start <= LONGEST_EDIT:
            joined[start:stop] = True
    for start, stop in stretches(joined).tolist():
        if anchors[start:stop].sum() < least:
            joined[start:stop] = False
    return joined


def stretches(marked: np.ndarray) -> np.ndarray:
    """Returns the start and the stop of each run of true values, as (runs, 2)."""
    return np.flatnonzero(np.diff(marked, prepend=False, append=False)).reshape(-1, 2)


@functools.cache
def _letters() -> np.ndarray:
    """Says which characters are letters or digits. The last stands for all rarer ones, as emoji."""
    return np.strings.isalnum(np.arange(0x10000, dtype="<u4").view("<U1"))
