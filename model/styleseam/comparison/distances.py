"""The distances between texts. Those between every two are in scipy's condensed form.

Called with a random generator, each class gives the distances of a bootstrap sample.
"""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist, pdist, squareform

from styleseam.style.encoder import StyleEncoder

STRETCHES = 20  # of each text


@dataclass(frozen=True)
class WordDistances:
    """The mean of a Delta over several numbers of most frequent features.

    values: (texts, features), from `standardised`, with the most frequent feature first.

    A sample takes one of the sizes, and draws that many features again.
    """

    values: np.ndarray
    distance: str
    sizes: tuple[int, ...]

    def __call__(self, rng: np.random.Generator | None = None) -> np.ndarray:
        if not rng:
            return sum(map(self.at, self.sizes), np.zeros(1)) / len(self.sizes)
        size = self.sizes[rng.integers(len(self.sizes))]
        rows = weighted(self.values[:, :size], self.distance)
        return among(rows.take(rng.integers(size, size=size), axis=1), self.distance)

    def at(self, size: int) -> np.ndarray:
        """Returns the distances on the `size` most frequent features."""
        return among(weighted(self.values[:, :size], self.distance), self.distance)


@dataclass(frozen=True)
class StyleDistances:
    """Cosine distances between the texts' style vectors.

    sizes: (texts, STRETCHES), in tokens. totals: (texts, STRETCHES, size), the sums of their
    vectors.

    A sample draws each text's stretches again. An embedding's dimensions say much the same as each
    other, so drawing those would make clusters of strangers look firm.
    """

    sizes: np.ndarray
    totals: np.ndarray

    def __call__(self, rng: np.random.Generator | None = None) -> np.ndarray:
        if rng:
            even = np.full(STRETCHES, 1 / STRETCHES)
            draws = rng.multinomial(STRETCHES, even, len(self.sizes))
        else:
            draws = np.ones(self.sizes.shape, dtype=int)
        totals = np.einsum("ts,tsd->td", draws.astype(np.float32), self.totals)
        tokens = np.maximum((draws * self.sizes).sum(1, keepdims=True), 1)
        return cosine_distances(z_scores(totals / tokens))


def stretches(encoder: StyleEncoder, text: str) -> tuple[np.ndarray, np.ndarray]:
    """Returns one text's row of the `sizes` and the `totals` of `StyleDistances`."""
    masked = encoder.mask(text)
    edges = np.linspace(0, len(masked), STRETCHES + 1).round().astype(int)
    return np.diff(edges), encoder.totals(masked, edges)


def standardised(frequencies: np.ndarray, distance: str) -> np.ndarray:
    """Returns what a distance is measured on: z-scores, or for min-max the frequencies."""
    return frequencies if distance == "minmax" else z_scores(frequencies)


def weighted(rows: np.ndarray, distance: str) -> np.ndarray:
    """Scales the columns so that Burrows's or Eder's Delta is a sum of absolute differences."""
    size = rows.shape[1]
    if distance == "burrows":
        return rows / size
    if distance == "eder":  # the feature of rank r weighs (size - r + 2) / size, as in stylo
        return rows * (np.arange(size + 1, 1, -1) / size)
    return rows


def among(rows: np.ndarray, distance: str) -> np.ndarray:
    """Returns the distance between every two of the `weighted` rows."""
    if distance == "cosine":
        return cosine_distances(rows)
    if distance == "minmax":
        return _minmax(pdist(rows, "braycurtis"))
    return pdist(rows, "cityblock")


def between(first: np.ndarray, second: np.ndarray, distance: str) -> np.ndarray:
    """Returns the distance from each `weighted` row of `first` to each of `second`."""
    if distance == "cosine":
        return 1 - _units(first) @ _units(second).T
    if distance == "minmax":
        return _minmax(cdist(first, second, "braycurtis"))
    return cdist(first, second, "cityblock")


def _minmax(bray_curtis: np.ndarray) -> np.ndarray:
    """Converts to 1 - sum(min) / sum(max). Two rows of zeros are at no distance."""
    return np.nan_to_num(2 * bray_curtis / (1 + bray_curtis))


def _units(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12)


def z_scores(table: np.ndarray) -> np.ndarray:
    """Standardises each column by the sample's standard deviation.

    A column that never varies gets 0, and not its rounding error blown up.
    """
    varies = np.ptp(table, axis=0) > 0
    return (table - table.mean(0)) / np.where(varies, table.std(0, ddof=1), np.inf)


def cosine_distances(rows: np.ndarray) -> np.ndarray:
    """Returns half the squared distance between the rows' unit vectors.

    Unlike `pdist`'s cosine, this is defined for a row of zeros.
    """
    units = _units(rows)
    products = units @ units.T
    halves = products.diagonal() / 2
    distances = squareform(halves[:, None] + halves - products, checks=False)
    return np.where(distances > 1e-12, distances, 0.0)
