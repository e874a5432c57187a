"""The everyday expert's answers, in the forms that the detector gives."""

import functools
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from styleseam.changes.everyday import EVERYDAY
from styleseam.errors import StyleseamError
from styleseam.formats.units import Split
from styleseam.frozen.everyday import Everyday, Finding
from styleseam.frozen.grouping import group
from styleseam.frozen.profiles import ADAPTATION
from styleseam.model.weights import Weights
from styleseam.own_words import OwnWords
from styleseam.segmentation.analysis import (
    FOUND,
    INCONCLUSIVE,
    NONE_FOUND,
    Analysis,
    Boundary,
    Segment,
)
from styleseam.segmentation.naming import names
from styleseam.segmentation.question import LEAST_WORDS, Case, Question
from styleseam.stylometry.tokens import count_words
from styleseam.trunk.encoder import Encoder

UNANSWERED = (
    "this model is from the first release, so it takes no prior, earlier work or reference, and "
    "has no fast mode; use the shipped model, or train a new one"
)


@dataclass(frozen=True)
class StackedRules:
    expert: Everyday

    @staticmethod
    def adaptations(weights: Weights) -> dict[str, dict[str, np.ndarray]]:
        """What the encoder that `read` takes must have been opened with."""
        return {EVERYDAY: weights.under("top."), ADAPTATION: weights.under("verifier.top.")}

    @classmethod
    def read(cls, weights: Weights, encoder: Encoder) -> "StackedRules":
        return cls(Everyday.read(weights, encoder))

    def predict(
        self, documents: Sequence[Sequence[str]], sensitivity: float, *, several: bool
    ) -> list[tuple[list[float], list[bool]]]:
        findings = self.expert.find(documents, sensitivity, several=several)
        return [
            (f.probabilities, np.isin(range(len(f.probabilities)), f.changes).tolist())
            for f in findings
        ]

    def analyzer(self, question: Question) -> Callable[[Sequence[Case]], list[Analysis]]:
        if question.fast or question.reference is not None or question.prior != 0.5:
            raise StyleseamError(UNANSWERED)
        return functools.partial(self._analyze, question)

    def _analyze(self, question: Question, cases: Sequence[Case]) -> list[Analysis]:
        if any(known for _, known in cases):
            raise StyleseamError(UNANSWERED)
        documents = [document for document, _ in cases]
        split = [document.split(question.unit) for document in documents]
        texts = {
            i: [unit.text for unit in units]
            for i, (units, _) in enumerate(split)
            if len(units) > 1
            and sum(count_words(unit.text) for unit in units[:LEAST_WORDS]) >= LEAST_WORDS
        }
        findings = dict(
            zip(texts, self.expert.find([*texts.values()], question.sensitivity), strict=True)
        )
        return [
            self._conclude(question, each, split[i], findings.get(i))
            for i, each in enumerate(documents)
        ]

    def _conclude(
        self, question: Question, own: OwnWords, split: Split, finding: Finding | None
    ) -> Analysis:
        units, passed_over = split
        texts, words = [unit.text for unit in units], [count_words(unit.text) for unit in units]
        document = own.document
        warnings = tuple(own.warnings(passed_over) if finding else document.warnings)
        if finding is None:
            whole = Segment(
                0, len(document.text), names([" ".join(texts)], question.index)[0], sum(words)
            )
            unjudged = tuple(Boundary(unit.start, 0.0, False, ()) for unit in units[1:])
            return Analysis(
                1,
                None,
                (whole,),
                unjudged,
                (*warnings, question.why_not_judged(own)),
                document.text,
                passed_over,
            )

        verifier = self.expert.verifier
        profiles = finding.pieces.between(finding.changes)
        authors = group(profiles, verifier, self.expert.rules.group_threshold)
        firsts = [0, *(change + 1 for change in finding.changes)]
        runs = [slice(*ends) for ends in itertools.pairwise([*firsts, len(units)])]
        written: list[list[str]] = [[] for _ in set(authors)]
        for author, run in zip(authors, runs, strict=True):
            written[author] += texts[run]
        named = names([" ".join(each) for each in written], question.index)
        edges = itertools.pairwise(
            [0, *(units[first].start for first in firsts[1:]), len(document.text)]
        )
        segments = [
            Segment(*e, named[a], sum(words[run]))
            for e, a, run in zip(edges, authors, runs, strict=True)
        ]
        habits = {
            change: verifier.profiler.notable_habits(*sides)[1]
            for change, sides in zip(finding.changes, itertools.pairwise(profiles), strict=True)
        }
        boundaries = [
            Boundary(units[i + 1].start, chance, i in habits, habits.get(i, ()))
            for i, chance in enumerate(finding.probabilities)
        ]
        verdict = (
            FOUND if finding.changes else NONE_FOUND if finding.mixed < 1 / 3 else INCONCLUSIVE
        )
        return Analysis(
            *(
                len(named),
                finding.mixed,
                tuple(segments),
                tuple(boundaries),
                warnings,
                document.text,
                passed_over,
            ),
            verdict=verdict,
            log10_likelihood_ratio=float(
                logit(np.clip(finding.mixed, expit(-30), expit(30))) / np.log(10)
            ),
            authors_range={FOUND: (2, len(segments)), NONE_FOUND: (1, 1), INCONCLUSIVE: (1, 2)}[
                verdict
            ],
        )
