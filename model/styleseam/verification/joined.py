"""The report's model: a classifier on the joined pair's [CLS] and three counts for each text."""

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
    """Returns (pairs, 6): the three counts of each pair's first text, then those of its second."""
    return torch.tensor([_text_counts(first) + _text_counts(second) for first, second in pairs])


def _text_counts(text: str) -> list[float]:
    """Returns the average word length, the average sentence length and the punctuation count."""
    words = text.split()
    sentences = [part for part in re.split(r"[.!?]+", text) if part.strip()]
    word_length = sum(map(len, words)) / max(1, len(words))
    sentence_length = len(words) / max(1, len(sentences))
    punctuation = sum(map(text.count, string.punctuation))
    return [word_length, sentence_length, punctuation]


class JoinedHead(nn.Module):
    """The classifier. `centre` and `spread` standardise the counts."""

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
    """The comparator that runs the report's model."""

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
        texts = [pair.texts for pair in pairs]
        joined = [("\n".join(first), "\n".join(second)) for first, second in texts]
        _, states = self._run(self._encoder, joined)
        logits = self._head(states, joined)
        # The logit includes the prior that it was trained at, and the threshold takes that out.
        return [Evidence(logit / math.log(10) + self._threshold) for logit in logits.tolist()]
