"""The default recipe's network: an expert a level over the shared trunk, and the gate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import nn

from styleseam.changes.features import PairReader, Reader, Reading
from styleseam.changes.gate import GuidedGate
from styleseam.changes.head import STATE_SIZE, Head

SUMMARY_SIZE = STATE_SIZE + 4


@dataclass(frozen=True)
class Shape:
    """What is needed to rebuild an ensemble; it is stored in the model folder's config.

    `heads` counts each expert's heads on the trunk. `adapted` names the levels that also have top layers of their own.
    `attention` counts the trunk's attention heads, and is 0 in format 1, whose heads do not read them.
    """

    levels: Sequence[str]
    width: int
    heads: int
    adapted: Sequence[str]
    vocabulary: Sequence[str]
    attention: int = 0

    def reader(self) -> Reader:
        if self.attention:
            return PairReader(self.vocabulary, self.width, self.attention)
        return Reader(self.vocabulary, self.width)


class Generalist(nn.Module):
    """One head for all levels, which also guesses the level. Experts start from one, and the gate hears its guess."""

    def __init__(self, head: Head, levels: int) -> None:
        super().__init__()
        self.head = head
        self.level = nn.Linear(2 * STATE_SIZE + 1, levels)

    def forward(
        self, readings: Sequence[Reading]
    ) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """Logits for the boundaries, end to end; for the levels, (documents, levels); and for the pairs."""
        logits, states, apart = self.head(readings)
        documents = states.split([len(reading.counted) for reading in readings])
        pooled = [
            torch.cat([x.mean(0), x.amax(0), x.new_tensor([np.log(len(x))])]) for x in documents
        ]
        return logits, self.level(torch.stack(pooled)), apart


class Expert(nn.Module):
    """Several heads on the trunk's states and, if it is adapted, one on its own top layers' states.

    blend: (2, 3), the calibrated weights of the first kind, the second kind and a constant. thresholds: (2,) logits.
    Both have a row for sentences and a row for paragraphs, where changes are far more common.
    """

    blend: torch.Tensor
    thresholds: torch.Tensor

    def __init__(self, shape: Shape, features: int, *, adapted: bool) -> None:
        super().__init__()
        self.heads = nn.ModuleList(
            Head(shape.width, features, shape.attention) for _ in range(shape.heads)
        )
        self.adapted = Head(shape.width, features, shape.attention) if adapted else None
        self.register_buffer("blend", torch.tensor([[1.0, 0.0, 0.0]] * 2))
        self.register_buffer("thresholds", torch.zeros(2))

    def glance(self, reading: Reading) -> tuple[torch.Tensor, torch.Tensor]:
        """From the trunk alone: logits (boundaries,), and the document's pooled state for the gate."""
        outputs = [head([reading]) for head in self.heads]
        logits = torch.stack([logits for logits, *_ in outputs]).mean(0)
        shape = torch.stack([logits.max(), logits.min(), logits.mean(), logits.abs().mean()]) / 3
        return logits, torch.cat([outputs[0][1].mean(0), shape])

    def opinions(
        self, reading: Reading, glanced: torch.Tensor, adapted: np.ndarray | None
    ) -> torch.Tensor:
        """(boundaries, 3): what `blend` weighs."""
        closer = torch.zeros_like(glanced)
        if self.adapted is not None and adapted is not None:
            closer = self.adapted([replace(reading, units=torch.from_numpy(adapted))])[0]
        return torch.stack([glanced, closer, torch.ones_like(glanced)], dim=1)

    def logits(
        self, reading: Reading, glanced: torch.Tensor, adapted: np.ndarray | None
    ) -> torch.Tensor:
        return self.opinions(reading, glanced, adapted) @ self.blend[int(reading.paragraphs)]


class Ensemble(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.reader = shape.reader()
        self.generalist = Generalist(
            Head(shape.width, self.reader.features, shape.attention), len(shape.levels)
        )
        self._experts = {
            name: Expert(shape, self.reader.features, adapted=name in shape.adapted)
            for name in shape.levels
        }
        self.experts = nn.ModuleDict(self._experts)
        self.gate = self.new_gate()

    def new_gate(self) -> GuidedGate:
        levels = len(self.shape.levels)
        return GuidedGate(levels * (SUMMARY_SIZE + 1) + 1, levels, dropout=0.3)

    def expert(self, level: str) -> Expert:
        return self._experts[level]

    def gate_input(self, reading: Reading, summaries: Sequence[torch.Tensor]) -> torch.Tensor:
        guess = self.generalist([reading])[1][0].log_softmax(0).clamp(min=-8)
        return torch.cat([*summaries, torch.tensor([float(reading.paragraphs)]), guess])
