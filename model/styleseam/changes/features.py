"""What a head reads of a document: its unit states, and its boundaries' counted features, scaled."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn

from styleseam.stylometry.boundaries import are_paragraphs, boundary_features

QUANTILES = 24
UNIT_CHARACTERS = 4000  # a longer unit keeps its head and tail, as it does in the trunk


@dataclass(frozen=True)
class Reading:
    """units: (units, 5, width) states. counted: (boundaries, features)."""

    units: torch.Tensor
    counted: torch.Tensor
    paragraphs: bool


class Reader(nn.Module):
    """Holds what is learned before any head: the common tokens, and the range of each state and feature."""

    centre: torch.Tensor
    spread: torch.Tensor
    quantiles: torch.Tensor

    def __init__(self, vocabulary: Sequence[str], width: int) -> None:
        super().__init__()
        self._ranks = {token: rank for rank, token in enumerate(vocabulary)}
        self.register_buffer("centre", torch.zeros(2, width))
        self.register_buffer("spread", torch.ones(2, width))
        self.features = self.unscaled(["a", "b"], np.zeros((2, 2, width))).shape[1]
        self.register_buffer("quantiles", torch.zeros(self.features, QUANTILES))

    def unscaled(self, units: Sequence[str], states: np.ndarray) -> np.ndarray:
        half = UNIT_CHARACTERS // 2
        units = [unit if len(unit) <= UNIT_CHARACTERS else f"{unit[:half]} {unit[-half:]}" for unit in units]
        means = (states[:, :2] - self.centre.numpy()) / self.spread.numpy()
        means /= np.linalg.norm(means, axis=2, keepdims=True) + 1e-6
        return boundary_features(units, self._ranks, [means[:, 0], means[:, 1]])

    def read(self, units: Sequence[str], states: np.ndarray) -> Reading:
        values = torch.from_numpy(self.unscaled(units, states))[:, :, None]
        counted = torch.sign(values - self.quantiles).mean(2) * 1.7  # about unit variance
        return Reading(torch.from_numpy(states), counted, are_paragraphs(units))
