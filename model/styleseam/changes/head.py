"""The head: unit states and counted features in, a logit for each boundary out."""

from collections.abc import Sequence

import torch
from torch import nn
from torch.nn.utils import rnn

from styleseam.changes.features import Reading

UNIT_SIZE = 128
EDGE_SIZE = 64
STATE_SIZE = 128


class Head(nn.Module):
    centre: torch.Tensor
    spread: torch.Tensor

    def __init__(self, width: int, features: int, *, dropout: float = 0.4, recurrent: bool = True) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(5, width))
        self.register_buffer("spread", torch.ones(5, width))
        self.dropout = dropout
        self.unit = nn.Linear(5 * width, UNIT_SIZE)
        self.edge = nn.Linear(3 * width, EDGE_SIZE)
        self.mix = nn.Linear(5 * UNIT_SIZE + EDGE_SIZE + features, STATE_SIZE)
        self.context = nn.GRU(STATE_SIZE, STATE_SIZE // 2, bidirectional=True) if recurrent else None
        self.out = nn.Linear(STATE_SIZE, 1)

    def forward(self, readings: Sequence[Reading]) -> tuple[torch.Tensor, torch.Tensor]:
        """Logits (boundaries,) and states (boundaries, STATE_SIZE), with the documents end to end."""
        device, sizes = self.centre.device, [len(reading.counted) for reading in readings]
        states = torch.cat([reading.units.to(device).float() for reading in readings])
        states = self._drop(states.sub_(self.centre).div_(self.spread))
        left = torch.arange(sum(sizes)) + torch.arange(len(sizes)).repeat_interleave(torch.tensor(sizes))
        units = nn.functional.gelu(self.unit(states.flatten(1)))
        a, b = units[left], units[left + 1]
        edges = torch.cat([states[:-1, 3:].flatten(1), states[1:, 2]], dim=1)
        edges = nn.functional.gelu(self.edge(edges))[left]
        pair = self._drop(torch.cat([a, b, a * b, (a - b).abs(), a - b, edges], dim=1))
        counted = torch.cat([reading.counted for reading in readings]).to(device)
        x = nn.functional.gelu(self.mix(torch.cat([pair, counted], dim=1))).float()
        with torch.autocast(device.type, enabled=False):
            if self.context is not None:
                packed = rnn.pack_sequence(list(self._drop(x).split(sizes)), enforce_sorted=False)
                padded, lengths = rnn.pad_packed_sequence(self.context(packed)[0], batch_first=True)
                x = x + padded[torch.arange(padded.shape[1]) < lengths[:, None]]
            return self.out(self._drop(x)).squeeze(1), x

    def _drop(self, x: torch.Tensor) -> torch.Tensor:
        return dropout(x, self.dropout) if self.training else x


def dropout(x: torch.Tensor, share: float) -> torch.Tensor:
    """With eight draws from each random number: torch's own takes half of a training step on a CPU."""
    draws = torch.empty(-(-x.numel() // 8), dtype=torch.int64, device=x.device).random_(-(2**63), None)
    kept = draws.view(torch.uint8)[: x.numel()].view(x.shape) >= round(256 * share)
    return x * kept.view(torch.uint8).to(x.dtype).mul_(1 / (1 - share))
