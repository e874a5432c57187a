"""Reads documents, and scans them for passages."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from styleseam.model.weights import Weights
from styleseam.segmentation.analysis import FOUND
from styleseam.segmentation.expert import BoundaryExpert
from styleseam.segmentation.pieces import Pieces, Reading
from styleseam.segmentation.prose import Prose
from styleseam.segmentation.scan import Scan, SpanModel
from styleseam.segmentation.verdict import Decision, Record
from styleseam.style.model import StyleModel
from styleseam.style.reference import Reference, pooled
from styleseam.style.tokens import tokens
from styleseam.trunk.lazy import LazyEncoder
from styleseam.verification.hybrid import Hybrid

LISTED, MOST_PASSAGES = 3, 40


@dataclass(frozen=True)
class Mode:
    model: SpanModel
    record: Record


@dataclass(frozen=True)
class Segmenter:
    """The boundary expert and the span models.

    `verifier` is the style part with the segmenter's own copy of the fusion, for earlier work.
    `fast` goes by style alone, and never opens the trunk.
    """

    verifier: Hybrid
    expert: BoundaryExpert
    full: Mode
    fast: Mode
    trunk: LazyEncoder

    @classmethod
    def read(cls, style: StyleModel, weights: Weights, trunk: LazyEncoder) -> "Segmenter":
        def mode(name: str) -> Mode:
            model = SpanModel(**weights.under(f"{name}.model."))
            return Mode(model, Record(**weights.under(f"{name}.record.")))

        verifier = Hybrid.read(style, weights.section("verifier"))
        expert = BoundaryExpert.read(weights.config["expert"], weights.under("expert."))
        return cls(verifier, expert, mode("full"), mode("fast"), trunk)

    def weights(self) -> Weights:
        """Returns what it has beyond its style model."""
        weights = Weights().with_section("verifier", self.verifier.weights())
        weights = weights.with_section("expert", Weights(*self.expert.stored()))
        for name, mode in (("full", self.full), ("fast", self.fast)):
            section = Weights().with_arrays("model", vars(mode.model))
            weights = weights.with_section(name, section.with_arrays("record", vars(mode.record)))
        return weights

    def logits(self, documents: Sequence[Prose]) -> list[np.ndarray]:
        return self.expert.logits(self.trunk(), documents) if documents else []

    def scans(
        self, reading: Reading, decision: Decision, reference: Reference | None = None
    ) -> list[Scan]:
        """One for each passage that some sensitivity would find, and at least the few likeliest."""
        pieces, mode = (
            Pieces.of(reading, self.verifier.encoder),
            self.fast if reading.logits is None else self.full,
        )
        scans = mode.model.scans(
            pieces, centre(self.verifier, pieces, reference), self.verifier.scorer.variance
        )
        return list(itertools.islice(_ranked(scans, decision), MOST_PASSAGES))

    def predict(
        self, documents: Sequence[Sequence[str]], sensitivity: float, *, several: bool
    ) -> list[tuple[list[float], list[bool]]]:
        split, answers = [*map(Prose.of_units, documents)], []
        for (prose, firsts), logits in zip(
            split, self.logits([prose for prose, _ in split]), strict=True
        ):
            reading, flat = read(
                self.verifier, prose, logits, np.isin(np.arange(1, len(prose)), firsts)
            )
            decision = Decision(self.full.record, 0.5, sensitivity, len(flat))
            scans = self.scans(reading, decision)
            found = [
                scan
                for i, scan in enumerate(scans)
                if decision.verdict(scan.logit) == FOUND or (several and not i)
            ]
            cuts = np.isin(firsts[1:], [sentence for scan in found for sentence in scan.sentences])
            answers.append(
                (
                    chances(scans, decision, len(prose), several=several)[firsts[1:]].tolist(),
                    cuts.tolist(),
                )
            )
        return answers


def read(
    verifier: Hybrid, prose: Prose, logits: np.ndarray | None, allowed: np.ndarray
) -> tuple[Reading, list[str]]:
    """With the tokens."""
    split = [tokens(sentence) for sentence in prose.sentences]
    flat, before = list(itertools.chain(*split)), np.cumsum([0, *map(len, split)])
    return Reading(
        verifier.encoder.masks.apply(flat),
        before,
        np.array(prose.opens[1:], float),
        allowed,
        logits,
    ), flat


def centre(verifier: Hybrid, pieces: Pieces, reference: Reference | None = None) -> np.ndarray:
    background = verifier.scorer.background
    usual = (
        background.shares(pieces.totals.sum(0, dtype=float) / max(1, pieces.tokens.sum()))
        @ background.centres
    )
    return pooled(reference.vectors, usual) if reference else usual


def chances(
    scans: Sequence[Scan], decision: Decision, sentences: int, *, several: bool = False
) -> np.ndarray:
    """(sentences,): that the author changes where each begins. With `several`, that there is a change is given."""
    highest = np.zeros(sentences)
    for number, scan in enumerate(scans):
        at, chance = (
            scan.pieces.sentences[:, 0],
            1 if several and not number else decision.probability(scan.logit),
        )
        highest[at] = np.maximum(highest[at], chance * scan.chances[:-1] * ~scan.pieces.ends[:-1])
    return np.minimum(highest, 1)


def _ranked(scans: Iterator[Scan], decision: Decision) -> Iterator[Scan]:
    """Setting a passage aside cannot make a document likelier to have a second writer than it was."""
    highest = np.inf
    for number, scan in enumerate(scans):
        highest = min(highest, scan.logit)
        if number >= LISTED and min(highest, decision.probability(highest) - 0.5) <= 0:
            return
        yield replace(scan, logit=highest)
