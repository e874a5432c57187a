"""Each sentence paired with the next few, and the layer that sums pairs up for a boundary."""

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
COUNTED = MEASURES + 4  # the others are two of the trunk's layers, and both lengths
SUMS = 9  # the vectors that `_sums` gives for each boundary
DROPOUT = 0.1


@dataclass(frozen=True)
class Pairs:
    """What is known of one document's pairs of sentences.

    attention: (sentences, 1 + AHEAD, 2 * heads), to and from itself and each of the next.
    counted: (sentences, AHEAD, COUNTED).
    sizes: (units,), the sentences in each unit.
    """

    attention: torch.Tensor
    counted: torch.Tensor
    sizes: torch.Tensor


def attention_ahead(encoded: Encoded) -> np.ndarray:
    """Returns `Pairs.attention`, unscaled. It is NaN for sentences that share no window."""
    heads = len(encoded.attention[0])
    band = np.full((len(encoded.units), 1 + AHEAD, 2 * heads), np.nan, dtype=np.float32)
    for window, attention in zip(encoded.windows, encoded.attention, strict=True):
        size = attention.shape[1]
        in_window = np.add.outer(np.arange(size), np.arange(1 + AHEAD)) < size
        first, step = np.nonzero(in_window)
        forward = attention[:, first, first + step]
        backward = attention[:, first + step, first]
        band[window.first + first, step] = np.concatenate([forward, backward]).T
    return band


def counted_ahead(sentences: Sequence[str], grams: Sequence[np.ndarray]) -> np.ndarray:
    """Returns `Pairs.counted`, unscaled: the cosine by each Gram matrix, and both log lengths."""
    first = np.arange(len(sentences))[:, None]
    second = np.minimum(first + np.arange(1, 1 + AHEAD), len(sentences) - 1)
    products = np.stack(grams, axis=-1)
    norms = np.sqrt(np.maximum(products[first, first] * products[second, second], 1e-4))
    cosines = products[first, second] / norms
    lengths = np.log([len(sentence) + 1 for sentence in sentences])
    pair_lengths = np.broadcast_arrays(lengths[first], lengths[second])
    return np.dstack([cosines, *pair_lengths]).astype(np.float32)


@dataclass(frozen=True)
class Band:
    """The row numbers of pairs, units and boundaries, for documents that lie end to end.

    other: (sentences, AHEAD), each pair's second sentence.
    real: (sentences, AHEAD), whether that sentence is in the same document.
    unit: (sentences,), the unit that each sentence belongs to.
    before: (boundaries,), the unit that ends at each boundary.
    last: (boundaries,), that unit's last sentence.
    """

    other: torch.Tensor
    real: torch.Tensor
    unit: torch.Tensor
    before: torch.Tensor
    last: torch.Tensor

    @classmethod
    def of(cls, documents: Sequence[Pairs], device: torch.device) -> "Band":
        """Numbers the rows of a batch of documents."""
        sizes = torch.cat([pairs.sizes for pairs in documents])
        lengths = torch.tensor([len(pairs.counted) for pairs in documents])
        document_ends = lengths.cumsum(0).repeat_interleave(lengths)[:, None]  # by sentence
        other = torch.arange(len(document_ends))[:, None] + torch.arange(1, 1 + AHEAD)
        last_sentences = sizes.cumsum(0) - 1
        has_next_unit = last_sentences + 1 < document_ends[last_sentences, 0]
        before = torch.nonzero(has_next_unit)[:, 0]
        return cls(
            other=other.minimum(document_ends - 1).to(device),
            real=(other < document_ends).to(device),
            unit=torch.repeat_interleave(sizes).to(device),
            before=before.to(device),
            last=last_sentences[before].to(device),
        )

    def by_unit(self, x: torch.Tensor) -> torch.Tensor:
        """Sums the rows of each unit's sentences."""
        units = int(self.unit[-1]) + 1
        return x.new_zeros(units, x.shape[1]).index_add(0, self.unit, x)


class PairLayer(nn.Module):
    """A layer that gives each pair of sentences a vector, and sums those up for each boundary."""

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
        """Returns the boundaries' sums, and each real pair's logit of a change.

        `x` has a vector for each sentence. The sums are (boundaries, SUMS * PAIR_SIZE).
        """
        attention = torch.cat([pairs.attention.to(x.device).float() for pairs in documents])
        attention = self._drop(attention)
        counted = torch.cat([pairs.counted for pairs in documents]).to(x.device)
        # A sentence has one vector for when it is the first of a pair, and one for the second.
        as_first, as_second = self.sides(x).chunk(2, 1)
        within_first, within_second = self.within(attention[:, 0]).chunk(2, 1)
        between = self.between(attention[:, 1:]) + self.counted(counted) + self.distance
        product = as_first[:, None] * as_second[band.other]
        summed = product + within_first[:, None] + within_second[band.other] + between
        hidden = nn.functional.gelu(summed).float()
        sums = self._drop(_sums(hidden, band))
        logits = self.out(hidden)[band.real][:, 0].float()
        return sums, logits

    def _drop(self, x: torch.Tensor) -> torch.Tensor:
        return dropout(x, DROPOUT) if self.training else x


def _sums(hidden: torch.Tensor, band: Band) -> torch.Tensor:
    """Returns the pair of neighbours at each boundary, and means of the pairs around it.

    Those are the pairs that open or close beside it, that cross it, that lie within either of its
    units, and that join the two.
    """
    # The added last column counts the pairs, so that each sum carries its own divisor.
    tallied = nn.functional.pad(hidden, (0, 1), value=1) * band.real[:, :, None]
    weighted = tallied / torch.arange(1, 1 + AHEAD, device=hidden.device)[:, None]  # by nearness
    opening = weighted.sum(1)
    closing = torch.zeros_like(opening).index_add(0, band.other.flatten(), weighted.flatten(0, 1))
    units_apart = (band.unit[band.other] - band.unit[:, None])[:, :, None]
    within = band.by_unit((tallied * (units_apart == 0)).sum(1))
    between = band.by_unit((tallied * (units_apart == 1)).sum(1))
    sums = [
        opening[band.last],
        opening[band.last + 1],
        closing[band.last],
        closing[band.last + 1],
        (opening - closing).double().cumsum(0).float()[band.last],  # opened, and not yet closed
        within[band.before],
        within[band.before + 1],
        between[band.before],
    ]
    neighbours = hidden[band.last, 0]
    means = [total[:, :-1] / (total[:, -1:] + 0.3) for total in sums]
    return torch.cat([neighbours, *means], dim=1)
