"""The distances between texts, in scipy's condensed form.

Called with a random generator, each measure gives the distances of a bootstrap sample.
"""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import pdist, squareform

from styleseam.style.encoder import StyleEncoder

STRETCHES = 20  # of each text


@dataclass(frozen=True)
class WordDistances:
    """Delta on z-scores of word frequencies, (texts, words). A sample draws the words again."""

    scores: np.ndarray
    cosine: bool

    def __call__(self, rng: np.random.Generator | None = None) -> np.ndarray:
        size = self.scores.shape[1]
        scores = self.scores.take(rng.integers(size, size=size), axis=1) if rng else self.scores
        return cosine_distances(scores) if self.cosine else pdist(scores, "cityblock") / size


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
    units = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12)
    products = units @ units.T
    halves = products.diagonal() / 2
    distances = squareform(halves[:, None] + halves - products, checks=False)
    return np.where(distances > 1e-12, distances, 0.0)
