"""Every PAN problem has a change, and a hint says that a text is one."""

import random
from unittest import mock

import numpy as np
import pytest

from styleseam.changes.router import Router
from tests.synthetic import sentence

RNG = random.Random(0)
ALONE = [
    [sentence(writer, RNG, "hard") for _ in range(size)]
    for writer in range(900, 906)
    for size in (2, 8)
]


@pytest.mark.parametrize("foreign", [False, True])
def test_whichever_expert_answers_marks_a_change(full, foreign):
    expert = "everyday" if foreign else "hard"
    with mock.patch.object(Router, "score", return_value=np.inf if foreign else -np.inf):
        hinted = list(full.predict_many(ALONE, hint="hard"))
    assert not all(any(each.decisions) for each in full.predict_many(ALONE, level=expert))
    for each in hinted:
        assert each.experts == {expert: 1}
        assert any(each.decisions)


def test_pans_experts_keep_every_answer_that_has_a_change(full):
    documents = [*ALONE, *(a + b for a, b in zip(ALONE, ALONE[3:], strict=False))]
    for units in documents:
        plain, hinted = (
            full.predict(units, level="hard"),
            full.predict(units, level="hard", hint="hard"),
        )
        assert hinted.probabilities == plain.probabilities
        marked = np.flatnonzero(plain.decisions).tolist() or [np.argmax(plain.probabilities)]
        assert np.flatnonzero(hinted.decisions).tolist() == marked


def test_the_everyday_experts_probabilities_suppose_several_authors(full):
    units = next(
        units for units in ALONE[1::2] if not any(full.predict(units, hint="everyday").decisions)
    )
    plain, hinted = (
        full.predict(units, level="everyday", hint=hint).probabilities for hint in (None, "easy")
    )
    mixed = plain[0] / hinted[0]
    assert mixed < 0.9
    assert plain == pytest.approx([mixed * each for each in hinted])


def test_a_blank_line_is_never_the_change(full):
    assert full.predict(["", "One line.", "", "Another."], hint="easy").decisions == (
        False,
        False,
        True,
    )
    assert full.predict(["One line.", ""], hint="easy").decisions == (False,)
