"""Sets each stretch between a document's strongest cuts against all the rest of it."""

import itertools
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.frozen.cuts import Comparer, Pieces
from styleseam.frozen.profiles import total
from styleseam.stylometry.habits import cosine

CONTRASTED_CUTS = 6  # a fixed number, so that a longer document gets no more chances to look mixed


@dataclass(frozen=True)
class Contrasts:
    """signs: (stretches, 9), that each is by another author. edges: (stretches, cuts), the cuts that bound each.

    logits: (cuts,), what the cuts were worth beforehand.
    """

    signs: np.ndarray
    edges: np.ndarray
    logits: np.ndarray

    @classmethod
    def of(cls, pieces: Pieces, logits: np.ndarray, comparer: Comparer) -> "Contrasts":
        """Closed cuts count too, because a guest's second edge is often faint.

        The style vectors are compared bare: the verifier's ratio also weighs the subject, which misleads in one text.
        """
        cuts = sorted(
            np.array(pieces.cuts)[np.argsort(-logits, kind="stable")[:CONTRASTED_CUTS]].tolist()
        )
        parts = pieces.between(cuts)
        spans = list(itertools.combinations(range(1, len(parts) + 1), 2))
        whole = [
            np.log(np.clip(sum(part.words for part in parts), 50, 4000) / 300),
            np.log(len(spans)),
            1,
        ]
        signs, edges = [], []
        for start, end in spans:
            sides = total(parts[start:end]), total(parts[:start] + parts[end:])
            likeness = cosine(*map(comparer.verifier.profiler.style, sides))
            length = np.log(
                np.clip(statistics.harmonic_mean([side.words for side in sides]), 10, 1000) / 100
            )
            ends = [cuts[start - 1], *cuts[end - 1 : end]]
            edge = pieces.logits[ends].max(), len(ends) - 1
            signs.append(
                [likeness, length, likeness * length, comparer.jump(*sides), *edge, *whole]
            )
            edges.append(np.isin(pieces.cuts, ends))
        return cls(np.array(signs), np.array(edges), logits)

    def verdict(self, weights: Sequence[float]) -> float:
        """The logit of several authors. The stretches' odds are summed, so any one can convict."""
        return float(np.logaddexp.reduce(self.signs @ weights))

    def cut_signs(self, weights: Sequence[float]) -> np.ndarray:
        """(cuts, 3): each cut's logit, the share of the verdict that rests on it, and a constant."""
        shares = np.exp(self.signs @ weights - self.verdict(weights))
        return np.column_stack([self.logits, shares @ self.edges, np.ones(len(self.logits))])
