"""Finds the usual value of a measure on a page."""

from collections.abc import Iterable


def quantile(weighted: Iterable[tuple[float, int]], share: float = 0.5) -> float:
    """Returns the weighted quantile of (value, weight) pairs, or 0 if there are none."""
    ordered = sorted(weighted)
    wanted = share * sum(weight for _, weight in ordered)
    total = 0
    for value, weight in ordered:
        total += weight
        if total >= wanted:
            return value
    return 0.0
