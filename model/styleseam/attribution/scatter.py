"""The sum, over all texts, of how each one's n-grams differ from its author's mean; and solving with it."""

from collections.abc import Mapping

import numpy as np
from scipy import linalg
from scipy.linalg import blas, lapack

from styleseam.attribution.root import Root

MOST_ROWS = 2048
ROW_SQUARE = 0.7  # a row's usual squared length
BLOCK = 1024


def ridge_for(least: float, rows: int, size: int) -> float:
    """It follows the scatter's mean diagonal, but in steps, so that a few more texts seldom move it."""
    return float(least * 2 ** np.round(np.log2(1 + ROW_SQUARE * rows / size)))


def principal(rows: list[np.ndarray], size: int) -> tuple[np.ndarray, np.ndarray]:
    """A factor of the same scatter that no longer has a row for each text, and its rows' squared lengths."""
    factor = np.array(rows, dtype=np.float32).reshape(-1, size)
    values, axes = np.linalg.eigh((factor @ factor.T).astype(np.float64))
    return axes.T.astype(np.float32) @ factor, values


def solve_low_rank(factor: np.ndarray, values: np.ndarray, ridge: float, targets: np.ndarray) -> np.ndarray:
    """`targets` (rows, size) times the inverse of a `principal` scatter with `ridge` on its diagonal."""
    return (targets - (targets @ factor.T / (values + ridge)).astype(np.float32) @ factor) / ridge


class Scatter:
    """The matrix sum(row @ row.T), with a ridge on its diagonal.

    While its rank is low it is stored as a `factor`, so that a small index is a small file. Then it is stored as its
    Cholesky `root`, which takes a few more rows far faster than it could be worked out anew. The ridge is
    that for `spare` rows fewer, for a caller that will take them out.
    """

    def __init__(self, size: int, least_ridge: float, stored: Mapping[str, np.ndarray], spare: int = 0) -> None:
        self._size, self._least, self._spare = size, least_ridge, spare
        self._rows = list(stored.get("factor", ()))
        self._count = int(stored["rows"].item()) if "rows" in stored else 0
        self._root = Root(stored["root"]) if "root" in stored else None
        self._upper: np.ndarray | None = None  # the matrix itself, between a `_fold` and `finish`
        self._added = self._ridge() if self._root else 0.0  # the ridge that those include

    def add(self, row: np.ndarray) -> None:
        self._rows.append(row.astype(np.float32))
        self._count += 1
        if len(self._rows) > MOST_ROWS:
            self._fold()

    def finish(self) -> tuple[dict[str, np.ndarray], np.ndarray | None]:
        """The arrays to store and, if the stored root has changed by nothing else, the new rows. Then `solve` works."""
        arrays, new = {"rows": np.array([self._count])}, None
        if self._root is None and self._upper is None:
            self._principal = principal(self._rows, self._size)
            return arrays | {"factor": self._principal[0]}, None
        if self._root and self._added == self._ridge():
            new = np.array(self._rows, dtype=np.float32).reshape(-1, self._size)
            if len(new):
                self._root.add(new)
        else:
            upper = self._fold()
            upper[np.diag_indices(self._size)] += self._ridge() - self._added
            upper = linalg.cho_factor(upper, overwrite_a=True, check_finite=False)[0]
            self._root, self._upper = Root(lapack.strttp(upper)[0]), None
        return arrays | {"root": self._root.packed}, new

    def solve(self, targets: np.ndarray) -> np.ndarray:
        """`targets` (rows, size) times the inverse."""
        return self._root.solve(targets) if self._root else solve_low_rank(*self._principal, self._ridge(), targets)

    def _ridge(self) -> float:
        return ridge_for(self._least, self._count - self._spare, self._size)

    def _fold(self) -> np.ndarray:
        """Makes `_upper` the matrix itself, with every row so far."""
        if self._root:
            upper, self._root = lapack.stpttr(self._size, self._root.packed)[0], None
            for start in reversed(range(0, self._size, BLOCK)):  # in place: a column needs none to its right
                end = start + BLOCK
                upper[:end, start:end] = upper[:end, :end].T @ upper[:end, start:end]
        else:
            upper = np.zeros((self._size, self._size), np.float32, order="F") if self._upper is None else self._upper
        if self._rows:
            upper = blas.ssyrk(1.0, np.array(self._rows).T, beta=1.0, c=upper, overwrite_c=True)
        self._upper, self._rows = upper, []
        return upper
