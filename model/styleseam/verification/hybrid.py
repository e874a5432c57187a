"""The shipped verifier: two profiles, their likeness, and the fusion."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any, Protocol

import numpy as np

from styleseam.model_folder import ModelFolder, PathLike
from styleseam.stylometry.habits import Family, Habit
from styleseam.trunk.encoder import Encoder
from styleseam.verification.fusion import Fusion
from styleseam.verification.profiles import ADAPTATION, Profile, Profiler, total

Sides = tuple[Sequence[str], Sequence[str]]


@dataclass(frozen=True)
class Evidence:
    log10_ratio: float
    shared: tuple[Habit, ...] = ()
    differing: tuple[Habit, ...] = ()


class Weigher(Protocol):
    def weigh(self, pairs: Sequence[Sides]) -> list[Evidence]:
        """Each side has one or more texts, and at least one word."""


@dataclass(frozen=True)
class Hybrid:
    encoder: Encoder
    profiler: Profiler
    fusion: Fusion

    @classmethod
    def load(cls, folder: ModelFolder, *, device: str, threads: int | None, backbone: PathLike | None) -> "Hybrid":
        encoder = Encoder(folder.backbone(backbone), {ADAPTATION: folder.under("top.")}, device=device, threads=threads)
        return cls.read(folder, encoder)

    @classmethod
    def read(cls, folder: ModelFolder, encoder: Encoder) -> "Hybrid":
        """`encoder` already has the folder's adaptation."""
        families = {name: Family(**folder.under(f"family.{name}.")) for name in folder.config["families"]}
        profiler = Profiler(folder.config["vocabulary"], families, **folder.under("profiler."))
        encoder.require_width(profiler.centre.shape[1])
        return cls(encoder, profiler, Fusion(folder.arrays["fusion"]))

    def stored(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """The config and the arrays that `load` reads."""
        profiler = self.profiler
        arrays = {f"top.{name}": value for name, value in self.encoder.adaptations[ADAPTATION].items()}
        arrays |= {f"profiler.{name}": value for name, value in vars(profiler).items() if isinstance(value, np.ndarray)}
        for name, family in profiler.families.items():
            arrays |= {f"family.{name}.{field.name}": getattr(family, field.name) for field in fields(family)}
        config: Mapping[str, Any] = {"families": list(profiler.families), "vocabulary": profiler.vocabulary}
        return {"recipe": "default", "backbone": asdict(self.encoder.backbone), **config}, arrays | {
            "fusion": self.fusion.weights
        }

    def weigh(self, pairs: Sequence[Sides]) -> list[Evidence]:
        texts = list(dict.fromkeys(text for pair in pairs for side in pair for text in side))
        profiles = dict(zip(texts, self.profiler.read(self.encoder, texts), strict=True))
        sides = [[total(profiles[text] for text in side) for side in pair] for pair in pairs]
        return [Evidence(self.ratio(a, b), *self.profiler.notable_habits(a, b)) for a, b in sides]

    def ratio(self, a: Profile, b: Profile) -> float:
        """The log10 likelihood ratio for one author."""
        return float(self.fusion.log10_ratios(self.profiler.likeness(a, b)[None], np.array([[a.words, b.words]]))[0])
