"""The sum, over all texts, of how each differs from its author's mean; and solving with it."""

from collections.abc import Mapping

import numpy as np
from scipy import linalg
from scipy.linalg import blas, lapack

MOST_ROWS = 2048


class Scatter:
    """The matrix sum(row @ row.T). It is a factor while its rank is low, so that a small index is a small file."""

    def __init__(self, size: int, stored: Mapping[str, np.ndarray]) -> None:
        self._size = size
        self._rows = list(stored.get("factor", ()))
        self._upper = lapack.stpttr(size, stored["packed"])[0] if "packed" in stored else None

    def add(self, row: np.ndarray) -> None:
        self._rows.append(row.astype(np.float32))
        if len(self._rows) > MOST_ROWS:
            self._fold()

    def finish(self, targets: np.ndarray, ridge: np.ndarray) -> tuple[dict[str, np.ndarray], np.ndarray]:
        """The arrays to store, and `targets` (rows, size) times the regularised inverse. This uses the matrix up.

        The diagonal gains ridge[0], plus ridge[1] times its own mean.
        """
        if self._upper is None:
            factor = np.array(self._rows, dtype=np.float32).reshape(-1, self._size)
            # In its principal axes, the factor no longer has a row for each text.
            values, axes = np.linalg.eigh((factor @ factor.T).astype(np.float64))
            factor = axes.T.astype(np.float32) @ factor
            added = float(ridge[0] + ridge[1] * values.sum() / self._size)
            explained = (targets @ factor.T / (values + added)).astype(np.float32) @ factor
            return {"factor": factor}, (targets - explained) / added
        self._fold()
        upper, self._upper = self._upper, None
        packed = lapack.strttp(upper)[0]
        upper[np.diag_indices(self._size)] += ridge[0] + ridge[1] * upper.diagonal().mean()
        root = linalg.cho_factor(upper, overwrite_a=True, check_finite=False)
        return {"packed": packed}, linalg.cho_solve(root, targets.T, check_finite=False).T

    def _fold(self) -> None:
        if self._upper is None:
            self._upper = np.zeros((self._size, self._size), dtype=np.float32, order="F")
        if self._rows:
            self._upper = blas.ssyrk(1.0, np.array(self._rows).T, beta=1.0, c=self._upper, overwrite_c=True)
        self._rows = []
