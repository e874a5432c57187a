"""How often evidence misled in tests, and the discount that keeps weak evidence honest."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

# The ratios at which the rates are measured. Those between are interpolated.
RATIOS = (2, 3, 5, 10, 30, 100, 1000)
WEAKEST = math.log10(2)  # the least that counts as evidence


@dataclass(frozen=True)
class ErrorRates:
    """How often evidence pointed the wrong way, for texts of some `sizes` in tokens.

    Each table has a row for each size, and a column for each of RATIOS.

    false_yes: the share of cases whose answer is no that had at least that ratio for yes.
    false_no: the share of cases whose answer is yes that had at least that ratio for no.
    """

    sizes: Sequence[float]
    false_yes: Sequence[Sequence[float]]
    false_no: Sequence[Sequence[float]]

    @classmethod
    def read(cls, settings: Mapping[str, Any] | None) -> "ErrorRates | None":
        """Reads the rates from a part's settings. Parts from earlier releases have none."""
        return cls(**settings) if settings else None

    def misleading_rate(self, log10_ratio: float, size: float = 1) -> float | None:
        """Returns how often evidence this strong misled at this size, or None for no evidence."""
        if abs(log10_ratio) < WEAKEST:
            return None
        table = self.false_yes if log10_ratio > 0 else self.false_no
        by_size = [np.interp(abs(log10_ratio), np.log10(RATIOS), np.log(row)) for row in table]
        return math.exp(at_size(size, self.sizes, by_size))


def at_size(size: float, sizes: Sequence[float], values: Sequence[float]) -> float:
    """Interpolates between the values for some sizes of text."""
    return float(np.interp(math.log(max(1, size)), np.log(sizes), values))


def discounted(evidence: Any, bar: float, weakest: float) -> Any:
    """Lowers positive log ratios so that the `bar` becomes the `weakest` that counts as evidence.

    In some cases, such as long texts, a model's ratios overstate the evidence, so that a finding
    needs more than 2 to 1. If only the bar were raised, a higher number could get a weaker verdict
    than a lower one. Lowering the number keeps one scale. The order of ratios stays as it was.
    """
    excess = max(0.0, bar - weakest)
    return evidence - excess * np.clip(evidence / max(bar, weakest), 0, 1)
