"""The verifier: two profiles, their likeness, and the fusion."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.frozen.fusion import FrozenFusion
from styleseam.frozen.habits import Family
from styleseam.frozen.profiles import ADAPTATION, FrozenProfile, FrozenProfiler, total
from styleseam.model.weights import Weights
from styleseam.trunk.encoder import Encoder
from styleseam.verification.evidence import Evidence, Sides


def adaptations(weights: Weights) -> dict[str, dict[str, np.ndarray]]:
    """Returns what the encoder that `FrozenVerifier.read` takes must have been opened with."""
    return {ADAPTATION: weights.under("top.")}


@dataclass(frozen=True)
class FrozenVerifier:
    """The frozen recipe's comparator."""

    encoder: Encoder
    profiler: FrozenProfiler
    fusion: FrozenFusion

    @classmethod
    def read(cls, weights: Weights, encoder: Encoder) -> "FrozenVerifier":
        """Reads the verifier. `encoder` must have been opened with its `adaptations`."""
        families = {
            name: Family(**weights.under(f"family.{name}.")) for name in weights.config["families"]
        }
        profiler = FrozenProfiler(
            weights.config["vocabulary"], families, **weights.under("profiler.")
        )
        encoder.require_width(profiler.centre.shape[1])
        return cls(encoder, profiler, FrozenFusion(weights.arrays["fusion"]))

    def compare(self, pairs: Sequence[Sides]) -> list[Evidence]:
        """Weighs each pair. A text that is in several pairs is read once."""
        texts = list(dict.fromkeys(text for pair in pairs for side in pair.texts for text in side))
        profiles = dict(zip(texts, self.profiler.read(self.encoder, texts), strict=True))
        evidence = []
        for pair in pairs:
            first_texts, second_texts = pair.texts
            first = total(profiles[text] for text in first_texts)
            second = total(profiles[text] for text in second_texts)
            shared, differing = self.profiler.notable_habits(first, second)
            evidence.append(Evidence(self.ratio(first, second), shared, differing))
        return evidence

    def ratio(self, first: FrozenProfile, second: FrozenProfile) -> float:
        """Returns the log10 likelihood ratio for one author."""
        likeness = self.profiler.likeness(first, second)
        words = np.array([[first.words, second.words]])
        return float(self.fusion.log10_ratios(likeness[None], words)[0])
