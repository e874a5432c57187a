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
    """measures: (pairs, measures). tokens: (pairs, 2). same, weights: (pairs,)."""

    measures: np.ndarray
    tokens: np.ndarray
    same: np.ndarray
    weights: np.ndarray

    @classmethod
    def joined(cls, parts: Sequence["Measured"]) -> "Measured":
        return cls(
            *(
                np.concatenate(each)
                for each in zip(*(vars(part).values() for part in parts), strict=True)
            )
        )

    def __getitem__(self, rows: np.ndarray) -> "Measured":
        return Measured(*(value[rows] for value in vars(self).values()))

    def balanced(self) -> "Measured":
        """Both answers weigh the same, so that a logit is a log likelihood ratio whatever the imbalance."""
        rate = np.average(self.same, weights=self.weights)
        return replace(self, weights=self.weights / 2 / np.where(self.same, rate, 1 - rate))


def fit_calibration(
    measured: Measured, start: Calibration | None = None, knots: int | None = None
) -> Calibration:
    x = design(measured.measures, measured.tokens)
    return Calibration(fit_weights(x, measured, start.weights if start else None, knots))


def fit_weights(
    x: np.ndarray, measured: Measured, start: np.ndarray | None, knots: int | None = None
) -> np.ndarray:
    """Logistic regression on a design, (pairs, knots, measures + 2). No measure may count against likeness.

    The weights are pulled towards `start`, which lengths without pairs keep. Only the first `knots` may move.
    """
    shape, sign = x.shape[1:], np.where(measured.same, 1.0, -1.0)
    scale = np.append(measured.measures.std(0) + 1e-3, [1, 1])
    origin = np.zeros(shape) if start is None else start * scale
    lower, upper = np.full(shape, -np.inf), np.full(shape, np.inf)
    lower[:, :-2] = 0
    if knots:
        lower[knots:] = upper[knots:] = origin[knots:]
    pull, smoothing = np.append(np.full(shape[1] - 1, PENALTY), 0.01), SMOOTHING * (start is None)
    flat = (x / scale).reshape(len(x), -1)

    def cost(weights: np.ndarray) -> tuple[float, np.ndarray]:
        margin, moved = sign * (flat @ weights), weights.reshape(shape) - origin
        steps = np.diff(moved, axis=0)
        value = (
            measured.weights @ np.logaddexp(0, -margin)
            + ((pull * moved**2).sum() + smoothing * (steps**2).sum()) / 2
        )
        penalties = pull * moved - smoothing * np.diff(np.pad(steps, ((1, 1), (0, 0))), axis=0)
        return value, penalties.ravel() - flat.T @ (
            measured.weights * sign * special.expit(-margin)
        )

    bounds = optimize.Bounds(lower.ravel(), upper.ravel())
    best = optimize.minimize(
        cost, origin.ravel(), jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": 2000}
    )
    return best.x.reshape(shape) / scale
