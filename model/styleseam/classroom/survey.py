"""Analyses every submission, and ranks them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from styleseam import assembly
from styleseam.classroom.hands import OneHand, one_hand
from styleseam.classroom.submissions import Submission
from styleseam.console import listing, progress
from styleseam.model.loader import Model
from styleseam.own_words import OwnWords
from styleseam.segmentation.analysis import FOUND, Analysis
from styleseam.segmentation.question import Question
from styleseam.segmentation.segmenter import Segmenter
from styleseam.verification.population import LEAST_WORDS, LEAST_WRITERS, left_out

NO_EARLIER_WORK = "has no earlier work under its writer's name, so it is judged on its own"
NO_REFERENCE = f"the class is too small to be a reference, which takes {LEAST_WRITERS} writers"
UNUSED = "earlier work under these names is not used, because each fits no submission, or several"
NO_PAIRS = "a model from the first release does not look for submissions by one hand"


@dataclass(frozen=True)
class Row:
    submission: Submission
    analysis: Analysis | None

    @property
    def evidence(self) -> float:
        """In log10: for a second writer, or against the writer of the earlier work, whichever is stronger."""
        passage, known = (
            (self.analysis.log10_likelihood_ratio, self.analysis.known)
            if self.analysis
            else (None, None)
        )
        return max(passage or -math.inf, -known.log10_likelihood_ratio if known else -math.inf)


@dataclass(frozen=True)
class Survey:
    """`rows` have the strongest evidence first. `known` says whether earlier work was looked for."""

    rows: Sequence[Row]
    pairs: Sequence[OneHand]
    known: bool
    warnings: Sequence[str]

    @property
    def analyses(self) -> list[Analysis]:
        return [row.analysis for row in self.rows if row.analysis]

    @property
    def found(self) -> int:
        return sum(each.verdict == FOUND for each in self.analyses)

    @property
    def expected_false_alarms(self) -> float | None:
        """How many would be "found" if each had one writer."""
        rates = [
            each.false_alarm_rate for each in self.analyses if each.false_alarm_rate is not None
        ]
        return math.fsum(rates) if rates else None


def survey(
    submissions: Sequence[Submission],
    unused: Sequence[str],
    model: Model,
    question: Question,
    *,
    known: bool,
) -> Survey:
    """The first two are as `read_class` gives them."""
    warnings = [f"{UNUSED}: {listing(unused)}"] * bool(unused)
    if known and question.reference is None:
        if reference := _classmates(submissions):
            question = replace(question, reference=reference)
        else:
            warnings.append(NO_REFERENCE)
    cases = [(s.text, [e.text for e in s.earlier if e.text]) for s in submissions if s.text]
    expert = assembly.segmenter(model)
    analyze = assembly.analyzer(expert, question, model.threads)
    analyses = progress(analyze(cases), total=len(cases), unit="doc")
    rows = [
        Row(each, _for_class(next(analyses), each, known) if each.text else None)
        for each in submissions
    ]
    pairs = one_hand(submissions, expert.verifier) if isinstance(expert, Segmenter) else []
    warnings += [] if isinstance(expert, Segmenter) else [NO_PAIRS]
    return Survey(
        sorted(rows, key=lambda row: (-row.evidence, not row.analysis)), pairs, known, warnings
    )


def _classmates(submissions: Sequence[Submission]) -> list[tuple[str, OwnWords]]:
    """All their texts, or none if too few have written enough."""
    texts = [(s.writer, each.text) for s in submissions for each in (s, *s.earlier) if each.text]
    writers = {writer for writer, text in texts if text.counted.sum() >= 1.1 * LEAST_WORDS}
    return texts if len(writers) >= LEAST_WRITERS else []


def _for_class(analysis: Analysis, submission: Submission, known: bool) -> Analysis:
    """That a writer is left out of their own reference is no news here."""

    def kept(warnings: Sequence[str]) -> tuple[str, ...]:
        return tuple(each for each in warnings if each != left_out(submission.writer))

    lacking = [NO_EARLIER_WORK] * (known and not submission.earlier)
    whole = (
        replace(analysis.known, warnings=kept(analysis.known.warnings)) if analysis.known else None
    )
    return replace(
        analysis, warnings=kept([*analysis.warnings, *submission.doubts, *lacking]), known=whole
    )
