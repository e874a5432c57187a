"""Sets aside what texts share with each other: prompts, cover sheets and copies."""

import re
from collections.abc import Hashable, Sequence

import numpy as np

from styleseam.own_words.choice import COPY, SHARED, OwnWords
from styleseam.own_words.sharing import (
    RUN,
    Fingerprints,
    covered,
    distinct_codes,
    is_among,
    passages,
)

MOSTLY = 0.8  # the share of a text's words that makes it a copy
CORPUS_PASSAGE = 20  # words; among many texts, some share a shorter phrase by chance

# What opens a cover sheet differs from pupil to pupil: a few short lines that end no sentence.
FORM_LINES = re.compile(r"\s*+(?:[^\n]{0,80}[^.!?\s][ \t\r]*+\n\s*+){0,10}+[^\n.!?]{0,60}")

Side = Sequence[OwnWords]


def between(first: Side, second: Side) -> tuple[list[OwnWords], list[OwnWords]]:
    """Sets aside what two sides share. The answer does not depend on which side is which.

    A copy is taken out of the side with more texts, or else more words, and its original counts.
    """
    if _size(first) >= _size(second):
        return against(first, second)
    second, first = against(second, first)
    return first, second


def against(known: Side, questioned: Side) -> tuple[list[OwnWords], list[OwnWords]]:
    """Takes copies of `questioned` texts out of the `known`, and other shared text out of both."""
    asked = Fingerprints.of([text.words for text in questioned])
    chosen = []
    sources = []  # the known texts that share something with the questioned, and are no copies
    for text in known:
        shared = asked.shared_words(text.words)
        if not shared.any():
            chosen.append(text)
        elif _holds_copy(text, shared, questioned):
            chosen.append(_without_copy(text, shared))
        else:
            chosen.append(_without(text, shared, SHARED))
            sources.append(text.words)
    theirs = Fingerprints.of(sources)
    return chosen, [_without(text, theirs.shared_words(text.words), SHARED) for text in questioned]


def without_copies(known: Side, questioned: Side) -> list[OwnWords]:
    """Takes copies of the `questioned` texts out of the `known`, and nothing else."""
    asked = Fingerprints.of([text.words for text in questioned])
    chosen = []
    for text in known:
        shared = asked.shared_words(text.words)
        is_copy = shared.any() and _holds_copy(text, shared & text.counted, questioned)
        chosen.append(_without_copy(text, shared) if is_copy else text)
    return chosen


def among(texts: Side, writers: Sequence[Hashable], *, least_writers: int = 3) -> list[OwnWords]:
    """Sets aside the passages that are in the texts of `least_writers` or more of their `writers`.

    A text that is mostly such passages is a copy. It stays whole, and `between` deals with it.
    """
    by_writer: dict[Hashable, list[OwnWords]] = {}
    for writer, text in zip(writers, texts, strict=True):
        by_writer.setdefault(writer, []).append(text)
    runs = [distinct_codes([text.words.runs() for text in own]) for own in by_writer.values()]
    ordered = np.concatenate([np.zeros(0, np.uint64), *runs])
    ordered.sort()
    later = ordered[least_writers - 1 :]
    common = distinct_codes([later[later == ordered[: len(later)]]])

    def chosen(text: OwnWords) -> OwnWords:
        shared = _in_passages(text, common)
        if not shared.any() or shared.mean() >= MOSTLY:
            return text
        return _without(text, shared, SHARED)

    return [chosen(text) for text in texts]


def without_runs(text: OwnWords, runs: np.ndarray) -> OwnWords:
    """Sets aside the passages that consist of `runs`, which are sorted codes of runs of words."""
    return _without(text, _in_passages(text, runs), SHARED)


def _in_passages(text: OwnWords, runs: np.ndarray) -> np.ndarray:
    anchors = covered(is_among(text.words.runs(), runs), RUN, len(text.words))
    return passages(anchors, anchors, CORPUS_PASSAGE) if anchors.any() else anchors


def _size(side: Side) -> tuple[int, int]:
    return len(side), sum(len(text.words) for text in side)


def _holds_copy(text: OwnWords, shared: np.ndarray, questioned: Side) -> bool:
    """Says whether `text` has nearly all of a questioned text, or is a draft of half of one.

    `shared` marks its words that any of them has.
    """
    needed = 0.5 if shared.mean() >= MOSTLY else MOSTLY
    count = shared.sum()
    short_enough = [other for other in questioned if 0 < needed * len(other.words) <= 2 * count]
    if not short_enough:
        return False
    own = Fingerprints.of([text.words])
    return any(own.shared_words(other.words).mean() >= needed for other in short_enough)


def _without_copy(text: OwnWords, shared: np.ndarray) -> OwnWords:
    if shared.mean() >= MOSTLY:
        return text.without(text.document.blocks, COPY)
    return _without(text, shared, COPY)


def _without(text: OwnWords, shared: np.ndarray, reason: str) -> OwnWords:
    spans = text.words.spans(text.document.text, shared)
    if spans and reason == SHARED and FORM_LINES.fullmatch(text.document.text, 0, spans[0][0]):
        spans[0] = (0, spans[0][1])
    return text.without(spans, reason)
