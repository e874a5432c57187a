"""What a head reads of a document: its unit states and its boundaries' counted features."""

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
class HeadInput:
    """One document's input to a head.

    units: (sentences, 5, width), the trunk's states. Without `pairs`, a unit is one sentence.
    counted: (boundaries, features), scaled.
    """

    units: torch.Tensor
    counted: torch.Tensor
    paragraphs: bool
    pairs: Pairs | None = None


class Reader(nn.Module):
    """What is learned before any head: the common tokens, and each state's and feature's range.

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
        sample = self.counts(["a", "b"], np.zeros((2, 2, width)))
        self.features = sample.placed().shape[1]
        self.register_buffer("quantiles", torch.zeros(self.features, QUANTILES))

    def lines(self, units: Sequence[str]) -> Lines:
        """Returns the units as this reader gives them to the trunk."""
        return Lines.whole(units, paragraphs=are_paragraphs(units))

    def encode(
        self, sections: Sequence[Sequence[str]], encoder: Encoder
    ) -> tuple[list[Lines], list[Encoded]]:
        """Returns each section's lines, and what the trunk makes of them."""
        lines = [self.lines(units) for units in sections]
        windows = [encoder.windower.windows(section.sentences) for section in lines]
        return lines, encoder.encode(windows, attention=bool(self.attention))

    def read(self, lines: Lines, encoded: Encoded) -> HeadInput:
        """Returns a section's input to a head."""
        counted = self._ranked(self.counts(lines.units, encoded.units))
        return HeadInput(torch.from_numpy(encoded.units), counted, lines.paragraphs)

    def counts(self, units: Sequence[str], states: np.ndarray) -> Counts:
        """Counts the units, and adds the cosines of their mean states in two layers."""
        means = (states[:, :2] - self.centre.numpy()) / self.spread.numpy()
        means /= np.linalg.norm(means, axis=2, keepdims=True) + 1e-6
        shortened = [_head_and_tail(unit) for unit in units]
        return Counts.of(shortened, self._ranks, [means[:, 0], means[:, 1]])

    def _ranked(self, counts: Counts) -> torch.Tensor:
        """Scales each feature by its rank among the training quantiles."""
        values = torch.from_numpy(counts.placed())[:, :, None]
        return torch.sign(values - self.quantiles).mean(2) * 1.7  # about unit variance


class PairReader(Reader):
    """A reader that splits paragraphs into sentences, and reads the attention between sentences.

    attention: the number of the trunk's attention heads.
    attention_scale, counted_scale: a centre and a spread, for those fields of `Pairs`.
    """

    attention_scale: torch.Tensor
    counted_scale: torch.Tensor

    def __init__(self, vocabulary: Sequence[str], width: int, attention: int) -> None:
        super().__init__(vocabulary, width)
        self.attention = attention
        self.features += 1  # whether the units are paragraphs
        self.register_buffer("attention_scale", torch.ones(2, 1 + AHEAD, 2 * attention))
        self.register_buffer("counted_scale", torch.ones(2, COUNTED))

    def lines(self, units: Sequence[str]) -> Lines:
        """Returns the units, split into sentences if they are paragraphs."""
        return Lines.of(units)

    def read(self, lines: Lines, encoded: Encoded) -> HeadInput:
        """Returns a section's input to a head, with its pairs of sentences."""
        sentence_counts = self.counts(lines.sentences, encoded.units)
        pair_counts = counted_ahead(lines.sentences, sentence_counts.grams)
        pairs = Pairs(
            attention=_scaled(attention_ahead(encoded), self.attention_scale).nan_to_num().half(),
            counted=_scaled(pair_counts, self.counted_scale),
            sizes=torch.from_numpy(lines.sizes),
        )
        unit_counts = self.unit_counts(lines, encoded) if lines.paragraphs else sentence_counts
        paragraph_flag = 2 if lines.paragraphs else 0
        counted = nn.functional.pad(self._ranked(unit_counts), (0, 1), value=paragraph_flag)
        return HeadInput(torch.from_numpy(encoded.units), counted, lines.paragraphs, pairs)

    def unit_counts(self, lines: Lines, encoded: Encoded) -> Counts:
        """Counts whole units. A unit's state is its sentences' mean, weighted by their lengths."""
        lengths = np.array([len(sentence) + 1 for sentence in lines.sentences], dtype=np.float32)
        weights = lengths[:, None, None]
        starts = np.cumsum(lines.sizes) - lines.sizes
        totals = np.add.reduceat(encoded.units[:, :2] * weights, starts)
        return self.counts(lines.units, totals / np.add.reduceat(weights, starts))


def _head_and_tail(unit: str) -> str:
    if len(unit) <= UNIT_CHARACTERS:
        return unit
    half = UNIT_CHARACTERS // 2
    return f"{unit[:half]} {unit[-half:]}"


def _scaled(values: np.ndarray, scale: torch.Tensor) -> torch.Tensor:
    centre, spread = scale
    return (torch.from_numpy(values) - centre) / spread
