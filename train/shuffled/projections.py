"""Finds the directions in which sentences tell groups apart, in closed form."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import eigh

from styleseam.changes.shuffled.likeness import Describer
from train.shuffled.pool import Author

RANK = 96
SHRINKAGE = 0.15


def fit_describer(
    vocabulary: Sequence[str], states: np.ndarray, authors: Sequence[Author]
) -> Describer:
    scenes = [np.array(scene.rows) for author in authors for scene in author.scenes]
    writers = [np.concatenate([scene.rows for scene in author.scenes]) for author in authors]
    sample = states[np.concatenate(scenes)[::5]].astype(np.float32)
    centre, spread = sample.mean(0), sample.std(0) + 1e-3
    total, sums = np.zeros((len(centre), len(centre))), []
    for rows in np.array_split(np.concatenate(scenes), 20):
        scaled = (states[rows] - centre) / spread
        total += scaled.T @ scaled
    for groups in (writers, scenes):
        sums.append(
            np.stack(
                [((states[rows] - centre) / spread).sum(0) / len(rows) ** 0.5 for rows in groups]
            )
        )
    count = sum(map(len, scenes))
    return Describer(
        vocabulary, centre, spread, *(_directions(total, each, count) for each in sums)
    )


def _directions(total: np.ndarray, sums: np.ndarray, count: int) -> np.ndarray:
    """A linear discriminant, scaled so that an inner product is the evidence that two sentences share a group."""
    between = sums.T @ sums
    within = (total - between) / max(1, count - len(sums))
    rank, noise = min(RANK, len(within)), (1 - SHRINKAGE) * within + SHRINKAGE * np.eye(len(within))
    signal = (between - len(sums) * within) / count
    ratios, directions = eigh(signal, noise, subset_by_index=[len(within) - rank, len(within) - 1])
    ratios = np.maximum(ratios, 1e-4)
    return (directions * np.sqrt(ratios / (2 * ratios + 1)))[:, ::-1].astype(np.float32)
