"""The recurrent layer that turns the features of boundaries into logits."""

import torch
from torch import nn

SIZE = 64


class Sweep(nn.Module):
    """One recurrent pass along the boundaries of each problem."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.mix = nn.Sequential(nn.Linear(features, SIZE), nn.GELU())
        self.context = nn.GRU(SIZE, SIZE // 2, bidirectional=True, batch_first=True)
        self.out = nn.Sequential(nn.Linear(3 * SIZE, SIZE), nn.GELU(), nn.Linear(SIZE, 1))

    def forward(self, *features: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Turns features, each (problems, boundaries, n), into their states and logits."""
        own = self.mix(torch.cat(features, dim=2))
        states = own + self.context(own)[0]
        whole_problem = states.amax(1, keepdim=True).expand_as(own)
        logits = self.out(torch.cat([own, states, whole_problem], dim=2))[..., 0]
        return states, logits - 2  # most boundaries are no change
