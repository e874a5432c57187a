"""Learns where, among the trunk's states, writers differ most and one writer's texts least."""

import itertools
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
GENRE_NOISE = 10  # counting genre as noise keeps two strangers from looking alike just because both write fiction


def draw_samples(writers: Sequence[Writer], groups: int, seed: int) -> list[tuple[Writer, str]]:
    """Up to `groups` from each genre, going round its writers about as often as they have passages for."""
    mask, samples = NameMask(writers), []
    for members in by_genre(prolific(writers)).values():
        count = min(groups, sum(len(writer.passages) for writer in members) // GROUP + 1)
        for turn, writer in enumerate(itertools.islice(itertools.cycle(members), count)):
            rng = random.Random(f"{seed} {writer.name} {turn // len(members)}")
            passages = rng.sample(writer.passages, min(GROUP, len(writer.passages)))
            samples += [
                (writer, mask(cut([each], rng.choice(SAMPLE_WORDS), rng), rng)) for each in passages
            ]
    return samples


def read_states(cache: StateCache, texts: Sequence[str]) -> np.ndarray:
    cache.fill([[window] for text in texts for window in windows(cache, text)])
    return np.concatenate([mean_states(cache, [text]) for text in texts])


def fit_discriminant(
    states: np.ndarray, owners: Sequence[Writer], rank: int
) -> tuple[np.ndarray, np.ndarray]:
    """The centre and the projection. A few samples' mean is mostly noise, so a writer weighs as their count's root."""
    centre, spread = states.mean(0), states.std(0) + 1e-3
    scaled = (states - centre) / spread
    writers = np.unique(
        [f"{writer.genre} {writer.name}" for writer in owners], return_inverse=True
    )[1]
    genres = np.unique([writer.genre for writer in owners], return_inverse=True)[1]
    own, genre = (_means(scaled, labels)[labels] for labels in (writers, genres))
    weights = np.bincount(writers).astype(np.float32)[writers, None] ** 0.5
    between, within, across = (
        x.T @ x / len(x)
        for x in ((own - genre) * np.sqrt(weights / weights.mean()), scaled - own, genre)
    )
    noise, size = within + GENRE_NOISE * across + SHRINKAGE * np.eye(len(within)), len(within)
    ratios, directions = scipy.linalg.eigh(
        between, noise, subset_by_index=(max(0, size - rank), size - 1)
    )
    projection = directions * np.sqrt(np.maximum(ratios, 0) / (1 + ratios)) / spread[:, None]
    return centre, projection.astype(np.float16).astype(np.float32)  # rounded as it will be stored


def _means(states: np.ndarray, labels: np.ndarray) -> np.ndarray:
    sums = np.zeros((labels.max() + 1, states.shape[1]), dtype=np.float32)
    np.add.at(sums, labels, states)
    return sums / np.bincount(labels).astype(np.float32)[:, None]
