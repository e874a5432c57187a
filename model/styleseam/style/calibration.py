"""The weighing of measures of likeness into one likelihood ratio, by the texts' lengths."""

from dataclasses import dataclass

import numpy as np

# The lengths, in tokens, that have weights of their own. Lengths between are interpolated.
KNOTS = np.array([25, 80, 250, 700, 2000])
LARGEST_LOG10 = 3.0  # some thousands of training writers cannot support a larger ratio
# The largest log10 ratio at some lengths. A side of under 35 tokens is always inconclusive.
SHORT_TOKENS = (0, 35, 120)
SHORT_LOG10 = (0.0, 0.3, LARGEST_LOG10)


def size(tokens: np.ndarray) -> np.ndarray:
    """Returns the harmonic mean of each pair's lengths, which are (pairs, 2).

    This mean lets the shorter text set the strength of the evidence.
    """
    return 2 / (1 / np.maximum(tokens, 1)).sum(1)


def design(measures: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    """Returns the design matrix, (pairs, knots, measures + 2).

    Each knot gets its share of the measures, of how unequal the lengths are, and of a constant.
    """
    log_size = np.log(size(tokens))
    knot_shares = [np.interp(log_size, np.log(KNOTS), one_hot) for one_hot in np.eye(len(KNOTS))]
    log_lengths = np.log(np.clip(tokens, KNOTS[0], KNOTS[-1]))
    imbalance = np.abs(log_lengths[:, 0] - log_lengths[:, 1])
    columns = np.column_stack([measures, imbalance, np.ones(len(tokens))])
    return np.stack(knot_shares, axis=1)[:, :, None] * columns[:, None, :]


@dataclass(frozen=True)
class Calibration:
    """A linear model of the ratio's natural log, with weights of shape (knots, measures + 2)."""

    weights: np.ndarray

    def logits(self, measures: np.ndarray, tokens: np.ndarray) -> np.ndarray:
        """Returns each pair's log ratio, from (pairs, measures) and from lengths, (pairs, 2)."""
        return (design(measures, tokens) * self.weights).sum((1, 2))


def log10_ratios(logits: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    """Returns log10 ratios, brought smoothly within what texts of these lengths can prove."""
    largest = np.interp(tokens.min(1), SHORT_TOKENS, SHORT_LOG10)
    return largest * np.tanh(logits / np.log(10) / np.maximum(largest, 1e-9))
