"""What an index knows of its authors, and the discriminant that follows from it."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.attribution.scatter import Scatter

CENTRE_AUTHORS = 2  # the training writers' mean counts as this many authors, so that two are not mere opposites


@dataclass
class _Author:
    """`digests` has 64 bits for each text, which is how a repeat is known."""

    mean: np.ndarray
    digests: set[int]


def digest(author: str, text: str) -> int:
    return int.from_bytes(hashlib.sha256(f"{author}\0{text}".encode("utf-8", "replace")).digest()[:8], "little")


class Sums:
    def __init__(self, size: int, names: Sequence[str], stored: Mapping[str, np.ndarray]) -> None:
        self._size, self._scatter = size, Scatter(size, stored)
        self.authors: dict[str, _Author] = {}
        if names:
            digests = np.split(stored["digests"], np.cumsum(stored["counts"])[:-1])
            for name, mean, own in zip(names, stored["means"], digests, strict=True):
                self.authors[name] = _Author(mean.astype(np.float64), set(own.tolist()))

    def has(self, name: str, key: int) -> bool:
        return name in self.authors and key in self.authors[name].digests

    def add(self, name: str, key: int, vector: np.ndarray) -> None:
        """Welford's update, whose result does not depend on the order of the texts."""
        author = self.authors.get(name) or self.authors.setdefault(name, _Author(np.zeros(self._size), set()))
        count, step = len(author.digests), vector - author.mean
        if count:
            self._scatter.add(step * np.sqrt(count / (count + 1)))
        author.mean += step / (count + 1)
        author.digests.add(key)

    def finish(self, background: np.ndarray, ridge: np.ndarray) -> tuple[list[str], dict[str, np.ndarray]]:
        """The names, and the arrays to store. (vector - centre) @ weights.T scores each author.

        Each author's direction has unit length once the scatter is whitened away. The usual discriminant also
        subtracts half the squared length, which is mostly noise for an author with few texts, and so buries them.
        """
        names = sorted(self.authors)
        authors = [self.authors[name] for name in names]
        means = np.array([author.mean for author in authors], dtype=np.float32).reshape(-1, self._size)
        centre = (means.sum(0) + CENTRE_AUTHORS * background) / (len(names) + CENTRE_AUTHORS)
        targets = means - centre
        scatter, weights = self._scatter.finish(targets, ridge)
        weights /= np.sqrt(np.maximum(np.einsum("ij,ij->i", weights, targets), 1e-12))[:, None]
        weights /= max(1e-12, float(np.linalg.norm(weights)) / np.sqrt(max(1, len(names))))
        return names, {
            "centre": centre,
            "weights": weights,
            "means": means,
            "counts": np.array([len(author.digests) for author in authors], dtype=np.int64),
            "digests": np.array([key for author in authors for key in sorted(author.digests)], dtype=np.uint64),
            **scatter,
        }
