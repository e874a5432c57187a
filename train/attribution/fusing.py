"""Fits an index's probabilities to simulated cases."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import optimize
from sklearn.linear_model import LogisticRegression

from styleseam.attribution.fusion import Fusion, FusionInputs

STRANGERS = 0.25  # the share of questions that are taken to be about a stranger
PENALTY = 1e-4
STRANGER_PENALTY = 1e-3


@dataclass(frozen=True)
class LineupTrial:
    """The questions that were put to one simulated index.

    `truth` has the column of each question's author, or -1 for a stranger.
    """

    inputs: FusionInputs
    truth: np.ndarray
    weight: float

    @property
    def is_enrolled(self) -> np.ndarray:
        return self.truth >= 0

    @property
    def weights(self) -> np.ndarray:
        """Weighs each question so that strangers have their share, which a small trial may miss."""
        stranger_weight = STRANGERS / max(1, (~self.is_enrolled).sum())
        enrolled_weight = (1 - STRANGERS) / max(1, self.is_enrolled.sum())
        return np.where(self.is_enrolled, enrolled_weight, stranger_weight) * self.weight

    def style_only(self) -> "LineupTrial":
        """Returns the trial without the n-grams, which are the last measure."""
        inputs = replace(self.inputs, measures=self.inputs.measures[..., :-1], style=1.0)
        return replace(self, inputs=inputs)


def learn_fusion(trials: Sequence[LineupTrial]) -> Fusion:
    """Fits the ranking of the authors, and then the probability of a stranger."""
    ranking = _learn_ranking(trials)
    features = [trial.inputs.stranger_features(ranking.logits(trial.inputs)) for trial in trials]
    is_stranger = np.concatenate([~trial.is_enrolled for trial in trials])
    weights = np.concatenate([trial.weights for trial in trials])
    model = LogisticRegression(
        C=1 / STRANGER_PENALTY, fit_intercept=False, solver="newton-cholesky", tol=1e-6
    )
    model.fit(np.concatenate(features), is_stranger, weights / weights.sum())
    return replace(ranking, stranger=model.coef_[0])


def _learn_ranking(trials: Sequence[LineupTrial]) -> Fusion:
    """Minimises the cross-entropy of a softmax over each question's authors.

    A row is one author for one question. A question has `sizes` rows, from its place in `starts`.
    """
    rows = FusionInputs(
        measures=_rows(trials, "measures"),
        circumstances=_rows(trials, "circumstances"),
        traits=_rows(trials, "traits"),
    )
    authors = [trial.inputs.measures.shape[1] for trial in trials]
    sizes = np.repeat(authors, [trial.is_enrolled.sum() for trial in trials])
    starts = np.cumsum(sizes) - sizes
    right = starts + np.concatenate([trial.truth[trial.is_enrolled] for trial in trials])
    weights = np.concatenate([trial.weights[trial.is_enrolled] for trial in trials])
    weights = weights / weights.sum()
    gains_shape = (rows.circumstances.shape[1], rows.measures.shape[1])
    gains_size = math.prod(gains_shape)

    def unpacked(values: np.ndarray) -> Fusion:
        gains, biases = np.split(values, [gains_size])
        return Fusion(gains.reshape(gains_shape), biases, np.zeros(0))

    def loss_and_gradient(values: np.ndarray) -> tuple[float, np.ndarray]:
        fusion = unpacked(values)
        logits = fusion.logits(rows)
        logits -= np.repeat(np.maximum.reduceat(logits, starts), sizes)
        totals = np.add.reduceat(np.exp(logits), starts)
        loss = weights @ (np.log(totals) - logits[right])
        errors = np.exp(logits) * np.repeat(weights / totals, sizes)
        errors[right] -= weights
        gains_gradient = rows.circumstances.T @ (fusion.terms(rows) * errors[:, None])
        gradient = np.append(gains_gradient, errors @ rows.traits)
        return loss + PENALTY * values @ values, gradient + 2 * PENALTY * values

    start = np.zeros(gains_size + rows.traits.shape[1])
    result = optimize.minimize(
        loss_and_gradient, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-7}
    )
    return unpacked(result.x)


def _rows(trials: Sequence[LineupTrial], name: str) -> np.ndarray:
    """Flattens one input to a row for each author, in each question about an enrolled author."""
    arrays = [getattr(trial.inputs, name)[trial.is_enrolled] for trial in trials]
    return np.concatenate([array.reshape(-1, array.shape[2]) for array in arrays])
