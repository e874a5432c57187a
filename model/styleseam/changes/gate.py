"""The gate: a two-layer MLP that decides how much each expert's logits count."""

import torch
from torch import nn

HIDDEN_SIZE = 128


class Gate(nn.Module):
    """An MLP from a state to a weight for each expert."""

    def __init__(
        self, inputs: int, experts: int, *, hidden: int = HIDDEN_SIZE, dropout: float = 0.0
    ) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(inputs, hidden), nn.ReLU(), nn.Dropout(dropout), nn.Linear(hidden, experts)
        )

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        """Turns (rows, inputs) into the log of each expert's weight, (rows, experts)."""
        return self.layers(states).log_softmax(-1)


class GuidedGate(Gate):
    """A gate whose last inputs are a first guess at the log weights, which the MLP corrects.

    The gate has only the held-out documents to learn from, and the guess was learned from all the
    others.
    """

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        """Turns (rows, inputs) into the corrected log weights, (rows, experts)."""
        corrections = self.layers(states)
        experts = corrections.shape[-1]
        guess = states[..., -experts:]
        return (corrections + guess).log_softmax(-1)


def mix(weights: torch.Tensor, logits: torch.Tensor) -> torch.Tensor:
    """Sums the experts' logits, (boundaries, experts), with weights for each boundary or for all.

    A logit here is "change" less "no change". Mixing those differences and taking a sigmoid is the
    same as mixing both classes' logits and taking a softmax.
    """
    return (weights * logits).sum(-1)
