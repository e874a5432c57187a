"""Trains the shuffled expert's networks on newly drawn batches, and picks its thresholds."""

import random
from collections.abc import Sequence

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from styleseam.changes.shuffled.expert import ShuffledExpert
from styleseam.changes.shuffled.network import HINTS, Grouping
from train.changes.calibration import best_threshold
from train.loop import Schedule, fit
from train.shuffled.batches import Batch, Fold, draw
from train.workspace import Workspace

# The weights of the other losses, against 1 for each round's changes.
SAME_AUTHOR_LOSS = 0.4
ONE_CHANGE_LOSS = 0.1
CUT_LOSS = 0.15
THRESHOLD_BATCHES = 200


def fit_network(
    network: Grouping,
    folds: Sequence[Fold],
    schedule: Schedule,
    steps: int,
    source: object,
    space: Workspace,
) -> Grouping:
    """Trains one network. The loop's examples are the numbers that seed each step's batch."""

    def step_loss(numbers: list[int]) -> torch.Tensor:
        batch = draw(folds, random.Random(f"{schedule.seed} {numbers[0]}"))
        return loss(network, batch.to(space.device))

    checkpoint = space.file(f"grouping-{schedule.seed}", source, space.device.type, schedule, steps)
    fit(network.to(space.device), range(steps), step_loss, schedule, checkpoint=checkpoint)
    return network.cpu()


def loss(network: Grouping, batch: Batch) -> torch.Tensor:
    """Teaches the best cut on problems with one change, and the grouping on all the others."""
    first = network.first_round(batch.likeness, batch.links, batch.hints)
    has_one = batch.changes.sum(1) == 1
    known = batch.known.float()
    losses = [
        ONE_CHANGE_LOSS * binary_cross_entropy_with_logits(first.one_change, has_one.float()),
        SAME_AUTHOR_LOSS * binary_cross_entropy_with_logits(first.same_author, batch.same, known),
    ]
    if has_one.any():
        for logits in network.cuts(first):
            wrong = cross_entropy(logits, batch.changes.argmax(1), reduction="none")
            losses.append(CUT_LOSS * (wrong * has_one).mean())
    if not has_one.all():
        others = (~has_one).float()[:, None]
        changes, authors = network.regroup(first)
        for logits in changes:
            losses.append(binary_cross_entropy_with_logits(logits, batch.changes, others))
        for logits in authors:
            wrong = binary_cross_entropy_with_logits(logits, batch.same, known * others[:, None])
            losses.append(SAME_AUTHOR_LOSS * wrong)
    return torch.stack(losses).sum()


def thresholds(expert: ShuffledExpert, folds: Sequence[Fold]) -> np.ndarray:
    """Returns the best threshold for each hint, or 0 for one that was never drawn."""
    by_hint: list[list[np.ndarray]] = [[] for _ in HINTS]
    for number in range(THRESHOLD_BATCHES):
        batch = draw(folds, random.Random(f"thresholds {number}"))
        probabilities = expert.probabilities(batch.likeness, batch.links, batch.hints)
        for hint, problem in zip(batch.hints.tolist(), probabilities, strict=True):
            by_hint[hint].append(problem.numpy())
    return np.array([best_threshold(np.concatenate(found)) if found else 0 for found in by_hint])
