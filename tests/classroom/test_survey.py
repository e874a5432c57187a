import csv
import io
import threading
from dataclasses import replace
from unittest import mock

import numpy as np
import pytest
from scipy.stats import binom

from styleseam import assembly
from styleseam.classroom.calibration import ClassCalibration
from styleseam.classroom.opening import open_class
from styleseam.classroom.survey import survey
from styleseam.classroom.tallies import Tally
from styleseam.finding import COPY, KNOWN_WRITER, MACHINE, SECOND_WRITER
from styleseam.machine.result import MachineText
from styleseam.model.loader import Model
from styleseam.report import class_words, classroom
from styleseam.report.class_pages import pupil_page
from styleseam.segmentation.question import Question
from tests.classroom.classes import by_writer, essay, surveyed, write


def test_rows_rank_by_the_strongest_finding_of_any_question(full_class):
    rows = full_class.rows
    assert {row.submission.writer for row in rows[:2]} == {"Pupil Fir", "Pupil Oak"}
    assert rows[0].findings[0].question == COPY
    assert rows[2].submission.writer == "Ghost"
    assert [flag.question for flag in rows[2].flags] == [KNOWN_WRITER]
    assert (rows[-1].submission.name, rows[-1].analysis) == ("old.doc", None)
    assert rows[-1].submission.error.startswith("an old .doc")


def test_the_class_is_the_reference_for_each_pupil_with_earlier_work(full_class):
    rows = by_writer(full_class)
    for writer, same, author in (("Pupil Ash", True, "known"), ("Ghost", False, "A")):
        row = rows[writer]
        known = row.analysis.known
        assert known.log10_likelihood_ratio == row.against_the_class.log10_ratio
        assert row.finding(KNOWN_WRITER).log10_likelihood_ratio == known.log10_likelihood_ratio
        assert (known.same, known.probability > 0.5, known.reference_writers) == (same, same, 11)
        assert {segment.author for segment in row.analysis.segments} == {author}
        assert row.warnings == []
    tally = full_class.tallies[KNOWN_WRITER]
    assert (tally.judged, tally.flagged) == (12, 1)
    assert 0.02 * 12 < tally.expected < 0.07 * 12


def test_a_pupil_without_earlier_work_gets_the_cause(full_class):
    row = by_writer(full_class)["Newcomer"]
    assert (row.analysis.known, row.finding(KNOWN_WRITER)) == (None, None)
    assert "are the rest of the class" in pupil_page(full_class, "Newcomer")
    assert "has no earlier work" in row.warnings[0]
    assert "Newcomer Stranger may be another person's" in row.warnings[1]


def test_a_small_class_falls_back_and_says_so(tmp_path):
    now = {"Ann.txt": essay(1, 0), "Bo.txt": essay(7, 0)}
    earlier = {"Ann.txt": essay(1, 1), "Bo.txt": essay(2, 1), "Bo 2.doc": "x", "Bo 3.txt": ""}
    result = surveyed(tmp_path, now, earlier)
    assert not result.is_own_reference
    assert "too small to be a reference" in result.warnings[0]
    assert result.tallies[KNOWN_WRITER].expected > 0
    assert "too small to be the reference" in pupil_page(result, "Ann")
    old, empty = by_writer(result)["Bo"].warnings
    assert "Bo 2.doc is not used: an old .doc" in old
    assert "Bo 3.txt is not used: it has no words" in empty
    assert len(result.faults) == 1


def test_a_ghost_written_essay_heads_the_class_although_it_is_all_in_one_hand(full_class):
    rows = [row for row in full_class.rows if not row.copies]
    result = replace(full_class, rows=rows, copies=[])
    assert not rows[0].is_flagged(SECOND_WRITER)
    assert class_words.headline(result) == "1 of 11 submissions is flagged for a closer look."
    assert "Ghost.txt" in class_words.strongest(result)
    assert "earlier work did not write this text" in class_words.strongest(result)


