"""Puts every question to each submission of a class, and ranks them."""

import datetime
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from styleseam import assembly
from styleseam.classroom.calibration import LEAST_PUPILS, ClassCalibration, Weighed
from styleseam.classroom.common import CommonPassage, common_passages
from styleseam.classroom.copies import Copy, find_copies
from styleseam.classroom.platforms import LONE_RECEIPT
from styleseam.classroom.progress import OnProgress, tracked, unheard
from styleseam.classroom.reference import against_the_class
from styleseam.classroom.roll import Roll
from styleseam.classroom.rows import Row, in_order, reweighed
from styleseam.classroom.submissions import Submission, read_class
from styleseam.classroom.tallies import Tally
from styleseam.console import listing
from styleseam.finding import COPY, KNOWN_WRITER, MACHINE, SECOND_WRITER
from styleseam.model.loader import Model
from styleseam.model.weights import CLASSROOM, SEGMENTATION
from styleseam.own_words import OwnWords
from styleseam.reliability import WEAKEST
from styleseam.segmentation.analysis import Analysis
from styleseam.segmentation.question import Question
from styleseam.segmentation.segmenter import Segmenter
from styleseam.style.calibration import size
from styleseam.threads import single_blas
from styleseam.verdicts import NOT_JUDGED
from styleseam.verification.population import LEAST_WORDS, LEAST_WRITERS, left_out
from styleseam.verification.style_verifier import ALONE, REFERENCED

if TYPE_CHECKING:
    from styleseam.frozen.analysis import FrozenSegmenter

NO_EARLIER_WORK = "has no earlier work under its writer's name, so it is judged on its own"
NO_REFERENCE = (
    f"the class is too small to be a reference, which takes {LEAST_PUPILS} pupils with earlier "
    "work, so each is compared with their own earlier work in the ordinary way, which finds less"
)
UNUSED = "earlier work under these names is not used, because each fits no submission, or several"
TOKENS_A_WORD = 1.13


@dataclass(frozen=True)
class Survey:
    """The results for a class.

    `rows` have the strongest finding first, and `copies` the longest. `tallies` has one for each
    question. `common` is what was set aside as the class's. `faults` name what could not be read.
    """

    roll: Roll
    model: Model
    question: Question
    made: datetime.datetime
    rows: Sequence[Row]
    copies: Sequence[Copy]
    tallies: Mapping[str, Tally]
    common: Sequence[CommonPassage]
    warnings: Sequence[str]
    faults: Sequence[str]

    @property
    def is_own_reference(self) -> bool:
        """Says whether the class was the reference for its pupils' earlier work."""
        return any(row.against_the_class for row in self.rows)


def survey(
    roll: Roll, model: Model, question: Question, on_progress: OnProgress = unheard
) -> Survey:
    """Reads and judges a class. It is its own reference, unless the question has another."""
    submissions, faults = read_class(roll, on_progress)
    part = model.part(CLASSROOM)
    calibration = ClassCalibration.read(part)
    encoder = assembly.style_model(model, part).encoder
    copies = find_copies(submissions, calibration.copy_rate)

    warnings = []
    if unused := sorted({work.label for work in roll.unused}):
        warnings.append(f"{UNUSED}: {listing(unused)}")
    if lone := [each.file.name for each in roll.ignored if each.reason == LONE_RECEIPT]:
        warnings.append(f"{listing(lone)}: not checked, being {LONE_RECEIPT}")
    weighed = {}
    asked = question
    if roll.known and question.reference is None:
        asked = replace(question, reference=_classmates(submissions))
        with single_blas(model.threads):
            weighed = against_the_class(submissions, encoder, calibration, on_progress)
        if not weighed:
            warnings.append(NO_REFERENCE)

    segmenter = assembly.segmenter(model)
    analyses = _analyses(submissions, segmenter, asked, model.threads, on_progress)
    rows = in_order(_rows(submissions, analyses, copies, weighed, known=roll.known))
    # The rate of false passages was measured for one segmenter.
    is_measured = model.holds(CLASSROOM) == model.holds(SEGMENTATION)
    factors = calibration.passage_alarms if is_measured else (1.0, 1.0)
    tallies = [
        _known_tally(rows, segmenter),
        _passage_tally(rows, factors),
        _machine_tally(rows),
        _copy_tally(submissions, copies, calibration.copy_rate),
    ]
    return Survey(
        roll=roll,
        model=model,
        question=question,
        made=datetime.datetime.now(datetime.UTC),
        rows=rows,
        copies=copies,
        tallies={tally.question: tally for tally in tallies},
        common=common_passages(submissions),
        warnings=warnings,
        faults=[*roll.faults, *faults],
    )


def _classmates(submissions: Sequence[Submission]) -> list[tuple[str, OwnWords]] | None:
    """Returns all the class's texts with their writers, or None if too few have written enough."""
    works = {work.file: work for each in submissions for work in (each, *each.earlier)}
    texts = [(work.writer, work.text) for work in works.values() if work.text]
    writers = {writer for writer, text in texts if text.counted.sum() >= 1.1 * LEAST_WORDS}
    return texts if len(writers) >= LEAST_WRITERS else None


