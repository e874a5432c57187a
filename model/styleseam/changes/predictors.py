"""Runs the default recipe's ensemble over sections of documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import torch

from styleseam.changes.ensemble import Ensemble, Shape
from styleseam.changes.features import HeadInput
from styleseam.changes.gate import mix
from styleseam.changes.router import Router
from styleseam.model.weights import Weights
from styleseam.trunk.encoder import Encoded, Encoder

LEAST_WEIGHT = 0.05  # an expert that the gate gives less is not worth running its top layers


@dataclass(frozen=True)
class Prediction:
    """The answer for one section.

    logits: (boundaries,); those above `threshold` are changes. weights: (experts,).
    """

    logits: torch.Tensor
    threshold: float
    weights: torch.Tensor


@dataclass(frozen=True)
class _Gating:
    """The experts' weights for one section, and the logits that the trunk alone gives each."""

    weights: torch.Tensor
    trunk_logits: dict[str, torch.Tensor]


class Predictor(Protocol):
    """An expert for each level, and a gate that chooses among them."""

    @property
    def levels(self) -> Sequence[str]: ...

    def predict(
        self, sections: Sequence[Sequence[str]], level: str | None
    ) -> Sequence[Prediction | str]:
        """Returns each section's prediction, or the name of another expert to answer it.

        Each section has two or more units, none of them blank.
        """


def read_ensemble(weights: Weights) -> tuple[Ensemble, dict[str, dict[str, np.ndarray]]]:
    """Returns the network, and each adapted level's low-rank matrices."""
    ensemble = Ensemble(Shape(**weights.config["shape"]))
    ensemble.load_state_dict(
        {name: torch.tensor(value) for name, value in weights.under("ensemble.").items()}
    )
    return ensemble, {level: weights.under(f"top.{level}.") for level in ensemble.shape.adapted}


@dataclass(frozen=True)
class EnsemblePredictor:
    """The default recipe's predictor.

    With a router, it declines text that is not PAN's kind, before any expert has run.
    """

    ensemble: Ensemble
    encoder: Encoder
    router: Router | None = None

    @property
    def levels(self) -> Sequence[str]:
        return self.ensemble.shape.levels

    @torch.inference_mode()
    def predict(
        self, sections: Sequence[Sequence[str]], level: str | None
    ) -> Sequence[Prediction | str]:
        """Returns each section's prediction, or the name of the expert that the router chose."""
        lines, encoded = self.ensemble.reader.encode(sections, self.encoder)
        routes = [
            self.router.route(section, states, hinted=bool(level)) if self.router else None
            for section, states in zip(lines, encoded, strict=True)
        ]
        kept = [number for number, route in enumerate(routes) if not route]
        readings = [self.ensemble.reader.read(lines[number], encoded[number]) for number in kept]
        predicted = iter(self._weigh(readings, [encoded[number] for number in kept], level))
        return [route or next(predicted) for route in routes]

    def _weigh(
        self, readings: list[HeadInput], encoded: list[Encoded], level: str | None
    ) -> list[Prediction]:
        """Runs each expert on the sections that the gate gives it, and mixes their logits."""
        gatings = [self._gate(reading, level) for reading in readings]
        logits = [torch.zeros(len(reading.counted), len(self.levels)) for reading in readings]
        for column, name in enumerate(self.levels):
            expert = self.ensemble.expert(name)
            chosen = [number for number, gating in enumerate(gatings) if gating.weights[column] > 0]
            adapted = (
                self.encoder.adapt(name, [encoded[number] for number in chosen])
                if expert.adapted
                else [None] * len(chosen)
            )
            for number, states in zip(chosen, adapted, strict=True):
                trunk_logits = gatings[number].trunk_logits[name]
                logits[number][:, column] = expert.logits(readings[number], trunk_logits, states)

        thresholds = torch.stack(
            [self.ensemble.expert(name).thresholds for name in self.levels], dim=1
        )
        predictions = []
        for reading, by_expert, gating in zip(readings, logits, gatings, strict=True):
            weights = gating.weights
            threshold = float(mix(weights, thresholds[int(reading.paragraphs)]))
            predictions.append(Prediction(mix(weights, by_expert), threshold, weights))
        return predictions

    def _gate(self, reading: HeadInput, level: str | None) -> _Gating:
        """Weighs the experts for one section. A `level` gives its own expert all the weight."""
        trunk_logits = {}
        summaries = []
        for name in [level] if level else self.levels:
            trunk_logits[name], summary = self.ensemble.expert(name).shared_logits(reading)
            summaries.append(summary)
        if level:
            weights = torch.tensor([float(name == level) for name in self.levels])
        else:
            weights = self.ensemble.gate(self.ensemble.gate_input(reading, summaries)).exp()
            weights = torch.where(weights >= LEAST_WEIGHT, weights, 0.0)
        return _Gating(weights / weights.sum(), trunk_logits)
