"""Trains the generalists, the experts' heads and their adaptations."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from styleseam.changes.ensemble import Generalist
from styleseam.changes.head import Head
from train.adaptation import AdaptedTop
from train.changes.examples import Example, evenly_spaced, labels, moments, pair_labels
from train.loop import Schedule, autocast, fit
from train.states import StateCache

LEVEL_LOSS = 0.1
ADAPTED_DROPOUT = 0.25
ADAPTED_HEAD_RATE = 0.5
ADAPTED_SAMPLE = 80  # problems, for the centre and spread of the adapted states
SCORING_BATCH = 64


def head_logits(head: Head, examples: Sequence[Example]) -> torch.Tensor:
    """Returns a head's logit for each boundary, with the problems end to end."""
    logits = []
    with torch.no_grad():
        for start in range(0, len(examples), SCORING_BATCH):
            batch = examples[start : start + SCORING_BATCH]
            logits.append(head([example.reading for example in batch])[0].cpu())
    return torch.cat(logits)


def change_loss(
    logits: torch.Tensor, pair_logits: torch.Tensor, batch: Sequence[Example]
) -> torch.Tensor:
    """Returns the loss on the boundaries plus that on the pairs, which the same truth labels."""
    loss = binary_cross_entropy_with_logits(logits, labels(batch).to(logits.device))
    if not len(pair_logits):
        return loss
    pair_truth = pair_labels(batch).to(logits.device)
    return loss + binary_cross_entropy_with_logits(pair_logits, pair_truth)


def fit_generalist(
    generalist: Generalist,
    examples: Sequence[Example],
    levels: Sequence[str],
    schedule: Schedule,
    checkpoint: Path,
) -> None:
    """Trains a generalist to find the changes at every level, and to tell the levels apart."""
    device = generalist.head.centre.device

    def loss(batch: list[Example]) -> torch.Tensor:
        with autocast(device):
            logits, level_logits, pair_logits = generalist([example.reading for example in batch])
        true_levels = [levels.index(example.problem.level) for example in batch]
        boundary_loss = change_loss(logits, pair_logits, batch)
        level_loss = cross_entropy(level_logits.float(), torch.tensor(true_levels, device=device))
        return boundary_loss + LEVEL_LOSS * level_loss

    fit(generalist, examples, loss, schedule, checkpoint=checkpoint)


def fit_head(
    start: Head,
    examples: Sequence[Example],
    held_out: Sequence[Example],
    schedule: Schedule,
    checkpoint: Path,
) -> Head:
    """Trains a copy of `start`, and returns it at the epoch that does best on `held_out`."""
    head = copy.deepcopy(start)
    device = start.centre.device

    def loss(batch: list[Example]) -> torch.Tensor:
        with autocast(device):
            logits, _, pair_logits = head([example.reading for example in batch])
        return change_loss(logits, pair_logits, batch)

    def score() -> float:
        # On a few hundred problems, F1 is too noisy to choose by.
        log_loss = binary_cross_entropy_with_logits(head_logits(head, held_out), labels(held_out))
        return -float(log_loss)

    fit(head, examples, loss, schedule, checkpoint=checkpoint, score=score)
    return head


def fit_adaptation(
    top: AdaptedTop,
    start: Head,
    examples: Sequence[Example],
    cache: StateCache,
    schedule: Schedule,
    checkpoint: Path,
) -> Head:
    """Trains `top` under a copy of `start`, a head that may so far have read only the trunk."""
    head = copy.deepcopy(start)
    head.dropout = ADAPTED_DROPOUT
    device = start.centre.device
    attention = head.pairs is not None

    def states(batch: Sequence[Example]) -> list[torch.Tensor]:
        return top([cache.read(example.windows, attention=attention) for example in batch])

    with torch.no_grad():
        sample = [
            states([example])[0].cpu().numpy()
            for example in evenly_spaced(examples, ADAPTED_SAMPLE)
        ]
    centre, spread = moments(sample)
    head.centre = centre.to(device)
    head.spread = spread.to(device)

    def loss(batch: list[Example]) -> torch.Tensor:
        readings = [
            replace(example.reading, units=units)
            for example, units in zip(batch, states(batch), strict=True)
        ]
        with autocast(device):
            logits = head(readings)[0]
        return binary_cross_entropy_with_logits(logits, labels(batch).to(device))

    def rate(name: str) -> float:
        return ADAPTED_HEAD_RATE if name.startswith("head") else 1

    model = nn.ModuleDict({"top": top, "head": head})
    fit(model, examples, loss, schedule, checkpoint=checkpoint, rates=rate)
    return head
