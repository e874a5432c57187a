"""Turns an expert's heads into one calibrated logit, and picks its thresholds."""

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression

from pan_eval.measures import f1_macro
from styleseam.changes.ensemble import Expert

LEAST_OF_A_CLASS = 20


def best_threshold(probabilities: np.ndarray) -> float:
    """Finds the logit above which saying "change" gives the best expected F1-macro.

    The expectation is under the calibrated probabilities, which is much steadier than a search on
    the labels.
    """
    candidates = np.linspace(-2, 2, 81)
    said_change = probabilities > 1 / (1 + np.exp(-candidates[:, None]))
    true_negatives = ~said_change @ (1 - probabilities)
    false_positives = said_change @ (1 - probabilities)
    false_negatives = ~said_change @ probabilities
    true_positives = said_change @ probabilities
    counts = [true_negatives, false_positives, false_negatives, true_positives]
    expected = f1_macro(np.stack(counts, axis=1))
    return float(np.median(candidates[expected == expected.max()]))


def calibrate(
    expert: Expert, opinions: torch.Tensor, changes: torch.Tensor, paragraphs: torch.Tensor
) -> None:
    """Fits an expert's `blend` and `thresholds` on held-out boundaries.

    Sentences have row 0, and paragraphs row 1. A kind of unit with too few boundaries is fitted on
    those of both.
    """
    for row in (0, 1):
        chosen = paragraphs == row
        positives = int(changes[chosen].sum())
        negatives = int(chosen.sum()) - positives
        if min(positives, negatives) < LEAST_OF_A_CLASS:
            chosen = torch.ones_like(chosen)
        logits = opinions[chosen, :2].numpy()
        truth = changes[chosen].numpy()
        if truth.min() == truth.max():
            continue
        model = LogisticRegression(C=0.1).fit(logits, truth)
        expert.blend[row] = torch.tensor([*model.coef_[0], model.intercept_[0]])
        expert.thresholds[row] = best_threshold(model.predict_proba(logits)[:, 1])
