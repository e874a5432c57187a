"""The expert for shuffled problems."""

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
    """(sentences, 2 * width) for each document. The trunk reads each sentence alone, as its neighbours are chance."""
    encoded = encoder.encode(
        [encoder.windower.apart([*map(as_read, sentences)]) for sentences in documents]
    )
    return [each.units[:, :2].reshape(len(each.units), -1) for each in encoded]


@dataclass(frozen=True)
class ShuffledExpert:
    """`thresholds` has a logit for each of HINTS."""

    describer: Describer
    networks: Sequence[Grouping]
    thresholds: np.ndarray
    trunk: LazyEncoder

    @classmethod
    def read(cls, weights: Weights, trunk: LazyEncoder) -> "ShuffledExpert":
        describer = Describer(
            weights.config["vocabulary"],
            *(weights.arrays[name].astype(np.float32) for name in ARRAYS),
        )
        networks = [
            _network(weights.under(f"{number}.")) for number in range(weights.config["networks"])
        ]
        return cls(describer, networks, weights.arrays["thresholds"], trunk)

    def weights(self) -> Weights:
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
        """A probability and a decision for each boundary. A level as `hint` says what shape of problem to expect."""
        number = HINTS.index(hint) if hint in HINTS else 0

        def work(sections: list[Sequence[str]]) -> list[torch.Tensor]:
            described = map(self.describer.describe, sections, lone_states(self.trunk(), sections))
            return [
                self.logits(torch.from_numpy(each.likeness())[None], torch.tensor([number]))[0]
                for each in described
            ]

        found = [
            torch.cat([logits[own] for logits, own in parts])
            for parts in by_section(work, documents)
        ]
        return [
            (logits.sigmoid().tolist(), (logits > float(self.thresholds[number])).tolist())
            for logits in found
        ]

    @torch.inference_mode()
    def logits(self, likeness: torch.Tensor, hints: torch.Tensor) -> torch.Tensor:
        return torch.stack([network(likeness, hints)[0][-1] for network in self.networks]).mean(0)


def _network(arrays: Mapping[str, np.ndarray]) -> Grouping:
    network = Grouping()
    network.load_state_dict({name: torch.tensor(value) for name, value in arrays.items()})
    return network.eval()
