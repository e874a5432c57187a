"""Reads documents, and scans them for passages."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from styleseam.model.weights import Weights
from styleseam.segmentation.expert import BoundaryExpert
from styleseam.segmentation.machine_text import MachineQuestion
from styleseam.segmentation.pieces import MaskedDocument, Pieces
from styleseam.segmentation.prose import Prose
from styleseam.segmentation.scan import Scan, SpanModel
from styleseam.segmentation.states import by_boundary, by_sentence, read_sections
from styleseam.segmentation.verdict import CalibrationRecord, Decision
from styleseam.style.model import StyleModel
from styleseam.style.reference import Reference, pooled
from styleseam.style.tokens import tokens
from styleseam.trunk.lazy import LazyEncoder
from styleseam.verdicts import FOUND
from styleseam.verification.style_verifier import StyleVerifier

LISTED = 3  # passages that are listed however unlikely they are
MOST_PASSAGES = 40


@dataclass(frozen=True)
class Mode:
    """A span model, with the record of its errors."""

    model: SpanModel
    record: CalibrationRecord


@dataclass(frozen=True)
class Segmenter:
    """The boundary expert and the span models.

    `verifier` is the style part with the segmenter's own copy of the fusion, for earlier work.
    `fast` goes by style alone, and never opens the trunk. `machine` has a trunk only if it is
    this one.
    """

    verifier: StyleVerifier
    expert: BoundaryExpert
    full: Mode
    fast: Mode
    trunk: LazyEncoder
    machine: MachineQuestion | None = None

    @classmethod
    def read(cls, style: StyleModel, weights: Weights, trunk: LazyEncoder) -> "Segmenter":
        def mode(name: str) -> Mode:
            model = SpanModel(**weights.under(f"{name}.model."))
            return Mode(model, CalibrationRecord(**weights.under(f"{name}.record.")))

        verifier = StyleVerifier.read(style, weights.section("verifier"))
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
        """Returns the boundary expert's logits. Without documents, the trunk is not opened."""
        return self.expert.logits(self.trunk(), documents) if documents else []

    def logits_and_machine_scores(
        self, documents: Sequence[Prose]
    ) -> list[tuple[np.ndarray, np.ndarray | None]]:
        """Returns `logits` and, from the same pass, the machine head's score of each sentence."""
        if not (documents and self.machine and self.machine.trunk):
            return [(logits, None) for logits in self.logits(documents)]
        head = self.machine.model.head

        def read_both(prose: Prose, units: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            return self.expert.section_logits(prose, units), head.scores(units)

        results: list[tuple[np.ndarray, np.ndarray | None]] = []
        for sections in read_sections(self.trunk(), documents, read_both):
            logits = by_boundary([(logits, own) for (logits, _), own in sections])
            scores = by_sentence([(scores, own) for (_, scores), own in sections])
            results.append((logits, scores))
        return results

    def scans(
        self, reading: MaskedDocument, decision: Decision, reference: Reference | None = None
    ) -> list[Scan]:
        """Returns the few likeliest passages' scans, and any that some sensitivity would find."""
        pieces = Pieces.of(reading, self.verifier.encoder)
        mode = self.fast if reading.logits is None else self.full
        usual = centre(self.verifier, pieces, reference)
        scans = mode.model.scans(pieces, usual, self.verifier.scorer.variance)
        return list(itertools.islice(_ranked(scans, decision), MOST_PASSAGES))

    def predict(
        self, documents: Sequence[Sequence[str]], sensitivity: float, *, several: bool
    ) -> list[tuple[list[float], list[bool]]]:
        """Returns a probability and a decision for each boundary between each document's units.

        With `several`, each document is known to have a change.
        """
        split = [Prose.of_units(units) for units in documents]
        all_logits = self.logits([prose for prose, _ in split])
        answers = []
        for (prose, first_sentences), logits in zip(split, all_logits, strict=True):
            allowed = np.isin(np.arange(1, len(prose)), first_sentences)
            reading, all_tokens = read(self.verifier, prose, logits, allowed)
            decision = Decision(self.full.record, 0.5, sensitivity, len(all_tokens))
            scans = self.scans(reading, decision)
            edges: list[int] = []
            for number, scan in enumerate(scans):
                if decision.verdict(scan.logit) == FOUND or (several and number == 0):
                    edges += scan.sentences
            boundaries = first_sentences[1:]
            probabilities = chances(scans, decision, len(prose), several=several)[boundaries]
            answers.append((probabilities.tolist(), np.isin(boundaries, edges).tolist()))
        return answers


def read(
    verifier: StyleVerifier, prose: Prose, logits: np.ndarray | None, allowed: np.ndarray
) -> tuple[MaskedDocument, list[str]]:
    """Returns a document as the scan reads it, and its tokens."""
    by_sentence = [tokens(sentence) for sentence in prose.sentences]
    all_tokens = list(itertools.chain.from_iterable(by_sentence))
    reading = MaskedDocument(
        masked=verifier.encoder.masks.apply(all_tokens),
        before=np.cumsum([0, *map(len, by_sentence)]),
        opens=np.array(prose.opens[1:], float),
        allowed=allowed,
        logits=logits,
    )
    return reading, all_tokens


def centre(
    verifier: StyleVerifier, pieces: Pieces, reference: Reference | None = None
) -> np.ndarray:
    """Returns the usual style vector in texts of this document's kind."""
    background = verifier.scorer.background
    mean = pieces.totals.sum(0, dtype=float) / max(1, pieces.tokens.sum())
    usual = background.shares(mean) @ background.centres
    return pooled(reference.vectors, usual) if reference else usual


def chances(
    scans: Sequence[Scan], decision: Decision, sentences: int, *, several: bool = False
) -> np.ndarray:
    """Returns (sentences,): the probability that the author changes where each begins.

    With `several`, the document is known to have a change.
    """
    highest = np.zeros(sentences)
    for number, scan in enumerate(scans):
        starts = scan.pieces.sentences[:, 0]
        passage_chance = 1 if several and number == 0 else decision.probability(scan.logit)
        edge_chances = passage_chance * scan.chances[:-1] * ~scan.pieces.ends[:-1]
        highest[starts] = np.maximum(highest[starts], edge_chances)
    return np.minimum(highest, 1)


def _ranked(scans: Iterator[Scan], decision: Decision) -> Iterator[Scan]:
    """Yields scans for as long as they are worth listing, none with a higher logit than the last.

    Setting a passage aside cannot make a document likelier to have a second writer than it was.
    """
    ceiling = np.inf
    for number, scan in enumerate(scans):
        ceiling = min(ceiling, scan.logit)
        if number >= LISTED and (ceiling <= 0 or decision.probability(ceiling) <= 0.5):
            return
        yield replace(scan, logit=ceiling)
