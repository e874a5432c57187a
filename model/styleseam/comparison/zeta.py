"""Craig's and Eder's Zeta, which ask how many samples have a feature, and not how often."""

from typing import TypeVar

import numpy as np

from styleseam.comparison.counting import Counts
from styleseam.comparison.features import Features

Share = TypeVar("Share", float, np.ndarray)
Markers = tuple[np.ndarray, np.ndarray]  # the columns that each set prefers, strongest first
DIGITS = 12  # beyond which two strengths differ only by rounding


def craig(first: Share, second: Share) -> Share:
    """Adds the share of the first set's samples with a feature to that of the second's without."""
    return first + (1 - second)


def eder(first: Share, second: Share) -> Share:
    """Divides the difference between the two shares by their sum."""
    return (first - second) / (first + second)


class Presence:
    """Which features each sample has.

    The first rows of `counts` are the known samples, whose sets, 0 or 1, are `sides`. Any further
    rows are only placed.
    """

    def __init__(
        self, counts: Counts, sides: np.ndarray, features: Features, zeta: str, most: int
    ) -> None:
        self.counts = counts
        self.sides = sides
        self._features = features
        self._zeta = zeta
        self._most = most
        self._has = counts.matrix.astype(bool)

    def shares(self, samples: np.ndarray) -> np.ndarray:
        """Returns the share of each set's `samples` that has each feature, as (2, features)."""
        shares = []
        for side in (0, 1):
            own = samples[self.sides[samples] == side]
            holders = np.bincount(self._has[own].indices, minlength=len(self.counts.codes))
            shares.append(holders / len(own))
        return np.array(shares)

    def markers(self, samples: np.ndarray) -> Markers:
        """Chooses each set's markers from these samples. Of equals, the commoner comes first."""
        columns = self.counts.survivors(self._features.culling, samples)
        if not len(columns):
            raise self._features.none_left()
        totals = self.counts.matrix[samples].sum(0)[columns]
        columns = columns[np.argsort(-totals, kind="stable")]
        if self._features.sizes:
            columns = columns[: self._features.sizes[-1]]
        first, second = self.shares(samples)[:, columns]
        if self._zeta == "craig":
            strengths = craig(first, second) - 1
        else:
            # Every feature that one set lacks would tie at the top, so stylo drops them too.
            strengths = np.where(first * second > 0, eder(first, second), 0)
        strengths = strengths.round(DIGITS)
        return columns[self._strongest(strengths)], columns[self._strongest(-strengths)]

    def places(self, markers: Markers) -> np.ndarray:
        """Returns the share of each set's markers that each sample has, as (samples, 2)."""
        return np.column_stack([self._has[:, own].sum(1) / max(1, len(own)) for own in markers])

    def _strongest(self, strengths: np.ndarray) -> np.ndarray:
        order = np.argsort(-strengths, kind="stable")[: self._most]
        return order[strengths[order] > 0]
