"""A format-1 author index: n-grams alone. It grows in that format, for it has no text to learn style from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import linalg
from scipy.linalg import blas, lapack

from styleseam.attribution import scatter
from styleseam.attribution.discriminant import CENTRE_AUTHORS, Means
from styleseam.attribution.features import Features
from styleseam.format1.odds import Odds
from styleseam.stylometry.tokens import count_words


@dataclass(frozen=True)
class Model:
    """The scatter's diagonal gains ridge[0], plus ridge[1] times its own mean."""

    features: Features
    odds: Odds
    ridge: np.ndarray

    @classmethod
    def read(cls, arrays: Mapping[str, np.ndarray]) -> "Model":
        return cls(Features.read(arrays), Odds(arrays["sharpness"], arrays["stranger"]), arrays["ridge"])

    def sums(self, names: Sequence[str], stored: Mapping[str, np.ndarray]) -> "Sums":
        return Sums(self, names, stored)

    def answer(self, texts: Sequence[str], stored: Mapping[str, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        offsets = np.array([self.features.vector(text) for text in texts]) - stored["centre"]
        scores = (offsets @ stored["weights"].T / np.linalg.norm(offsets, axis=1, keepdims=True)).astype(np.float64)
        given = scores, stored["counts"], np.array([count_words(text) for text in texts])
        return self.odds.probabilities(*given), self.odds.none(*given)


class Sums:
    """The scatter is a factor while its rank is low, and then its upper triangle."""

    def __init__(self, model: Model, names: Sequence[str], stored: Mapping[str, np.ndarray]) -> None:
        self._model, self._size = model, len(model.features.centre)
        self._means, self._rows = Means(self._size, names, stored), list(stored.get("factor", ()))
        self._upper = lapack.stpttr(self._size, stored["packed"])[0] if "packed" in stored else None

    def add(self, name: str, earlier: int, text: str) -> None:
        row = self._means.add(name, earlier, self._model.features.vector(text))
        if earlier:
            self._rows.append(row.astype(np.float32))
        if len(self._rows) > scatter.MOST_ROWS:
            self._fold()

    def finish(self, names: Sequence[str]) -> dict[str, np.ndarray]:
        means = self._means.of(names)
        centre = (means.sum(0) + CENTRE_AUTHORS * self._model.features.centre) / (len(names) + CENTRE_AUTHORS)
        targets = means - centre
        arrays, weights = self._solve(targets)
        weights /= np.sqrt(np.maximum(np.einsum("ij,ij->i", weights, targets), 1e-12))[:, None]
        weights /= max(1e-12, float(np.linalg.norm(weights)) / np.sqrt(max(1, len(names))))
        return {"centre": centre, "weights": weights, "means": means, **arrays}

    def _solve(self, targets: np.ndarray) -> tuple[dict[str, np.ndarray], np.ndarray]:
        least, share = self._model.ridge
        if self._upper is None:
            factor, values = scatter.principal(self._rows, self._size)
            ridge = float(least + share * values.sum() / self._size)
            return {"factor": factor}, scatter.solve_low_rank(factor, values, ridge, targets)
        self._fold()
        packed = lapack.strttp(self._upper)[0]
        self._upper[np.diag_indices(self._size)] += least + share * self._upper.diagonal().mean()
        root = linalg.cho_factor(self._upper, overwrite_a=True, check_finite=False)
        return {"packed": packed}, linalg.cho_solve(root, targets.T, check_finite=False).T

    def _fold(self) -> None:
        if self._upper is None:
            self._upper = np.zeros((self._size, self._size), dtype=np.float32, order="F")
        if self._rows:
            self._upper = blas.ssyrk(1.0, np.array(self._rows).T, beta=1.0, c=self._upper, overwrite_c=True)
        self._rows = []
