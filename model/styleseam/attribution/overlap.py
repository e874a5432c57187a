"""Finds the enrolled texts that a questioned text copies, and the passages that it shares.

An index keeps a sample of each text's fingerprints, which are 32-bit codes of runs of words. The
sample is taken by winnowing (Schleimer, Wilkerson and Aiken 2003): of every `WINDOW` runs in a
row, the one with the lowest code is kept. Stored indexes depend on these codes, and so on
`Words`: a change needs a new index format.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from styleseam.attribution.features import SCRAMBLE
from styleseam.formats.document import Span
from styleseam.own_words import OwnWords
from styleseam.own_words.sharing import Words, covered, passages

RUN = 8  # words
WINDOW = 8  # runs; at no more than RUN, the sampled runs of a passage leave no gap in it
# A text is a near copy if it has this share of the longer text's fingerprints.
NEARLY_ALL = 0.75
# It is also one if it has this share of the shorter's, and this many, apart from boilerplate.
MUCH = 0.5
LEAST_MATCHES = 3
# A run is boilerplate if this many texts hold it, or two authors do.
BOILERPLATE_TEXTS = 3
LEAST_PASSAGE = 14  # words; among many texts, some share a shorter phrase by chance
SENTENCE_END = re.compile(r"[.!?:]|\n\s*\n")


@dataclass(frozen=True)
class Overlap:
    """What a questioned text has in common with an index.

    copies: the places of the enrolled texts that it nearly copies, contains or is a part of.
    shared: the spans of it that some other enrolled text also holds.
    """

    copies: list[int]
    shared: list[Span]


def fingerprints(own: OwnWords) -> np.ndarray:
    """Returns the sample that an index keeps, sorted so that it does not show the runs' order."""
    return _winnow(_codes(_words(own)))


class OverlapFinder:
    """Looks up fingerprints among an index's. A text is known by its place among the digests."""

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self._sizes = arrays["fingerprint_counts"]
        self._author_of = np.repeat(np.arange(len(arrays["counts"])), arrays["counts"])
        # An entry is a fingerprint and its text in one number, so that one sort orders both.
        self._entries = arrays["fingerprints"].astype(np.uint64)
        self._entries <<= np.uint64(32)
        self._entries |= np.repeat(np.arange(len(self._sizes), dtype=np.uint32), self._sizes)
        self._entries.sort()

    def overlap(self, own: OwnWords) -> Overlap:
        words = _words(own)
        codes = _codes(words)
        matches, texts = self._look_up(np.unique(codes))
        if not len(matches):
            return Overlap([], [])
        copies = self._copies(_winnow(codes), matches, texts)
        elsewhere = matches[~np.isin(texts, copies)]
        anchors = covered(
            np.isin(codes[: max(0, len(words) - RUN + 1)], elsewhere), RUN, len(words)
        )
        shared = passages(anchors, anchors, LEAST_PASSAGE)
        text = own.document.text
        return Overlap(copies.tolist(), words.spans(text, _to_sentence_ends(shared, words, text)))

    def _look_up(self, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Returns the code and the text of each match, in the order of the codes and then texts."""
        lowest = codes.astype(np.uint64) << np.uint64(32)
        starts = np.searchsorted(self._entries, lowest)
        stops = np.searchsorted(self._entries, lowest | np.uint64(2**32 - 1), side="right")
        found = stops > starts
        pieces = [
            self._entries[start:stop]
            for start, stop in zip(starts[found], stops[found], strict=True)
        ]
        entries = np.concatenate([self._entries[:0], *pieces])
        return (entries >> np.uint64(32)).astype(np.uint32), entries.astype(np.uint32)

    def _copies(self, sample: np.ndarray, matches: np.ndarray, texts: np.ndarray) -> np.ndarray:
        """Returns the near copies. A long prompt does not make its essays copies of each other."""
        codes, first, holders = np.unique(matches, return_index=True, return_counts=True)
        authors = self._author_of[texts]
        has_two_authors = authors[first] != authors[first + holders - 1]
        is_boilerplate = has_two_authors | (holders >= BOILERPLATE_TEXTS)

        candidates, candidate_of, shared = np.unique(texts, return_inverse=True, return_counts=True)
        boilerplate = np.bincount(candidate_of, np.repeat(is_boilerplate, holders))
        sizes = self._sizes[candidates]
        nearly_all = shared >= NEARLY_ALL * np.maximum(sizes, len(sample))
        shorter = np.minimum(
            sizes - boilerplate, np.isin(sample, codes[is_boilerplate], invert=True).sum()
        )
        much = shared - boilerplate >= np.maximum(LEAST_MATCHES, MUCH * shorter)
        return candidates[nearly_all | much]


def _words(own: OwnWords) -> Words:
    if not own.set_aside:
        return own.words
    return Words.of(
        own.document.text, [(start, end) for start, end, reason in own.pieces if not reason]
    )


def _codes(words: Words) -> np.ndarray:
    """Returns the code of the run that starts at each word. A shorter text is one run."""
    runs = words.runs(min(RUN, max(1, len(words))))
    return (runs * SCRAMBLE >> np.uint64(32)).astype(np.uint32)


def _winnow(codes: np.ndarray) -> np.ndarray:
    if not len(codes):
        return codes
    return np.unique(sliding_window_view(codes, min(WINDOW, len(codes))).min(axis=1))


def _to_sentence_ends(shared: np.ndarray, words: Words, text: str) -> np.ndarray:
    """Moves each end of each passage to a sentence's end, if one is near.

    Two texts may go on alike for a word or two by chance, and sampling may miss a few words.
    """

    def is_sentence_end(gap: int) -> bool:
        if gap in (0, len(words)):
            return True
        return bool(SENTENCE_END.search(text, words.ends[gap - 1], words.starts[gap]))

    outward = [0, -1, -2, *range(1, WINDOW)]
    moved = np.zeros_like(shared)
    for start, stop in (
        np.flatnonzero(np.diff(shared, prepend=False, append=False)).reshape(-1, 2).tolist()
    ):
        first = next(filter(is_sentence_end, (start - step for step in outward)), start)
        last = next(filter(is_sentence_end, (stop + step for step in outward)), stop)
        moved[first:last] = True
    return moved
