"""The expert for ordinary documents, which may well have one author."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from scipy.special import expit
from torch import nn

from styleseam.changes.ensemble import Expert, Shape
from styleseam.changes.everyday import EVERYDAY
from styleseam.changes.features import Reader
from styleseam.frozen.contrasts import Contrasts
from styleseam.frozen.cuts import Comparer, Pieces, candidates, weigh_cuts
from styleseam.frozen.hybrid import Hybrid
from styleseam.model.weights import Weights
from styleseam.stylometry.tokens import neutral
from styleseam.trunk.encoder import Encoder
from styleseam.trunk.sections import by_section


class Network(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.reader = Reader(shape.vocabulary, shape.width)
        self.expert = Expert(shape, self.reader.features, adapted=bool(shape.adapted))

    @classmethod
    def read(cls, weights: Weights) -> "Network":
        network = cls(Shape(**weights.config["shape"]))
        network.load_state_dict(
            {name: torch.tensor(value) for name, value in weights.under("network.").items()}
        )
        return network.eval()


@dataclass(frozen=True)
class Rules:
    """Weights on the signs in `cuts` and `contrasts`, and thresholds: two logits and a log10 ratio."""

    cut: Sequence[float]
    document: Sequence[float]
    edge: Sequence[float]
    cut_threshold: float
    document_threshold: float
    group_threshold: float


@dataclass(frozen=True)
class Finding:
    """`mixed` is the probability of several authors. `changes` lists boundaries, and is empty for one author."""

    mixed: float
    probabilities: list[float]
    changes: list[int]
    pieces: Pieces


@dataclass(frozen=True)
class Everyday:
    """It keeps its own copy of the verifier, because its rules were fitted to that one."""

    network: Network
    comparer: Comparer
    rules: Rules

    @property
    def verifier(self) -> Hybrid:
        return self.comparer.verifier

    @classmethod
    def read(cls, weights: Weights, encoder: Encoder) -> "Everyday":
        comparer = Comparer(
            Hybrid.read(weights.section("verifier"), encoder), weights.arrays["registers"]
        )
        return cls(Network.read(weights), comparer, Rules(**weights.config["rules"]))

    def find(
        self, documents: Sequence[Sequence[str]], sensitivity: float, *, several: bool = False
    ) -> list[Finding]:
        """Each document has two or more units, none of them blank. `several`: each is known to have a change."""
        return [self.decide(pieces, sensitivity, several=several) for pieces in self.cut(documents)]

    def cut(self, documents: Sequence[Sequence[str]]) -> list[Pieces]:
        documents = [[neutral(unit) or "." for unit in units] for units in documents]
        logits = [
            np.concatenate([z[own] for z, own in parts])
            for parts in by_section(self._logits, documents)
        ]
        cuts = [candidates(each) for each in logits]
        texts = [
            " ".join(units[start + 1 : end + 1])
            for units, each in zip(documents, cuts, strict=True)
            for start, end in itertools.pairwise([-1, *each, len(units)])
        ]
        profiles = iter(self.verifier.profiler.read(self.verifier.encoder, texts))
        return [
            Pieces(z, each, list(itertools.islice(profiles, len(each) + 1)))
            for z, each in zip(logits, cuts, strict=True)
        ]

    def decide(self, pieces: Pieces, sensitivity: float, *, several: bool = False) -> Finding:
        rules, weights, shift = (
            self.rules,
            np.array(self.rules.cut),
            math.log(sensitivity / (1 - sensitivity)),
        )
        contrasts = Contrasts.of(
            pieces, weigh_cuts(pieces, self.comparer, weights) @ weights, self.comparer
        )
        mixed = math.inf if several else contrasts.verdict(rules.document)
        logits = pieces.refined(
            contrasts.cut_signs(rules.document) @ rules.edge
        )  # supposing several authors
        changes = []
        if mixed > rules.document_threshold - shift:
            changes = [cut for cut in pieces.cuts if logits[cut] > rules.cut_threshold - shift / 2]
            changes = changes or [max(pieces.cuts, key=logits.__getitem__)]
        chance = float(expit(mixed))
        return Finding(chance, (chance * expit(logits)).tolist(), changes, pieces)

    @torch.inference_mode()
    def _logits(self, sections: list[Sequence[str]]) -> list[np.ndarray]:
        encoder, expert = self.verifier.encoder, self.network.expert
        encoded = encoder.encode([encoder.windower.windows(units) for units in sections])
        adapted = encoder.adapt(EVERYDAY, encoded) if expert.adapted else [None] * len(encoded)
        reader = self.network.reader
        readings = [
            reader.read(reader.lines(units), each)
            for units, each in zip(sections, encoded, strict=True)
        ]
        return [
            expert.logits(r, expert.glance(r)[0], top).numpy()
            for r, top in zip(readings, adapted, strict=True)
        ]
