"""The expert for shuffled problems."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from styleseam.changes.shuffled import chain
from styleseam.changes.shuffled.gate import JUDGED_LINES, ChainGate, may_be_chained
from styleseam.changes.shuffled.likeness import Describer, lone_states
from styleseam.changes.shuffled.network import HINTS, Grouping
from styleseam.changes.shuffled.subject import subjects
from styleseam.model.weights import Weights
from styleseam.trunk.lazy import LazyEncoder
from styleseam.trunk.sections import by_section

# Grouping compares every two sentences, so a longer problem is grouped a section at a time.
SECTION_LINES = 220
Answer = tuple[list[float], list[bool]]  # a probability and a decision for each boundary
Line = tuple[str, np.ndarray]  # a sentence and its subject


@dataclass(frozen=True)
class ShuffledExpert:
    """Networks that group sentences by writer. `thresholds` has a logit for each of HINTS.

    One that learned from a download alone may have no `gate`.
    """

    describer: Describer
    networks: Sequence[Grouping]
    thresholds: np.ndarray
    gate: ChainGate | None
    trunk: LazyEncoder
    sentence_encoder: LazyEncoder

    @classmethod
    def read(
        cls, weights: Weights, trunk: LazyEncoder, sentence_encoder: LazyEncoder
    ) -> "ShuffledExpert":
        networks = [
            _network(weights.under(f"{number}.")) for number in range(weights.config["networks"])
        ]
        gate = ChainGate(weights.arrays["gate"]) if "gate" in weights.arrays else None
        thresholds = weights.arrays["thresholds"]
        return cls(Describer.read(weights), networks, thresholds, gate, trunk, sentence_encoder)

    def weights(self) -> Weights:
        """Returns what `read` takes."""
        describer = self.describer.weights()
        arrays = describer.arrays | {"thresholds": self.thresholds}
        if self.gate:
            arrays["gate"] = self.gate.weights
        for number, network in enumerate(self.networks):
            arrays |= {
                f"{number}.{name}": value.cpu().numpy()
                for name, value in network.state_dict().items()
            }
        return Weights(describer.config | {"networks": len(self.networks)}, arrays)

    def predict(self, documents: Sequence[Sequence[str]], hint: str | None) -> list[Answer]:
        """Answers each document. A level as `hint` says what shape of problem to expect."""
        if not documents:
            return []
        return self._predict(documents, subjects(self.sentence_encoder(), documents), hint)

    def predict_if_chained(self, lines: Sequence[str], hint: str | None) -> Answer | None:
        """Answers a problem that has PAN 2026's shape, and no other."""
        if not self.gate or not may_be_chained(lines):
            return None
        (vectors,) = subjects(self.sentence_encoder(), [lines[:JUDGED_LINES]])
        if not self.gate.is_chained(vectors, hinted=hint is not None):
            return None
        if len(lines) > JUDGED_LINES:
            (rest,) = subjects(self.sentence_encoder(), [lines[JUDGED_LINES:]])
            vectors = np.concatenate([vectors, rest])
        return self._predict([lines], [vectors], hint)[0]

    @torch.inference_mode()
    def probabilities(
        self, likeness: torch.Tensor, links: torch.Tensor, hints: torch.Tensor
    ) -> torch.Tensor:
        """Returns (problems, boundaries): the mean of the networks' probabilities."""
        return torch.stack([network(likeness, links, hints) for network in self.networks]).mean(0)

    def _predict(
        self, documents: Sequence[Sequence[str]], vectors: Sequence[np.ndarray], hint: str | None
    ) -> list[Answer]:
        hint_number = HINTS.index(hint) if hint in HINTS else 0
        threshold = float(self.thresholds[hint_number])
        lines = [list(zip(*both, strict=True)) for both in zip(documents, vectors, strict=True)]
        solve = functools.partial(self._solve_sections, hint_number)
        answers = []
        for parts in by_section(solve, lines, size=lambda line: len(line[0]), units=SECTION_LINES):
            probabilities = torch.cat([section[own] for section, own in parts])
            answers.append((probabilities.tolist(), (probabilities.logit() > threshold).tolist()))
        return answers

    def _solve_sections(
        self, hint_number: int, sections: list[Sequence[Line]]
    ) -> list[torch.Tensor]:
        texts = [[sentence for sentence, _ in section] for section in sections]
        all_states = lone_states(self.trunk(), texts)
        solved = []
        for section, sentences, states in zip(sections, texts, all_states, strict=True):
            vectors = np.stack([vector for _, vector in section])
            cosines = vectors @ vectors.T
            likeness = self.describer.describe(sentences, states).likeness(cosines)
            links = chain.links(cosines)
            probabilities = self.probabilities(
                torch.from_numpy(likeness)[None],
                torch.from_numpy(links)[None],
                torch.tensor([hint_number]),
            )
            solved.append(probabilities[0])
        return solved


def _network(arrays: Mapping[str, np.ndarray]) -> Grouping:
    network = Grouping()
    network.load_state_dict({name: torch.tensor(value) for name, value in arrays.items()})
    return network.eval()
