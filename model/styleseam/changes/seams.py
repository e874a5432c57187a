"""Cuts a document wherever a change is possible, and closes again the cuts whose two sides the verifier finds alike.

A head sees that the text jumps, but a change of subject jumps too. Whole stretches, compared, tell the two apart.
"""

import functools
import itertools
import operator
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.verification.hybrid import Hybrid
from styleseam.verification.profiles import Profile

CANDIDATE = -2.3  # the logit above which a boundary is cut
CLOSE_BELOW = -0.5
CONTRASTED_CUTS = 6  # a fixed number, so that a longer document gets no more chances to look mixed


@dataclass(frozen=True)
class Pieces:
    """logits: (boundaries,), from the heads. cuts: the boundaries cut, in order. profiles: one more than cuts."""

    logits: np.ndarray
    cuts: list[int]
    profiles: list[Profile]

    def between(self, cuts: Sequence[int]) -> list[Profile]:
        """The profiles of the stretches that some of the cuts leave."""
        edges = [0, *(np.searchsorted(self.cuts, cuts) + 1), len(self.profiles)]
        return [total(self.profiles[start:end]) for start, end in itertools.pairwise(edges)]


def total(profiles: Sequence[Profile]) -> Profile:
    return functools.reduce(operator.add, profiles)


def candidates(logits: np.ndarray) -> list[int]:
    """Never none, so that every document has two sides to compare."""
    return np.flatnonzero(logits > CANDIDATE).tolist() or [int(logits.argmax())]


def weigh_cuts(pieces: Pieces, verifier: Hybrid, weights: np.ndarray) -> np.ndarray:
    """(cuts, 4): each cut's signs, as they stood when it was closed or at the end. The weakest is closed first."""
    count, stretches = len(pieces.cuts), dict(enumerate(pieces.profiles))  # stretch i ends at cut i
    before, after = list(range(-1, count)), list(range(1, count + 2))
    signs, standing = np.zeros((count, 4)), np.zeros(count)

    def weigh(cut: int) -> None:
        a, b = stretches[cut], stretches[after[cut]]
        shorter = np.log(np.clip(min(a.words, b.words), 5, 200) / 40)
        signs[cut] = pieces.logits[pieces.cuts[cut]], verifier.ratio(a, b), shorter, 1
        standing[cut] = signs[cut] @ weights

    for cut in range(count):
        weigh(cut)
    while standing[weakest := int(standing.argmin())] < CLOSE_BELOW:
        left, right = before[weakest], after[weakest]
        stretches[right] = stretches.pop(weakest) + stretches[right]
        standing[weakest], before[right] = np.inf, left
        if left >= 0:
            after[left] = right
            weigh(left)
        if right < count:
            weigh(right)
    return signs


def refined(pieces: Pieces, signs: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each boundary's logit, supposing that the document has several authors."""
    logits = pieces.logits.astype(float)
    logits[pieces.cuts] = signs @ weights
    return logits


def document_signs(pieces: Pieces, logits: np.ndarray, verifier: Hybrid) -> np.ndarray:
    """(8,): what speaks for several authors, and how the document's length alters its worth."""
    strongest = sorted(pieces.cuts, key=lambda cut: -logits[cut])[:CONTRASTED_CUTS]
    parts = pieces.between(sorted(cut for cut in strongest if cut == strongest[0] or logits[cut] >= CLOSE_BELOW))
    contrast = min(
        verifier.ratio(total(parts[start:end]), total(parts[:start] + parts[end:]))
        for start, end in itertools.combinations(range(1, len(parts) + 1), 2)
    )
    density = np.log(np.mean(1 / (1 + np.exp(-logits))) + 1e-4)
    length = np.log(np.clip(sum(part.words for part in parts), 50, 4000) / 300)
    return np.outer([1, length], [np.clip(logits.max(), -4, 6), contrast, density + 2.5, 1]).ravel()
