"""Takes authors out of the n-grams' sums, so that nothing of their texts is left.

The sums are built anew from the other authors' records, which leaves not even a rounding error.
Pooled texts have no records, and their share in the scatter cannot be divided among their authors.
That share is kept if it is all the other authors'. Otherwise it is dropped whole.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.attribution.discriminant import Discriminant, Means
from styleseam.attribution.features import Features
from styleseam.attribution.records import Author
from styleseam.console import progress


@dataclass(frozen=True)
class Removal:
    """The sums that remain. `dropped_scatter` says that other authors' pooled share went too."""

    arrays: dict[str, np.ndarray]
    dropped_scatter: bool


def without_authors(
    features: Features,
    ridge: float,
    authors: Mapping[str, Author],
    stored: Mapping[str, np.ndarray],
    kept: Sequence[str],
) -> Removal:
    """Returns the discriminant of the `kept` authors. `stored` holds that of all `authors`."""
    removed = sorted(authors.keys() - set(kept))
    means = dict(zip(authors, stored["means"], strict=True))
    # An author's first text adds no row to the scatter, so a single pooled text has no share in it.
    recorded_rows = sum(len(author.digests) - max(1, author.pooled) for author in authors.values())
    has_pooled_share = stored["rows"].item() > recorded_rows
    others_have_share = has_pooled_share and any(authors[name].pooled > 1 for name in kept)
    removed_have_share = any(authors[name].pooled > 1 for name in removed)

    if others_have_share and not removed_have_share:
        discriminant = Discriminant(features, ridge, list(authors), stored)
        discriminant.subtract(
            [row for name in removed for row in _rows(features, authors[name], means[name])]
        )
        return Removal(discriminant.finish(kept), dropped_scatter=False)

    discriminant = Discriminant(features, ridge, [], {})
    for name in progress(kept, unit="author", delay=2):
        for earlier, vector in _vectors(features, authors[name], means[name]):
            discriminant.add(name, earlier, vector)
    return Removal(discriminant.finish(kept), dropped_scatter=others_have_share)


def _vectors(
    features: Features, author: Author, mean: np.ndarray
) -> Iterator[tuple[int, np.ndarray]]:
    """Yields an author's vectors, each with the number of texts before it.

    The pooled texts come first, as one vector: their mean.
    """
    vectors = [features.weighted(record.frequencies) for record in author.read_records()]
    if author.pooled:
        total = len(author.digests) * mean.astype(np.float64)
        yield 0, (total - np.sum(vectors, axis=0, dtype=np.float64)) / author.pooled
    yield from enumerate(vectors, author.pooled)


def _rows(features: Features, author: Author, mean: np.ndarray) -> list[np.ndarray]:
    """Returns the rows that an author's records added to the scatter."""
    running = Means(len(mean), [], {})
    rows = [
        running.add("", earlier, vector) for earlier, vector in _vectors(features, author, mean)
    ]
    return rows[1:]
