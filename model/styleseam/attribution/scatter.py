"""Sums how each text's n-grams differ from its author's mean, and solves with that sum."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import linalg
from scipy.linalg import blas, lapack

from styleseam.attribution.root import Root

MOST_ROWS = 2048
ROW_SQUARE = 0.7  # a row's usual squared length
BLOCK = 1024
NEGLIGIBLE = 1e-5  # a squared length that is only rounding


def ridge_for(least: float, rows: int, size: int) -> float:
    """Returns a ridge that follows the mean diagonal in steps, so that new texts seldom move it."""
    return float(least * 2 ** np.round(np.log2(1 + ROW_SQUARE * rows / size)))


def principal(rows: list[np.ndarray], size: int) -> tuple[np.ndarray, np.ndarray]:
    """Returns a factor of the same scatter whose rows are orthogonal, and their squared lengths."""
    factor = np.array(rows, dtype=np.float32).reshape(-1, size)
    values, axes = np.linalg.eigh((factor @ factor.T).astype(np.float64))
    return axes.T.astype(np.float32) @ factor, values


def solve_low_rank(
    factor: np.ndarray, values: np.ndarray, ridge: float, targets: np.ndarray
) -> np.ndarray:
    """Multiplies `targets` (rows, size) by the inverse of a `principal` scatter with a ridge."""
    along_factor = (targets @ factor.T / (values + ridge)).astype(np.float32)
    return (targets - along_factor @ factor) / ridge


def orthonormal(factor: np.ndarray) -> np.ndarray:
    """Returns a `principal` factor's rows at unit length, without those that are only rounding."""
    squares = np.einsum("ij,ij->i", factor, factor)
    kept = squares > NEGLIGIBLE
    return factor[kept] / np.sqrt(squares[kept])[:, None]


class Scatter:
    """The matrix sum(row @ row.T), with a ridge on its diagonal.

    While its rank is low it is stored as a `factor`, so that a small index is a small file. Then it
    is stored as its Cholesky `root`, which takes a few more rows far faster than it could be worked
    out anew. The ridge is that for `spare` rows fewer, for a caller that will take them out.
    """

    def __init__(
        self, size: int, least_ridge: float, stored: Mapping[str, np.ndarray], spare: int = 0
    ) -> None:
        self._size = size
        self._least_ridge = least_ridge
        self._spare = spare
        self._rows = list(stored.get("factor", ()))
        self._count = int(stored["rows"].item()) if "rows" in stored else 0
        self._root = Root(stored["root"]) if "root" in stored else None
        self._upper: np.ndarray | None = None  # the matrix itself, between a `_fold` and `finish`
        self._included_ridge = ridge_for(least_ridge, self._count, size) if self._root else 0.0

    def add(self, row: np.ndarray) -> None:
        self._rows.append(row.astype(np.float32))
        self._count += 1
        if len(self._rows) > MOST_ROWS:
            self._fold()

    def subtract(self, rows: Sequence[np.ndarray]) -> None:
        """Takes out rows that the stored scatter includes."""
        removed = np.array(rows, dtype=np.float32).reshape(-1, self._size)
        if not len(removed):
            return
        self._count -= len(removed)
        if self._root or self._upper is not None:
            self._upper = blas.ssyrk(-1.0, removed.T, beta=1.0, c=self._fold(), overwrite_c=True)
            return
        factor = principal(self._rows, self._size)[0].astype(np.float64)
        basis = orthonormal(factor)
        before = factor @ basis.T
        taken = removed @ basis.T
        values, axes = np.linalg.eigh(before.T @ before - taken.T @ taken)
        # What is left along the removed rows is only rounding, but it would show their directions.
        kept = [axis for axis in np.argsort(-values)[: self._count] if values[axis] > NEGLIGIBLE]
        self._rows = list((axes[:, kept] * np.sqrt(values[kept])).T @ basis)

    def finish(self) -> tuple[dict[str, np.ndarray], np.ndarray | None]:
        """Readies the scatter for `solve`, and returns the arrays to store.

        If a stored root has changed only by new rows, it also returns those.
        """
        arrays = {"rows": np.array([self._count])}
        if self._root is None and self._upper is None:
            self._factor, self._values = principal(self._rows, self._size)
            return arrays | {"factor": self._factor}, None
        if self._root and self._included_ridge == self._ridge():
            new_rows = np.array(self._rows, dtype=np.float32).reshape(-1, self._size)
            if len(new_rows):
                self._root.add(new_rows)
            return arrays | {"root": self._root.packed}, new_rows
        upper = self._fold()
        upper[np.diag_indices(self._size)] += self._ridge() - self._included_ridge
        upper = linalg.cho_factor(upper, overwrite_a=True, check_finite=False)[0]
        self._root = Root(lapack.strttp(upper)[0])
        self._upper = None
        return arrays | {"root": self._root.packed}, None

    def solve(self, targets: np.ndarray) -> np.ndarray:
        """Multiplies `targets` (rows, size) by the inverse."""
        if self._root:
            return self._root.solve(targets)
        return solve_low_rank(self._factor, self._values, self._ridge(), targets)

    def _ridge(self) -> float:
        return ridge_for(self._least_ridge, self._count - self._spare, self._size)

    def _fold(self) -> np.ndarray:
        """Makes `_upper` the matrix itself, with every row so far."""
        if self._root:
            upper = lapack.stpttr(self._size, self._root.packed)[0]
            self._root = None
            # This squares the root in place, because a column needs none to its right.
            for start in reversed(range(0, self._size, BLOCK)):
                end = start + BLOCK
                upper[:end, start:end] = upper[:end, :end].T @ upper[:end, start:end]
        elif self._upper is None:
            upper = np.zeros((self._size, self._size), np.float32, order="F")
        else:
            upper = self._upper
        if self._rows:
            upper = blas.ssyrk(1.0, np.array(self._rows).T, beta=1.0, c=upper, overwrite_c=True)
        self._upper = upper
        self._rows = []
        return upper
