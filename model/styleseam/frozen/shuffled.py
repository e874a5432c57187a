"""The expert for shuffled problems, as folders of format 2 hold it."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from styleseam.changes.shuffled.expert import Answer
from styleseam.changes.shuffled.likeness import Describer, lone_states
from styleseam.changes.shuffled.network import HINTS
from styleseam.frozen.shuffled_network import FrozenGrouping
from styleseam.model.weights import Weights
from styleseam.trunk.lazy import LazyEncoder
from styleseam.trunk.sections import by_section


@dataclass(frozen=True)
class FrozenShuffledExpert:
    """Networks that learned from sentences in random order, and have no sentence encoder."""

    describer: Describer
    networks: Sequence[FrozenGrouping]
    thresholds: np.ndarray
    trunk: LazyEncoder

    @classmethod
    def read(cls, weights: Weights, trunk: LazyEncoder) -> "FrozenShuffledExpert":
        networks = []
        for number in range(weights.config["networks"]):
            arrays = weights.under(f"{number}.")
            network = FrozenGrouping()
            network.load_state_dict({name: torch.tensor(value) for name, value in arrays.items()})
            networks.append(network.eval())
        return cls(Describer.read(weights), networks, weights.arrays["thresholds"], trunk)

    def predict(self, documents: Sequence[Sequence[str]], hint: str | None) -> list[Answer]:
        """Answers each document. A level as `hint` says what shape of problem to expect."""
        hint_number = HINTS.index(hint) if hint in HINTS else 0
        threshold = float(self.thresholds[hint_number])
        answers = []
        for parts in by_section(functools.partial(self._logits, hint_number), documents):
            logits = torch.cat([section[own] for section, own in parts])
            answers.append((logits.sigmoid().tolist(), (logits > threshold).tolist()))
        return answers

    def predict_if_chained(self, lines: Sequence[str], hint: str | None) -> Answer | None:
        """Declines every problem, because only the router sends any to this expert."""
        return None

    @torch.inference_mode()
    def _logits(self, hint_number: int, sections: list[Sequence[str]]) -> list[torch.Tensor]:
        hints = torch.tensor([hint_number])
        logits = []
        for sentences, states in zip(sections, lone_states(self.trunk(), sections), strict=True):
            measures = self.describer.describe(sentences, states).style_measures()
            likeness = torch.from_numpy(np.stack(measures, axis=-1, dtype=np.float32))[None]
            by_network = [network(likeness, hints)[0] for network in self.networks]
            logits.append(torch.stack(by_network).mean(0))
        return logits
