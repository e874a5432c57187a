"""Asks about each known text of an index that holds all the others, without building that index."""

from collections.abc import Iterator, Sequence

import numpy as np

from styleseam.attribution.discriminant import Means, directions, scores
from styleseam.attribution.model import Model, Ngrams
from styleseam.attribution.scatter import Scatter
from styleseam.console import progress


def leave_one_out(model: Model, texts: Sequence[str], labels: np.ndarray) -> Iterator[tuple[int, np.ndarray, float]]:
    """Each text's place, its authors' probabilities and that of none. `labels` number the authors from 0.

    An author's only text is passed over, for without it the author would not be there.
    """
    counts = np.bincount(labels)
    asked = np.flatnonzero(counts[labels] > 1).tolist()
    rows = np.array([model.profiler.row(text) for text in progress(texts, unit="text", delay=2)])
    known = np.array([rows[labels == author].sum(0) for author in range(len(counts))])
    values = _scores(model.ngrams, texts, labels, asked) if model.ngrams else (None for _ in asked)
    for i, own in zip(progress(asked, unit="question", delay=2), values, strict=True):
        others = known.copy()
        others[labels[i]] -= rows[i]
        probabilities, none = model.weigh(rows[i : i + 1], others, own)
        yield i, probabilities[0], float(none[0])


def _scores(ngrams: Ngrams, texts: Sequence[str], labels: np.ndarray, asked: list[int]) -> Iterator[np.ndarray]:
    """Taking a text out takes one row from the scatter, which Sherman and Morrison's formula allows for."""
    vectors = np.array([ngrams.features.vector(text) for text in texts]) - ngrams.features.centre
    counts, size = np.zeros(labels.max() + 1, dtype=int), vectors.shape[1]
    running, scatter = Means(size, [], {}), Scatter(size, ngrams.ridge, {}, spare=1)
    for author, vector in zip(labels, vectors, strict=True):
        row = running.add(str(author), counts[author], vector)
        if counts[author]:
            scatter.add(row)
        counts[author] += 1
    scatter.finish()
    means = running.of([str(author) for author in range(len(counts))])
    solved_means, solved_texts = scatter.solve(means), scatter.solve(vectors)
    for i in asked:
        author, count = labels[i], int(counts[labels[i]])
        step, solved_step = vectors[i] - means[author], solved_texts[i] - solved_means[author]
        targets, solved = means.copy(), solved_means.copy()
        targets[author] -= step / (count - 1)
        solved[author] -= solved_step / (count - 1)
        solved += np.outer(solved @ step / ((count - 1) / count - step @ solved_step), solved_step)
        yield scores(vectors[i : i + 1], directions(targets, solved))
