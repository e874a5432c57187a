"""Reads documents, and scans them for passages."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from styleseam.model_folder import ModelFolder, Stored, merged, nested
from styleseam.segmentation.analysis import FOUND, Analysis
from styleseam.segmentation.expert import BoundaryExpert
from styleseam.segmentation.pieces import Pieces, Reading
from styleseam.segmentation.prose import Prose
from styleseam.segmentation.question import Case, Question
from styleseam.segmentation.scan import Scan, SpanModel
from styleseam.segmentation.verdict import Decision, Record
from styleseam.style.reference import Reference, pooled
from styleseam.style.tokens import tokens
from styleseam.trunk.lazy import LazyEncoder
from styleseam.verification.hybrid import Hybrid

MODES = ("full", "fast")
LISTED, MOST_PASSAGES = 3, 40


@dataclass(frozen=True)
class Mode:
    model: SpanModel
    record: Record


@dataclass(frozen=True)
class Segmenter:
    """It keeps its own copy of the verifier, less the trunk's part, because it was calibrated on that one.

    `fast` goes by style alone, and never opens the trunk.
    """

    verifier: Hybrid
    expert: BoundaryExpert
    full: Mode
    fast: Mode
    trunk: LazyEncoder

    @classmethod
    def read(cls, folder: ModelFolder, trunk: LazyEncoder) -> "Segmenter":
        full, fast = (
            Mode(SpanModel(**folder.under(f"{m}.model.")), Record(**folder.under(f"{m}.record.")))
            for m in MODES
        )
        expert = BoundaryExpert.read(folder.config["expert"], folder.under("expert."))
        return cls(Hybrid.read(folder.part("verifier")), expert, full, fast, trunk)

    def stored(self) -> Stored:
        parts = {
            f"{name}.{part}": vars(each)
            for name in MODES
            for part, each in vars(getattr(self, name)).items()
        }
        arrays = {
            f"{part}.{name}": value for part, each in parts.items() for name, value in each.items()
        }
        return merged(
            nested("verifier", *self.verifier.stored()),
            nested("expert", *self.expert.stored()),
            ({}, arrays),
        )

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

    def analyzer(self, question: Question) -> Callable[[Sequence[Case]], list[Analysis]]:
        from styleseam.segmentation.analyzer import Analyzer

        return Analyzer(self, question).analyze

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
