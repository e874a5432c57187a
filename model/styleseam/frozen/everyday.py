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
from styleseam.changes.features import Reader
from styleseam.changes.names import EVERYDAY
from styleseam.frozen.contrasts import Contrasts
from styleseam.frozen.cuts import Comparer, FrozenPieces, candidates, weigh_cuts
from styleseam.frozen.verifier import FrozenVerifier
from styleseam.model.weights import Weights
from styleseam.stylometry.tokens import neutral
from styleseam.trunk.encoder import Encoder
from styleseam.trunk.sections import by_section


class FrozenNetwork(nn.Module):
    """The heads that give each boundary its first logit."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.reader = Reader(shape.vocabulary, shape.width)
        self.expert = Expert(shape, self.reader.features, adapted=bool(shape.adapted))

    @classmethod
    def read(cls, weights: Weights) -> "FrozenNetwork":
        network = cls(Shape(**weights.config["shape"]))
        network.load_state_dict(
            {name: torch.tensor(value) for name, value in weights.under("network.").items()}
        )
        return network.eval()


@dataclass(frozen=True)
class Rules:
    """Weights on the features in `cuts` and `contrasts`, and the thresholds.

    `group_threshold` is a log10 ratio, and the other two are logits.
    """

    cut: Sequence[float]
    document: Sequence[float]
    edge: Sequence[float]
    cut_threshold: float
    document_threshold: float
    group_threshold: float


@dataclass(frozen=True)
class FrozenAnswer:
    """The expert's answer for one document.

    `mixed` is the probability of several authors. `changes` lists boundaries, and is empty for one
    author.
    """

    mixed: float
    probabilities: list[float]
    changes: list[int]
    pieces: FrozenPieces


@dataclass(frozen=True)
class Everyday:
    """The expert. It has its own copy of the verifier, because its rules were fitted to that."""

    network: FrozenNetwork
    comparer: Comparer
    rules: Rules

    @property
    def verifier(self) -> FrozenVerifier:
        return self.comparer.verifier

    @classmethod
    def read(cls, weights: Weights, encoder: Encoder) -> "Everyday":
        verifier = FrozenVerifier.read(weights.section("verifier"), encoder)
        comparer = Comparer(verifier, weights.arrays["registers"])
        return cls(FrozenNetwork.read(weights), comparer, Rules(**weights.config["rules"]))

    def find(
        self, documents: Sequence[Sequence[str]], sensitivity: float, *, several: bool = False
    ) -> list[FrozenAnswer]:
        """Finds the changes in documents that have two or more units each, none of them blank.

        With `several`, each is known to have a change.
        """
        return [self.decide(pieces, sensitivity, several=several) for pieces in self.cut(documents)]

    def cut(self, documents: Sequence[Sequence[str]]) -> list[FrozenPieces]:
        """Cuts each document at its candidate boundaries, and profiles the pieces."""
        documents = [[neutral(unit) or "." for unit in units] for units in documents]
        all_logits = [
            np.concatenate([section[own] for section, own in parts])
            for parts in by_section(self._logits, documents)
        ]
        all_cuts = [candidates(logits) for logits in all_logits]
        texts = []
        for units, cuts in zip(documents, all_cuts, strict=True):
            for start, end in itertools.pairwise([-1, *cuts, len(units)]):
                texts.append(" ".join(units[start + 1 : end + 1]))
        profiles = iter(self.verifier.profiler.read(self.verifier.encoder, texts))
        return [
            FrozenPieces(logits, cuts, list(itertools.islice(profiles, len(cuts) + 1)))
            for logits, cuts in zip(all_logits, all_cuts, strict=True)
        ]

    def decide(
        self, pieces: FrozenPieces, sensitivity: float, *, several: bool = False
    ) -> FrozenAnswer:
        """Decides whether a document has several authors, and then which cuts are changes."""
        rules = self.rules
        shift = math.log(sensitivity / (1 - sensitivity))
        cut_weights = np.array(rules.cut)
        cut_logits = weigh_cuts(pieces, self.comparer, cut_weights) @ cut_weights
        contrasts = Contrasts.of(pieces, cut_logits, self.comparer)
        mixed = math.inf if several else contrasts.verdict(rules.document)
        # These logits suppose several authors.
        logits = pieces.refined(contrasts.cut_features(rules.document) @ rules.edge)
        changes = []
        if mixed > rules.document_threshold - shift:
            changes = [cut for cut in pieces.cuts if logits[cut] > rules.cut_threshold - shift / 2]
            if not changes:
                changes = [max(pieces.cuts, key=logits.__getitem__)]
        probability = float(expit(mixed))
        return FrozenAnswer(probability, (probability * expit(logits)).tolist(), changes, pieces)

    @torch.inference_mode()
    def _logits(self, sections: list[Sequence[str]]) -> list[np.ndarray]:
        encoder = self.verifier.encoder
        expert = self.network.expert
        reader = self.network.reader
        encoded = encoder.encode([encoder.windower.windows(units) for units in sections])
        adapted = encoder.adapt(EVERYDAY, encoded) if expert.adapted else [None] * len(encoded)
        logits = []
        for units, states, top_states in zip(sections, encoded, adapted, strict=True):
            reading = reader.read(reader.lines(units), states)
            trunk_logits, _ = expert.shared_logits(reading)
            logits.append(expert.logits(reading, trunk_logits, top_states).numpy())
        return logits
