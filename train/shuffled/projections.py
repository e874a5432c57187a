"""Finds the directions in which sentences tell groups apart, in closed form."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import eigh

from styleseam.changes.shuffled.likeness import Describer
from train.shuffled.pool import Storyteller

RANK = 96
SHRINKAGE = 0.15


def fit_describer(
    vocabulary: Sequence[str], states: np.ndarray, authors: Sequence[Storyteller]
) -> Describer:
    """Fits the projections that tell writers apart, and scenes apart, to the sentences' states."""
    scenes = [np.array(scene.rows) for author in authors for scene in author.scenes]
    writers = [np.concatenate([scene.rows for scene in author.scenes]) for author in authors]
    all_rows = np.concatenate(scenes)
    sample = states[all_rows[::5]].astype(np.float32)
    centre = sample.mean(0)
    spread = sample.std(0) + 1e-3

    def scaled(rows: np.ndarray) -> np.ndarray:
        return (states[rows] - centre) / spread

    scatter = np.zeros((len(centre), len(centre)))
    for rows in np.array_split(all_rows, 20):  # in parts, to save memory
        part = scaled(rows)
        scatter += part.T @ part

    def projection(groups: Sequence[np.ndarray]) -> np.ndarray:
        sums = np.stack([scaled(rows).sum(0) / len(rows) ** 0.5 for rows in groups])
        return _directions(scatter, sums, len(all_rows))

    return Describer(vocabulary, centre, spread, projection(writers), projection(scenes))


def _directions(scatter: np.ndarray, sums: np.ndarray, count: int) -> np.ndarray:
    """Fits a linear discriminant to `count` sentences, from their scatter and their groups' sums.

    It is scaled so that an inner product is the evidence that two sentences share a group.
    """
    between = sums.T @ sums
    within = (scatter - between) / max(1, count - len(sums))
    width = len(within)
    noise = (1 - SHRINKAGE) * within + SHRINKAGE * np.eye(width)
    signal = (between - len(sums) * within) / count
    largest = (max(0, width - RANK), width - 1)
    ratios, directions = eigh(signal, noise, subset_by_index=largest)
    ratios = np.maximum(ratios, 1e-4)
    return (directions * np.sqrt(ratios / (2 * ratios + 1)))[:, ::-1].astype(np.float32)
