"""The default recipe's network: an expert for each level over the shared trunk, and the gate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import nn

from styleseam.changes.features import HeadInput, PairReader, Reader
from styleseam.changes.gate import GuidedGate
from styleseam.changes.head import STATE_SIZE, Head

SUMMARY_SIZE = STATE_SIZE + 4  # a document's mean state, and four statistics of its logits


@dataclass(frozen=True)
class Shape:
    """What is needed to rebuild an ensemble; it is stored in the model folder's config.

    heads: how many heads each expert has on the trunk.
    adapted: the levels that also have top layers of their own.
    attention: the trunk's attention heads, or 0 for a model whose heads do not read attention.
    """

    levels: Sequence[str]
    width: int
    heads: int
    adapted: Sequence[str]
    vocabulary: Sequence[str]
    attention: int = 0

    def reader(self) -> Reader:
        """Returns an untrained reader of the kind that these heads need."""
        if self.attention:
            return PairReader(self.vocabulary, self.width, self.attention)
        return Reader(self.vocabulary, self.width)


class Generalist(nn.Module):
    """One head for all levels, which also guesses the level.

    Experts start from one, and its guess is an input to the gate.
    """

    def __init__(self, head: Head, levels: int) -> None:
        super().__init__()
        self.head = head
        self.level = nn.Linear(2 * STATE_SIZE + 1, levels)

    def forward(
        self, readings: Sequence[HeadInput]
    ) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """Returns logits for the boundaries, for the levels and for the pairs of sentences.

        The documents lie end to end, and the levels' logits are (documents, levels).
        """
        logits, states, pair_logits = self.head(readings)
        pooled = []
        for document in states.split([len(reading.counted) for reading in readings]):
            log_length = document.new_tensor([np.log(len(document))])
            pooled.append(torch.cat([document.mean(0), document.amax(0), log_length]))
        return logits, self.level(torch.stack(pooled)), pair_logits


class Expert(nn.Module):
    """Several heads on the trunk's states and, if it is adapted, one on its own top layers' states.

    blend: (2, 3), the calibrated weights of the trunk's heads, the adapted head and a constant.
    thresholds: (2,), logits.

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

    def shared_logits(self, reading: HeadInput) -> tuple[torch.Tensor, torch.Tensor]:
        """Returns the mean logits of the trunk's heads, and the document's summary for the gate."""
        outputs = [head([reading]) for head in self.heads]
        logits = torch.stack([head_logits for head_logits, _, _ in outputs]).mean(0)
        _, first_states, _ = outputs[0]
        statistics = torch.stack([logits.max(), logits.min(), logits.mean(), logits.abs().mean()])
        return logits, torch.cat([first_states.mean(0), statistics / 3])

    def opinions(
        self, reading: HeadInput, trunk_logits: torch.Tensor, adapted: np.ndarray | None
    ) -> torch.Tensor:
        """Returns what `blend` weighs, (boundaries, 3). `adapted` has the top layers' states."""
        adapted_logits = torch.zeros_like(trunk_logits)
        if self.adapted is not None and adapted is not None:
            adapted_reading = replace(reading, units=torch.from_numpy(adapted))
            adapted_logits, _, _ = self.adapted([adapted_reading])
        return torch.stack([trunk_logits, adapted_logits, torch.ones_like(trunk_logits)], dim=1)

    def logits(
        self, reading: HeadInput, trunk_logits: torch.Tensor, adapted: np.ndarray | None
    ) -> torch.Tensor:
        """Returns the calibrated logit of a change at each boundary."""
        return self.opinions(reading, trunk_logits, adapted) @ self.blend[int(reading.paragraphs)]


class Ensemble(nn.Module):
    """The reader, the generalist, each level's expert, and the gate that weighs the experts."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.reader = shape.reader()
        head = Head(shape.width, self.reader.features, shape.attention)
        self.generalist = Generalist(head, len(shape.levels))
        self._experts = {
            name: Expert(shape, self.reader.features, adapted=name in shape.adapted)
            for name in shape.levels
        }
        self.experts = nn.ModuleDict(self._experts)
        self.gate = self.new_gate()

    def new_gate(self) -> GuidedGate:
        """Returns an untrained gate that fits `gate_input`."""
        levels = len(self.shape.levels)
        return GuidedGate(levels * (SUMMARY_SIZE + 1) + 1, levels, dropout=0.3)

    def expert(self, level: str) -> Expert:
        return self._experts[level]

    def gate_input(self, reading: HeadInput, summaries: Sequence[torch.Tensor]) -> torch.Tensor:
        """Joins the experts' summaries, the kind of unit, and the generalist's guess at a level."""
        _, level_logits, _ = self.generalist([reading])
        guess = level_logits[0].log_softmax(0).clamp(min=-8)
        return torch.cat([*summaries, torch.tensor([float(reading.paragraphs)]), guess])
