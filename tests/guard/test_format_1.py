"""What users stored with format 1 opens, and gives the answers that the released code gave."""

import json
import shutil

import numpy as np
import pytest

from styleseam import AuthorIndex, ChangeDetector, Verifier
from tests.guard.probes import QUESTIONS, STORED, differences


# The release's answers after a removal were shaded by the removed author's texts, which was a
# fault. test_index_upkeep.py has the right values.
@pytest.mark.parametrize(
    "name", [name for name, question in QUESTIONS.items() if not question.get("remove")]
)
def test_each_part_gives_its_stored_answers(models, name):
    assert not list(
        differences(models.ask_in_float32(QUESTIONS[name]), QUESTIONS[name]["answers"], 2e-4)
    )


def test_the_questions_reach_both_sides_of_each_decision():
    def seen(name, field):
        return [
            answer[field]
            for title, question in QUESTIONS.items()
            if name in title
            for answer in question["answers"]
        ]

    for name in ("easy expert", "medium expert", "hard expert", "everyday expert", "paper's gate"):
        assert {decision for each in seen(name, "decisions") for decision in each} == {True, False}
    assert {"everyday" in experts for experts in seen("the router", "experts")} == {True, False}
    assert {len(experts) for experts in seen("the gate", "experts")} == {1, 2, 3}
    assert {1, 3} <= set(seen("the verdict at 0.5", "authors"))
    assert set(seen("verifier", "strength")) == {
        "inconclusive",
        "weak",
        "moderate",
        "moderately strong",
    }
    assert set(seen("none of them", "none_of_them")) == {True, False}


@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
def test_int8_stays_near_the_float_answers(models, level):
    """The bound is on the whole rounding error, so it holds whichever way a processor rounds."""
    question = QUESTIONS[f"the {level} expert"]
    given, stored = (
        np.concatenate([answer["probabilities"] for answer in answers])
        for answers in (models.ask(question, "cpu"), question["answers"])
    )
    assert np.abs(given - stored).mean() < 0.03


def stored_answers(units, prose, scratch):
    """From one of each kind of thing that the training commands wrote."""
    where = {"backbone": STORED / "backbone", "device": "cpu"}
    detector, sides = ChangeDetector.load(STORED / "changes", **where), (units[:6], units[6:])
    index = AuthorIndex(shutil.copy(STORED / "authors.index", scratch / "old"))
    index.add([("new", units[0])])
    fresh = AuthorIndex(scratch / "new", model=STORED / "features")
    fresh.add([("a", units[0]), ("b", units[-1])])
    return {
        **{
            str(level): detector.predict(units, level=level).probabilities
            for level in (None, "hard")
        },
        "everyday": [boundary.probability for boundary in detector.analyze(prose).boundaries],
        "paper": ChangeDetector.load(STORED / "changes-paper", device="cpu")
        .predict(units)
        .probabilities,
        "verifiers": [
            Verifier.load(STORED / name, **where).verify(*sides).probability
            for name in ("verifier", "verifier-paper")
        ],
        "texts": list(index.authors().values()),
        "indexes": [
            c.probability for each in (index, fresh) for c in each.attribute(units[1]).candidates
        ],
    }


def test_trained_folders_and_an_index_give_the_answers_that_they_gave(tmp_path):
    recorded = json.loads((STORED / "answers.json").read_text())
    answers = stored_answers(recorded.pop("units"), recorded.pop("prose"), tmp_path)
    assert answers.keys() == recorded.keys()
    for name, values in recorded.items():
        # Int8 rounds differently on other processors.
        assert list(answers[name]) == pytest.approx(values, abs=0.05), name
