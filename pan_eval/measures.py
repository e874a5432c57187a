"""F1-macro as PAN defines it, from counts that can be resampled, and the calibration error."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

RESAMPLES = 1000


@dataclass(frozen=True)
class Score:
    """F1-macro over all boundaries, with a 95% bootstrap interval over documents."""

    f1: float
    low: float
    high: float
    documents: int
    boundaries: int


def confusion(truth: ArrayLike, predicted: ArrayLike) -> np.ndarray:
    """Counts the true negatives, false positives, false negatives and true positives."""
    return np.bincount(2 * np.asarray(truth, int) + np.asarray(predicted, int), minlength=4)


def f1_macro(counts: np.ndarray) -> np.ndarray:
    """Returns F1-macro from `confusion` counts on the last axis.

    A class that is neither present nor predicted scores 0.
    """
    twice_right = 2.0 * counts[..., [0, 3]]
    wrong = counts[..., 1:3].sum(-1, keepdims=True)
    total = twice_right + wrong
    class_f1 = np.divide(twice_right, total, out=np.zeros_like(twice_right), where=total > 0)
    return class_f1.mean(-1)


def score(counts: Sequence[np.ndarray]) -> Score:
    """Returns F1-macro and its interval, from each document's `confusion`."""
    table = np.array(counts)
    documents = len(table)
    rng = np.random.default_rng(0)
    resampled = []
    for _ in range(RESAMPLES):
        drawn = rng.integers(documents, size=documents)
        resampled.append(table[drawn].sum(0))
    low, high = np.quantile(f1_macro(np.array(resampled)), [0.025, 0.975])
    return Score(
        f1=float(f1_macro(table.sum(0))),
        low=float(low),
        high=float(high),
        documents=documents,
        boundaries=int(table.sum()),
    )


def calibration_error(truth: ArrayLike, probabilities: ArrayLike, bins: int = 10) -> float:
    """Returns the mean gap between the stated probability and the observed rate.

    The bins are of equal width, and each is weighted by its size.
    """
    stated = np.asarray(probabilities, float)
    bin_numbers = np.minimum(stated * bins, bins - 1).astype(int)
    gaps = np.bincount(bin_numbers, weights=stated - np.asarray(truth))
    return float(np.abs(gaps).sum() / len(stated))


def b_cubed(truth: ArrayLike, groups: ArrayLike) -> float:
    """Returns one document's B-cubed F1, from each unit's true author and its predicted group."""
    _, rows = np.unique(np.asarray(truth), return_inverse=True)
    _, columns = np.unique(np.asarray(groups), return_inverse=True)
    shared = np.zeros((rows.max() + 1, columns.max() + 1))  # units, by author and group
    np.add.at(shared, (rows, columns), 1)
    precision = (shared**2 / shared.sum(0, keepdims=True)).sum() / len(rows)
    recall = (shared**2 / shared.sum(1, keepdims=True)).sum() / len(rows)
    return float(2 * precision * recall / (precision + recall))
