"""A problem's units as the sentences that the trunk reads, so that paragraphs and sentences teach one network."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.formats.units import sentences
from styleseam.stylometry.boundaries import are_paragraphs
from styleseam.stylometry.tokens import SENTENCE_BREAK

END_SENTENCES = 6  # a long paragraph keeps so many at each end
PARAGRAPH_CHARACTERS = (
    100  # PAN's paragraphs are never shorter, and nearly every problem of sentences has one that is
)


@dataclass(frozen=True)
class Lines:
    """sizes: (units,), how many of the `sentences` each unit has.

    A sentence keeps the space after it, which shows the trunk that its paragraph goes on.
    """

    units: Sequence[str]
    sentences: Sequence[str]
    sizes: np.ndarray
    paragraphs: bool

    @classmethod
    def of(cls, units: Sequence[str]) -> "Lines":
        long = min(map(len, units)) >= PARAGRAPH_CHARACTERS and any(
            map(SENTENCE_BREAK.search, units)
        )
        if not (long or are_paragraphs(units)):
            return cls.whole(units, paragraphs=False)
        split = [[unit[start:end] for start, end in sentences(unit)] or [unit] for unit in units]
        kept = [each[:END_SENTENCES] + each[END_SENTENCES:][-END_SENTENCES:] for each in split]
        return cls(
            units, list(itertools.chain(*kept)), np.array([len(each) for each in kept]), True
        )

    @classmethod
    def whole(cls, units: Sequence[str], *, paragraphs: bool) -> "Lines":
        return cls(units, units, np.ones(len(units), dtype=int), paragraphs)
