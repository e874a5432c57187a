"""Trains the generalists, the experts' heads and their adaptations."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from styleseam.changes.ensemble import Generalist
from styleseam.changes.head import Head
from train.adaptation import AdaptedTop
from train.changes.examples import Example, labels, moments, pair_labels
from train.loop import Schedule, autocast, fit
from train.states import StateCache

LEVEL_LOSS = 0.1
ADAPTED_DROPOUT = 0.25
ADAPTED_HEAD_RATE = 0.5


def head_logits(head: Head, examples: Sequence[Example]) -> torch.Tensor:
    with torch.no_grad():
        return torch.cat(
            [
                head([e.reading for e in examples[i : i + 64]])[0].cpu()
                for i in range(0, len(examples), 64)
            ]
        )


def change_loss(
    logits: torch.Tensor, apart: torch.Tensor, batch: Sequence[Example]
) -> torch.Tensor:
    """Of the boundaries and, as a second lesson from the same labels, of the pairs."""
    loss = binary_cross_entropy_with_logits(logits, labels(batch).to(logits.device))
    return (
        loss + binary_cross_entropy_with_logits(apart, pair_labels(batch).to(logits.device))
        if len(apart)
        else loss
    )


def fit_generalist(
    generalist: Generalist,
    examples: Sequence[Example],
    levels: Sequence[str],
    schedule: Schedule,
    checkpoint: Path,
) -> None:
    device = generalist.head.centre.device

    def loss(batch: list[Example]) -> torch.Tensor:
        with autocast(device):
            logits, guesses, apart = generalist([example.reading for example in batch])
        truth = torch.tensor(
            [levels.index(example.document.level) for example in batch], device=device
        )
        return change_loss(logits, apart, batch) + LEVEL_LOSS * cross_entropy(
            guesses.float(), truth
        )

    fit(generalist, examples, loss, schedule, checkpoint=checkpoint)


def fit_head(
    start: Head,
    examples: Sequence[Example],
    held_out: Sequence[Example],
    schedule: Schedule,
    checkpoint: Path,
) -> Head:
    head, device = copy.deepcopy(start), start.centre.device

    def loss(batch: list[Example]) -> torch.Tensor:
        with autocast(device):
            logits, _, apart = head([example.reading for example in batch])
        return change_loss(logits, apart, batch)

    def score() -> float:  # the log loss: on a few hundred documents, F1 is too noisy to choose by
        return -float(
            binary_cross_entropy_with_logits(head_logits(head, held_out), labels(held_out))
        )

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
    """Train `top` under a copy of `start`, a head that may so far have read only the trunk."""
    head, device = copy.deepcopy(start), start.centre.device
    head.dropout = ADAPTED_DROPOUT

    def states(batch: Sequence[Example]) -> list[torch.Tensor]:
        return top(
            [cache.read(example.windows, attention=head.pairs is not None) for example in batch]
        )

    with torch.no_grad():
        sample: list[np.ndarray] = [
            states([example])[0].cpu().numpy() for example in examples[:: -(-len(examples) // 80)]
        ]
    head.centre, head.spread = (moment.to(device) for moment in moments(sample))

    def loss(batch: list[Example]) -> torch.Tensor:
        readings = [
            replace(example.reading, units=units)
            for example, units in zip(batch, states(batch), strict=True)
        ]
        with autocast(device):
            logits = head(readings)[0]
        return binary_cross_entropy_with_logits(logits, labels(batch).to(device))

    model = nn.ModuleDict({"top": top, "head": head})
    fit(
        model,
        examples,
        loss,
        schedule,
        checkpoint=checkpoint,
        rates=lambda n: ADAPTED_HEAD_RATE if n.startswith("head") else 1,
    )
    return head