def _analyses(
    submissions: Sequence[Submission],
    segmenter: "Segmenter | FrozenSegmenter",
    question: Question,
    threads: int | None,
    on_progress: OnProgress,
) -> dict[str, Analysis]:
    """Analyses each submission that was read, and returns the analyses by its name."""
    cases = {
        submission.name: (submission.text, [work.text for work in submission.earlier if work.text])
        for submission in submissions
        if submission.text
    }
    analyze = assembly.analyzer(segmenter, question, threads)
    # Closing the stream stops its workers at once, if the caller cancels.
    with closing(each for each in analyze(cases.values())) as stream:
        analyses = list(tracked(stream, "Analysing", len(cases), on_progress))
    return dict(zip(cases, analyses, strict=True))


def _rows(
    submissions: Sequence[Submission],
    analyses: Mapping[str, Analysis],
    copies: Sequence[Copy],
    weighed: Mapping[str, Weighed],
    *,
    known: bool,
) -> list[Row]:
    own_copies = defaultdict(list)
    for copy in copies:
        own_copies[copy.first.name].append(copy)
        if not copy.second_is_earlier:
            own_copies[copy.second.name].append(copy.turned())
    # That a pupil is left out of the reference is expected, and may give away another's name.
    unwanted = {left_out(submission.writer) for submission in submissions}
    others = len({each.writer for each in submissions if each.name in weighed}) - 1
    rows = []
    for submission in submissions:
        analysis = analyses.get(submission.name)
        evidence = None
        if analysis:
            analysis = _without_warnings(analysis, unwanted)
            if known and not submission.earlier:
                analysis = replace(analysis, warnings=(*analysis.warnings, NO_EARLIER_WORK))
            if submission.name in weighed and analysis.known and analysis.known.judged:
                evidence = weighed[submission.name]
                analysis = reweighed(analysis, evidence, others)
        rows.append(Row(submission, analysis, tuple(own_copies[submission.name]), evidence))
    return rows


def _without_warnings(analysis: Analysis, unwanted: set[str]) -> Analysis:
    def kept(warnings: Sequence[str]) -> tuple[str, ...]:
        return tuple(warning for warning in warnings if warning not in unwanted)

    known = analysis.known
    if known:
        known = replace(known, warnings=kept(known.warnings))
    return replace(analysis, warnings=kept(analysis.warnings), known=known)


def _judged(rows: Sequence[Row], question: str) -> list[tuple[Row, Analysis]]:
    judged = []
    for row in rows:
        finding = row.finding(question)
        if row.analysis and finding and finding.answer != NOT_JUDGED:
            judged.append((row, row.analysis))
    return judged


def _known_tally(rows: Sequence[Row], segmenter: "Segmenter | FrozenSegmenter") -> Tally:
    records = segmenter.verifier.records if isinstance(segmenter, Segmenter) else {}
    cases = []
    for row, analysis in _judged(rows, KNOWN_WRITER):
        assert analysis.known
        record = records.get(REFERENCED if analysis.known.reference_writers else ALONE)
        rate = None
        if row.against_the_class:
            rate = row.against_the_class.false_alarm_rate
        elif record:
            (tokens,) = size(TOKENS_A_WORD * np.array([analysis.known.words]))
            rate = record.rates.misleading_rate(-WEAKEST, tokens)
        cases.append((row.is_flagged(KNOWN_WRITER), rate))
    return Tally.of_each(KNOWN_WRITER, cases)


def _passage_tally(rows: Sequence[Row], factors: Sequence[float]) -> Tally:
    """Counts the passages. `factors` correct the rate, without a reference and with one."""
    cases = []
    for row, analysis in _judged(rows, SECOND_WRITER):
        rate = analysis.false_alarm_rate
        if rate is not None:
            rate = min(1.0, rate * factors[bool(analysis.reference_writers)])
        cases.append((row.is_flagged(SECOND_WRITER), rate))
    return Tally.of_each(SECOND_WRITER, cases)


def _machine_tally(rows: Sequence[Row]) -> Tally:
    cases = [
        (row.is_flagged(MACHINE), analysis.machine.false_alarm_rate)
        for row, analysis in _judged(rows, MACHINE)
    ]
    return Tally.of_each(MACHINE, cases)


def _copy_tally(submissions: Sequence[Submission], copies: Sequence[Copy], rate: float) -> Tally:
    """Counts the pairs of a submission and another pupil's submission or earlier work."""
    by_writer = defaultdict(list)
    for submission in submissions:
        if submission.text:
            by_writer[submission.writer].append(submission)
    count = sum(map(len, by_writer.values()))
    pairs = math.comb(count, 2)
    for own in by_writer.values():
        pairs += (count - len(own)) * len(own[0].earlier) - math.comb(len(own), 2)
    return Tally.of(COPY, sum(copy.finding.casts_doubt for copy in copies), pairs, rate)
