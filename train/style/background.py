"""Learns what is usual in each genre: for embeddings, and for counted habits."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from styleseam.style.background import Background
from styleseam.style.encoder import Embedding
from styleseam.stylometry.delta import Delta


def learn_background(genres: Sequence[Sequence[Embedding]]) -> Background:
    """Learns each genre's centre, and a classifier of genres, from an embedding for each writer."""
    vectors = [np.array([embedding.vector for embedding in genre]) for genre in genres]
    centres = np.array([genre.mean(0) for genre in vectors])
    weights = np.zeros(centres.shape)
    biases = np.zeros(len(centres))
    if len(genres) > 1:
        labels = np.repeat(np.arange(len(genres)), [len(genre) for genre in genres])
        model = LogisticRegression(C=1 / centres.shape[1], max_iter=500)
        model.fit(np.concatenate(vectors), labels)
        rows = len(model.coef_)  # for two genres there is only one, the second's
        weights[-rows:] = model.coef_
        biases[-rows:] = model.intercept_
    return Background(centres, weights, biases)


def without_genre(background: Background, genre: int) -> Background:
    """Returns the background as if one genre were new. If it is the only genre, it stays."""
    penalties = np.where(np.arange(len(background.biases)) == genre, 1e4, 0.0)
    return replace(background, biases=background.biases - penalties)


def learn_variance(genres: Sequence[Sequence[Embedding]]) -> float:
    """Learns how much the chunks of one writer's text vary.

    Every genre counts the same, if its texts are long enough to tell.
    """
    variances = []
    for genre in genres:
        freedom = sum(embedding.chunks - 1 for embedding in genre)
        if freedom > 0:
            variances.append(sum(embedding.scatter for embedding in genre) / freedom)
    if not variances:
        variances = [embedding.squares for genre in genres for embedding in genre]
    return float(np.mean(variances))


def learn_delta(genres: Sequence[Sequence[np.ndarray]]) -> Delta:
    """Learns each genre's usual rates, and their spread, from each writer's counts."""
    counts = [np.array(genre) for genre in genres]
    rates = [genre[:, :-1] / np.maximum(genre.sum(1, keepdims=True), 1) for genre in counts]
    usual_rates = np.array([genre.mean(0) for genre in rates])
    spread = np.sqrt(np.mean([np.sqrt(genre).var(0) for genre in rates], axis=0)) + 1e-3
    delta = Delta(usual_rates, spread, np.zeros(2))
    return replace(delta, chance=_fit_chance(delta, counts))


def _fit_chance(delta: Delta, counts: Sequence[np.ndarray]) -> np.ndarray:
    """Fits a line from sampling noise to the distance between two writers of one genre.

    The writers are compared at their own length and less.
    """
    rng = np.random.default_rng(0)
    noise = []
    distances = []
    for genre, usual in zip(counts, delta.rates, strict=True):
        for writer, neighbour in zip(genre, np.roll(genre, 1, axis=0), strict=True):
            kept_share = rng.choice([0.1, 0.3, 1])
            first, second = rng.binomial([writer, neighbour], kept_share)
            noise.append(1 / max(1, first.sum()) + 1 / max(1, second.sum()))
            difference = delta.standardise(first, usual) - delta.standardise(second, usual)
            distances.append((difference**2).sum())
    line = np.polyfit(noise, distances, 1, w=1 / (np.array(noise) + 0.004))
    return np.maximum(line, 1e-6)
