"""Counts what each question flagged, beside what it would flag in an honest class by chance."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr

COVERAGE = 0.95  # the share of honest classes whose count lies in the interval


@dataclass(frozen=True)
class Tally:
    """How many of the submissions that were `judged` on a question were `flagged`.

    For copies, these count pairs of texts. `expected` is the mean count in an honest class, and 95
    in 100 such classes have a count within `interval`. Both are None if no rate was measured.
    """

    question: str
    judged: int
    flagged: int
    expected: float | None = None
    interval: tuple[int, int] | None = None

    @classmethod
    def of(cls, question: str, flagged: int, judged: int, rate: float | None) -> "Tally":
        """Makes a tally from the share of honest cases that are flagged."""
        if rate is None or not judged:
            return cls(question, judged, flagged)
        expected = rate * judged
        counts = np.arange(min(judged, math.ceil(2 * expected) + 20) + 1)
        tail = (1 - COVERAGE) / 2
        low, high = np.searchsorted(bdtr(counts, judged, rate), [tail, 1 - tail]).tolist()
        return cls(question, judged, flagged, expected, (low, high))

    @classmethod
    def of_each(cls, question: str, cases: Sequence[tuple[bool, float | None]]) -> "Tally":
        """Makes a tally of cases, each with whether it was flagged and its false alarm rate."""
        rates = [rate for _, rate in cases if rate is not None]
        rate = math.fsum(rates) / len(rates) if rates else None
        return cls.of(question, sum(flagged for flagged, _ in cases), len(cases), rate)

    @property
    def is_beyond_chance(self) -> bool:
        return self.interval is not None and self.flagged > self.interval[1]
