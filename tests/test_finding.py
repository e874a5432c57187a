"""A finding's words come from its ratio, and the headline is never false comfort."""

import math
import re
from dataclasses import asdict, replace

import numpy as np
import pytest

from styleseam import Analysis, Attribution, Candidate, Finding, Segment, Verification
from styleseam.finding import CANDIDATE, COPY, KNOWN_WRITER, MACHINE, SECOND_WRITER, strength
from styleseam.machine.result import MachineText
from styleseam.report import findings

QUESTIONS = (SECOND_WRITER, KNOWN_WRITER, MACHINE, COPY, CANDIDATE)
NO_MACHINE = MachineText("none found", -2.5)


def analysis(verdict, ratio, known=None, machine=NO_MACHINE):
    verification = None
    if known is not None:
        verification = Verification(known > 0, 0.5, 0.5, known, "", (500, 500), (), ())
    plain = Analysis(1, 0.5, (Segment(0, 4, "A", 1),), (), (), "Text")
    return replace(
        plain, verdict=verdict, log10_likelihood_ratio=ratio, known=verification, machine=machine
    )


@pytest.mark.parametrize(
    ("ratio", "answer", "words"),
    [
        (1.99, "inconclusive", "no evidence"),
        (1 / 1.99, "inconclusive", "no evidence"),
        (2, "yes", "weak"),
        (1 / 9.9, "no", "weak"),
        (10, "yes", "moderate"),
        (1 / 101, "no", "moderately strong"),
        (1000, "yes", "strong"),
    ],
)
def test_the_scale(ratio, answer, words):
    finding = Finding.of(KNOWN_WRITER, math.log10(ratio))
    assert (finding.answer, finding.strength) == (answer, words)


@pytest.mark.parametrize("question", QUESTIONS)
def test_the_number_that_is_shown_has_the_strength_that_is_named(question):
    edges = np.log10([2, 9.99, 10, 99.9, 100, 999.9, 1000])
    for ratio in [*edges, *-edges, *np.random.default_rng(0).uniform(-4, 4, 200)]:
        finding = Finding.of(question, float(ratio), 0.03, subject="Ann {0}")
        text = " ".join(findings.for_terminal([finding]))
        if abs(ratio) < math.log10(2):
            assert text.startswith("Inconclusive: no evidence")
            assert "in 100" not in text
        else:
            shown = float(re.search(r"([\d,.]+) to 1", text)[1].replace(",", ""))
            assert text.lower().startswith(f"{strength(math.log10(shown))} evidence that")
            assert "about 3 in 100" in text


@pytest.mark.parametrize(
    ("result", "question", "answer"),
    [
        (analysis("none found", -1.5, known=-0.4), KNOWN_WRITER, "no"),
        (analysis("none found", -1.5, known=0.1), KNOWN_WRITER, "inconclusive"),
        (analysis("none found", -0.5, known=1.0), KNOWN_WRITER, "yes"),
        (analysis("found", 0.5, known=2.0), SECOND_WRITER, "yes"),
        (analysis("found", 0.5, known=-2.0), KNOWN_WRITER, "no"),
        (analysis("inconclusive", 0.1), SECOND_WRITER, "inconclusive"),
        (analysis("none found", -2, machine=MachineText("found", 1.5)), MACHINE, "yes"),
        (analysis("none found", -1, machine=MachineText("inconclusive", 1.2)), SECOND_WRITER, "no"),
    ],
)
def test_the_headline(result, question, answer):
    assert (result.findings[0].question, result.findings[0].answer) == (question, answer)
    assert asdict(result)["findings"][0]["question"] == question


def test_a_machines_text_is_not_called_the_known_writers():
    result = analysis("none found", -1, known=2.5, machine=MachineText("found", 1.5))
    answers = {finding.question: finding.answer for finding in result.findings}
    assert result.findings[0].question == MACHINE
    assert answers[KNOWN_WRITER] == "not judged"


@pytest.mark.parametrize(
    ("best", "outsider", "answer", "odds"),
    [
        (0.93, 0.32, "inconclusive", 0.6324 / 0.3676),
        (0.99, 0.02, "yes", 0.9702 / 0.0298),
        (0.2, 0.1, "inconclusive", 1),
        (0.99, 0.9, "no", 1 / 9),
        (1.0, 0.0, "yes", 999),
    ],
)
def test_a_candidate_is_weighed_against_an_outsider_too(best, outsider, answer, odds):
    (finding,) = Attribution((Candidate("Ann", best),), outsider > 0.4, outsider, 500).findings
    assert (finding.answer, finding.subject) == (answer, "Ann")
    assert 10**finding.log10_likelihood_ratio == pytest.approx(odds)
