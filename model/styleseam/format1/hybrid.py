"""The verifier: two profiles, their likeness, and the fusion."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.format1.fusion import Fusion
from styleseam.format1.habits import Family
from styleseam.format1.profiles import ADAPTATION, Profile, Profiler, total
from styleseam.model_folder import ModelFolder, PathLike
from styleseam.trunk.encoder import Encoder
from styleseam.verification.evidence import Evidence, Sides


@dataclass(frozen=True)
class Hybrid:
    encoder: Encoder
    profiler: Profiler
    fusion: Fusion

    @classmethod
    def load(
        cls, folder: ModelFolder, *, device: str, threads: int | None, backbone: PathLike | None
    ) -> "Hybrid":
        encoder = Encoder(
            folder.backbone(backbone),
            {ADAPTATION: folder.under("top.")},
            device=device,
            threads=threads,
        )
        return cls.read(folder, encoder)

    @classmethod
    def read(cls, folder: ModelFolder, encoder: Encoder) -> "Hybrid":
        """`encoder` already has the folder's adaptation."""
        families = {
            name: Family(**folder.under(f"family.{name}.")) for name in folder.config["families"]
        }
        profiler = Profiler(folder.config["vocabulary"], families, **folder.under("profiler."))
        encoder.require_width(profiler.centre.shape[1])
        return cls(encoder, profiler, Fusion(folder.arrays["fusion"]))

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
