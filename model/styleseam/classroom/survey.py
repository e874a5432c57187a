"""Analyses every submission, and ranks them."""

import datetime
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from styleseam import assembly
from styleseam.classroom.hands import OneHand, one_hand
from styleseam.classroom.progress import OnProgress, tracked, unheard
from styleseam.classroom.roll import Roll
from styleseam.classroom.submissions import Submission, read_class
from styleseam.console import listing
from styleseam.model.loader import Model
from styleseam.own_words import OwnWords
from styleseam.own_words.choice import SHARED
from styleseam.segmentation.analysis import Analysis
from styleseam.segmentation.question import Question
from styleseam.segmentation.segmenter import Segmenter
from styleseam.verdicts import FOUND
from styleseam.verification.population import LEAST_WORDS, LEAST_WRITERS, left_out

NO_EARLIER_WORK = "has no earlier work under its writer's name, so it is judged on its own"
NO_REFERENCE = f"the class is too small to be a reference, which takes {LEAST_WRITERS} writers"
UNUSED = "earlier work under these names is not used, because each fits no submission, or several"
SHOWN_WORDS = 8
LISTED_PASSAGES = 20
NO_PAIRS = "a model from the first release does not look for submissions by one hand"


@dataclass(frozen=True)
class Row:
    """A submission, with its analysis unless it could not be read."""

    submission: Submission
    analysis: Analysis | None

    @property
    def evidence(self) -> float:
        """Returns the log10 ratio by which the rows are ranked.

        It is the evidence for a second writer, or against the writer of the earlier work,
        whichever is stronger.
        """
        if not self.analysis:
            return -math.inf
        for_second_writer = self.analysis.log10_likelihood_ratio or -math.inf
        known = self.analysis.known
        against_writer = -known.log10_likelihood_ratio if known else -math.inf
        return max(for_second_writer, against_writer)


@dataclass(frozen=True)
class Survey:
    """The results for a class.

    `rows` have the strongest evidence first. `faults` name the files that could not be read.
    """

    roll: Roll
    model: Model
    question: Question
    made: datetime.datetime
    faults: Sequence[str]
    rows: Sequence[Row]
    pairs: Sequence[OneHand]
    warnings: Sequence[str]

    @property
    def known(self) -> bool:
        """Says whether earlier work was given."""
        return self.roll.known

    @property
    def analyses(self) -> list[Analysis]:
        return [row.analysis for row in self.rows if row.analysis]

    @property
    def found(self) -> int:
        return sum(analysis.verdict == FOUND for analysis in self.analyses)

    @property
    def expected_false_alarms(self) -> float | None:
        """Returns how many submissions would be "found" if each had one writer."""
        rates = [
            analysis.false_alarm_rate
            for analysis in self.analyses
            if analysis.false_alarm_rate is not None
        ]
        return math.fsum(rates) if rates else None


def survey(
    roll: Roll, model: Model, question: Question, on_progress: OnProgress = unheard
) -> Survey:
    """Analyses each submission, and looks for pairs by one hand.

    The class is its own reference, unless the question has another.
    """
    submissions, faults = read_class(roll, on_progress)
    asked = question
    known = roll.known
    warnings = []
    if unused := sorted({work.label for work in roll.unused}):
        warnings.append(f"{UNUSED}: {listing(unused)}")
    if known and question.reference is None:
        if reference := _classmates(submissions):
            question = replace(question, reference=reference)
        else:
            warnings.append(NO_REFERENCE)

    warnings += _shared_passages(submissions)

    cases = [
        (submission.text, _earlier_texts(submission))
        for submission in submissions
        if submission.text
    ]
    segmenter = assembly.segmenter(model)
    analyze = assembly.analyzer(segmenter, question, model.threads)
    analyses = iter(list(tracked(analyze(cases), "Analysing", len(cases), on_progress)))
    rows = []
    for submission in submissions:
        analysis = _for_class(next(analyses), submission, known) if submission.text else None
        rows.append(Row(submission, analysis))
    rows.sort(key=lambda row: (-row.evidence, not row.analysis))

    pairs = []
    if isinstance(segmenter, Segmenter):
        pairs = one_hand(submissions, segmenter.verifier)
    else:
        warnings.append(NO_PAIRS)
    made = datetime.datetime.now(datetime.UTC)
    return Survey(roll, model, asked, made, [*roll.faults, *faults], rows, pairs, warnings)


def _shared_passages(submissions: Sequence[Submission]) -> list[str]:
    """Says who has each passage that was set aside, for it may be a prompt or may be copied."""
    texts = [submission.text for submission in submissions if submission.text]
    holders: dict[str, list[str]] = {}
    endings: dict[str, str] = {}
    for text in texts:
        for span in text.set_aside:
            if span.reason == SHARED:
                # A cover sheet opens with each pupil's own name, and ends alike.
                ending = " ".join(text.document.text[span.start : span.end].split()[-SHOWN_WORDS:])
                endings.setdefault(ending.casefold(), ending)
                holders.setdefault(ending.casefold(), []).append(text.name)
    warnings = []
    for key, names in sorted(holders.items(), key=lambda item: -len(item[1]))[:LISTED_PASSAGES]:
        who = "every submission" if len(set(names)) == len(texts) else listing(sorted(set(names)))
        warnings.append(
            f"a passage that three or more writers share is set aside in {who}; check that it is "
            f'a prompt or a cover sheet, and not copied. It ends "{endings[key]}"'
        )
    return warnings


def _earlier_texts(submission: Submission) -> list[OwnWords]:
    return [earlier.text for earlier in submission.earlier if earlier.text]


def _classmates(submissions: Sequence[Submission]) -> list[tuple[str, OwnWords]]:
    """Returns all the class's texts with their writers, or none if too few have written enough."""
    texts = []
    for submission in submissions:
        for work in (submission, *submission.earlier):
            if work.text:
                texts.append((submission.writer, work.text))
    writers = {writer for writer, text in texts if text.counted.sum() >= 1.1 * LEAST_WORDS}
    return texts if len(writers) >= LEAST_WRITERS else []


def _for_class(analysis: Analysis, submission: Submission, known: bool) -> Analysis:
    """Returns the analysis with the warnings that suit a class.

    Every writer is left out of their own reference, so the warning that says so is dropped.
    """
    expected = left_out(submission.writer)

    def unexpected(warnings: Sequence[str]) -> tuple[str, ...]:
        return tuple(warning for warning in warnings if warning != expected)

    warnings = [*analysis.warnings, *submission.doubts]
    if known and not submission.earlier:
        warnings.append(NO_EARLIER_WORK)
    verification = analysis.known
    if verification:
        verification = replace(verification, warnings=unexpected(verification.warnings))
    return replace(analysis, warnings=unexpected(warnings), known=verification)
