"""The verifier: two profiles, their likeness, and the fusion."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.frozen.fusion import Fusion
from styleseam.frozen.habits import Family
from styleseam.frozen.profiles import ADAPTATION, Profile, Profiler, total
from styleseam.model.weights import Weights
from styleseam.trunk.encoder import Encoder
from styleseam.verification.evidence import Evidence, Sides


def adaptations(weights: Weights) -> dict[str, dict[str, np.ndarray]]:
    """Returns what the encoder that `Hybrid.read` takes must have been opened with."""
    return {ADAPTATION: weights.under("top.")}


@dataclass(frozen=True)
class Hybrid:
    encoder: Encoder
    profiler: Profiler
    fusion: Fusion

    @classmethod
    def read(cls, weights: Weights, encoder: Encoder) -> "Hybrid":
        """`encoder` already has the folder's adaptation."""
        families = {
            name: Family(**weights.under(f"family.{name}.")) for name in weights.config["families"]
        }
        profiler = Profiler(weights.config["vocabulary"], families, **weights.under("profiler."))
        encoder.require_width(profiler.centre.shape[1])
        return cls(encoder, profiler, Fusion(weights.arrays["fusion"]))

    def compare(self, pairs: Sequence[Sides]) -> list[Evidence]:
        texts = list(dict.fromkeys(text for pair in pairs for side in pair.texts for text in side))
        profiles = dict(zip(texts, self.profiler.read(self.encoder, texts), strict=True))
        sides = [[total(profiles[text] for text in side) for side in pair.texts] for pair in pairs]
        return [Evidence(self.ratio(a, b), *self.profiler.notable_habits(a, b)) for a, b in sides]

    def ratio(self, a: Profile, b: Profile) -> float:
        """The log10 likelihood ratio for one author."""
        return float(
            self.fusion.log10_ratios(
                self.profiler.likeness(a, b)[None], np.array([[a.words, b.words]])
            )[0]
        )
