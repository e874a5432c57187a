"""Turns an expert's heads into one calibrated logit, and picks its thresholds."""

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression

from pan_eval.measures import f1_macro
from styleseam.changes.ensemble import Expert

LEAST_OF_A_CLASS = 20


def best_threshold(probabilities: np.ndarray) -> float:
    """The logit above which saying "change" gives the best expected F1-macro.

    The expectation is under the calibrated probabilities, which is much steadier than a search on the labels.
    """
    candidates = np.linspace(-2, 2, 81)
    said = probabilities > 1 / (1 + np.exp(-candidates[:, None]))
    p, q = probabilities, 1 - probabilities
    expected = f1_macro(np.stack([~said @ q, said @ q, ~said @ p, said @ p], axis=1))
    return float(np.median(candidates[expected == expected.max()]))


def calibrate(
    expert: Expert, opinions: torch.Tensor, changes: torch.Tensor, paragraphs: torch.Tensor
) -> None:
    """Fit `blend` and `thresholds` on held-out boundaries. A kind of unit with too few of them is fitted on all."""
    for row in (0, 1):
        chosen = paragraphs == row
        if min(int(changes[chosen].sum()), int((1 - changes[chosen]).sum())) < LEAST_OF_A_CLASS:
            chosen = torch.ones_like(chosen)
        x, y = opinions[chosen, :2].numpy(), changes[chosen].numpy()
        if y.min() == y.max():
            continue
        model = LogisticRegression(C=0.1).fit(x, y)
        expert.blend[row] = torch.tensor([*model.coef_[0], model.intercept_[0]])
        expert.thresholds[row] = best_threshold(model.predict_proba(x)[:, 1])
