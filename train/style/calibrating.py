"""Fits a calibration to pairs whose answers are known."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import optimize, special

from styleseam.style.calibration import Calibration, design

PENALTY = 3.0  # against 1 for a pair
SMOOTHING = 10.0  # between neighbouring knots, so that a length with few pairs follows the others


@dataclass(frozen=True)
class Measured:
    """Pairs of texts with their measures and answers.

    measures: (pairs, measures). tokens: (pairs, 2). same, weights: (pairs,).
    """

    measures: np.ndarray
    tokens: np.ndarray
    same: np.ndarray
    weights: np.ndarray

    @classmethod
    def joined(cls, parts: Sequence["Measured"]) -> "Measured":
        """Puts several sets of pairs end to end."""
        return cls(
            measures=np.concatenate([part.measures for part in parts]),
            tokens=np.concatenate([part.tokens for part in parts]),
            same=np.concatenate([part.same for part in parts]),
            weights=np.concatenate([part.weights for part in parts]),
        )

    def __getitem__(self, rows: np.ndarray) -> "Measured":
        return Measured(self.measures[rows], self.tokens[rows], self.same[rows], self.weights[rows])

    def balanced(self) -> "Measured":
        """Gives both answers the same weight, so that a fitted logit is a log likelihood ratio."""
        rate = np.average(self.same, weights=self.weights)
        return replace(self, weights=self.weights / 2 / np.where(self.same, rate, 1 - rate))


def fit_calibration(
    measured: Measured, start: Calibration | None = None, knots: int | None = None
) -> Calibration:
    """Fits a calibration to the pairs. `start` and `knots` are as in `fit_weights`."""
    features = design(measured.measures, measured.tokens)
    return Calibration(fit_weights(features, measured, start.weights if start else None, knots))


def fit_weights(
    features: np.ndarray, measured: Measured, start: np.ndarray | None, knots: int | None = None
) -> np.ndarray:
    """Fits a logistic regression in which no measure may count against likeness.

    features: (pairs, knots, measures + 2). The weights are pulled towards `start`, which lengths
    without pairs keep. Only the first `knots` may move.
    """
    shape = features.shape[1:]
    sign = np.where(measured.same, 1.0, -1.0)
    scale = np.append(measured.measures.std(0) + 1e-3, [1, 1])
    scaled = (features / scale).reshape(len(features), -1)
    origin = np.zeros(shape) if start is None else start * scale
    pull = np.append(np.full(shape[1] - 1, PENALTY), 0.01)
    smoothing = SMOOTHING if start is None else 0.0

    def cost(weights: np.ndarray) -> tuple[float, np.ndarray]:
        margin = sign * (scaled @ weights)
        loss = measured.weights @ np.logaddexp(0, -margin)
        loss_gradient = -(scaled.T @ (measured.weights * sign * special.expit(-margin)))

        moved = weights.reshape(shape) - origin
        steps = np.diff(moved, axis=0)
        penalty = ((pull * moved**2).sum() + smoothing * (steps**2).sum()) / 2
        bends = np.diff(np.pad(steps, ((1, 1), (0, 0))), axis=0)
        penalty_gradient = pull * moved - smoothing * bends
        return loss + penalty, loss_gradient + penalty_gradient.ravel()

    best = optimize.minimize(
        cost,
        origin.ravel(),
        jac=True,
        method="L-BFGS-B",
        bounds=_bounds(origin, knots),
        options={"maxiter": 2000},
    )
    return best.x.reshape(shape) / scale


def _bounds(origin: np.ndarray, knots: int | None) -> optimize.Bounds:
    """Keeps the measures' weights from going below 0, and all past `knots` at the origin."""
    lower = np.full(origin.shape, -np.inf)
    upper = np.full(origin.shape, np.inf)
    lower[:, :-2] = 0
    if knots:
        lower[knots:] = origin[knots:]
        upper[knots:] = origin[knots:]
    return optimize.Bounds(lower.ravel(), upper.ravel())
