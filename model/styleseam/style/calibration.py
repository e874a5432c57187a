"""Weighs measures of likeness into one likelihood ratio, with weights that depend on the texts' lengths."""

from dataclasses import dataclass

import numpy as np

KNOTS = np.array(
    [25, 80, 250, 700, 2000]
)  # tokens; each has its own weights, and lengths between are interpolated
LARGEST_LOG10 = 3.0  # some thousands of training writers cannot support a larger ratio
# Whatever the measures, a side of under 35 tokens is inconclusive: the largest log10 ratio at some lengths.
SHORT_TOKENS, SHORT_LOG10 = (0, 35, 120), (0.0, 0.3, LARGEST_LOG10)


def size(tokens: np.ndarray) -> np.ndarray:
    """(pairs, 2) lengths to their harmonic mean, which lets the shorter text set the strength of evidence."""
    return 2 / (1 / np.maximum(tokens, 1)).sum(1)


def design(measures: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    """(pairs, knots, measures + 2): the measures, how unequal the lengths are, and a constant, for each knot."""
    at, sizes = np.log(size(tokens)), np.log(np.clip(tokens, KNOTS[0], KNOTS[-1]))
    shares = np.stack([np.interp(at, np.log(KNOTS), row) for row in np.eye(len(KNOTS))], axis=1)
    columns = np.column_stack([measures, np.abs(sizes[:, 0] - sizes[:, 1]), np.ones(len(tokens))])
    return shares[:, :, None] * columns[:, None, :]


@dataclass(frozen=True)
class Calibration:
    """weights: (knots, measures + 2), for the natural log of the ratio."""

    weights: np.ndarray

    def logits(self, measures: np.ndarray, tokens: np.ndarray) -> np.ndarray:
        """From (pairs, measures) and (pairs, 2) lengths."""
        return (design(measures, tokens) * self.weights).sum((1, 2))


def log10_ratios(logits: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    """Brought smoothly within what texts of these lengths can prove."""
    largest = np.interp(tokens.min(1), SHORT_TOKENS, SHORT_LOG10)
    return largest * np.tanh(logits / np.log(10) / np.maximum(largest, 1e-9))
