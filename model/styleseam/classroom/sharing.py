"""Finds the passages that pupils share word for word, through one sorted index of runs of words.

What many of them share is the class's, such as a cover sheet or the question, and is set aside.
What two or a few share is a copy.
"""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from styleseam import own_words
from styleseam.formats.document import Span
from styleseam.own_words import OwnWords
from styleseam.own_words.choice import SHARED
from styleseam.own_words.sharing import (
    RUN,
    SHORT_RUN,
    covered,
    distinct_codes,
    is_among,
    passages,
    stretches,
)
from styleseam.own_words.sides import CORPUS_PASSAGE, MOSTLY

LEAST_SHARERS = 3  # writers, for a passage to be the class's
# A few pupils may copy from one source. That is told from a prompt by these.
RING_SHARE = 0.25  # of the class, at most
LARGEST_RING = 12  # pupils, however large the class is
RING_WORDS = 80  # at least
RING_WRITERS = 5  # who hand in nearly one text, at most, however small the class is
EDGE_WORDS = 30  # a passage this near to the start or the end of a text opens or closes it
LEAST_OWN_WORDS = 15  # in a passage; with fewer, two pupils have only chosen one quotation


@dataclass(frozen=True)
class Overlap:
    """The passages that two texts share. `first` and `second` are the texts' numbers.

    `words` counts those of the text that has fewer in them.
    """

    first: int
    second: int
    words: int
    first_spans: tuple[Span, ...]
    second_spans: tuple[Span, ...]


def without_common(texts: Sequence[OwnWords], writers: Sequence[str]) -> list[OwnWords]:
    """Sets aside what is the class's. A passage that only a few pupils share stays."""
    runs = [text.words.runs() for text in texts]
    by_writer = defaultdict(list)
    for writer, own in zip(writers, runs, strict=True):
        by_writer[writer].append(own)
    once_each = np.concatenate([distinct_codes(own) for own in by_writer.values()])
    codes, sharers = np.unique(once_each, return_counts=True)
    is_common = sharers >= LEAST_SHARERS
    common = codes[is_common]
    sharers = sharers[is_common]

    copied = []
    for text, own in zip(texts, runs, strict=True):
        starts_run = is_among(own, common)
        anchors = covered(starts_run, RUN, len(text.words))
        for start, stop in stretches(passages(anchors, anchors, CORPUS_PASSAGE)).tolist():
            inside = own[start:stop][starts_run[start:stop]]
            counts = sharers[np.searchsorted(common, inside)]
            most = _largest_ring(start, stop, len(text.words), len(by_writer))
            if (counts <= most).sum() >= RING_WORDS - RUN:
                copied.append(inside[counts <= most])
    common = common[~is_among(common, distinct_codes(copied))]
    return [own_words.without_runs(text, common) for text in texts]


def _largest_ring(start: int, stop: int, words: int, class_size: int) -> float:
    """Returns how many pupils may share this passage of a text, and still have copied it."""
    few = min(LARGEST_RING, RING_SHARE * class_size)
    if stop - start >= MOSTLY * words:
        return max(RING_WRITERS, few)
    is_at_edge = start <= EDGE_WORDS or stop >= words - EDGE_WORDS
    if is_at_edge and stop - start < words / 2:
        return 0
    return few


def overlaps(texts: Sequence[OwnWords], writers: Sequence[str], questioned: int) -> list[Overlap]:
    """Lists what different writers' texts share. One of each pair is among the first texts.

    `questioned` is the number of those. Only texts that the index links are compared.
    """
    distinct = [distinct_codes([_runs(text, RUN)]) for text in texts]
    codes = np.concatenate(distinct)
    order = np.argsort(codes, kind="stable")
    holders = np.repeat(np.arange(len(texts)), list(map(len, distinct)))[order]
    _, starts, counts = np.unique(codes[order], return_index=True, return_counts=True)

    # A passage has many runs, all with the same holders.
    groups = defaultdict[tuple[int, ...], int](int)
    for start, count in zip(starts[counts > 1].tolist(), counts[counts > 1].tolist(), strict=True):
        groups[tuple(holders[start : start + count].tolist())] += 1
    linked = defaultdict[tuple[int, int], int](int)
    for group, shared_runs in groups.items():
        if len({writers[number] for number in group}) <= LARGEST_RING:
            for first, second in itertools.combinations(group, 2):
                if first < questioned and writers[first] != writers[second]:
                    linked[first, second] += shared_runs
    pairs = sorted(pair for pair, count in linked.items() if count > CORPUS_PASSAGE - RUN)
    return [_overlap(texts, first, second) for first, second in pairs]


def _runs(text: OwnWords, length: int) -> np.ndarray:
    """Returns the codes of the runs of words that lie outside what is the class's."""
    codes = text.words.runs(length)
    before = np.cumsum(np.append(0, _is_the_classes(text)))
    return codes[before[length:] == before[: len(codes)]]


def _overlap(texts: Sequence[OwnWords], first: int, second: int) -> Overlap:
    in_first = _shared_words(texts[first], texts[second])
    in_second = _shared_words(texts[second], texts[first])
    return Overlap(
        first,
        second,
        words=int(min(in_first.sum(), in_second.sum())),
        first_spans=tuple(texts[first].words.spans(texts[first].document.text, in_first)),
        second_spans=tuple(texts[second].words.spans(texts[second].document.text, in_second)),
    )


def _shared_words(text: OwnWords, other: OwnWords) -> np.ndarray:
    """Marks the words of `text` in passages that the other has too, even if lightly edited.

    A quotation may lie within such a passage, but cannot make one.
    """
    is_free = ~_is_the_classes(text)

    def in_runs(length: int) -> np.ndarray:
        matches = is_among(text.words.runs(length), distinct_codes([_runs(other, length)]))
        return covered(matches, length, len(text.words)) & is_free

    alike = in_runs(SHORT_RUN)
    shared = passages(alike, in_runs(RUN), CORPUS_PASSAGE)
    for start, stop in stretches(shared).tolist():
        if (alike[start:stop] & text.counted[start:stop]).sum() < LEAST_OWN_WORDS:
            shared[start:stop] = False
    return shared


def _is_the_classes(text: OwnWords) -> np.ndarray:
    spans = [span for span in text.set_aside if span.reason == SHARED]
    edges = [edge for span in spans for edge in (span.start, span.end)]
    return np.searchsorted(edges, text.words.starts, "right") % 2 == 1
