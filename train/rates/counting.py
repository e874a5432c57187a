"""Turns the ratios of trials whose answers are known into rates of misleading evidence."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.reliability import RATIOS, ErrorRates

BANDWIDTH = 0.35  # in natural logs of size: how near to a size a trial must be to count much
DIGITS = 4


@dataclass(frozen=True)
class Outcomes:
    """For each trial: its log10 ratio, whether the answer is yes, its size and its weight."""

    ratios: np.ndarray
    is_yes: np.ndarray
    sizes: np.ndarray
    weights: np.ndarray

    def near(self, size: float, *, is_yes: bool) -> tuple[np.ndarray, np.ndarray]:
        """Returns the ratios of the trials with one answer, weighted by nearness to a size."""
        rows = self.is_yes == is_yes
        distances = (np.log(self.sizes[rows] / size) / BANDWIDTH) ** 2 / 2
        return self.ratios[rows], self.weights[rows] * np.exp(distances.min() - distances)


def error_rates(outcomes: Outcomes, sizes: Sequence[float]) -> ErrorRates:
    """Measures how often the evidence reached each of RATIOS the wrong way, at each size."""
    false_yes = []
    false_no = []
    for size in sizes:
        false_yes.append(_shares(*outcomes.near(size, is_yes=False)))
        ratios, weights = outcomes.near(size, is_yes=True)
        false_no.append(_shares(-ratios, weights))
    return ErrorRates(list(sizes), false_yes, false_no)


def _shares(ratios: np.ndarray, weights: np.ndarray) -> list[float]:
    """Estimates the share that reaches each ratio: never 0, which no sample can show."""
    trials = weights.sum() ** 2 / (weights**2).sum()
    shares = [np.average(ratios >= np.log10(least), weights=weights) for least in RATIOS]
    return [
        round(float(share * trials + 1) / float(trials + 2), DIGITS) or 10**-DIGITS
        for share in shares
    ]
