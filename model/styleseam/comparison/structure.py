"""From distances to a tree and a map.

Both methods suppose points in a Euclidean space. Our distances are not those of such points, but their roots are.
"""

from collections import Counter
from collections.abc import Callable, Sequence

import joblib
import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.linalg import eigh

from styleseam.comparison.result import Cluster
from styleseam.comparison.settings import RESAMPLINGS


def clusters(
    distances: np.ndarray, resampled: Callable[[np.random.Generator], np.ndarray], threads: int
) -> tuple[Cluster, ...]:
    """By Ward's method. Each sample has its own seed, so the number of threads changes nothing."""

    def sample(seed: int) -> list[int]:
        return members(_ward(resampled(np.random.default_rng(seed)))[:, :2].tolist())

    samples = joblib.Parallel(threads, backend="threading")(
        map(joblib.delayed(sample), range(RESAMPLINGS))
    )
    seen, tree = Counter(cluster for each in samples for cluster in each), _ward(distances)
    return tuple(
        Cluster(int(left), int(right), height**2, int(size), seen[texts] / RESAMPLINGS)
        for (left, right, height, size), texts in zip(
            tree.tolist(), members(tree[:, :2].tolist()), strict=True
        )
    )


def members(joins: Sequence[Sequence[float]]) -> list[int]:
    """Each cluster's texts, as the bits of a number."""
    nodes = [1 << text for text in range(len(joins) + 1)]
    for left, right in joins:
        nodes.append(nodes[int(left)] | nodes[int(right)])
    return nodes[len(joins) + 1 :]


def _ward(distances: np.ndarray) -> np.ndarray:
    return linkage(np.sqrt(distances), "ward")


def places(square: np.ndarray) -> tuple[np.ndarray, tuple[float, float]]:
    """Classical scaling: (texts, 2), and each axis's share of the variation."""
    centred = -(square - square.mean(0) - square.mean(1, keepdims=True) + square.mean()) / 2
    values, vectors = eigh(centred, subset_by_index=(len(square) - 2, len(square) - 1))
    values, vectors = values[::-1].clip(0), vectors[:, ::-1]
    signs = np.sign(
        vectors[np.abs(vectors).argmax(0), [0, 1]]
    )  # or the map would flip from one machine to another
    first, second = (values / centred.trace()).tolist()
    return vectors * signs * np.sqrt(values), (first, second)
