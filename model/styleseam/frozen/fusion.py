"""Weighs the measures of likeness into one likelihood ratio, with weights that depend on the texts' length."""

from dataclasses import dataclass

import numpy as np

KNOTS = np.array(
    [20, 80, 300, 1000]
)  # words; each has its own weights, and lengths between them are interpolated
LARGEST_LOG10 = 3.0  # a few thousand training pairs cannot support a larger ratio


def knot_shares(words: np.ndarray) -> np.ndarray:
    """(pairs, 2) lengths to (pairs, knots). The harmonic mean lets the shorter text set the strength of evidence."""
    length = np.log(2 / (1 / np.maximum(words, 1)).sum(1))
    return np.stack([np.interp(length, np.log(KNOTS), row) for row in np.eye(len(KNOTS))], axis=1)


def design(likeness: np.ndarray, words: np.ndarray) -> np.ndarray:
    """(pairs, knots, measures + 2): the measures, how unequal the lengths are, and a constant, for each knot."""
    sizes = np.log(np.clip(words, KNOTS[0], KNOTS[-1]))
    columns = np.column_stack([likeness, np.abs(sizes[:, 0] - sizes[:, 1]), np.ones(len(words))])
    return knot_shares(words)[:, :, None] * columns[:, None, :]


@dataclass(frozen=True)
class Fusion:
    """weights: (knots, measures + 2), for the natural log of the ratio."""

    weights: np.ndarray

    def log10_ratios(self, likeness: np.ndarray, words: np.ndarray) -> np.ndarray:
        raw = (design(likeness, words) * self.weights).sum((1, 2)) / np.log(10)
        trust = np.minimum(
            1, words.min(1) / KNOTS[0]
        )  # nothing shorter was fitted, so the evidence fades to none
        return trust * LARGEST_LOG10 * np.tanh(raw / LARGEST_LOG10)
