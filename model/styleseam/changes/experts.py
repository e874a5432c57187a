"""Assembles a change detector's experts from its model folder."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from styleseam.changes.everyday import EVERYDAY, SHUFFLED, EverydayExpert, EverydayPredictor
from styleseam.changes.ordinary import OrdinaryExpert
from styleseam.changes.predictors import EnsemblePredictor, Predictor, read_ensemble
from styleseam.changes.router import Router
from styleseam.changes.shuffled.expert import ShuffledExpert
from styleseam.formats.problems import as_seen, without_odd_characters
from styleseam.model_folder import ModelFolder, PathLike
from styleseam.trunk.encoder import Encoder

ROUTER = "router"


@dataclass(frozen=True)
class Experts:
    """`pan` answers for any text. `routed` is the same, but declines what another expert should answer.

    `stacked` is the everyday expert of format 1, which answers `analyze` too.
    `tidy` turns a unit into the text that they read.
    """

    pan: Predictor | None = None
    routed: Predictor | None = None
    everyday: EverydayPredictor | None = None
    shuffled: ShuffledExpert | None = None
    stacked: EverydayExpert | None = None
    tidy: Callable[[str], str] = as_seen

    @property
    def levels(self) -> list[str]:
        others = [
            name
            for name, expert in ((EVERYDAY, self.everyday), (SHUFFLED, self.shuffled))
            if expert
        ]
        return [*(self.pan.levels if self.pan else ()), *others]

    def among(self, sample: Iterable[Sequence[str]]) -> "Experts":
        return (
            replace(self, routed=self.routed.among(sample))
            if isinstance(self.routed, EnsemblePredictor)
            else self
        )

    @classmethod
    def load(
        cls, folder: ModelFolder, *, device: str, threads: int | None, backbone: PathLike | None
    ) -> "Experts":
        if folder.config["recipe"] == "paper":
            from styleseam.changes.cross_encoders import CrossEncoders

            paper = CrossEncoders.load(folder, device=device, threads=threads)
            experts = cls(paper, paper)
        else:
            source = folder.backbone(backbone)
            experts = cls.read(
                folder, lambda tops: Encoder(source, tops, device=device, threads=threads)
            )
        if (
            folder.version == 1
        ):  # its answers are promised to stay, and a run of spaces bears on them
            return replace(experts, tidy=without_odd_characters)
        return experts

    @classmethod
    def read(
        cls,
        folder: ModelFolder,
        open_encoder: Callable[[Mapping[str, Mapping[str, np.ndarray]]], Encoder],
    ) -> "Experts":
        """For the default recipe. One encoder, opened with every part's adaptation, serves them all."""
        ensemble, adaptations = read_ensemble(folder)
        part, stacked = folder.part(EVERYDAY) if EVERYDAY in folder.config else None, None
        if part and folder.version == 1:
            from styleseam.format1.analysis import StackedRules

            encoder = open_encoder(adaptations | StackedRules.adaptations(part))
            stacked = StackedRules.read(part, encoder)
        else:
            encoder = open_encoder(adaptations)
        encoder.require_width(ensemble.shape.width)
        pan = EnsemblePredictor(ensemble.eval(), encoder)
        if not part:
            return cls(pan, pan)
        everyday = stacked or OrdinaryExpert.read(part, ensemble, encoder)
        routed = EnsemblePredictor(ensemble, encoder, Router(**part.under(f"{ROUTER}.")))
        return cls(pan, routed, everyday, stacked=stacked)
