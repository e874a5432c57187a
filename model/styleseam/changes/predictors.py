"""Runs the default recipe's ensemble over sections of documents."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
import torch

from styleseam.changes.ensemble import Ensemble, Shape
from styleseam.changes.features import Reading
from styleseam.changes.gate import mix
from styleseam.changes.router import Router
from styleseam.model.weights import Weights
from styleseam.trunk.encoder import Encoded, Encoder

LEAST_WEIGHT = 0.05  # an expert that the gate gives less is not worth running its top layers


@dataclass(frozen=True)
class Prediction:
    """logits: (boundaries,); those above `threshold` are changes. weights: (experts,)."""

    logits: torch.Tensor
    threshold: float
    weights: torch.Tensor


class Predictor(Protocol):
    @property
    def levels(self) -> Sequence[str]: ...

    def predict(
        self, sections: Sequence[Sequence[str]], level: str | None
    ) -> Sequence[Prediction | str]:
        """Each section has two or more units, none of them blank. To decline one, it names another expert."""


def read_ensemble(weights: Weights) -> tuple[Ensemble, dict[str, dict[str, np.ndarray]]]:
    """The network, and each adapted level's low-rank matrices."""
    ensemble = Ensemble(Shape(**weights.config["shape"]))
    ensemble.load_state_dict(
        {name: torch.tensor(value) for name, value in weights.under("ensemble.").items()}
    )
    return ensemble, {level: weights.under(f"top.{level}.") for level in ensemble.shape.adapted}


@dataclass(frozen=True)
class EnsemblePredictor:
    """With a router, it declines text that is not PAN's kind, before any expert has run."""

    ensemble: Ensemble
    encoder: Encoder
    router: Router | None = None

    @property
    def levels(self) -> Sequence[str]:
        return self.ensemble.shape.levels

    def among(self, sample: Iterable[Sequence[str]]) -> "EnsemblePredictor":
        """With the router for a folder that holds these sections."""
        read = (self.ensemble.reader.encode([units], self.encoder) for units in sample)
        states = ((lines.sentences, encoded.units) for (lines,), (encoded,) in read)
        return replace(self, router=self.router and self.router.among(states))

    @torch.inference_mode()
    def predict(
        self, sections: Sequence[Sequence[str]], level: str | None
    ) -> Sequence[Prediction | str]:
        lines, encoded = self.ensemble.reader.encode(sections, self.encoder)
        routes = [
            self.router and self.router.route(*each, hinted=bool(level))
            for each in zip(lines, encoded, strict=True)
        ]
        kept = [i for i, route in enumerate(routes) if not route]
        readings = [self.ensemble.reader.read(lines[i], encoded[i]) for i in kept]
        predicted = iter(self._weigh(readings, [encoded[i] for i in kept], level))
        return [route or next(predicted) for route in routes]

    def _weigh(
        self, readings: list[Reading], encoded: list[Encoded], level: str | None
    ) -> list[Prediction]:
        glances = [self._glance(reading, level) for reading in readings]
        logits = [torch.zeros(len(reading.counted), len(self.levels)) for reading in readings]
        for column, name in enumerate(self.levels):
            expert = self.ensemble.expert(name)
            heard = [i for i, (weights, _) in enumerate(glances) if weights[column] > 0]
            adapted = (
                self.encoder.adapt(name, [encoded[i] for i in heard])
                if expert.adapted
                else [None] * len(heard)
            )
            for i, states in zip(heard, adapted, strict=True):
                logits[i][:, column] = expert.logits(readings[i], glances[i][1][name], states)
        thresholds = torch.stack(
            [self.ensemble.expert(name).thresholds for name in self.levels], dim=1
        )
        return [
            Prediction(
                mix(weights, each),
                float(mix(weights, thresholds[int(reading.paragraphs)])),
                weights,
            )
            for reading, each, (weights, _) in zip(readings, logits, glances, strict=True)
        ]

    def _glance(
        self, reading: Reading, level: str | None
    ) -> tuple[torch.Tensor, dict[str, torch.Tensor]]:
        """The experts' weights, and the logits that the trunk alone gives each."""
        glances = {
            name: self.ensemble.expert(name).glance(reading)
            for name in ([level] if level else self.levels)
        }
        if level:
            weights = torch.tensor([float(name == level) for name in self.levels])
        else:
            weights = self.ensemble.gate(
                self.ensemble.gate_input(reading, [g[1] for g in glances.values()])
            ).exp()
            weights = weights * (weights >= LEAST_WEIGHT)
        return weights / weights.sum(), {name: logits for name, (logits, _) in glances.items()}
