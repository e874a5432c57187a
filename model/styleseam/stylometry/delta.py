"""Cosine Delta on the commonest words and marks, and the habits behind it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.stylometry.habits import Habit, tempered_cosine

LISTED = 5


@dataclass(frozen=True)
class Delta:
    """Counts have one column for each item, and a last one for everything else.

    rates: (genres, items), what is usual in each training genre. spread: (items,), of the root of a text's rate.
    chance: (2,), two strangers' squared distance for each unit of 1 / tokens, and when their texts are endless.
    """

    rates: np.ndarray
    spread: np.ndarray
    chance: np.ndarray

    def standardise(self, counts: np.ndarray, usual: np.ndarray) -> np.ndarray:
        """(items,) z-scores against the `usual` rates."""
        total = max(1, counts.sum())
        return (np.sqrt(counts[:-1]) - expected_root(usual * total)) / np.sqrt(total) / self.spread

    def likeness(self, first: np.ndarray, second: np.ndarray, usual: np.ndarray) -> float:
        chance = (
            self.chance[0] * (1 / max(1, first.sum()) + 1 / max(1, second.sum())) + self.chance[1]
        )
        return tempered_cosine(
            self.standardise(first, usual), self.standardise(second, usual), chance
        )

    def habits(
        self, names: Sequence[str], first: np.ndarray, second: np.ndarray, usual: np.ndarray
    ) -> tuple[tuple[Habit, ...], tuple[Habit, ...]]:
        """Those that both sides favour most, and those on which they differ most. A single use is not a habit."""
        a, b = self.standardise(first, usual), self.standardise(second, usual)

        def top(strength: np.ndarray) -> list[int]:
            return [
                int(i) for i in np.argsort(-strength, kind="stable")[:LISTED] if strength[i] > 0
            ]

        def habit(i: int) -> Habit:
            rates = (first[i] / max(1, first.sum()), second[i] / max(1, second.sum()), usual[i])
            return Habit(names[i], *(round(1000 * float(rate), 1) for rate in rates))

        shared = top((np.minimum(a, b) - np.abs(a - b) / 2) * (np.minimum(first, second)[:-1] > 1))
        differing = top((np.abs(a - b) - 1) * (np.maximum(first, second)[:-1] > 1))
        return tuple(map(habit, shared)), tuple(habit(i) for i in differing if i not in shared)


def expected_root(means: np.ndarray) -> np.ndarray:
    """The mean root of a Poisson count, to within 1%. Without it, all short texts would depart from the usual alike."""
    return means / np.sqrt(means + 0.25 + 0.75 * np.exp(-0.57 * means))
