"""Other writers of the same kind, against whom two texts' likeness is measured."""

from dataclasses import dataclass

import numpy as np

BACKGROUND_WRITERS = 8  # what the background counts for, beside a reference's own writers


def pooled(rows: np.ndarray, background: np.ndarray) -> np.ndarray:
    """The mean of a few writers is noisy, so it is drawn towards what was expected without them."""
    return (rows.sum(0) + BACKGROUND_WRITERS * background) / (len(rows) + BACKGROUND_WRITERS)


@dataclass(frozen=True)
class Reference:
    """vectors: (writers, size), one mean embedding for each."""

    vectors: np.ndarray

    def standardised(self, cosine: float, *sides: np.ndarray) -> float:
        """S-norm: a cosine in standard deviations of each centred side's cosines with these writers."""
        others, own = _unit(self.vectors - self.vectors.mean(0)), _unit(np.array(sides))
        cosines = np.array([others @ side for side in own])
        return float(((cosine - cosines.mean(1)) / np.maximum(cosines.std(1), 0.03)).mean())


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
