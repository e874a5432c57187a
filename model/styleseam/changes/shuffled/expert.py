"""The expert for shuffled problems."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from styleseam.changes.shuffled.likeness import Describer, as_read
from styleseam.changes.shuffled.network import HINTS, Grouping
from styleseam.model.weights import Weights
from styleseam.trunk.encoder import Encoder
from styleseam.trunk.lazy import LazyEncoder
from styleseam.trunk.sections import by_section

ARRAYS = ("centre", "spread", "writer", "scene")


def lone_states(encoder: Encoder, documents: Sequence[Sequence[str]]) -> list[np.ndarray]:
    """Returns the trunk's states for each document, (sentences, 2 * width).

    The trunk reads each sentence alone, because its neighbours are there by chance.
    """
    windows = [encoder.windower.apart([*map(as_read, sentences)]) for sentences in documents]
    return [
        encoded.units[:, :2].reshape(len(encoded.units), -1) for encoded in encoder.encode(windows)
    ]


@dataclass(frozen=True)
class ShuffledExpert:
    """Networks that group sentences by writer. `thresholds` has a logit for each of HINTS."""

    describer: Describer
    networks: Sequence[Grouping]
    thresholds: np.ndarray
    trunk: LazyEncoder

    @classmethod
    def read(cls, weights: Weights, trunk: LazyEncoder) -> "ShuffledExpert":
        arrays = [weights.arrays[name].astype(np.float32) for name in ARRAYS]
        describer = Describer(weights.config["vocabulary"], *arrays)
        networks = [
            _network(weights.under(f"{number}.")) for number in range(weights.config["networks"])
        ]
        return cls(describer, networks, weights.arrays["thresholds"], trunk)

    def weights(self) -> Weights:
        """Returns what `read` takes."""
        arrays = {name: getattr(self.describer, name).astype(np.float16) for name in ARRAYS}
        for number, network in enumerate(self.networks):
            arrays |= {
                f"{number}.{name}": value.cpu().numpy()
                for name, value in network.state_dict().items()
            }
        config = {"networks": len(self.networks), "vocabulary": list(self.describer.vocabulary)}
        return Weights(config, arrays | {"thresholds": self.thresholds})

    def predict(
        self, documents: Sequence[Sequence[str]], hint: str | None
    ) -> list[tuple[list[float], list[bool]]]:
        """Returns a probability and a decision for each boundary of each document.

        A level as `hint` says what shape of problem to expect.
        """
        hint_number = HINTS.index(hint) if hint in HINTS else 0
        threshold = float(self.thresholds[hint_number])
        section_logits = functools.partial(self._section_logits, hint_number)
        answers = []
        for parts in by_section(section_logits, documents):
            logits = torch.cat([section[own] for section, own in parts])
            answers.append((logits.sigmoid().tolist(), (logits > threshold).tolist()))
        return answers

    def _section_logits(
        self, hint_number: int, sections: list[Sequence[str]]
    ) -> list[torch.Tensor]:
        logits = []
        for sentences, states in zip(sections, lone_states(self.trunk(), sections), strict=True):
            likeness = torch.from_numpy(self.describer.describe(sentences, states).likeness())
            logits.append(self.logits(likeness[None], torch.tensor([hint_number]))[0])
        return logits

    @torch.inference_mode()
    def logits(self, likeness: torch.Tensor, hints: torch.Tensor) -> torch.Tensor:
        """Returns (problems, boundaries): the mean of the networks' final logits."""
        return torch.stack([network(likeness, hints)[0][-1] for network in self.networks]).mean(0)


def _network(arrays: Mapping[str, np.ndarray]) -> Grouping:
    network = Grouping()
    network.load_state_dict({name: torch.tensor(value) for name, value in arrays.items()})
    return network.eval()
