"""Learns what is usual in each genre: for embeddings, and for counted habits."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from styleseam.style.background import Background
from styleseam.style.encoder import Embedding
from styleseam.stylometry.delta import Delta


def learn_background(genres: Sequence[Sequence[Embedding]]) -> Background:
    """From an embedding for each writer."""
    vectors = [np.array([each.vector for each in genre]) for genre in genres]
    centres = np.array([each.mean(0) for each in vectors])
    weights, biases = np.zeros(centres.shape), np.zeros(len(centres))
    if len(genres) > 1:
        model = LogisticRegression(C=1 / centres.shape[1], max_iter=500)
        model.fit(np.concatenate(vectors), np.repeat(np.arange(len(genres)), [*map(len, genres)]))
        weights[-len(model.coef_) :], biases[-len(model.coef_) :] = (
            model.coef_,
            model.intercept_,
        )  # one row for two
    return Background(centres, weights, biases)


def without(background: Background, genre: int) -> Background:
    """As if that genre were new. The only one stays."""
    return replace(
        background, biases=background.biases - 1e4 * (np.arange(len(background.biases)) == genre)
    )


def learn_variance(genres: Sequence[Sequence[Embedding]]) -> float:
    """Every genre counts the same, if its texts are long enough to tell."""
    sums = [
        (sum(each.scatter for each in genre), sum(each.chunks - 1 for each in genre))
        for genre in genres
    ]
    known = [scatter / freedom for scatter, freedom in sums if freedom > 0]
    return float(np.mean(known or [each.squares for genre in genres for each in genre]))


def learn_delta(genres: Sequence[Sequence[np.ndarray]]) -> Delta:
    """From each writer's counts. What is chance is measured between writers of one genre, at their length and less."""
    counts = [np.array(genre) for genre in genres]
    rates = [each[:, :-1] / np.maximum(each.sum(1, keepdims=True), 1) for each in counts]
    spread = np.sqrt(np.mean([np.sqrt(each).var(0) for each in rates], axis=0)) + 1e-3
    delta, rng = (
        Delta(np.array([each.mean(0) for each in rates]), spread, np.zeros(2)),
        np.random.default_rng(0),
    )
    noise, distances = [], []
    for genre, usual in zip(counts, delta.rates, strict=True):
        for a, b in zip(genre, np.roll(genre, 1, axis=0), strict=True):
            a, b = rng.binomial([a, b], rng.choice([0.1, 0.3, 1]))
            noise.append(1 / max(1, a.sum()) + 1 / max(1, b.sum()))
            distances.append(
                ((delta.standardise(a, usual) - delta.standardise(b, usual)) ** 2).sum()
            )
    line = np.polyfit(noise, distances, 1, w=1 / (np.array(noise) + 0.004))
    return replace(delta, chance=np.maximum(line, 1e-6))
