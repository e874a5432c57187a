"""A Cholesky root that stays packed, as it is stored. A square would triple the memory in all."""

import math
from collections.abc import Iterator

import numpy as np
from scipy.linalg import blas, lapack

PANEL = 256  # columns that are unpacked at once
REFLECTORS = 64  # that LAPACK applies at once


class Root:
    """The upper triangle R of a matrix R.T @ R. `packed` is its columns end to end, in float32."""

    def __init__(self, packed: np.ndarray) -> None:
        self.packed = packed
        self._size = math.isqrt(2 * len(packed))
        self._columns = np.split(packed, np.arange(1, self._size).cumsum())
        self._starts = range(0, self._size, PANEL)

    def add(self, rows: np.ndarray) -> None:
        """Adds rows.T @ rows to the matrix, in place.

        This is the QR factorisation of R above the rows, panel by panel from the left.
        """
        earlier: list[tuple[slice, np.ndarray, np.ndarray]] = []
        for own, panel in self._panels(self._starts):
            below = rows[:, own]
            for at, vectors, factors in earlier:
                panel[at], below, _ = lapack.stpmqrt(
                    0, vectors, factors, panel[at], below, trans="T"
                )
            reflectors = min(REFLECTORS, panel.shape[1])
            panel[own], vectors, factors, _ = lapack.stpqrt(0, reflectors, panel[own], below)
            earlier.append((own, vectors, factors))
            for column, values in zip(self._columns[own], panel.T, strict=True):
                column[:] = values[: len(column)]

    def solve(self, targets: np.ndarray) -> np.ndarray:
        """Multiplies `targets` (rows, size) by the matrix's inverse.

        The products are scipy's too, because numpy's would wake a second pool of threads.
        """
        if not len(targets):
            return targets
        solved = np.array(targets, np.float32, order="F")
        halfway = np.zeros(targets.shape, np.float32, order="F")
        for own, panel in self._panels(self._starts):
            rest = solved[:, own] - blas.sgemm(1.0, halfway[:, : own.stop], panel)
            halfway[:, own] = blas.strsm(1.0, panel[own], rest, side=1)
        for own, panel in self._panels(self._starts[::-1]):
            solved[:, own] = blas.strsm(1.0, panel[own], halfway[:, own], side=1, trans_a=1)
            halfway = blas.sgemm(
                -1.0,
                solved[:, own],
                panel,
                1.0,
                halfway[:, : own.stop],
                trans_b=1,
                overwrite_c=True,
            )
        return np.ascontiguousarray(solved)

    def _panels(self, starts: range) -> Iterator[tuple[slice, np.ndarray]]:
        """Yields each panel's columns, and their rows down to the diagonal.

        A panel is overwritten by the next.
        """
        space = np.empty(self._size * min(PANEL, self._size), np.float32)
        for start in starts:
            end = min(start + PANEL, self._size)
            panel = space[: end * (end - start)].reshape(-1, end).T
            panel[start:] = 0
            for column, values in zip(self._columns[start:end], panel.T, strict=True):
                values[: len(column)] = column
            yield slice(start, end), panel
