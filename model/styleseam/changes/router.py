"""The gate's first question, answered from the trunk alone: is this PAN's kind of text at all?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


def mean_state(units: Sequence[str], states: np.ndarray) -> tuple[np.ndarray, float]:
    """The trunk's two layers averaged over a document, (2 * width,), and the log of its length."""
    sizes = np.array([min(len(unit), 1000) for unit in units], dtype=np.float32)
    return sizes @ states[:, :2].reshape(len(units), -1).astype(np.float32) / sizes.sum(), float(np.log(sizes.sum()))


@dataclass(frozen=True)
class Router:
    """Weighs two signs. A discriminant knows the genres of training; the distance from PAN's texts catches others.

    centre, spread, discriminant: (2 * width,). components: (2 * width, rank), along which PAN's texts vary most.
    weights: (4,), on `signs`.
    """

    centre: np.ndarray
    spread: np.ndarray
    discriminant: np.ndarray
    components: np.ndarray
    weights: np.ndarray

    def signs(self, mean: np.ndarray, log_length: float) -> np.ndarray:
        """Short texts lie further out whatever their kind, so the length is one of the signs."""
        x = (mean - self.centre) / self.spread
        unexplained = x - self.components @ (x @ self.components)
        return np.array([x @ self.discriminant, np.log(unexplained @ unexplained + 1e-6), min(log_length, 8.5), 1])

    def is_foreign(self, units: Sequence[str], states: np.ndarray) -> bool:
        return bool(self.signs(*mean_state(units, states)) @ self.weights > 0)
