"""The head: unit states and counted features in, a logit for each boundary out."""

from collections.abc import Sequence

import torch
from torch import nn
from torch.nn.utils import rnn

from styleseam.changes.dropout import dropout
from styleseam.changes.features import HeadInput
from styleseam.changes.pairs import PAIR_SIZE, SUMS, Band, PairLayer

UNIT_SIZE = 128
EDGE_SIZE = 64
STATE_SIZE = 128


class Head(nn.Module):
    """A network that reads both sides of each boundary, and then the boundaries in sequence.

    `attention` counts the trunk's attention heads. At 0, the head has no layer for pairs.
    """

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
        self, readings: Sequence[HeadInput]
    ) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """Returns the boundaries' logits, their states, and the logits of the pairs of sentences.

        The documents lie end to end. The states are (boundaries, STATE_SIZE).
        """
        device = self.centre.device
        sizes = [len(reading.counted) for reading in readings]
        # Autocast refuses to concatenate halves here.
        states = torch.cat([reading.units.to(device).float() for reading in readings])
        states = self._drop(states.sub_(self.centre).div_(self.spread))
        sentences = nn.functional.gelu(self.unit(states.flatten(1)))

        features = [torch.cat([reading.counted for reading in readings]).to(device)]
        if self.pairs is None:
            last = _rows_before_boundaries(sizes)
            pair_logits = sentences.new_zeros(0)
        else:
            pairs = [reading.pairs for reading in readings if reading.pairs]
            band = Band.of(pairs, device)
            last = band.last
            pair_sums, pair_logits = self.pairs(self._drop(sentences), pairs, band)
            features += [pair_sums, self._compare_units(sentences, band)]
        neighbours = self._compare_neighbours(sentences, states, last)

        x = nn.functional.gelu(self.mix(torch.cat([neighbours, *features], dim=1))).float()
        with torch.autocast(device.type, enabled=False):
            x = self._in_context(x, sizes)
            return self.out(self._drop(x)).squeeze(1), x, pair_logits

    def _compare_units(self, sentences: torch.Tensor, band: Band) -> torch.Tensor:
        """Compares the mean sentences of the two units beside each boundary."""
        ones = torch.ones(len(sentences), 1, device=self.centre.device)
        units = band.by_unit(sentences.float()) / band.by_unit(ones)
        before = units[band.before]
        after = units[band.before + 1]
        return self._drop(torch.cat([before * after, (before - after).abs()], dim=1))

    def _compare_neighbours(
        self, sentences: torch.Tensor, states: torch.Tensor, last: torch.Tensor
    ) -> torch.Tensor:
        """Compares the `last` sentence before each boundary with the first one after it."""
        before = sentences[last]
        after = sentences[last + 1]
        closing = states[last, 3:].flatten(1)  # the last token and the separator
        opening = states[last + 1, 2]  # the first token
        edges = nn.functional.gelu(self.edge(torch.cat([closing, opening], dim=1)))
        columns = [before, after, before * after, (before - after).abs(), before - after, edges]
        return self._drop(torch.cat(columns, dim=1))

    def _in_context(self, x: torch.Tensor, sizes: list[int]) -> torch.Tensor:
        """Adds what the recurrent layer, if there is one, reads along each document."""
        if self.context is None:
            return x
        packed = rnn.pack_sequence(list(self._drop(x).split(sizes)), enforce_sorted=False)
        padded, lengths = rnn.pad_packed_sequence(self.context(packed)[0], batch_first=True)
        is_boundary = torch.arange(padded.shape[1]) < lengths[:, None]
        return x + padded[is_boundary]

    def _drop(self, x: torch.Tensor) -> torch.Tensor:
        return dropout(x, self.dropout) if self.training else x


def _rows_before_boundaries(sizes: list[int]) -> torch.Tensor:
    """Returns the row of the unit before each boundary, given each document's boundaries.

    A document has one more unit than boundaries, so each document shifts the next by one row.
    """
    document_numbers = torch.arange(len(sizes)).repeat_interleave(torch.tensor(sizes))
    return torch.arange(sum(sizes)) + document_numbers
