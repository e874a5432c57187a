"""Learns where, among the trunk's states, writers differ most and one writer's texts least."""

import random
from collections.abc import Sequence

import numpy as np
import scipy.linalg

from styleseam.verification.snippets import mean_states, windows
from train.corpus.names import NameMask
from train.corpus.samples import cut
from train.corpus.writers import Writer, by_genre, prolific
from train.states import StateCache

GROUP = 4  # samples, from different passages
SAMPLE_WORDS = (30, 50, 70)
SHRINKAGE = 0.3
# Counting genre as noise keeps two strangers from looking alike just because both write fiction.
GENRE_NOISE = 10


def draw_samples(writers: Sequence[Writer], groups: int, seed: int) -> list[tuple[Writer, str]]:
    """Draws up to `groups` groups of short samples from each genre, with their names masked.

    It goes round a genre's writers about as often as they have passages for.
    """
    mask = NameMask(writers)
    samples = []
    for members in by_genre(prolific(writers)).values():
        passages = sum(len(writer.passages) for writer in members)
        for turn in range(min(groups, passages // GROUP + 1)):
            lap, number = divmod(turn, len(members))
            writer = members[number]
            rng = random.Random(f"{seed} {writer.name} {lap}")
            for passage in rng.sample(writer.passages, min(GROUP, len(writer.passages))):
                sample = cut([passage], rng.choice(SAMPLE_WORDS), rng)
                samples.append((writer, mask(sample, rng)))
    return samples


def read_states(cache: StateCache, texts: Sequence[str]) -> np.ndarray:
    """Returns the trunk's mean state for each text."""
    cache.fill([[window] for text in texts for window in windows(cache, text)])
    return np.concatenate([mean_states(cache, [text]) for text in texts])


def fit_discriminant(
    states: np.ndarray, owners: Sequence[Writer], rank: int
) -> tuple[np.ndarray, np.ndarray]:
    """Fits a linear discriminant of writers, and returns its centre and its projection."""
    centre = states.mean(0)
    spread = states.std(0) + 1e-3
    scaled = (states - centre) / spread
    writers = _numbered([f"{writer.genre} {writer.name}" for writer in owners])
    genres = _numbered([writer.genre for writer in owners])
    writer_means = _means(scaled, writers)[writers]
    genre_means = _means(scaled, genres)[genres]

    # The mean of a few samples is mostly noise, so a writer weighs as the root of their number.
    weights = np.bincount(writers).astype(np.float32)[writers, None] ** 0.5
    between_writers = _scatter((writer_means - genre_means) * np.sqrt(weights / weights.mean()))
    within_writers = _scatter(scaled - writer_means)
    between_genres = _scatter(genre_means)
    width = len(within_writers)
    noise = within_writers + GENRE_NOISE * between_genres + SHRINKAGE * np.eye(width)
    largest = (max(0, width - rank), width - 1)
    ratios, directions = scipy.linalg.eigh(between_writers, noise, subset_by_index=largest)
    projection = directions * np.sqrt(np.maximum(ratios, 0) / (1 + ratios)) / spread[:, None]
    return centre, projection.astype(np.float16).astype(np.float32)  # rounded as it will be stored


def _numbered(names: Sequence[str]) -> np.ndarray:
    return np.unique(names, return_inverse=True)[1]


def _scatter(rows: np.ndarray) -> np.ndarray:
    return rows.T @ rows / len(rows)


def _means(states: np.ndarray, labels: np.ndarray) -> np.ndarray:
    sums = np.zeros((labels.max() + 1, states.shape[1]), dtype=np.float32)
    np.add.at(sums, labels, states)
    return sums / np.bincount(labels).astype(np.float32)[:, None]
