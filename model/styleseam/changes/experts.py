"""Assembles a change detector's experts from its model folder."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from styleseam.changes.everyday import EVERYDAY, EverydayExpert
from styleseam.changes.predictors import EnsemblePredictor, Predictor, read_ensemble
from styleseam.changes.router import Router
from styleseam.model_folder import ModelFolder, PathLike
from styleseam.trunk.encoder import Encoder

ROUTER = "router"


@dataclass(frozen=True)
class Experts:
    """`pan` answers for any text. `routed` is the same, but declines what `everyday` should answer."""

    pan: Predictor | None
    routed: Predictor | None
    everyday: EverydayExpert | None = None

    @property
    def levels(self) -> list[str]:
        return [*(self.pan.levels if self.pan else ()), *([EVERYDAY] if self.everyday else ())]

    @classmethod
    def load(
        cls,
        folder: ModelFolder,
        segmenter: EverydayExpert | None,
        *,
        device: str,
        threads: int | None,
        backbone: PathLike | None,
    ) -> "Experts":
        if folder.config["kind"] == "segmentation":
            return cls(None, None, segmenter)
        if folder.config["recipe"] == "paper":
            from styleseam.changes.cross_encoders import CrossEncoders

            paper = CrossEncoders.load(folder, device=device, threads=threads)
            return cls(paper, paper)
        source = folder.backbone(backbone)
        return cls.read(folder, lambda tops: Encoder(source, tops, device=device, threads=threads), segmenter)

    @classmethod
    def read(
        cls,
        folder: ModelFolder,
        open_encoder: Callable[[Mapping[str, Mapping[str, np.ndarray]]], Encoder],
        segmenter: EverydayExpert | None = None,
    ) -> "Experts":
        """For the default recipe. One encoder, opened with every part's adaptation, serves them all."""
        ensemble, adaptations = read_ensemble(folder)
        part, everyday = folder.part(EVERYDAY) if EVERYDAY in folder.config else None, segmenter
        if part and folder.version == 1:
            from styleseam.format1.analysis import StackedRules

            encoder = open_encoder(adaptations | StackedRules.adaptations(part))
            everyday = StackedRules.read(part, encoder)
        else:
            encoder = open_encoder(adaptations)
        encoder.require_width(ensemble.shape.width)
        pan = EnsemblePredictor(ensemble.eval(), encoder)
        if not part:
            return cls(pan, pan)
        return cls(pan, EnsemblePredictor(ensemble, encoder, Router(**part.under(f"{ROUTER}."))), everyday)
