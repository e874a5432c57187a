"""A program written against a release keeps working."""

import pytest

from tests.guard.surface import RELEASES, WITHDRAWN, broken, surface


def test_all_that_was_released_is_still_there(models, tmp_path):
    today = surface(models, tmp_path)
    lost = {
        path.stem: broken(set(path.read_text("utf-8").splitlines()) - WITHDRAWN, today)
        for path in RELEASES.glob("*.txt")
    }
    assert lost.keys() >= {"b98475f", "e96a944"}
    assert not WITHDRAWN & today
    assert not any(lost.values()), lost


@pytest.mark.parametrize(
    ("today", "faults"),
    [
        ({"f", "f(0: a)", "f(1: b)", "g", "g needs c"}, []),
        ({"f", "f needs a"}, ["f(0: a)"]),
        ({"f", "f(0: a)", "f needs a", "f needs b"}, ["f needs b"]),
    ],
)
def test_a_surface_may_grow_but_not_shrink_or_ask_for_more(today, faults):
    assert broken({"f", "f(0: a)", "f needs a"}, today) == faults
