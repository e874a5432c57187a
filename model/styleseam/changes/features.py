"""What a head reads of a document: its unit states, and its boundaries' counted features, scaled."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn

from styleseam.changes.lines import Lines
from styleseam.changes.pairs import AHEAD, COUNTED, Pairs, attention_ahead, counted_ahead
from styleseam.stylometry.boundaries import Counts, are_paragraphs
from styleseam.trunk.encoder import Encoded, Encoder

QUANTILES = 24
UNIT_CHARACTERS = 4000  # a longer unit keeps its head and tail, as it does in the trunk


@dataclass(frozen=True)
class Reading:
    """units: (sentences, 5, width) states. counted: (boundaries, features). Without `pairs`, a unit is one sentence."""

    units: torch.Tensor
    counted: torch.Tensor
    paragraphs: bool
    pairs: Pairs | None = None


class Reader(nn.Module):
    """Holds what is learned before any head: the common tokens, and the range of each state and feature.

    It reads each unit whole, and no attention.
    """

    centre: torch.Tensor
    spread: torch.Tensor
    quantiles: torch.Tensor
    attention = 0

    def __init__(self, vocabulary: Sequence[str], width: int) -> None:
        super().__init__()
        self._ranks = {token: rank for rank, token in enumerate(vocabulary)}
        self.register_buffer("centre", torch.zeros(2, width))
        self.register_buffer("spread", torch.ones(2, width))
        self.features = self.counts(["a", "b"], np.zeros((2, 2, width))).placed().shape[1]
        self.register_buffer("quantiles", torch.zeros(self.features, QUANTILES))

    def lines(self, units: Sequence[str]) -> Lines:
        return Lines.whole(units, paragraphs=are_paragraphs(units))

    def encode(
        self, sections: Sequence[Sequence[str]], encoder: Encoder
    ) -> tuple[list[Lines], list[Encoded]]:
        lines = [self.lines(units) for units in sections]
        windows = [encoder.windower.windows(each.sentences) for each in lines]
        return lines, encoder.encode(windows, attention=bool(self.attention))

    def read(self, lines: Lines, encoded: Encoded) -> Reading:
        counted = self._ranked(self.counts(lines.units, encoded.units))
        return Reading(torch.from_numpy(encoded.units), counted, lines.paragraphs)

    def counts(self, units: Sequence[str], states: np.ndarray) -> Counts:
        half = UNIT_CHARACTERS // 2
        units = [
            unit if len(unit) <= UNIT_CHARACTERS else f"{unit[:half]} {unit[-half:]}"
            for unit in units
        ]
        means = (states[:, :2] - self.centre.numpy()) / self.spread.numpy()
        means /= np.linalg.norm(means, axis=2, keepdims=True) + 1e-6
        return Counts.of(units, self._ranks, [means[:, 0], means[:, 1]])

    def _ranked(self, counts: Counts) -> torch.Tensor:
        values = torch.from_numpy(counts.placed())[:, :, None]
        return torch.sign(values - self.quantiles).mean(2) * 1.7  # about unit variance


class PairReader(Reader):
    """It reads a paragraph sentence by sentence, and the attention of the trunk's `attention` heads between sentences.

    attention_scale and counted_scale hold a centre and a spread, for those fields of `Pairs`.
    """

    attention_scale: torch.Tensor
    counted_scale: torch.Tensor

    def __init__(self, vocabulary: Sequence[str], width: int, attention: int) -> None:
        super().__init__(vocabulary, width)
        self.attention = attention
        self.features += 1
        self.register_buffer("attention_scale", torch.ones(2, 1 + AHEAD, 2 * attention))
        self.register_buffer("counted_scale", torch.ones(2, COUNTED))

    def lines(self, units: Sequence[str]) -> Lines:
        return Lines.of(units)

    def read(self, lines: Lines, encoded: Encoded) -> Reading:
        counts = self.counts(lines.sentences, encoded.units)
        attention = _scaled(attention_ahead(encoded), self.attention_scale).nan_to_num().half()
        counted = _scaled(counted_ahead(lines.sentences, counts.grams), self.counted_scale)
        ranked = self._ranked(self.unit_counts(lines, encoded) if lines.paragraphs else counts)
        ranked = nn.functional.pad(ranked, (0, 1), value=2 * lines.paragraphs)
        pairs = Pairs(attention, counted, torch.from_numpy(lines.sizes))
        return Reading(torch.from_numpy(encoded.units), ranked, lines.paragraphs, pairs)

    def unit_counts(self, lines: Lines, encoded: Encoded) -> Counts:
        weights = np.array([len(each) + 1 for each in lines.sentences], dtype=np.float32)[
            :, None, None
        ]
        starts = np.cumsum(lines.sizes) - lines.sizes
        means = np.add.reduceat(encoded.units[:, :2] * weights, starts) / np.add.reduceat(
            weights, starts
        )
        return self.counts(lines.units, means)


def _scaled(values: np.ndarray, scale: torch.Tensor) -> torch.Tensor:
    return (torch.from_numpy(values) - scale[0]) / scale[1]
