"""Turns the authors' scores into probabilities, and into the chance that the author is none of them."""

from dataclasses import dataclass

import numpy as np

from styleseam.attribution.discriminant import standardise


def circumstances(scores: np.ndarray, counts: np.ndarray, words: np.ndarray) -> np.ndarray:
    """(texts, 5). Each is bounded, so that an index far larger than any in training is not extrapolated to."""
    authors = np.full(len(scores), min(len(counts), 1000))
    texts = np.minimum(counts[scores.argmax(1)], 16)
    length = np.log(np.clip(words, 10, 500) / 100)
    return np.column_stack(
        [np.ones(len(scores)), length, texts**-0.5, np.log(authors / 20), 1 / authors]
    )


def stranger_signs(scores: np.ndarray, counts: np.ndarray, words: np.ndarray) -> np.ndarray:
    """(texts, 15): the best score, its lead and a constant, in each of the circumstances."""
    second, best = np.sort(standardise(scores), axis=1)[:, -2:].T
    signs = np.column_stack([np.ones(len(best)), best, best - second])
    return (signs[:, :, None] * circumstances(scores, counts, words)[:, None, :]).reshape(
        len(scores), -1
    )


@dataclass(frozen=True)
class Odds:
    """sharpness: weights on `circumstances`, for the log of the softmax's scale. stranger: on `stranger_signs`."""

    sharpness: np.ndarray
    stranger: np.ndarray

    def probabilities(
        self, scores: np.ndarray, counts: np.ndarray, words: np.ndarray
    ) -> np.ndarray:
        """(texts, authors), given that the author is in the index."""
        logits = (
            standardise(scores)
            * np.exp(circumstances(scores, counts, words) @ self.sharpness)[:, None]
        )
        odds = np.exp(logits - logits.max(1, keepdims=True))
        return odds / odds.sum(1, keepdims=True)

    def none(self, scores: np.ndarray, counts: np.ndarray, words: np.ndarray) -> np.ndarray:
        return (1 + np.tanh(stranger_signs(scores, counts, words) @ self.stranger / 2)) / 2
