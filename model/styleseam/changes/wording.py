"""Tells ordinary prose from Reddit by its wording, where the trunk's mean state cannot.

One article on politics has much the same mean state as a thread that quotes such articles.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.model.weights import Weights
from styleseam.stylometry.ngrams import NgramCounter
from styleseam.stylometry.tokens import neutral

SECTION = "wording"  # of the changes part
UNIT_CHARACTERS = 1000
DOUBT = 100  # tokens, which are added to a problem's length so that a short one stays with Reddit


def as_counted(units: Sequence[str]) -> list[str]:
    """Returns units cut to length, and with neutral typography."""
    return [neutral(unit[:UNIT_CHARACTERS]) for unit in units]


@dataclass(frozen=True, eq=False)
class ProseClassifier:
    """A linear model of a problem's runs of words. Above `threshold`, it is not Reddit."""

    counter: NgramCounter
    slot_weights: np.ndarray
    threshold: float

    @classmethod
    def read(cls, weights: Weights) -> "ProseClassifier":
        counter = NgramCounter(weights.config["common"])
        slot_weights = weights.arrays["weights"].astype(np.float32)
        return cls(counter, slot_weights, weights.config["threshold"])

    def weights(self) -> Weights:
        """Returns what `read` takes."""
        config = {"common": list(self.counter.common), "threshold": self.threshold}
        return Weights(config, {"weights": self.slot_weights.astype(np.float16)})

    def score(self, units: Sequence[str]) -> float:
        """Returns a score that is higher for ordinary prose."""
        counts, tokens = self.counter.count(as_counted(units))
        return float(counts.data @ self.slot_weights[counts.indices] / (tokens.sum() + DOUBT))

    def is_ordinary(self, units: Sequence[str]) -> bool:
        return self.score(units) > self.threshold
