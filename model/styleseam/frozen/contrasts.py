"""Sets each stretch between a document's strongest cuts against all the rest of it."""

import itertools
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.frozen.cuts import Comparer, FrozenPieces
from styleseam.frozen.profiles import FrozenProfile, total
from styleseam.stylometry.habits import cosine

CONTRASTED_CUTS = 6  # fixed, so that a longer document gets no more chances to look mixed


@dataclass(frozen=True)
class Contrasts:
    """The evidence that each stretch is by another author than the rest.

    features: (stretches, 9).
    edges: (stretches, cuts), the cuts that bound each stretch.
    logits: (cuts,), what the cuts were worth beforehand.
    """

    features: np.ndarray
    edges: np.ndarray
    logits: np.ndarray

    @classmethod
    def of(cls, pieces: FrozenPieces, logits: np.ndarray, comparer: Comparer) -> "Contrasts":
        """Measures every stretch that starts at one of the strongest cuts.

        Closed cuts count too, because a guest's second edge is often faint.
        """
        strongest = np.argsort(-logits, kind="stable")[:CONTRASTED_CUTS]
        cuts = sorted(np.array(pieces.cuts)[strongest].tolist())
        parts = pieces.between(cuts)
        spans = list(itertools.combinations(range(1, len(parts) + 1), 2))
        words = sum(part.words for part in parts)
        document_features = [np.log(np.clip(words, 50, 4000) / 300), np.log(len(spans)), 1]
        features = []
        edges = []
        for start, end in spans:
            stretch = total(parts[start:end])
            rest = total(parts[:start] + parts[end:])
            ends = [cuts[start - 1], *cuts[end - 1 : end]]  # The document's end is not a cut.
            edge_features = [pieces.logits[ends].max(), len(ends) - 1]
            style_features = _style_features(stretch, rest, comparer)
            features.append([*style_features, *edge_features, *document_features])
            edges.append(np.isin(pieces.cuts, ends))
        return cls(np.array(features), np.array(edges), logits)

    def verdict(self, weights: Sequence[float]) -> float:
        """Returns the logit of several authors.

        The stretches' odds are summed, so any one of them can be enough.
        """
        return float(np.logaddexp.reduce(self.features @ weights))

    def cut_features(self, weights: Sequence[float]) -> np.ndarray:
        """Returns (cuts, 3): each cut's logit, its share of the verdict, and a constant."""
        shares = np.exp(self.features @ weights - self.verdict(weights))
        return np.column_stack([self.logits, shares @ self.edges, np.ones(len(self.logits))])


def _style_features(stretch: FrozenProfile, rest: FrozenProfile, comparer: Comparer) -> list[float]:
    """Returns two sides' likeness, their length, the product of those, and the jump in register.

    The style vectors are compared bare. The verifier's ratio also weighs the subject, which
    misleads within one text.
    """
    profiler = comparer.verifier.profiler
    likeness = cosine(profiler.style(stretch), profiler.style(rest))
    words = statistics.harmonic_mean([stretch.words, rest.words])
    length = np.log(np.clip(words, 10, 1000) / 100)
    return [likeness, length, likeness * length, comparer.jump(stretch, rest)]
