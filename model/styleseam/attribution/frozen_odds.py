"""Turns the authors' scores into probabilities, and the chance that none is the author."""

from dataclasses import dataclass

import numpy as np

from styleseam.attribution.discriminant import standardise


def circumstances(scores: np.ndarray, counts: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Returns (texts, 5): what decides how far each text's scores can be trusted.

    Each is bounded, so that nothing is extrapolated to an index far larger than any in training.
    """
    authors = np.full(len(scores), min(len(counts), 1000))
    texts = np.minimum(counts[scores.argmax(1)], 16)
    length = np.log(np.clip(words, 10, 500) / 100)
    return np.column_stack(
        [np.ones(len(scores)), length, texts**-0.5, np.log(authors / 20), 1 / authors]
    )


def stranger_features(scores: np.ndarray, counts: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Returns (texts, 15): a constant, the best score and its lead, in each circumstance."""
    second, best = np.sort(standardise(scores), axis=1)[:, -2:].T
    facts = np.column_stack([np.ones(len(best)), best, best - second])
    products = facts[:, :, None] * circumstances(scores, counts, words)[:, None, :]
    return products.reshape(len(scores), -1)


@dataclass(frozen=True)
class Odds:
    """The weights that calibrate an index's scores.

    `sharpness` weighs the `circumstances` to the log of the softmax's scale, and `stranger` weighs
    the `stranger_features`.
    """

    sharpness: np.ndarray
    stranger: np.ndarray

    def probabilities(
        self, scores: np.ndarray, counts: np.ndarray, words: np.ndarray
    ) -> np.ndarray:
        """Returns (texts, authors), given that the author is in the index."""
        scale = np.exp(circumstances(scores, counts, words) @ self.sharpness)
        logits = standardise(scores) * scale[:, None]
        odds = np.exp(logits - logits.max(1, keepdims=True))
        return odds / odds.sum(1, keepdims=True)

    def none(self, scores: np.ndarray, counts: np.ndarray, words: np.ndarray) -> np.ndarray:
        """Returns (texts,): the probability that the author is not in the index."""
        return (1 + np.tanh(stranger_features(scores, counts, words) @ self.stranger / 2)) / 2
