"""What is usual for texts of a kind. Two texts are alike in so far as they depart from it in the same way."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Background:
    """The training genres. Where no reference is given, the mix of them that a text resembles stands in for one.

    centres: (genres, size), their mean embeddings. weights, biases: a linear classifier from an embedding to a genre.
    """

    centres: np.ndarray
    weights: np.ndarray
    biases: np.ndarray

    def shares(self, vectors: np.ndarray) -> np.ndarray:
        """(..., size) to (..., genres), which sum to 1."""
        logits = vectors @ self.weights.T + self.biases
        odds = np.exp(logits - logits.max(-1, keepdims=True))
        return odds / odds.sum(-1, keepdims=True)
