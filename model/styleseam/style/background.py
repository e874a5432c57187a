"""What is usual for texts of a genre. Two texts are alike if they depart from it the same way."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Background:
    """The training genres, of which the mix that a text resembles stands in for a reference.

    centres: (genres, size), their mean embeddings.
    weights, biases: a linear classifier from an embedding to a genre.
    """

    centres: np.ndarray
    weights: np.ndarray
    biases: np.ndarray

    def shares(self, vectors: np.ndarray) -> np.ndarray:
        """Returns each genre's probability, (..., genres), for embeddings of shape (..., size)."""
        logits = vectors @ self.weights.T + self.biases
        odds = np.exp(logits - logits.max(-1, keepdims=True))
        return odds / odds.sum(-1, keepdims=True)
