"""Model folders of format 2 open, and give the answers that they gave when they were stored."""

import pytest

from tests.guard.probes import ARCHIVE_2, Models, differences, questions_in

QUESTIONS = questions_in(ARCHIVE_2)


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    return Models(tmp_path_factory.mktemp("probes"), ARCHIVE_2)


@pytest.mark.parametrize("name", QUESTIONS)
def test_each_part_gives_its_stored_answers(stored, name):
    assert not list(
        differences(stored.ask_in_float32(QUESTIONS[name]), QUESTIONS[name]["answers"], 2e-4)
    )


def test_the_questions_reach_every_expert_and_verdict():
    answers = [answer for question in QUESTIONS.values() for answer in question["answers"]]
    routed = {
        name
        for answer in QUESTIONS["the router and the gate"]["answers"]
        for name in answer["experts"]
    }
    assert routed == {"easy", "medium", "hard", "everyday"}
    assert {answer["verdict"] for answer in answers if "verdict" in answer} == {
        "found",
        "none found",
        "not judged",
    }
    assert {answer["same"] for answer in answers if "same" in answer} == {True, False}
