"""A problem's units as sentences, so that paragraphs and sentences teach one network."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.formats.sentences import sentences
from styleseam.stylometry.boundaries import are_paragraphs
from styleseam.stylometry.tokens import SENTENCE_BREAK

END_SENTENCES = 6  # a long paragraph keeps so many at each end
# PAN's paragraphs are never shorter, and nearly every problem of sentences has a unit that is.
PARAGRAPH_CHARACTERS = 100


@dataclass(frozen=True)
class Lines:
    """A problem's units, and the sentences of them that the trunk reads.

    sentences: each keeps the space after it, which shows the trunk that its paragraph goes on.
    sizes: (units,), how many of the sentences each unit has.
    paragraphs: whether the units are paragraphs.
    """

    units: Sequence[str]
    sentences: Sequence[str]
    sizes: np.ndarray
    paragraphs: bool

    @classmethod
    def of(cls, units: Sequence[str]) -> "Lines":
        """Splits the units into sentences if they are paragraphs."""
        if not _need_splitting(units):
            return cls.whole(units, paragraphs=False)
        kept = [_end_sentences(unit) for unit in units]
        return cls(
            units=units,
            sentences=list(itertools.chain(*kept)),
            sizes=np.array([len(paragraph) for paragraph in kept]),
            paragraphs=True,
        )

    @classmethod
    def whole(cls, units: Sequence[str], *, paragraphs: bool) -> "Lines":
        """Takes each unit as one sentence."""
        sizes = np.ones(len(units), dtype=int)
        return cls(units=units, sentences=units, sizes=sizes, paragraphs=paragraphs)


def _need_splitting(units: Sequence[str]) -> bool:
    """Says whether the units are paragraphs. If all are long, one sentence break is enough."""
    all_long = min(map(len, units)) >= PARAGRAPH_CHARACTERS
    if all_long and any(map(SENTENCE_BREAK.search, units)):
        return True
    return are_paragraphs(units)


def _end_sentences(paragraph: str) -> list[str]:
    """Returns a paragraph's sentences, without the middle ones of a long paragraph."""
    split = [paragraph[start:end] for start, end in sentences(paragraph)] or [paragraph]
    head = split[:END_SENTENCES]
    rest = split[END_SENTENCES:]
    return head + rest[-END_SENTENCES:]
