"""Trains the everyday expert's heads, and calibrates them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from torch.nn.functional import binary_cross_entropy_with_logits

from styleseam.changes.ensemble import Generalist
from styleseam.changes.everyday import DecisionRule, Opinion
from styleseam.errors import StyleseamError
from train.changes.calibration import best_threshold
from train.changes.examples import Example
from train.changes.experts import change_loss
from train.loop import Schedule, autocast, fit

SEVERAL_LOSS = 0.2
FALSE_ALARMS = 0.15


def fit_head(
    head: Generalist, examples: Sequence[Example], schedule: Schedule, checkpoint: Path
) -> None:
    """Trains a head to find the changes, and to tell whether a problem has several authors."""
    device = head.head.centre.device

    def loss(batch: list[Example]) -> torch.Tensor:
        with autocast(device):
            logits, several_logits, pair_logits = head([example.reading for example in batch])
        several = [[float(any(example.problem.changes))] for example in batch]
        boundary_loss = change_loss(logits, pair_logits, batch)
        several_loss = binary_cross_entropy_with_logits(
            several_logits.float(), torch.tensor(several, device=device)
        )
        return boundary_loss + SEVERAL_LOSS * several_loss

    fit(head, examples, loss, schedule, checkpoint=checkpoint)


def calibrate(opinions: Sequence[Opinion], truths: Sequence[Sequence[int]]) -> DecisionRule:
    """Fits the decisions: whether a problem has several authors and, if so, where they change."""
    several = np.array([any(truth) for truth in truths])
    if several.all() or not several.any():
        raise StyleseamError(
            "the held-out writers gave too few documents; add writers, or raise --held-out"
        )
    document_features = np.array([opinion.document_features() for opinion in opinions])
    document_weights = _fit_logistic(document_features, several)
    alarm = fit_alarm(document_features[~several], document_weights)

    mixed = np.flatnonzero(several).tolist()
    boundary_features = np.concatenate([opinions[i].boundary_features() for i in mixed])
    changes = np.concatenate([truths[i] for i in mixed])
    boundary_weights = _fit_logistic(boundary_features, changes)
    probabilities = 1 / (1 + np.exp(-boundary_features @ boundary_weights))
    threshold = np.array(best_threshold(probabilities))
    return DecisionRule(document_weights, alarm, boundary_weights, threshold)


def fit_alarm(one_author: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Returns the line above which FALSE_ALARMS of these documents' logits lie, by their length."""
    # The odds of a high boundary by chance go with their number. Too few problems are long to fit
    # that slope, so it is 1.
    excess = one_author @ weights - one_author[:, -2]
    return np.array([1, np.quantile(excess, 1 - FALSE_ALARMS)])


def _fit_logistic(features: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Returns the weights of a logistic regression whose last feature is the constant."""
    model = LogisticRegression(max_iter=500).fit(features[:, :-1], truth)
    return np.append(model.coef_[0], model.intercept_)
