"""Cuts a document wherever a change is possible, and closes the cuts whose sides are alike.

A head sees that the text jumps, but a change of subject jumps too. The verifier tells the two apart
by comparing whole stretches.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.frozen.profiles import FrozenProfile, total
from styleseam.frozen.verifier import FrozenVerifier

CANDIDATE = -2.3  # the logit above which a boundary is cut
CLOSE_BELOW = -0.5


@dataclass(frozen=True)
class FrozenPieces:
    """A document, cut at its candidate boundaries.

    logits: (boundaries,), from the heads.
    cuts: the boundaries that are cut, in order.
    profiles: one for each piece, so one more than there are cuts.
    """

    logits: np.ndarray
    cuts: list[int]
    profiles: list[FrozenProfile]

    def between(self, cuts: Sequence[int]) -> list[FrozenProfile]:
        """Returns the profiles of the stretches that some of the cuts leave."""
        edges = [0, *(np.searchsorted(self.cuts, cuts) + 1), len(self.profiles)]
        return [total(self.profiles[start:end]) for start, end in itertools.pairwise(edges)]

    def refined(self, at_cuts: np.ndarray) -> np.ndarray:
        """Returns each boundary's logit, with the cuts' replaced."""
        logits = self.logits.astype(float)
        logits[self.cuts] = at_cuts
        return logits


@dataclass(frozen=True)
class Comparer:
    """The verifier, with a measure of the change in register.

    The verifier ignores genre by design, yet within a document a jump from chatty to bookish prose
    is a clue. registers: (genres, 3 * width), the directions in which each training genre differs
    from the others.
    """

    verifier: FrozenVerifier
    registers: np.ndarray

    def jump(self, first: FrozenProfile, second: FrozenProfile) -> float:
        """Returns the change in register, which is about 1 from one genre to another.

        Short stretches vary by chance, so theirs is discounted.
        """
        profiler = self.verifier.profiler
        difference = profiler.standardised(first).ravel() - profiler.standardised(second).ravel()
        largest = np.abs(self.registers @ difference).max(initial=0)
        shorter = min(first.words, second.words)
        return float(largest * shorter / (shorter + 20)) ** 2


def candidates(logits: np.ndarray) -> list[int]:
    """Returns the boundaries to cut.

    The two likeliest are always among them, so that a document has a middle to compare with its
    ends.
    """
    likely = np.flatnonzero(logits > CANDIDATE).tolist()
    likeliest = np.argsort(-logits, kind="stable")[:2].tolist()
    return sorted({*likely, *likeliest})


def weigh_cuts(pieces: FrozenPieces, comparer: Comparer, weights: np.ndarray) -> np.ndarray:
    """Closes the weak cuts, the weakest first, and weighs their neighbours again after each.

    Returns (cuts, 5): each cut's features, as they stood when it was closed or at the end.
    """
    count = len(pieces.cuts)
    stretches = dict(enumerate(pieces.profiles))  # Stretch i ends at cut i.
    # These link each cut to the open cuts on either side of it.
    before = list(range(-1, count))
    after = list(range(1, count + 2))
    features = np.zeros((count, 5))
    strengths = np.zeros(count)

    def weigh(cut: int) -> None:
        first = stretches[cut]
        second = stretches[after[cut]]
        shorter = np.log(np.clip(min(first.words, second.words), 5, 200) / 40)
        features[cut] = (
            pieces.logits[pieces.cuts[cut]],
            comparer.verifier.ratio(first, second),
            comparer.jump(first, second),
            shorter,
            1,
        )
        strengths[cut] = features[cut] @ weights

    for cut in range(count):
        weigh(cut)
    while strengths.min() < CLOSE_BELOW:
        weakest = int(strengths.argmin())
        left = before[weakest]
        right = after[weakest]
        stretches[right] = stretches.pop(weakest) + stretches[right]
        strengths[weakest] = np.inf  # It cannot be closed twice.
        before[right] = left
        if left >= 0:
            after[left] = right
            weigh(left)
        if right < count:
            weigh(right)
    return features
