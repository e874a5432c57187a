"""Compares a questioned text with an index's pooled texts, which have no records.

A digest shows the very same text. A near copy shows in the n-grams' sums: an enrolled text differs
from its author's mean only in directions that the scatter holds, and a new text mostly in others.
"""

import re
from dataclasses import replace

import numpy as np

from styleseam.attribution import records
from styleseam.attribution.enrolment import digest, pooled_forms
from styleseam.attribution.features import Features
from styleseam.attribution.scatter import NEGLIGIBLE, orthonormal
from styleseam.attribution.store import Stored
from styleseam.console import listing
from styleseam.own_words import OwnWords
from styleseam.own_words.choice import QUOTATION

PASSING_SHARE = 0.1  # of a text's characters
LIKELIEST = 20  # a text's digest differs for each author, so it is sought among so many only
WORD = re.compile(r"\w+")
LEAST_VOCABULARY = 40  # distinct words; texts with fewer have like n-grams by chance
# In the training genres, a text that gained a fifth more words left at most .33 of its squared
# distance from the mean unexplained, and a new text at least .57.
UNEXPLAINED_SHARE = 0.4
# Such a copy lay at a squared distance near .13 from its original, and a new text at .44 or more.
COPY_DISTANCE = 0.2
LONG_TEXT = 10_000  # words; beyond it, one writer's works draw closer with the root of their length


class PooledCopyFinder:
    """Takes an index with its `means` and any `factor`, if it has pooled texts and n-grams."""

    def __init__(self, stored: Stored, features: Features | None) -> None:
        self._names = stored.names
        self._arrays = stored.arrays
        self._features = features
        digests = records.split(stored.arrays["digests"], stored.arrays["counts"])
        sizes = records.split(stored.arrays["record_sizes"], stored.arrays["counts"])
        self._digests = [own[own_sizes == 0] for own, own_sizes in zip(digests, sizes, strict=True)]
        if features and any(map(len, self._digests)):
            size = len(features.centre)
            factor = stored.arrays.get("factor", np.zeros((0, size), np.float32))
            self._basis = orthonormal(factor)
            self._usual_residual = _usual_residual(factor)
            self._means_in_basis = stored.arrays["means"] @ self._basis.T

    def holders(self, own: OwnWords, ranking: np.ndarray, accounted: np.ndarray) -> list[str]:
        """Returns the authors among whose pooled texts this one is, or a near copy of it.

        `ranking` has the likeliest first. The `accounted` authors have a copy with a record.
        """
        likeliest = ranking[:LIKELIEST]
        with_pooled = [author for author in likeliest if len(self._digests[author])]
        if not with_pooled:
            return []
        forms = pooled_forms(own)
        authors = {author for author in with_pooled if self._has_digest(author, forms)}
        if self._features and not authors:
            nearly = {self._near_copy(self._features, form, likeliest) for form in forms}
            authors = {
                author for author in with_pooled if author in nearly and author not in accounted
            }
        return [self._names[author] for author in sorted(authors)]

    def _has_digest(self, author: int, forms: set[str]) -> bool:
        return any(
            np.uint64(digest(self._names[author], form)) in self._digests[author] for form in forms
        )

    def _near_copy(self, features: Features, text: str, authors: np.ndarray) -> int | None:
        """Returns the one of `authors` whose sums hold nearly this plain text, if any."""
        words = WORD.findall(text.lower())
        if len(set(words)) < LEAST_VOCABULARY:
            return None
        vector = features.vector(text)
        distances = ((vector - self._arrays["means"][authors]) ** 2).sum(1)
        explained = ((self._basis @ vector - self._means_in_basis[authors]) ** 2).sum(1)
        unexplained = distances - explained
        best = int(unexplained.argmin())
        if self._arrays["counts"][authors[best]] == 1:
            limit = COPY_DISTANCE * min(1, LONG_TEXT / len(words)) ** 0.5
        else:
            limit = UNEXPLAINED_SHARE * distances[best]
        limit = min(limit, UNEXPLAINED_SHARE * self._usual_residual)
        return int(authors[best]) if unexplained[best] < limit else None


def _usual_residual(factor: np.ndarray) -> float:
    """Returns how much of one of a scatter's rows the others usually leave unexplained.

    That is the harmonic mean of its eigenvalues. The smallest tenth are left out, because enrolled
    copies of each other put some near zero.
    """
    values = np.sort(np.einsum("ij,ij->i", factor, factor))
    values = values[values > NEGLIGIBLE]
    values = values[len(values) // 10 :]
    return float(len(values) / (1 / values).sum()) if len(values) else np.inf


def with_passing_quotations(own: OwnWords) -> OwnWords:
    """Lets a text's quotations count after all, if they are a small part of it.

    Pooled texts were measured with their quotations. So like is compared with like, and an index
    of such texts gives the answers that it gave, unless much of the questioned text is quoted.
    """
    quoted = sum(end - start for start, end, reason in own.pieces if reason == QUOTATION)
    counted = sum(end - start for start, end, reason in own.pieces if not reason)
    if not 0 < quoted <= PASSING_SHARE * (quoted + counted):
        return own
    pieces = tuple(
        (start, end, None if reason == QUOTATION else reason) for start, end, reason in own.pieces
    )
    return replace(own, pieces=pieces)


def explanation(holders: list[str]) -> str:
    """Says why a text that these authors have pooled is not judged."""
    return (
        f"is itself enrolled, under {listing(holders)}, or a near copy is. An earlier styleseam "
        "pooled that text with the others, so it cannot be left out; enrol them in a new index"
    )
