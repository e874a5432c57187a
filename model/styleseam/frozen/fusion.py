"""Fuses the measures of likeness into one ratio, with weights that depend on the texts' length."""

from dataclasses import dataclass

import numpy as np

# Lengths in words. Each has its own weights, and lengths between them are interpolated.
KNOTS = np.array([20, 80, 300, 1000])
LARGEST_LOG10 = 3.0  # a few thousand training pairs cannot support a larger ratio


def knot_shares(words: np.ndarray) -> np.ndarray:
    """Returns each knot's share, (pairs, knots), from the lengths, (pairs, 2).

    The harmonic mean lets the shorter text set the strength of evidence.
    """
    length = np.log(2 / (1 / np.maximum(words, 1)).sum(1))
    return np.stack([np.interp(length, np.log(KNOTS), row) for row in np.eye(len(KNOTS))], axis=1)


def design(likeness: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Returns (pairs, knots, measures + 2), the features that the fusion weighs.

    Each knot has its share of the measures, of how unequal the lengths are, and of a constant.
    """
    sizes = np.log(np.clip(words, KNOTS[0], KNOTS[-1]))
    columns = np.column_stack([likeness, np.abs(sizes[:, 0] - sizes[:, 1]), np.ones(len(words))])
    return knot_shares(words)[:, :, None] * columns[:, None, :]


@dataclass(frozen=True)
class FrozenFusion:
    """The weights, (knots, measures + 2), that give the natural log of the ratio."""

    weights: np.ndarray

    def log10_ratios(self, likeness: np.ndarray, words: np.ndarray) -> np.ndarray:
        """Returns (pairs,), each within LARGEST_LOG10 of 0."""
        raw = (design(likeness, words) * self.weights).sum((1, 2)) / np.log(10)
        # Nothing shorter than the first knot was fitted, so below it the evidence fades to none.
        trust = np.minimum(1, words.min(1) / KNOTS[0])
        return trust * LARGEST_LOG10 * np.tanh(raw / LARGEST_LOG10)
