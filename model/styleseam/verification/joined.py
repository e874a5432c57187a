"""The report's model: [CLS] of the joined pair and three counts for each text, into a classifier head."""

import math
import re
import string
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import nn

from styleseam.model.weights import Part
from styleseam.trunk.pair_encoder import PairEncoder, Pairs, runner
from styleseam.verification.evidence import Evidence, Sides


def counts(pairs: Pairs) -> torch.Tensor:
    """(pairs, 6): each text's average word length, average sentence length and punctuation count."""

    def of(text: str) -> list[float]:
        words, sentences = (
            text.split(),
            [part for part in re.split(r"[.!?]+", text) if part.strip()],
        )
        marks = sum(map(text.count, string.punctuation))
        return [
            sum(map(len, words)) / max(1, len(words)),
            len(words) / max(1, len(sentences)),
            marks,
        ]

    return torch.tensor([of(a) + of(b) for a, b in pairs])


class JoinedHead(nn.Module):
    centre: torch.Tensor
    spread: torch.Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(6))
        self.register_buffer("spread", torch.ones(6))
        self.layers = nn.Sequential(
            nn.Linear(width + 6, 256), nn.ReLU(), nn.Dropout(0.1), nn.Linear(256, 1)
        )

    def forward(self, states: torch.Tensor, pairs: Pairs) -> torch.Tensor:
        scaled = (counts(pairs).to(self.centre.device) - self.centre) / self.spread
        return self.layers(torch.cat([states.to(self.centre.device), scaled], dim=1)).squeeze(1)


class Joined:
    def __init__(self, part: Part, *, device: str, threads: int | None) -> None:
        self._encoder = PairEncoder(Path(part.folder, "encoder"), part.config["max_tokens"])
        self._head = JoinedHead(self._encoder.width).eval()
        self._head.load_state_dict(
            {name: torch.tensor(value) for name, value in part.arrays.items()}
        )
        self._run = runner(device=device, threads=threads)
        self._threshold = float(part.config["threshold"])

    @torch.inference_mode()
    def compare(self, pairs: Sequence[Sides]) -> list[Evidence]:
        if not pairs:
            return []
        joined = [("\n".join(a), "\n".join(b)) for a, b in (pair.texts for pair in pairs)]
        logits = self._head(self._run(self._encoder, joined)[1], joined)
        # The logit includes the prior that it was trained at, which the threshold is there to take out.
        return [Evidence(logit / math.log(10) + self._threshold) for logit in logits.tolist()]
