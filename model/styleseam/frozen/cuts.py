"""Cuts a document wherever a change is possible, and closes again the cuts whose two sides the verifier finds alike.

A head sees that the text jumps, but a change of subject jumps too. Whole stretches, compared, tell the two apart.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.frozen.hybrid import Hybrid
from styleseam.frozen.profiles import Profile, total

CANDIDATE = -2.3  # the logit above which a boundary is cut
CLOSE_BELOW = -0.5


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

    def refined(self, at_cuts: np.ndarray) -> np.ndarray:
        """Each boundary's logit, with the cuts' replaced."""
        logits = self.logits.astype(float)
        logits[self.cuts] = at_cuts
        return logits


@dataclass(frozen=True)
class Comparer:
    """The verifier ignores genre by design, yet within a document a jump from chatty to bookish prose is a clue.

    registers: (genres, 3 * width), the directions in which each training genre differs from the others.
    """

    verifier: Hybrid
    registers: np.ndarray

    def jump(self, a: Profile, b: Profile) -> float:
        """About 1 from one genre to another. Short stretches vary by chance, so theirs is discounted."""
        x, y = (self.verifier.profiler.standardised(side).ravel() for side in (a, b))
        shorter = min(a.words, b.words)
        return (
            float(np.abs(self.registers @ (x - y)).max(initial=0) * shorter / (shorter + 20)) ** 2
        )


def candidates(logits: np.ndarray) -> list[int]:
    """Always the two likeliest, so that every document has a middle to compare with its ends."""
    return sorted(
        {
            *np.flatnonzero(logits > CANDIDATE).tolist(),
            *np.argsort(-logits, kind="stable")[:2].tolist(),
        }
    )


def weigh_cuts(pieces: Pieces, comparer: Comparer, weights: np.ndarray) -> np.ndarray:
    """(cuts, 5): each cut's signs, as they stood when it was closed or at the end. The weakest is closed first."""
    count, stretches = len(pieces.cuts), dict(enumerate(pieces.profiles))  # stretch i ends at cut i
    before, after = list(range(-1, count)), list(range(1, count + 2))
    signs, standing = np.zeros((count, 5)), np.zeros(count)

    def weigh(cut: int) -> None:
        a, b = stretches[cut], stretches[after[cut]]
        shorter = np.log(np.clip(min(a.words, b.words), 5, 200) / 40)
        signs[cut] = (
            pieces.logits[pieces.cuts[cut]],
            comparer.verifier.ratio(a, b),
            comparer.jump(a, b),
            shorter,
            1,
        )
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
