"""The tree and the map that follow from a matrix of distances.

Both methods suppose points in a Euclidean space. Our distances are not those of such points, but
their square roots are.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import joblib
import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.linalg import eigh

from styleseam.comparison.nodes import Clade, Cluster
from styleseam.comparison.settings import RESAMPLINGS


def clusters(
    distances: np.ndarray, resampled: Callable[[np.random.Generator], np.ndarray], threads: int
) -> tuple[Cluster, ...]:
    """Builds the tree by Ward's method, and finds each cluster's support in bootstrap trees.

    Each bootstrap tree has its own seed, so the number of threads changes nothing.
    """

    def bootstrap_members(seed: int) -> list[int]:
        tree = _ward(resampled(np.random.default_rng(seed)))
        return members(tree[:, :2].tolist())

    jobs = map(joblib.delayed(bootstrap_members), range(RESAMPLINGS))
    occurrences: Counter[int] = Counter()
    for sample in joblib.Parallel(threads, backend="threading")(jobs):
        occurrences.update(sample)

    tree = _ward(distances)
    found = []
    for join, texts in zip(tree.tolist(), members(tree[:, :2].tolist()), strict=True):
        left, right, height, size = join
        cluster = Cluster(
            left=int(left),
            right=int(right),
            height=height**2,
            size=int(size),
            support=occurrences[texts] / RESAMPLINGS,
        )
        found.append(cluster)
    return tuple(found)


def consensus(matrices: Iterable[np.ndarray]) -> tuple[Clade, ...]:
    """Builds a tree on each matrix of distances, and keeps the groups that most of them have.

    Such groups never cross, so they make a tree. They come smallest first, and the last is of all.
    """
    trees = [members(_ward(distances)[:, :2].tolist()) for distances in matrices]
    occurrences = Counter(group for tree in trees for group in tree)
    clades = []
    for group, count in occurrences.items():
        if 2 * count > len(trees):
            texts = tuple(text for text in range(group.bit_length()) if group >> text & 1)
            clades.append(Clade(texts, count / len(trees)))
    return tuple(sorted(clades, key=lambda clade: (len(clade.texts), clade.texts)))


def members(joins: Sequence[Sequence[float]]) -> list[int]:
    """Returns each cluster's texts, as the bits of a number."""
    nodes = [1 << text for text in range(len(joins) + 1)]
    for left, right in joins:
        nodes.append(nodes[int(left)] | nodes[int(right)])
    return nodes[len(joins) + 1 :]


def _ward(distances: np.ndarray) -> np.ndarray:
    return linkage(np.sqrt(distances), "ward")


def places(square: np.ndarray) -> tuple[np.ndarray, tuple[float, float]]:
    """Places the texts on a map by classical scaling.

    Returns their coordinates, (texts, 2), and each axis's share of the variation.
    """
    centred = -(square - square.mean(0) - square.mean(1, keepdims=True) + square.mean()) / 2
    values, vectors = eigh(centred, subset_by_index=(len(square) - 2, len(square) - 1))
    values = values[::-1].clip(0)
    vectors = vectors[:, ::-1]
    # An eigenvector's sign is arbitrary, so the map could flip from one machine to another.
    signs = np.sign(vectors[np.abs(vectors).argmax(0), [0, 1]])
    first, second = (values / centred.trace()).tolist()
    return vectors * signs * np.sqrt(values), (first, second)
