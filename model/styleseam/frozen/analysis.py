"""The everyday expert's answers, in the forms that the detector gives."""

import functools
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from styleseam.changes.names import EVERYDAY
from styleseam.errors import StyleseamError
from styleseam.formats.units import Split, Unit
from styleseam.frozen.everyday import Everyday, FrozenAnswer
from styleseam.frozen.grouping import group
from styleseam.frozen.profiles import ADAPTATION, FrozenProfile
from styleseam.model.weights import Weights
from styleseam.own_words import OwnWords
from styleseam.segmentation.analysis import (
    Analysis,
    Boundary,
    Segment,
)
from styleseam.segmentation.naming import names
from styleseam.segmentation.question import LEAST_WORDS, Case, Question
from styleseam.stylometry.tokens import count_words
from styleseam.trunk.encoder import Encoder
from styleseam.verdicts import FOUND, INCONCLUSIVE, NONE_FOUND

UNANSWERED = (
    "this model is from the first release, so it takes no prior, earlier work or reference, and "
    "has no fast mode; use the shipped model, or train a new one"
)


@dataclass(frozen=True)
class FrozenSegmenter:
    """The frozen everyday expert, as `predict` and `analyze` call it."""

    expert: Everyday

    @staticmethod
    def adaptations(weights: Weights) -> dict[str, dict[str, np.ndarray]]:
        """Returns what the encoder that `read` takes must have been opened with."""
        return {EVERYDAY: weights.under("top."), ADAPTATION: weights.under("verifier.top.")}

    @classmethod
    def read(cls, weights: Weights, encoder: Encoder) -> "FrozenSegmenter":
        return cls(Everyday.read(weights, encoder))

    def predict(
        self, documents: Sequence[Sequence[str]], sensitivity: float, *, several: bool
    ) -> list[tuple[list[float], list[bool]]]:
        """Returns a probability and a decision for each boundary of each document."""
        answers = []
        for finding in self.expert.find(documents, sensitivity, several=several):
            decisions = np.isin(range(len(finding.probabilities)), finding.changes)
            answers.append((finding.probabilities, decisions.tolist()))
        return answers

    def analyzer(self, question: Question) -> Callable[[Sequence[Case]], list[Analysis]]:
        """Returns a function that answers `question` about a batch of documents."""
        if question.fast or question.reference is not None or question.prior != 0.5:
            raise StyleseamError(UNANSWERED)
        return functools.partial(self._analyze, question)

    def _analyze(self, question: Question, cases: Sequence[Case]) -> list[Analysis]:
        if any(known for _, known in cases):
            raise StyleseamError(UNANSWERED)
        documents = [document for document, _ in cases]
        splits = [document.split(question.unit) for document in documents]
        texts = {
            number: [unit.text for unit in units]
            for number, (units, _) in enumerate(splits)
            if _can_be_judged(units)
        }
        found = self.expert.find(list(texts.values()), question.sensitivity)
        findings = dict(zip(texts, found, strict=True))
        analyses = []
        for number, (own, split) in enumerate(zip(documents, splits, strict=True)):
            if number in findings:
                analyses.append(self._judged(question, own, split, findings[number]))
            else:
                analyses.append(_unjudged(question, own, split))
        return analyses

    def _judged(
        self, question: Question, own: OwnWords, split: Split, finding: FrozenAnswer
    ) -> Analysis:
        units, passed_over = split
        text = own.document.text
        profiles = finding.pieces.between(finding.changes)
        authors = group(profiles, self.expert.verifier, self.expert.rules.group_threshold)
        segments = _segments(question, text, units, finding.changes, authors)
        verdict = _verdict(finding)
        authors_ranges = {FOUND: (2, len(segments)), NONE_FOUND: (1, 1), INCONCLUSIVE: (1, 2)}
        bounded = np.clip(finding.mixed, expit(-30), expit(30))  # so that its logit is finite
        return Analysis(
            authors=len(set(authors)),
            probability=finding.mixed,
            segments=segments,
            boundaries=self._boundaries(units, finding, profiles),
            warnings=tuple(own.warnings(passed_over)),
            text=text,
            passed_over=passed_over,
            verdict=verdict,
            log10_likelihood_ratio=float(logit(bounded) / np.log(10)),
            authors_range=authors_ranges[verdict],
        )

    def _boundaries(
        self, units: Sequence[Unit], finding: FrozenAnswer, profiles: Sequence[FrozenProfile]
    ) -> tuple[Boundary, ...]:
        """Returns every boundary. A change has the habits in which its two segments differ."""
        habits = {}
        for change, sides in zip(finding.changes, itertools.pairwise(profiles), strict=True):
            _, differing = self.expert.verifier.profiler.notable_habits(*sides)
            habits[change] = differing
        return tuple(
            Boundary(units[number + 1].start, probability, number in habits, habits.get(number, ()))
            for number, probability in enumerate(finding.probabilities)
        )


def _can_be_judged(units: Sequence[Unit]) -> bool:
    if len(units) < 2:
        return False
    return sum(count_words(unit.text) for unit in units[:LEAST_WORDS]) >= LEAST_WORDS


def _unjudged(question: Question, own: OwnWords, split: Split) -> Analysis:
    """Returns the analysis of a document that is too short to judge: one segment, and why."""
    units, passed_over = split
    document = own.document
    return Analysis(
        authors=1,
        probability=None,
        segments=_segments(question, document.text, units, changes=[], authors=[0]),
        boundaries=tuple(Boundary(unit.start, 0.0, False, ()) for unit in units[1:]),
        warnings=(*document.warnings, question.why_not_judged(own)),
        text=document.text,
        passed_over=passed_over,
    )


def _segments(
    question: Question,
    text: str,
    units: Sequence[Unit],
    changes: Sequence[int],
    authors: Sequence[int],
) -> tuple[Segment, ...]:
    """Returns the segments between the changes. `authors` has the number of each one's author."""
    cuts = [change + 1 for change in changes]
    runs = [units[start:stop] for start, stop in itertools.pairwise([0, *cuts, len(units)])]
    written: list[list[str]] = [[] for _ in set(authors)]
    for author, run in zip(authors, runs, strict=True):
        written[author] += [unit.text for unit in run]
    named = names([" ".join(texts) for texts in written], question.index)
    edges = itertools.pairwise([0, *(units[cut].start for cut in cuts), len(text)])
    return tuple(
        Segment(start, end, named[author], sum(count_words(unit.text) for unit in run))
        for (start, end), author, run in zip(edges, authors, runs, strict=True)
    )


def _verdict(finding: FrozenAnswer) -> str:
    if finding.changes:
        return FOUND
    return NONE_FOUND if finding.mixed < 1 / 3 else INCONCLUSIVE
