"""Refits the calibration of PAN's experts, and the threshold of the one for shuffled problems."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from styleseam.changes.result import Changes
from styleseam.model.weights import Weights
from train.changes.calibration import best_threshold
from train.corpus.problems import Problem
from train.tuning.logistic import refit

Answered = Sequence[tuple[Problem, Changes]]
NO_HINT = 0  # the place of a flat folder's threshold among the shuffled expert's
LEAST_SLOPE = 0.05  # A lower one would flatten or reverse the order of the boundaries.


@dataclass(frozen=True)
class Rescaling:
    """A line from an expert's logits to calibrated ones, and the best threshold on those."""

    slope: float
    intercept: float
    threshold: float

    @classmethod
    def fit(cls, answered: Answered) -> Self:
        """Fits it to the boundaries of problems that the expert has answered."""
        truth = np.concatenate([problem.changes for problem, _ in answered])
        probabilities = np.concatenate([answer.probabilities for _, answer in answered])
        logits = special.logit(np.clip(probabilities, 1e-6, 1 - 1e-6))
        features = np.column_stack([logits, np.ones(len(logits))])
        slope, intercept = refit(np.array([1.0, 0.0]), features, truth)
        slope = max(slope, LEAST_SLOPE)
        return cls(slope, intercept, best_threshold(special.expit(slope * logits + intercept)))


def recalibrate_pan(changes: Weights, answered: Answered, *, paragraphs: bool) -> Weights:
    """Returns the changes part, recalibrated for problems with one kind of unit.

    The gate's weights add up to one, so to rescale every expert is to rescale their mixture.
    """
    rescaling = Rescaling.fit(answered)
    row = int(paragraphs)
    arrays = dict(changes.arrays)
    for level in changes.config["shape"]["levels"]:
        prefix = f"ensemble.experts.{level}"
        blend = arrays[f"{prefix}.blend"].copy()
        blend[row] *= rescaling.slope
        blend[row, -1] += rescaling.intercept
        thresholds = arrays[f"{prefix}.thresholds"].copy()
        thresholds[row] = rescaling.threshold
        arrays[f"{prefix}.blend"] = blend
        arrays[f"{prefix}.thresholds"] = thresholds
    return Weights(changes.config, arrays)


def rethreshold_shuffled(shuffled: Weights, answered: Answered) -> Weights:
    """Returns the shuffled part with a new threshold for flat folders."""
    rescaling = Rescaling.fit(answered)
    thresholds = shuffled.arrays["thresholds"].copy()
    thresholds[NO_HINT] = (rescaling.threshold - rescaling.intercept) / rescaling.slope
    return Weights(shuffled.config, shuffled.arrays | {"thresholds": thresholds})