def test_a_machines_essay_is_counted_ranked_and_never_called_the_pupils(tmp_path):
    analyzer = assembly.analyzer

    def with_machines(*arguments):
        def judged(analysis):
            is_machine = analysis.text != essay(3, 0)
            machine = MachineText(
                "found" if is_machine else "none found",
                2.2 if is_machine else -1.0,
                false_alarm_rate=0.01,
            )
            return replace(analysis, machine=machine, known=analysis.known.with_ratio(2.5, 0.01))

        return lambda cases: map(judged, analyzer(*arguments)(cases))

    # One chatbot wrote all that Bo and Cy ever handed in.
    now = {"Ann.txt": essay(3, 0), "Bo.txt": essay(1, 0), "Cy.txt": essay(1, 2)}
    earlier = {"Ann.txt": essay(3, 1), "Bo.txt": essay(1, 1), "Cy.txt": essay(1, 3)}
    with mock.patch.object(assembly, "analyzer", with_machines):
        result = surveyed(tmp_path, now, earlier)
    assert [row.findings[0].question for row in result.rows[:2]] == [MACHINE, MACHINE]
    assert result.rows[0].analysis.known.same
    assert result.tallies[MACHINE] == Tally(MACHINE, 3, 2, pytest.approx(0.03), (0, 1))
    assert "than chance explains" in class_words.about_chance(result)[0]

    first = next(csv.DictReader(io.StringIO(classroom.for_spreadsheet(result))))
    assert first["Against earlier work"] == "not judged: reads like a machine's"
    assert first["log10 ratio for the earlier work's writer"] == ""
    assert (first["Flagged"], first["log10 ratio for a machine"]) == ("yes", "2.2")
    record = classroom.for_program(result)
    assert record["submissions"][0]["findings"][0]["question"] == MACHINE
    assert record["pairs"] == record["copies"] == []
    assert "known writer wrote this text." not in pupil_page(result, "Bo").replace(
        "whether the known writer", ""
    )


def test_a_run_without_the_machine_test_says_what_that_leaves_open(full_class):
    tallies = {**full_class.tallies, MACHINE: Tally(MACHINE, 0, 0)}
    assert "the same chatbot" in " ".join(class_words.gaps(replace(full_class, tallies=tallies)))


def test_progress_counts_each_stage_and_an_exception_cancels(tmp_path):
    roll = open_class(write(tmp_path, {f"{n}.txt": essay(n, 0) for n in range(3)}))
    seen = []
    survey(roll, Model.load(), Question(fast=True), seen.append)
    assert [(each.stage, each.done, each.total) for each in seen] == [
        (stage, done, 3) for stage in ("Reading", "Analysing") for done in range(4)
    ]

    def cancel(progress):
        if (progress.stage, progress.done) == ("Analysing", 1):
            raise InterruptedError

    threads = threading.active_count()
    with pytest.raises(InterruptedError):
        survey(roll, Model.load(threads=2), Question(fast=True), cancel)
    assert threading.active_count() <= threads


def test_a_corrected_roll_is_what_runs(tmp_path):
    now = write(tmp_path / "now", {"Ann.txt": essay(1, 0), "notes.txt": essay(2, 0)})
    roll = open_class(now, [write(tmp_path / "old", {"ann_lee.txt": essay(1, 1)})])
    roll = roll.assign(roll.earlier[0], "Ann").assign(roll.submissions[1], None)
    (row,) = survey(roll, Model.load(), Question(fast=True)).rows
    assert (row.analysis.known.same, row.warnings) == (True, [])


@pytest.mark.parametrize(("judged", "rate"), [(1, 0.05), (30, 0.05), (1000, 0.3), (500_000, 1e-4)])
def test_the_interval_is_the_binomial_one(judged, rate):
    assert Tally.of(COPY, 0, judged, rate).interval == binom.interval(0.95, judged, rate)


@pytest.mark.parametrize("tokens", [80, 800, 8000])
@pytest.mark.parametrize("level", [0.0, 2.5, 9.0])
def test_the_shipped_ratio_grows_with_the_score_and_stays_within_100_to_1_against(tokens, level):
    calibration = ClassCalibration.read(Model.load().part("classroom"))
    scores = np.append(np.linspace(-8, 8, 17), np.full(100, level))
    weighed = calibration.weigh(scores, np.full((len(scores), 2), tokens))
    ratios = np.array([each.log10_ratio for each in weighed[:17]])
    assert (np.diff(ratios) > 0).all()
    assert -2 < ratios[0] < -0.3 < 0.3 < ratios[-1]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_receipt_names_its_pupil_and_one_without_a_file_is_not_lost(tmp_path, line_end):
    attempt = "Essay_{}_attempt_2025-03-03-09-12-00{}.txt".format
    now = {
        attempt("alee", ""): f"Name: Ann Lee (alee){line_end}Assignment: Essay (final){line_end}",
        attempt("alee", "_essay"): essay(1, 0),
        attempt("bray", ""): "Name: Bo Ray (bray)",
    }
    result = surveyed(tmp_path, now)
    assert list(by_writer(result)) == ["Ann Lee"]
    (warning,) = result.warnings
    assert warning.startswith(f"{attempt('bray', '')}: not checked")
