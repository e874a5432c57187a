"""Other writers of the same kind, against whom two texts' likeness is measured."""

from dataclasses import dataclass

import numpy as np

BACKGROUND_WRITERS = 8  # what the background counts for, beside a reference's own writers
MIN_DEVIATION = 0.03  # of a side's cosines with the reference


def pooled(rows: np.ndarray, background: np.ndarray) -> np.ndarray:
    """Returns the rows' mean, drawn towards the background because a few writers are noisy."""
    return (rows.sum(0) + BACKGROUND_WRITERS * background) / (len(rows) + BACKGROUND_WRITERS)


@dataclass(frozen=True)
class Reference:
    """The other writers, as one mean embedding each: `vectors` is (writers, size)."""

    vectors: np.ndarray

    def standardised(self, cosine: float, *sides: np.ndarray) -> float:
        """Returns a cosine's s-norm: its mean z-score among each side's cosines with the writers.

        The sides must be centred.
        """
        writers = _normalised(self.vectors - self.vectors.mean(0))
        cosines = np.array([writers @ side for side in _normalised(np.array(sides))])
        z_scores = (cosine - cosines.mean(1)) / np.maximum(cosines.std(1), MIN_DEVIATION)
        return float(z_scores.mean())


def _normalised(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
