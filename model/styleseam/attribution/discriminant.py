"""A linear discriminant on n-grams, which follows from each author's mean and one scatter."""

from collections.abc import Mapping, Sequence

import numpy as np

from styleseam.attribution.features import Features
from styleseam.attribution.scatter import Scatter

# The training writers' mean counts as this many authors, so that two are not mere opposites.
CENTRE_AUTHORS = 2
USUAL_SPREAD = 0.03  # of strangers' scores; it stands in for the authors that a small index lacks
USUAL_AUTHORS = 3


class Means:
    """Each author's mean vector."""

    def __init__(self, size: int, names: Sequence[str], stored: Mapping[str, np.ndarray]) -> None:
        self._size = size
        self._means = dict(zip(names, stored.get("means", ()), strict=True))

    def add(self, name: str, earlier: int, vector: np.ndarray) -> np.ndarray:
        """Takes in an author's next vector, and returns the scatter's new row.

        This is Welford's update, whose result does not depend on the order of the texts.
        """
        mean = self._means[name].astype(np.float64) if earlier else np.zeros(self._size)
        self._means[name] = mean + (vector - mean) / (earlier + 1)
        return (vector - mean) * np.sqrt(earlier / (earlier + 1))

    def of(self, names: Sequence[str]) -> np.ndarray:
        return np.array([self._means[name] for name in names], dtype=np.float32).reshape(
            -1, self._size
        )


class Discriminant:
    """The n-grams' sums while they change.

    An author's *target* is their mean less the training writers'. `solved` holds each target times
    the scatter's inverse.
    """

    def __init__(
        self,
        features: Features,
        ridge: float,
        names: Sequence[str],
        stored: Mapping[str, np.ndarray],
    ) -> None:
        size = len(features.centre)
        self.features = features
        self._means = Means(size, names, stored)
        self._scatter = Scatter(size, ridge, stored)
        self._solved = dict(zip(names, stored.get("solved", ()), strict=True))

    def add(self, name: str, earlier: int, vector: np.ndarray) -> None:
        """Takes in the vector of an author who has `earlier` texts so far."""
        row = self._means.add(name, earlier, vector)
        self._solved.pop(name, None)
        if earlier:
            self._scatter.add(row)

    def subtract(self, rows: Sequence[np.ndarray]) -> None:
        """Takes a departing author's rows out of the scatter."""
        self._scatter.subtract(rows)

    def finish(self, names: Sequence[str]) -> dict[str, np.ndarray]:
        """Returns the arrays to store for these authors."""
        scatter, new_rows = self._scatter.finish()
        means = self._means.of(names)
        targets = means - self.features.centre
        stale = np.array([name not in self._solved for name in names], dtype=bool)
        if new_rows is None or len(new_rows) + stale.sum() >= len(names):
            solved = self._scatter.solve(targets)
        else:
            # Woodbury's identity corrects the other authors by solving for the new rows alone.
            solved = np.array(
                [
                    self._solved.get(name, target)
                    for name, target in zip(names, targets, strict=True)
                ]
            )
            fresh = self._scatter.solve(np.concatenate([new_rows, targets[stale]]))
            solved -= solved @ new_rows.T @ fresh[: len(new_rows)]
            solved[stale] = fresh[len(new_rows) :]
        return {"means": means, **directions(targets, solved), **scatter}


def directions(targets: np.ndarray, solved: np.ndarray) -> dict[str, np.ndarray]:
    """Returns what `scores` needs, from the authors' targets and those times the inverse scatter.

    Each author's direction from the centre has unit length once the scatter is whitened away. The
    usual discriminant also subtracts half the squared length, which is mostly noise for an author
    with few texts, and so buries them.
    """
    centre = _centre(targets)
    weights = solved - _centre(solved)
    whitened_squares = np.einsum("ij,ij->i", weights, targets) - weights @ centre
    scales = np.maximum(whitened_squares, 1e-12) ** -0.5
    length = np.sqrt(np.einsum("ij,ij->i", weights, weights) @ scales**2 / max(1, len(targets)))
    return {"centre": centre, "solved": solved, "scales": scales / max(1e-12, float(length))}


def scores(targets: np.ndarray, arrays: Mapping[str, np.ndarray]) -> np.ndarray:
    """Returns (texts, authors) scores, from the texts' vectors less the training writers' mean."""
    offsets = targets - arrays["centre"]
    products = (offsets @ arrays["solved"].T).astype(np.float64)
    centred = products - _centre(products.T)[:, None]
    lengths = np.maximum(np.linalg.norm(offsets, axis=1, keepdims=True), 1e-9)
    return standardise(centred * arrays["scales"] / lengths)


def standardise(scores: np.ndarray) -> np.ndarray:
    """Rescales (texts, authors) scores by how much the losers differ, which suits any genre."""
    losers = np.sort(scores, axis=1)[:, :-1]
    mean = losers.mean(1, keepdims=True)
    squares = ((losers - mean) ** 2).sum(1) + USUAL_AUTHORS * USUAL_SPREAD**2
    spread = np.sqrt(squares / (losers.shape[1] - 1 + USUAL_AUTHORS))
    return (scores - mean) / spread[:, None]


def _centre(rows: np.ndarray) -> np.ndarray:
    return rows.sum(0) / (len(rows) + CENTRE_AUTHORS)
