"""Each sentence paired with the next few: what is known of a pair, and the layer that sums pairs up for a boundary."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn

from styleseam.changes.dropout import dropout
from styleseam.stylometry.boundaries import MEASURES
from styleseam.trunk.encoder import Encoded

AHEAD = 7  # sentences
PAIR_SIZE = 48
COUNTED = MEASURES + 4  # and two of the trunk's layers, and both lengths
SUMS = 9
DROPOUT = 0.1


@dataclass(frozen=True)
class Pairs:
    """attention: (sentences, 1 + AHEAD, 2 * heads), to and from itself and each of the next.

    counted: (sentences, AHEAD, COUNTED). sizes: (units,), the sentences in each.
    """

    attention: torch.Tensor
    counted: torch.Tensor
    sizes: torch.Tensor


def attention_ahead(encoded: Encoded) -> np.ndarray:
    """As in `Pairs`, unscaled. It is NaN for sentences that share no window."""
    band = np.full(
        (len(encoded.units), 1 + AHEAD, 2 * len(encoded.attention[0])), np.nan, dtype=np.float32
    )
    for window, paid in zip(encoded.windows, encoded.attention, strict=True):
        at, step = np.nonzero(
            np.add.outer(np.arange(paid.shape[1]), np.arange(1 + AHEAD)) < paid.shape[1]
        )
        band[window.first + at, step] = np.concatenate(
            [paid[:, at, at + step], paid[:, at + step, at]]
        ).T
    return band


def counted_ahead(sentences: Sequence[str], grams: Sequence[np.ndarray]) -> np.ndarray:
    """As in `Pairs`, unscaled: each Gram matrix's cosine, and the lengths."""
    at = np.arange(len(sentences))[:, None]
    other, stacked = (
        np.minimum(at + np.arange(1, 1 + AHEAD), len(sentences) - 1),
        np.stack(grams, axis=-1),
    )
    cosines = stacked[at, other] / np.sqrt(
        np.maximum(stacked[at, at] * stacked[other, other], 1e-4)
    )
    lengths = np.log([len(sentence) + 1 for sentence in sentences])
    return np.dstack([cosines, *np.broadcast_arrays(lengths[at], lengths[other])]).astype(
        np.float32
    )


@dataclass(frozen=True)
class Band:
    """Row numbers, for documents that lie end to end.

    other: (sentences, AHEAD), each pair's second sentence. real: the same shape, whether that is in the same document.
    unit: (sentences,). For each boundary, `before` is the unit that ends there, and `last` its last sentence.
    """

    other: torch.Tensor
    real: torch.Tensor
    unit: torch.Tensor
    before: torch.Tensor
    last: torch.Tensor

    @classmethod
    def of(cls, documents: Sequence[Pairs], device: torch.device) -> "Band":
        sizes = torch.cat([pairs.sizes for pairs in documents])
        lengths = torch.tensor([len(pairs.counted) for pairs in documents])
        ends = lengths.cumsum(0).repeat_interleave(lengths)[:, None]
        other = torch.arange(len(ends))[:, None] + torch.arange(1, 1 + AHEAD)
        last = sizes.cumsum(0) - 1
        before = torch.nonzero(last + 1 < ends[last, 0])[:, 0]
        rows = (
            other.minimum(ends - 1),
            other < ends,
            torch.repeat_interleave(sizes),
            before,
            last[before],
        )
        return cls(*(each.to(device) for each in rows))

    def by_unit(self, x: torch.Tensor) -> torch.Tensor:
        """Sums the rows of each unit's sentences."""
        return x.new_zeros(int(self.unit[-1]) + 1, x.shape[1]).index_add(0, self.unit, x)


class PairLayer(nn.Module):
    def __init__(self, heads: int, size: int) -> None:
        super().__init__()
        self.sides = nn.Linear(size, 2 * PAIR_SIZE)
        self.within = nn.Linear(2 * heads, 2 * PAIR_SIZE)
        self.between = nn.Linear(2 * heads, PAIR_SIZE)
        self.counted = nn.Linear(COUNTED, PAIR_SIZE)
        self.distance = nn.Parameter(torch.zeros(AHEAD, PAIR_SIZE))
        self.out = nn.Linear(PAIR_SIZE, 1)

    def forward(
        self, x: torch.Tensor, documents: Sequence[Pairs], band: Band
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """From the sentences' vectors: (boundaries, SUMS * PAIR_SIZE), and each real pair's logit of a change."""
        attention = self._drop(
            torch.cat([pairs.attention.to(x.device).float() for pairs in documents])
        )
        counted = torch.cat([pairs.counted for pairs in documents]).to(x.device)
        (a, b), (first, second) = (
            self.sides(x).chunk(2, 1),
            self.within(attention[:, 0]).chunk(2, 1),
        )
        known = self.between(attention[:, 1:]) + self.counted(counted) + self.distance
        hidden = nn.functional.gelu(
            a[:, None] * b[band.other] + first[:, None] + second[band.other] + known
        ).float()
        return self._drop(_sums(hidden, band)), self.out(hidden)[band.real][:, 0].float()

    def _drop(self, x: torch.Tensor) -> torch.Tensor:
        return dropout(x, DROPOUT) if self.training else x


def _sums(hidden: torch.Tensor, band: Band) -> torch.Tensor:
    """Means of the pairs that open or close beside each boundary, that cross it, and that lie in its two units."""
    tallied = nn.functional.pad(hidden, (0, 1), value=1) * band.real[:, :, None]
    near = tallied / torch.arange(1, 1 + AHEAD, device=hidden.device)[:, None]
    opening = near.sum(1)
    closing = torch.zeros_like(opening).index_add(0, band.other.flatten(), near.flatten(0, 1))
    apart = (band.unit[band.other] - band.unit[:, None])[:, :, None]
    within, between = (band.by_unit((tallied * (apart == step)).sum(1)) for step in (0, 1))
    sums = [
        *(each[band.last + side] for each in (opening, closing) for side in (0, 1)),
        (opening - closing).double().cumsum(0).float()[band.last],
        *(within[band.before], within[band.before + 1], between[band.before]),
    ]
    return torch.cat(
        [hidden[band.last, 0], *(each[:, :-1] / (each[:, -1:] + 0.3) for each in sums)], dim=1
    )
