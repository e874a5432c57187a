"""Runs the default recipe's ensemble over sections of documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import torch

from styleseam.changes.ensemble import Ensemble, Shape
from styleseam.changes.features import Reading
from styleseam.changes.gate import mix
from styleseam.model_folder import ModelFolder, PathLike
from styleseam.trunk.encoder import Encoder

LEAST_WEIGHT = 0.05  # an expert that the gate gives less is not worth running its top layers


@dataclass(frozen=True)
class Judgement:
    """logits: (boundaries,); those above `threshold` are changes. weights: (experts,)."""

    logits: torch.Tensor
    threshold: float
    weights: torch.Tensor


class Judge(Protocol):
    levels: Sequence[str]

    def judge(self, sections: Sequence[Sequence[str]], level: str | None) -> list[Judgement]:
        """Each section has two or more units, none of them blank."""


def read_ensemble(folder: ModelFolder) -> tuple[Ensemble, dict[str, dict[str, np.ndarray]]]:
    """The network, and each adapted level's low-rank matrices."""
    ensemble = Ensemble(Shape(**folder.config["shape"]))
    ensemble.load_state_dict({name: torch.tensor(value) for name, value in folder.under("ensemble.").items()})
    return ensemble, {level: folder.under(f"top.{level}.") for level in ensemble.shape.adapted}


class EnsembleJudge:
    def __init__(self, ensemble: Ensemble, encoder: Encoder) -> None:
        self.ensemble, self.encoder, self.levels = ensemble.eval(), encoder, ensemble.shape.levels

    @classmethod
    def load(
        cls, folder: ModelFolder, *, device: str, threads: int | None, backbone: PathLike | None
    ) -> "EnsembleJudge":
        ensemble, adaptations = read_ensemble(folder)
        encoder = Encoder(folder.backbone(backbone), adaptations, device=device, threads=threads)
        encoder.require_width(ensemble.shape.width)
        return cls(ensemble, encoder)

    @torch.inference_mode()
    def judge(self, sections: Sequence[Sequence[str]], level: str | None) -> list[Judgement]:
        encoded = self.encoder.encode([self.encoder.windower.windows(units) for units in sections])
        readings = [self.ensemble.reader.read(units, each.units) for units, each in zip(sections, encoded, strict=True)]
        glances = [self._glance(reading, level) for reading in readings]
        logits = [torch.zeros(len(reading.counted), len(self.levels)) for reading in readings]
        for column, name in enumerate(self.levels):
            expert = self.ensemble.expert(name)
            heard = [i for i, (weights, _) in enumerate(glances) if weights[column] > 0]
            adapted = self.encoder.adapt(name, [encoded[i] for i in heard]) if expert.adapted else [None] * len(heard)
            for i, states in zip(heard, adapted, strict=True):
                logits[i][:, column] = expert.logits(readings[i], glances[i][1][name], states)
        thresholds = torch.stack([self.ensemble.expert(name).thresholds for name in self.levels], dim=1)
        return [
            Judgement(mix(weights, each), float(mix(weights, thresholds[int(reading.paragraphs)])), weights)
            for reading, each, (weights, _) in zip(readings, logits, glances, strict=True)
        ]

    def _glance(self, reading: Reading, level: str | None) -> tuple[torch.Tensor, dict[str, torch.Tensor]]:
        """The experts' weights, and the logits that the trunk alone gives each."""
        glances = {name: self.ensemble.expert(name).glance(reading) for name in ([level] if level else self.levels)}
        if level:
            weights = torch.tensor([float(name == level) for name in self.levels])
        else:
            weights = self.ensemble.gate(self.ensemble.gate_input(reading, [g[1] for g in glances.values()])).exp()
            weights = weights * (weights >= LEAST_WEIGHT)
        return weights / weights.sum(), {name: logits for name, (logits, _) in glances.items()}
