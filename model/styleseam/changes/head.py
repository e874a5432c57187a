"""The head: unit states and counted features in, a logit for each boundary out."""

from collections.abc import Sequence

import torch
from torch import nn
from torch.nn.utils import rnn

from styleseam.changes.dropout import dropout
from styleseam.changes.features import Reading
from styleseam.changes.pairs import PAIR_SIZE, SUMS, Band, PairLayer

UNIT_SIZE = 128
EDGE_SIZE = 64
STATE_SIZE = 128


class Head(nn.Module):
    """`attention` is the trunk's number of attention heads. Without it, the head has no layer for pairs."""

    centre: torch.Tensor
    spread: torch.Tensor

    def __init__(
        self,
        width: int,
        features: int,
        attention: int = 0,
        *,
        dropout: float = 0.4,
        recurrent: bool = True,
    ) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(5, width))
        self.register_buffer("spread", torch.ones(5, width))
        self.dropout = dropout
        self.unit = nn.Linear(5 * width, UNIT_SIZE)
        self.edge = nn.Linear(3 * width, EDGE_SIZE)
        self.pairs = PairLayer(attention, UNIT_SIZE) if attention else None
        paired = 2 * UNIT_SIZE + SUMS * PAIR_SIZE if attention else 0
        self.mix = nn.Linear(5 * UNIT_SIZE + EDGE_SIZE + features + paired, STATE_SIZE)
        self.context = (
            nn.GRU(STATE_SIZE, STATE_SIZE // 2, bidirectional=True) if recurrent else None
        )
        self.out = nn.Linear(STATE_SIZE, 1)

    def forward(
        self, readings: Sequence[Reading]
    ) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """Logits (boundaries,), states (boundaries, STATE_SIZE) and the pairs' logits, documents end to end."""
        device, sizes = self.centre.device, [len(reading.counted) for reading in readings]
        states = torch.cat(
            [reading.units.to(device).float() for reading in readings]
        )  # autocast refuses halves here
        states = self._drop(states.sub_(self.centre).div_(self.spread))
        units = nn.functional.gelu(self.unit(states.flatten(1)))
        parts, apart = (
            [torch.cat([reading.counted for reading in readings]).to(device)],
            units.new_zeros(0),
        )
        if self.pairs is None:
            left = torch.arange(sum(sizes)) + torch.arange(len(sizes)).repeat_interleave(
                torch.tensor(sizes)
            )
        else:
            pairs = [reading.pairs for reading in readings if reading.pairs]
            band = Band.of(pairs, device)
            left, (sums, apart) = band.last, self.pairs(self._drop(units), pairs, band)
            whole = band.by_unit(units.float()) / band.by_unit(
                torch.ones(len(units), 1, device=device)
            )
            a, b = whole[band.before], whole[band.before + 1]
            parts += [sums, self._drop(torch.cat([a * b, (a - b).abs()], dim=1))]
        a, b = units[left], units[left + 1]
        edges = nn.functional.gelu(
            self.edge(torch.cat([states[left, 3:].flatten(1), states[left + 1, 2]], dim=1))
        )
        pair = self._drop(torch.cat([a, b, a * b, (a - b).abs(), a - b, edges], dim=1))
        x = nn.functional.gelu(self.mix(torch.cat([pair, *parts], dim=1))).float()
        with torch.autocast(device.type, enabled=False):
            if self.context is not None:
                packed = rnn.pack_sequence(list(self._drop(x).split(sizes)), enforce_sorted=False)
                padded, lengths = rnn.pad_packed_sequence(self.context(packed)[0], batch_first=True)
                x = x + padded[torch.arange(padded.shape[1]) < lengths[:, None]]
            return self.out(self._drop(x)).squeeze(1), x, apart

    def _drop(self, x: torch.Tensor) -> torch.Tensor:
        return dropout(x, self.dropout) if self.training else x
