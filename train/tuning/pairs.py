"""Sets a recalibrated verifier against the one that it started from."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from pan_eval.measures import confusion, f1_macro
from styleseam.console import progress
from styleseam.formats.pairs import Pair
from styleseam.verifier import Verifier
from train.style.calibrating import Measured
from train.tuning.contest import Contest
from train.verifier import fusing
from train.verifier.base import Base

Labelled = Sequence[tuple[Pair, bool]]


@dataclass(frozen=True)
class PairContest:
    """A contest of the decisions, by F1-macro, and one of the ratios, by Cllr negated."""

    decisions: Contest
    ratios: Contest

    @classmethod
    def run(
        cls, start: Verifier, base: Base, labelled: Labelled, measured: Measured, threads: int
    ) -> Self:
        """Puts each pair to `start`, and to a recalibration that has not seen it."""
        start_counts, start_costs = _outcomes(start, labelled)
        counts = np.zeros_like(start_counts)
        costs = np.zeros_like(start_costs)
        for rows, fitted, threshold in fusing.folds(base, measured):
            verifier = Verifier(fitted.verifier, threshold, threads)
            counts[rows], costs[rows] = _outcomes(verifier, [labelled[row] for row in rows])
        return cls(
            decisions=Contest.of(start_counts, counts, f1_macro),
            ratios=Contest.of(start_costs, costs, _negated_cllr),
        )

    def is_won(self) -> bool:
        """Says whether the recalibration wins one of the contests, and loses neither."""
        contests = (self.decisions, self.ratios)
        if any(contest.after < contest.before for contest in contests):
            return False
        return any(contest.is_won(attempts=len(contests)) for contest in contests)

    def verdict(self) -> str:
        """Says both verifiers' scores, and which weights are kept."""
        scores = (
            f"On {self.decisions.cases} pairs, by {fusing.FOLDS}-fold cross-validation, F1-macro "
            f"is {self.decisions.before:.3f} with the starting weights and "
            f"{self.decisions.after:.3f} with the new ones. Cllr, for which lower is better, is "
            f"{-self.ratios.before:.3f} and {-self.ratios.after:.3f}."
        )
        if self.is_won():
            return f"{scores} The new weights win, so they are kept."
        return f"{scores} The new weights do not clearly win, so the starting weights are kept."


def _outcomes(verifier: Verifier, labelled: Labelled) -> tuple[np.ndarray, np.ndarray]:
    """Returns each pair's `confusion`, and its terms of Cllr.

    Those are a cost in bits and a count, first for pairs by one author and then for the others.
    """
    sides = (([pair.texts[0], *pair.more_known], pair.texts[1]) for pair, _ in labelled)
    stream = verifier.verify_many(sides, prior=None)
    results = progress(stream, desc="scoring", total=len(labelled), unit="pair", leave=False)
    counts = []
    costs = []
    for (_, same), result in zip(labelled, results, strict=True):
        counts.append(confusion([same], [result.same]))
        against = -result.log10_likelihood_ratio if same else result.log10_likelihood_ratio
        bits = math.log2(1 + 10**against)
        costs.append([bits, 1, 0, 0] if same else [0, 0, bits, 1])
    return np.array(counts), np.array(costs, dtype=float)


def _negated_cllr(costs: np.ndarray) -> np.ndarray:
    """Averages the mean cost of the pairs by one author with that of the pairs by two."""
    return -(costs[..., 0] / costs[..., 1] + costs[..., 2] / costs[..., 3]) / 2
