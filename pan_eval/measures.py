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
    """True negatives, false positives, false negatives and true positives."""
    return np.bincount(2 * np.asarray(truth, int) + np.asarray(predicted, int), minlength=4)


def f1_macro(counts: np.ndarray) -> np.ndarray:
    """From `confusion` counts on the last axis. A class that is neither present nor predicted scores 0."""
    right, wrong = 2.0 * counts[..., [0, 3]], counts[..., 1:3].sum(-1, keepdims=True)
    return np.divide(right, right + wrong, out=np.zeros_like(right), where=right + wrong > 0).mean(
        -1
    )


def score(counts: Sequence[np.ndarray]) -> Score:
    """From each document's `confusion`."""
    table, random = np.array(counts), np.random.default_rng(0)
    resampled = np.array(
        [table[random.integers(len(table), size=len(table))].sum(0) for _ in range(RESAMPLES)]
    )
    low, high = np.quantile(f1_macro(resampled), [0.025, 0.975])
    return Score(
        float(f1_macro(table.sum(0))), float(low), float(high), len(table), int(table.sum())
    )


def calibration_error(truth: ArrayLike, probabilities: ArrayLike, bins: int = 10) -> float:
    """The gap between stated probability and observed rate, averaged over equal-width bins by their size."""
    stated = np.asarray(probabilities, float)
    gaps = np.bincount(
        np.minimum(stated * bins, bins - 1).astype(int), weights=stated - np.asarray(truth)
    )
    return float(np.abs(gaps).sum() / len(stated))


def b_cubed(truth: ArrayLike, groups: ArrayLike) -> float:
    """B-cubed F1 of one document, from each unit's true author and the group that it was put in."""
    rows, columns = (
        np.unique(np.asarray(labels), return_inverse=True)[1] for labels in (truth, groups)
    )
    shared = np.zeros((rows.max() + 1, columns.max() + 1))
    np.add.at(shared, (rows, columns), 1)
    precision, recall = (
        (shared**2 / shared.sum(axis, keepdims=True)).sum() / len(rows) for axis in (0, 1)
    )
    return float(2 * precision * recall / (precision + recall))
