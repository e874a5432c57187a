"""Trains the everyday expert's heads, from the one that learned all of PAN's levels, and calibrates them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from torch.nn.functional import binary_cross_entropy_with_logits

from styleseam.changes.ensemble import Generalist
from styleseam.changes.ordinary import Calibration, Opinion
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
    device = head.head.centre.device

    def loss(batch: list[Example]) -> torch.Tensor:
        with autocast(device):
            logits, several, apart = head([example.reading for example in batch])
        truth = torch.tensor(
            [[float(any(example.document.changes))] for example in batch], device=device
        )
        return change_loss(logits, apart, batch) + SEVERAL_LOSS * binary_cross_entropy_with_logits(
            several.float(), truth
        )

    fit(head, examples, loss, schedule, checkpoint=checkpoint)


def calibrate(opinions: Sequence[Opinion], truths: Sequence[Sequence[int]]) -> Calibration:
    several = np.array([any(truth) for truth in truths])
    if several.all() or not several.any():
        raise StyleseamError(
            "the held-out writers gave too few documents; add writers, or raise --held-out"
        )
    signs = np.array([each.document_signs() for each in opinions])
    document, alone = _weights(signs, several), signs[~several]
    # The odds of a high boundary by chance go with their number. Too few documents are long to fit that slope.
    alarm = np.array([1, np.quantile(alone @ document - alone[:, -2], 1 - FALSE_ALARMS)])
    mixed = np.flatnonzero(several).tolist()
    signs = np.concatenate([opinions[i].boundary_signs() for i in mixed])
    boundary = _weights(signs, np.concatenate([truths[i] for i in mixed]))
    threshold = best_threshold(1 / (1 + np.exp(-signs @ boundary)))
    return Calibration(document, alarm, boundary, np.array(threshold))


def _weights(signs: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """The last sign is the constant."""
    model = LogisticRegression(max_iter=500).fit(signs[:, :-1], truth)
    return np.append(model.coef_[0], model.intercept_)
