"""Decides whether new weights beat those that they started from, by more than luck."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

LUCK = 0.1  # the most often that weights which are no better may pass for better
SWAPS = 2000


@dataclass(frozen=True)
class Contest:
    """Two models' scores on the same cases, from which neither learned. Higher is better.

    `luck` is the chance that, of two equally good models, the second would gain as much.
    """

    before: float
    after: float
    luck: float
    cases: int

    @classmethod
    def of(
        cls, before: np.ndarray, after: np.ndarray, measure: Callable[[np.ndarray], np.ndarray]
    ) -> Self:
        """Runs a paired permutation test, which swaps the two models' answers to whole cases.

        `before` and `after` are (cases, counts). `measure` scores their sums, on the last axis.
        """
        before_total = before.sum(0)
        after_total = after.sum(0)
        gain = measure(after_total) - measure(before_total)
        is_swapped = np.random.default_rng(0).random((SWAPS, len(before))) < 0.5
        moved = is_swapped @ (after - before)
        gains_by_luck = measure(after_total - moved) - measure(before_total + moved)
        as_large = np.count_nonzero(gains_by_luck >= gain - 1e-12)
        return cls(
            before=float(measure(before_total)),
            after=float(measure(after_total)),
            luck=(as_large + 1) / (SWAPS + 1),
            cases=len(before),
        )

    def is_won(self, attempts: int = 1) -> bool:
        """Says whether the new weights win. With several `attempts`, each must be the surer."""
        return self.after > self.before and self.luck <= LUCK / attempts

    def verdict(self) -> str:
        """Says both values of F1-macro, and which weights are kept."""
        scores = (
            f"On {self.cases} held-out problems, F1-macro is {self.before:.3f} with the starting "
            f"weights and {self.after:.3f} with the new ones."
        )
        if self.is_won():
            return f"{scores} The new weights win (p = {self.luck:.2g}), so they are kept."
        if self.after > self.before:
            return (
                f"{scores} That gain could be luck (p = {self.luck:.2g}), so the starting weights "
                "are kept. More problems would settle it."
            )
        return f"{scores} The new weights do not win, so the starting weights are kept."
