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
    """Boundaries that share one set of weights: a whole problem, or the paper's single pair.

    states: (inputs,). logits: (boundaries, experts). changes: (boundaries,). `level` is the right
    expert's number.
    """

    states: torch.Tensor
    logits: torch.Tensor
    changes: torch.Tensor
    level: int


def gated(gate: Gate, examples: Sequence[GateExample]) -> tuple[torch.Tensor, torch.Tensor]:
    """Returns the mixed logits, end to end, and each example's log weights."""
    log_weights = gate(torch.stack([example.states for example in examples]))
    sizes = torch.tensor([len(example.logits) for example in examples])
    boundary_weights = log_weights.exp().repeat_interleave(sizes, dim=0)
    logits = torch.cat([example.logits for example in examples])
    return mix(boundary_weights, logits), log_weights


def gate_loss(gate: Gate, examples: Sequence[GateExample], level_weight: float) -> torch.Tensor:
    """Returns the paper's loss: NLL of the changes + λ · CE of the level."""
    logits, log_weights = gated(gate, examples)
    changes = torch.cat([example.changes for example in examples])
    levels = torch.tensor([example.level for example in examples])
    change_loss = binary_cross_entropy_with_logits(logits, changes)
    return change_loss + level_weight * nll_loss(log_weights, levels)


def fit_gate(
    gate: Gate,
    examples: Sequence[GateExample],
    level_weight: float,
    schedule: Schedule,
    checkpoint: Path,
) -> None:
    """Trains the gate on `gate_loss`."""

    def loss(batch: list[GateExample]) -> torch.Tensor:
        return gate_loss(gate, batch, level_weight)

    fit(gate, examples, loss, schedule, checkpoint=checkpoint)
