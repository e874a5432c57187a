"""Assembles a change detector's parts from its model folder."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from styleseam.changes.everyday import EVERYDAY, Everyday
from styleseam.changes.judges import EnsembleJudge, Judge, read_ensemble
from styleseam.changes.router import Router
from styleseam.model_folder import ModelFolder
from styleseam.trunk.encoder import Encoder
from styleseam.verification.profiles import ADAPTATION


@dataclass(frozen=True)
class Panel:
    """`judge` answers for any text. `screening` is the same, but declines what `everyday` should answer."""

    judge: Judge
    screening: Judge
    everyday: Everyday | None = None

    @classmethod
    def read(
        cls, folder: ModelFolder, open_encoder: Callable[[Mapping[str, Mapping[str, np.ndarray]]], Encoder]
    ) -> "Panel":
        """For the default recipe. One encoder, opened with every part's adaptation, serves them all."""
        ensemble, adaptations = read_ensemble(folder)
        part = folder.part(EVERYDAY) if EVERYDAY in folder.config else None
        if part:
            adaptations |= {EVERYDAY: part.under("top."), ADAPTATION: part.under("verifier.top.")}
        encoder = open_encoder(adaptations)
        encoder.require_width(ensemble.shape.width)
        judge = EnsembleJudge(ensemble.eval(), encoder)
        if not part:
            return cls(judge, judge)
        screening = EnsembleJudge(ensemble, encoder, Router(**part.under("router.")))
        return cls(judge, screening, Everyday.read(part, encoder))
