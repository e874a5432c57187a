"""An author index of the first release, which has n-grams alone.

It grows in that format, because it has no text to learn style from.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import linalg
from scipy.linalg import blas, lapack

from styleseam.attribution import scatter
from styleseam.attribution.discriminant import CENTRE_AUTHORS, Means
from styleseam.attribution.features import Features
from styleseam.attribution.frozen_odds import Odds
from styleseam.attribution.records import Author, TextRecord
from styleseam.attribution.removal import Removal
from styleseam.stylometry.tokens import count_words


@dataclass(frozen=True)
class FrozenModel:
    """Measures and weighs texts. The scatter's diagonal gains ridge[0] + ridge[1] * its mean."""

    features: Features
    odds: Odds
    ridge: np.ndarray

    @classmethod
    def read(cls, arrays: Mapping[str, np.ndarray]) -> "FrozenModel":
        return cls(
            Features.read(arrays), Odds(arrays["sharpness"], arrays["stranger"]), arrays["ridge"]
        )

    def measure(self, text: str) -> TextRecord:
        """Returns the record of a plain text, which this format sums and does not store."""
        return TextRecord(np.zeros(0), self.features.frequencies(text))

    def sums(self, names: Sequence[str], stored: Mapping[str, np.ndarray]) -> "FrozenSums":
        return FrozenSums(self, names, stored)

    def remove(
        self, authors: Mapping[str, Author], stored: Mapping[str, np.ndarray], kept: Sequence[str]
    ) -> Removal:
        """Returns the sums of the `kept` authors alone. `stored` holds those of all `authors`.

        The scatter cannot be divided, so it goes whole if a removed author has a share in it.
        """
        sharing = {name for name, author in authors.items() if author.pooled > 1}
        has_scatter = "packed" in stored or len(stored["factor"]) > 0
        others_have_share = has_scatter and not sharing.isdisjoint(kept)
        if others_have_share and sharing.issubset(kept):
            return Removal(
                FrozenSums(self, list(authors), stored).finish(kept), dropped_scatter=False
            )
        sums = FrozenSums(self, list(authors), {"means": stored["means"]})
        return Removal(sums.finish(kept), dropped_scatter=others_have_share)

    def answer(
        self, texts: Sequence[str], stored: Mapping[str, np.ndarray]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Returns (texts, authors) probabilities, and (texts,) that the author is none of them."""
        offsets = np.array([self.features.vector(text) for text in texts]) - stored["centre"]
        lengths = np.linalg.norm(offsets, axis=1, keepdims=True)
        scores = (offsets @ stored["weights"].T / lengths).astype(np.float64)
        counts = stored["counts"]
        words = np.array([count_words(text) for text in texts])
        return self.odds.probabilities(scores, counts, words), self.odds.none(scores, counts, words)


class FrozenSums:
    """The sums while they change. The scatter is a factor at low rank, and then a triangle."""

    def __init__(
        self, model: FrozenModel, names: Sequence[str], stored: Mapping[str, np.ndarray]
    ) -> None:
        self._model = model
        self._size = len(model.features.centre)
        self._means = Means(self._size, names, stored)
        self._rows = list(stored.get("factor", ()))
        self._upper = lapack.stpttr(self._size, stored["packed"])[0] if "packed" in stored else None

    def add(self, name: str, earlier: int, record: TextRecord) -> None:
        """Takes in a text by an author who has `earlier` texts so far."""
        row = self._means.add(name, earlier, self._model.features.weighted(record.frequencies))
        if earlier:
            self._rows.append(row.astype(np.float32))
        if len(self._rows) > scatter.MOST_ROWS:
            self._fold()

    def finish(self, names: Sequence[str]) -> dict[str, np.ndarray]:
        """Returns the arrays to store for these authors."""
        means = self._means.of(names)
        centre = (means.sum(0) + CENTRE_AUTHORS * self._model.features.centre) / (
            len(names) + CENTRE_AUTHORS
        )
        targets = means - centre
        arrays, weights = self._solve(targets)
        weights /= np.sqrt(np.maximum(np.einsum("ij,ij->i", weights, targets), 1e-12))[:, None]
        weights /= max(1e-12, float(np.linalg.norm(weights)) / np.sqrt(max(1, len(names))))
        return {"centre": centre, "weights": weights, "means": means, **arrays}

    def _solve(self, targets: np.ndarray) -> tuple[dict[str, np.ndarray], np.ndarray]:
        """Returns the scatter as it is stored, and `targets` times its inverse."""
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
        """Adds the waiting rows to the triangle."""
        if self._upper is None:
            self._upper = np.zeros((self._size, self._size), dtype=np.float32, order="F")
        if self._rows:
            self._upper = blas.ssyrk(
                1.0, np.array(self._rows).T, beta=1.0, c=self._upper, overwrite_c=True
            )
        self._rows = []
