"""Trains the gate, for both recipes."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch.nn.functional import binary_cross_entropy_with_logits, nll_loss

from styleseam.changes.gate import Gate, mix
from train.loop import Schedule, fit


@dataclass(frozen=True)
class GateExample:
    """Boundaries that share one set of weights: a whole document, or the paper's single pair.

    states: (inputs,). logits: (boundaries, experts). changes: (boundaries,). level: the right expert's number.
    """

    states: torch.Tensor
    logits: torch.Tensor
    changes: torch.Tensor
    level: int


def gated(gate: Gate, examples: Sequence[GateExample]) -> tuple[torch.Tensor, torch.Tensor]:
    """The mixed logits, end to end, and each example's log weights."""
    weights = gate(torch.stack([example.states for example in examples]))
    repeated = weights.exp().repeat_interleave(
        torch.tensor([len(example.logits) for example in examples]), dim=0
    )
    return mix(repeated, torch.cat([example.logits for example in examples])), weights


def gate_loss(gate: Gate, examples: Sequence[GateExample], level_weight: float) -> torch.Tensor:
    """NLL of the changes + λ · CE of the level."""
    logits, weights = gated(gate, examples)
    changes = binary_cross_entropy_with_logits(
        logits, torch.cat([example.changes for example in examples])
    )
    return changes + level_weight * nll_loss(
        weights, torch.tensor([example.level for example in examples])
    )


def fit_gate(
    gate: Gate,
    examples: Sequence[GateExample],
    level_weight: float,
    schedule: Schedule,
    checkpoint: Path,
) -> None:
    fit(
        gate,
        examples,
        lambda batch: gate_loss(gate, batch, level_weight),
        schedule,
        checkpoint=checkpoint,
    )
