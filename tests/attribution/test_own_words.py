"""An index enrols and judges only a writer's own English."""

import json
from pathlib import Path

import pytest

from styleseam import AuthorIndex
from styleseam.cli import main
from tests.attribution.indexes import as_format_2, assert_alike, contents

CASES = Path(__file__).parents[1] / "fixtures" / "cases" / "others" / "authors"
*KNOWN, (_, ASKED) = [
    (path.parent.name, path.read_text(encoding="utf-8")) for path in sorted(CASES.glob("*/*.txt"))
]
QUOTATION = (
    '"It is the settled view of this committee that no allotment should be let to a tenant who has '
    "neglected another, and that the rule must be applied without regard "
    'to rank or to length of service."'
)
GERMAN = (
    "Am Samstag sind wir mit dem Fahrrad an den See gefahren, weil das Wetter endlich besser "
    "wurde. Die Kinder wollten sofort ins Wasser, aber es war noch viel zu kalt, und so haben wir "
    "nur Steine geworfen."
)
FOREIGN = [(QUOTATION, "quotation"), (GERMAN, "language")]


@pytest.mark.parametrize(("passage", "reason"), FOREIGN)
@pytest.mark.parametrize("as_file", [False, True])
def test_a_passage_that_is_not_the_writers_english_changes_no_answer(
    build, tmp_path, passage, reason, as_file
):
    index = AuthorIndex(build(KNOWN, None))
    text = f"{ASKED.strip()}\n\n{passage}"
    (tmp_path / "asked.txt").write_text(text, encoding="utf-8")
    answer = index.attribute(tmp_path / "asked.txt" if as_file else text)
    assert_alike(answer, index.attribute(ASKED), tolerance=1e-9)
    assert [(text[span.start : span.end], span.reason) for span in answer.passed_over] == [
        (passage, reason)
    ]


@pytest.mark.parametrize("source", ["folder", "texts.jsonl"])
def test_such_passages_are_not_enrolled(build, run, tmp_path, source):
    texts = [(name, f"{text.strip()}\n\n{GERMAN}\n\n> {QUOTATION}") for name, text in KNOWN] + [
        ("Uwe", GERMAN)
    ]
    (tmp_path / "texts.jsonl").write_text(
        "\n".join(json.dumps({"author": a, "text": t}) for a, t in texts)
    )
    (tmp_path / "folder").mkdir()
    for number, (name, text) in enumerate(texts):
        (tmp_path / "folder" / f"{name}_{number}.txt").write_text(text, encoding="utf-8")
    result = run(main, "authors", "add", tmp_path / "index", tmp_path / source)
    assert contents(tmp_path / "index") == contents(build(KNOWN, None))
    assert "New texts: 3. Repeats, skipped: 0." in result.stdout
    (warning,) = [line for line in result.stderr.splitlines() if "left out" in line]
    assert "by 'Uwe': is left out" in warning
    assert "`styleseam compare`" in warning
    checked = run(main, "authors", "check", tmp_path / source, "--json")
    assert json.loads(checked.stdout)["authors"] == ["chatty", "formal"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (GERMAN, "language other than English"),
        (f"> {QUOTATION}", "is all quotation"),
        (f"Smith writes: {QUOTATION}", "quotations"),
    ],
)
def test_a_text_with_too_little_left_is_not_judged(build, run, tmp_path, text, said):
    command = ["attribute", build(KNOWN), tmp_path / "asked.txt"]
    command[2].write_text(text, encoding="utf-8")
    printed = run(main, *command, "--html", tmp_path / "page.html").stdout
    for shown in (printed, (tmp_path / "page.html").read_text(encoding="utf-8")):
        assert "Not judged: who wrote this text." in shown
        assert said in shown
        assert "formal" not in shown
    answer = json.loads(run(main, *command, "--json").stdout)
    assert said in answer["not_judged"]
    assert "not judged" in answer["warnings"][0]
    assert [candidate["probability"] for candidate in answer["candidates"]] == [0.5, 0.5]
    assert answer["none_of_them"]
    assert answer["passed_over"][-1]["end"] == len(text)


def test_a_released_index_sets_quotations_aside_unless_they_are_a_small_part(build):
    index = AuthorIndex(as_format_2(build(KNOWN, None)))
    passing = f'{ASKED.strip()} Smith writes: "That will not do."'
    assert AuthorIndex(build(KNOWN)).attribute(passing).passed_over
    assert not index.attribute(passing).passed_over
    assert_alike(
        index.attribute(f"{ASKED.strip()}\n\n{QUOTATION}"), index.attribute(ASKED), tolerance=1e-9
    )
