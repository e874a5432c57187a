"""No enrolled text is evidence for itself, and a passage that it shares is no evidence either."""

import json
import random
from pathlib import Path

import pytest

from styleseam import AuthorIndex
from styleseam.cli import main
from tests.attribution.indexes import as_format_2, assert_alike
from tests.synthetic import passage

CASES = Path(__file__).parents[1] / "fixtures" / "cases" / "others" / "authors"
REAL = [
    (path.parent.name, path.read_text(encoding="utf-8")) for path in sorted(CASES.glob("*/*.txt"))
]
RNG = random.Random(0)
# All three names are one writer, so that only a copy could make an answer sure.
KNOWN = [(name, passage(900, RNG, 14)) for name in ("Ann", "Bo", "Cy") for _ in range(3)]
ESSAY = passage(900, RNG, 14)
PROMPT = (
    "Some people believe that every town should keep a public library open on Sundays, while "
    "others would spend the money on roads. Discuss both views, give your own opinion, and support "
    "it with examples from your reading or experience. Write at least two hundred words."
)


def edited(text):
    words = text.split()
    for place in range(20, len(words), 45):
        words[place] = "perhaps"
    return " ".join(words)


CHANGES = {
    "the same": lambda text: text,
    "rewrapped": lambda text: text.replace(" the ", "\r\nthe ").replace("'", "’"),
    "edited": edited,
    "a paragraph added": lambda text: (
        f"{text}\n\nNobody came to the station that evening, so we walked home by the canal."
    ),
}


@pytest.mark.parametrize(
    "change", [*CHANGES.values(), lambda text: text[: len(text) // 2], str.swapcase]
)
@pytest.mark.parametrize(("most_rows", "style_only"), [(2048, False), (3, False), (2048, True)])
def test_the_answer_is_that_of_the_index_without_the_copy(
    build, monkeypatch, change, most_rows, style_only
):
    monkeypatch.setattr("styleseam.attribution.scatter.MOST_ROWS", most_rows)
    asked = change(ESSAY)
    answer = AuthorIndex(build([*KNOWN, ("Bo", ESSAY)]), style_only=style_only).attribute(asked)
    assert_alike(answer, AuthorIndex(build(KNOWN), style_only=style_only).attribute(asked))
    assert answer.left_out == ("Bo",)
    assert not answer.warnings


@pytest.mark.parametrize("holders", [("Ann", "Bo"), ("Bo", "Bo", "Bo")])
def test_every_copy_is_left_out(build, holders):
    drafts = [(name, f"{ESSAY} Draft {number}.") for number, name in enumerate(holders)]
    answer = AuthorIndex(build(KNOWN + drafts)).attribute(ESSAY)
    assert_alike(answer, AuthorIndex(build(KNOWN)).attribute(ESSAY))
    assert answer.left_out == holders


@pytest.mark.parametrize("most_rows", [2048, 3])
def test_the_ridge_is_that_of_the_smaller_index(build, monkeypatch, most_rows):
    monkeypatch.setattr("styleseam.attribution.scatter.MOST_ROWS", most_rows)
    for module in ("scatter", "leave_out"):
        monkeypatch.setattr(
            f"styleseam.attribution.{module}.ridge_for",
            lambda least, rows, size: least * 9 ** (rows - 7),
        )
    answer = AuthorIndex(build([*KNOWN, ("Bo", ESSAY)])).attribute(ESSAY)
    assert_alike(answer, AuthorIndex(build(KNOWN)).attribute(ESSAY))


def test_each_question_of_a_batch_loses_only_its_own_copy(build):
    index = AuthorIndex(build(KNOWN))
    asked = [KNOWN[0][1], ESSAY, "", KNOWN[8][1]]
    answers = list(index.attribute_many(asked))
    assert [answer.left_out for answer in answers] == [("Ann",), (), (), ("Cy",)]
    assert_alike(answers[1], index.attribute(ESSAY))
    assert_alike(answers[3], AuthorIndex(build(KNOWN[:8])).attribute(asked[3]))


def test_a_copy_of_a_few_words_is_found(build):
    assert AuthorIndex(build([*KNOWN, ("Cy", "See you at six.")])).attribute(
        "see you at six!"
    ).left_out == ("Cy",)


@pytest.mark.parametrize("holders", [("Di",), ("Bo", "Di", "Di")])
def test_a_copy_of_all_that_an_author_has_is_not_given_to_another(build, holders):
    drafts = [(name, f"{ESSAY} Draft {number}.") for number, name in enumerate(holders)]
    answer = AuthorIndex(build(KNOWN + drafts)).attribute(ESSAY)
    assert "Di, and there is nothing else to go by" in answer.not_judged
    assert answer.left_out == holders
    assert {candidate.probability for candidate in answer.candidates} == {0.25}


def test_a_copy_is_listed_in_the_terminal_and_the_json(build, run, tmp_path):
    path = build([*KNOWN, ("Bo", ESSAY)])
    essay = tmp_path / "essay.html"
    essay.write_text(f"<html><body><h1>My essay</h1><p>{ESSAY}</p></body></html>")
    assert (
        "Enrolled copies of this text, which did not count: 1 under Bo."
        in run(main, "attribute", path, essay).stdout
    )
    assert json.loads(run(main, "attribute", path, essay, "--json").stdout)["left_out"] == ["Bo"]


@pytest.mark.parametrize("holders", [1, 3, 9])
@pytest.mark.parametrize("layout", ["{prompt}\n\n{essay}", "{essay} {prompt}"])
def test_a_shared_prompt_is_set_aside(build, holders, layout):
    known = [(name, f"{PROMPT}\n\n{text}") for name, text in KNOWN[:holders]] + KNOWN[holders:]
    index = AuthorIndex(build(known))
    asked = layout.format(prompt=PROMPT, essay=ESSAY)
    answer = index.attribute(asked)
    assert [(asked[span.start : span.end], span.reason) for span in answer.passed_over] == [
        (PROMPT, "shared text")
    ]
    assert not answer.left_out
    assert_alike(answer, index.attribute(ESSAY))


def test_a_prompt_that_is_longer_than_the_essays_makes_no_copies(build):
    index = AuthorIndex(build([(name, f"{PROMPT}\n\n{text[:170]}") for name, text in KNOWN]))
    answer = index.attribute(f"{PROMPT}\n\n{ESSAY[:170]}")
    assert not answer.left_out
    assert_alike(answer, index.attribute(ESSAY[:170]))


def test_a_text_with_nothing_but_the_prompt_is_not_judged(build):
    index = AuthorIndex(build([(name, f"{PROMPT}\n\n{text}") for name, text in KNOWN]))
    assert "text that is shared" in index.attribute(f"{PROMPT}\n\nNo idea, sorry.").not_judged


def test_a_released_index_judges_another_text_by_the_same_writer(build):
    index = AuthorIndex(as_format_2(build(REAL[:3], None)))
    assert_alike(
        index.attribute(REAL[3][1]), AuthorIndex(build(REAL[:3], None)).attribute(REAL[3][1])
    )


def test_a_text_that_joined_a_released_index_later_is_left_out(build):
    index = AuthorIndex(as_format_2(build(REAL[:3], None)))
    expected = index.attribute(edited(REAL[3][1]))
    index.add(REAL[3:])
    assert_alike(index.attribute(edited(REAL[3][1])), expected)
