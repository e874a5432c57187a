"""Fits an index's probabilities to simulated cases."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import optimize
from sklearn.linear_model import LogisticRegression

from styleseam.attribution.fusion import Fusion, FusionInputs

STRANGERS = 0.25
PENALTY = 1e-4
STRANGER_PENALTY = 1e-3


@dataclass(frozen=True)
class Trial:
    """Questions put to one simulated index. `truth` is the author's column, or -1 for a stranger."""

    evidence: FusionInputs
    truth: np.ndarray
    weight: float

    @property
    def weights(self) -> np.ndarray:
        """For each question. They give the stated share of strangers, which a small trial cannot hold exactly."""
        strange = self.truth < 0
        shares = STRANGERS / max(1, strange.sum()), (1 - STRANGERS) / max(1, (~strange).sum())
        return np.where(strange, *shares) * self.weight

    def style_only(self) -> "Trial":
        return replace(self, evidence=replace(self.evidence, measures=self.evidence.measures[..., :-1], style=1.0))


def learn_fusion(trials: Sequence[Trial]) -> Fusion:
    ranking = _learn_ranking(trials)
    signs = np.concatenate([trial.evidence.signs(ranking.logits(trial.evidence)) for trial in trials])
    strange, weights = np.concatenate([t.truth < 0 for t in trials]), np.concatenate([t.weights for t in trials])
    model = LogisticRegression(C=1 / STRANGER_PENALTY, fit_intercept=False, solver="newton-cholesky", tol=1e-6)
    return replace(ranking, stranger=model.fit(signs, strange, weights / weights.sum()).coef_[0])


def _learn_ranking(trials: Sequence[Trial]) -> Fusion:
    """The cross-entropy of a softmax over each question's authors. A row is one author for one question."""

    def joined(name: str) -> np.ndarray:
        parts = (getattr(trial.evidence, name)[trial.truth >= 0] for trial in trials)
        return np.concatenate([part.reshape(-1, part.shape[2]) for part in parts])

    rows = FusionInputs(joined("measures"), joined("circumstances"), joined("traits"))
    sizes = np.concatenate([np.full((t.truth >= 0).sum(), t.evidence.measures.shape[1]) for t in trials])
    starts, weights = np.cumsum(sizes) - sizes, np.concatenate([t.weights[t.truth >= 0] for t in trials])
    right, weights = starts + np.concatenate([t.truth[t.truth >= 0] for t in trials]), weights / weights.sum()
    shape = rows.circumstances.shape[1], rows.measures.shape[1]

    def unpacked(values: np.ndarray) -> Fusion:
        gains, biases = np.split(values, [shape[0] * shape[1]])
        return Fusion(gains.reshape(shape), biases, np.zeros(0))

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        fusion = unpacked(values)
        logits = fusion.logits(rows)
        logits -= np.repeat(np.maximum.reduceat(logits, starts), sizes)
        totals = np.add.reduceat(np.exp(logits), starts)
        errors = np.exp(logits) * np.repeat(weights / totals, sizes)
        errors[right] -= weights
        slope = np.append(rows.circumstances.T @ (fusion.terms(rows) * errors[:, None]), errors @ rows.traits)
        return weights @ (np.log(totals) - logits[right]) + PENALTY * values @ values, slope + 2 * PENALTY * values

    start = np.zeros(shape[0] * shape[1] + rows.traits.shape[1])
    return unpacked(optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-7}).x)
