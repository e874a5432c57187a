"""Cosine Delta on the commonest words and marks, and the habits behind it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.stylometry.habits import Habit, tempered_cosine

LISTED = 5  # habits of each kind


@dataclass(frozen=True)
class Delta:
    """The statistics with which two texts' counts are compared.

    A text's counts have one column for each item, and a last one for everything else.

    rates: (genres, items), what is usual in each training genre.
    spread: (items,), of the root of a text's rate.
    chance: (2,), two strangers' squared distance: per unit of 1 / tokens, and for endless texts.
    """

    rates: np.ndarray
    spread: np.ndarray
    chance: np.ndarray

    def standardise(self, counts: np.ndarray, usual: np.ndarray) -> np.ndarray:
        """Returns a text's z-scores against the `usual` rates, (items,)."""
        total = _total(counts)
        return (np.sqrt(counts[:-1]) - expected_root(usual * total)) / np.sqrt(total) / self.spread

    def likeness(self, first: np.ndarray, second: np.ndarray, usual: np.ndarray) -> float:
        """Returns the tempered cosine between two texts' z-scores."""
        shortness = 1 / _total(first) + 1 / _total(second)
        chance = self.chance[0] * shortness + self.chance[1]
        first_scores = self.standardise(first, usual)
        second_scores = self.standardise(second, usual)
        return tempered_cosine(first_scores, second_scores, chance)

    def habits(
        self, names: Sequence[str], first: np.ndarray, second: np.ndarray, usual: np.ndarray
    ) -> tuple[tuple[Habit, ...], tuple[Habit, ...]]:
        """Returns the habits that both sides favour most, and those on which they differ most."""
        first_scores = self.standardise(first, usual)
        second_scores = self.standardise(second, usual)
        gap = np.abs(first_scores - second_scores)
        agreement = np.minimum(first_scores, second_scores) - gap / 2
        # A single use is not a habit.
        both_repeat = np.minimum(first, second)[:-1] > 1
        either_repeats = np.maximum(first, second)[:-1] > 1
        shared = _strongest(agreement * both_repeat)
        differing = [item for item in _strongest((gap - 1) * either_repeats) if item not in shared]

        def habit(item: int) -> Habit:
            return Habit(
                name=names[item],
                first=_per_thousand(first[item] / _total(first)),
                second=_per_thousand(second[item] / _total(second)),
                usual=_per_thousand(usual[item]),
            )

        return tuple(map(habit, shared)), tuple(map(habit, differing))


def expected_root(means: np.ndarray) -> np.ndarray:
    """Returns the mean square root of a Poisson count, to within 1%.

    Without it, all short texts would depart from the usual in the same way.
    """
    return means / np.sqrt(means + 0.25 + 0.75 * np.exp(-0.57 * means))


def _total(counts: np.ndarray) -> float:
    return max(1, counts.sum())


def _strongest(strengths: np.ndarray) -> list[int]:
    """Returns up to LISTED items whose strength is positive, strongest first."""
    order = np.argsort(-strengths, kind="stable")
    return [int(item) for item in order[:LISTED] if strengths[item] > 0]


def _per_thousand(rate: float) -> float:
    return round(1000 * float(rate), 1)
