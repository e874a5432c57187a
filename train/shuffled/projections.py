"""Finds the directions in which sentences tell groups apart, in closed form."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.linalg import eigh

from styleseam.changes.shuffled.likeness import Describer
from train.shuffled.pool import Storyteller

RANK = 96
SHRINKAGE = 0.4


def fit_describer(
    vocabulary: Sequence[str], states: np.ndarray, authors: Sequence[Storyteller]
) -> Describer:
    """Fits the projections that tell writers apart, and scenes apart, to the sentences' states."""
    all_rows = np.concatenate([author.rows for author in authors])
    sample = states[all_rows[::5]].astype(np.float32)
    centre = sample.mean(0)
    spread = sample.std(0) + 1e-3

    # What sets a genre apart does not tell its writers from each other.
    genre_of = np.zeros(len(states), dtype=int)
    by_genre = defaultdict(list)
    for author in authors:
        by_genre[author.genre].append(author.rows)
    means = []
    for number, genre_rows in enumerate(map(np.concatenate, by_genre.values())):
        genre_of[genre_rows] = number
        means.append(states[genre_rows[::3]].mean(0, dtype=np.float32))
    genre_means = np.stack(means)

    def scaled(rows: np.ndarray) -> np.ndarray:
        return (states[rows] - genre_means[genre_of[rows]]) / spread

    scatter = np.zeros((len(centre), len(centre)))
    for rows in np.array_split(all_rows, 20):  # in parts, to save memory
        part = scaled(rows)
        scatter += part.T @ part

    def projection(groups: Sequence[np.ndarray]) -> np.ndarray:
        sums = np.stack([scaled(rows).sum(0) / len(rows) ** 0.5 for rows in groups])
        return _directions(scatter, sums, len(all_rows))

    writers = [author.rows for author in authors]
    scenes = [np.array(scene) for author in authors for scene in author.scenes]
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
