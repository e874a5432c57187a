import dataclasses
import sys

import lxml.html
import pytest

from styleseam import (
    Analysis,
    Attribution,
    Candidate,
    Changes,
    Segment,
    StyleseamError,
    Verification,
    compare,
)

HOSTILE = "<script>alert(1)</script> & $x$"
TEXTS = [(HOSTILE, "So it is."), (None, "It was not."), ("b", "It is not so.")]
RESULTS = [
    (lambda: Changes((0.25, 0.75), (False, True), {HOSTILE: 1.0}), "probability", [0.25, 0.75]),
    (
        lambda: Attribution((Candidate(HOSTILE, 0.75), Candidate("b", 0.25)), False, 0.1, 9),
        "probability",
        [0.75, 0.25],
    ),
    (lambda: Analysis(1, 0.25, (Segment(0, 5, HOSTILE, 1),), (), (), "Hello"), "author", [HOSTILE]),
    (
        lambda: Verification(True, 0.75, 0.5, 0.48, "weak", (5, 6), (), (), (HOSTILE,)),
        "probability",
        [0.75],
    ),
    (lambda: compare(TEXTS), "words", [3, 3, 4]),
]


@pytest.mark.parametrize(("make", "column", "values"), RESULTS)
def test_a_result_is_a_frame_and_shows_itself_with_names_as_text(make, column, values):
    result = make()
    assert result.to_frame()[column].tolist() == values
    assert list(vars(result)) == [
        field.name for field in dataclasses.fields(result)
    ]  # and so the JSON's keys
    shown = lxml.html.fromstring(result._repr_html_())
    assert {str(value) for value in values} <= set(shown.xpath("//td/text()"))
    assert HOSTILE in shown.text_content()
    assert not shown.xpath("//script")


def test_a_long_table_is_cut_and_an_empty_one_keeps_its_columns():
    shown = Changes((0.5,) * 100, (False,) * 100, {})._repr_html_()
    assert shown.count("<tr>") == 31 and "70 more rows" in shown
    assert list(Attribution((), True, 0.25, 0).to_frame())[:2] == ["author", "probability"]


def test_only_the_frame_needs_pandas(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    result = RESULTS[0][0]()
    assert "0.75" in result._repr_html_()
    with pytest.raises(StyleseamError, match="pip install pandas"):
        result.to_frame()
