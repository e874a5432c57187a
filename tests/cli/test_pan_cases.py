"""The shipped model, on problems as other programs save them and as earlier years lay them out."""

import json
import shutil

import pytest

from pan_eval.__main__ import main as pan_eval
from styleseam import ChangeDetector
from styleseam.cli import main
from styleseam.formats import problems

ODD_SPACES = [
    "\xa0",
    "\u202f",
    "\u2009",
    "\u3000",
    "\t",
    "  ",
    "\u2028",
    "\x85",
    "\r",
    "\u2800",
    " \u200b",
]
INVISIBLE = "\xad\u200b\u200c\u200d\u200e\u2060\u202a\ufeff\ufe0f\x7f\U000e0041"


def solve(run, source, output):
    result = run(main, "predict", "-i", source, "-o", output, "--device", "cpu")
    return (output / "solution-problem-1.json").read_text(), result.stderr


@pytest.mark.parametrize("name", ["nbsp", "cr"])
def test_a_problem_gets_the_answer_and_the_expert_of_the_plain_one(run, cases, tmp_path, name):
    solve(
        run, cases / "pan" / "plain", tmp_path / "first"
    )  # a first run also tells of building its graphs
    plain = solve(run, cases / "pan" / "plain", tmp_path / "plain")
    assert json.loads(plain[0])["changes"]
    assert solve(run, cases / "pan" / name, tmp_path / name) == plain


def test_no_odd_space_or_invisible_character_moves_a_probability(cases):
    units = problems.read_units(cases / "pan" / "plain" / "problem-1.txt")[:4]
    variants = [[unit.replace(" ", space) for unit in units] for space in ODD_SPACES]
    variants += [[mark + unit.replace("e", f"e{mark}") for unit in units] for mark in INVISIBLE]
    detector = ChangeDetector.load(device="cpu")
    assert list(detector.predict_many(variants)) == [detector.predict(units)] * len(variants)
    assert detector.predict([*units[:2], "\u200b", *units[2:]]) == detector.predict(
        [*units[:2], "", *units[2:]]
    )


def test_cr_ends_no_line_where_a_problem_of_the_run_holds_lf(tiny, tmp_path):
    (tmp_path / "problem-1.txt").write_bytes(b"One paragraph\rgoes on.")
    (tmp_path / "problem-2.txt").write_bytes(b"One paragraph\rgoes on.\nAnother follows.")
    tiny("predict", "-i", tmp_path, "-o", tmp_path / "out")
    assert [len(problems.read_changes(path)) for path in sorted((tmp_path / "out").iterdir())] == [
        0,
        1,
    ]


@pytest.mark.parametrize("year", [18, 20, 21])
def test_an_earlier_year_is_refused_by_its_truth(run, cases, tmp_path, year):
    source = shutil.copytree(cases / "pan" / f"pan{year}", tmp_path / "data")
    for result in (
        run(main, "predict", "-i", source, "-o", tmp_path / "out", status=1),
        run(pan_eval, "changes", "-p", source, "-t", source, status=1),
    ):
        assert f"PAN 20{year}" in result.stderr
    assert not (tmp_path / "out").exists()


def test_2019_is_told_from_2018(run, tmp_path):
    (tmp_path / "problem-1.txt").write_text("One.\nTwo.")
    (tmp_path / "problem-1.truth").write_text('{"authors": 2}')
    assert (
        "PAN 2019" in run(main, "predict", "-i", tmp_path, "-o", tmp_path / "out", status=1).stderr
    )


@pytest.mark.parametrize(
    ("folder", "year"),
    [
        ("test/dataset-wide", 2020),
        ("pan21/test", 2021),
        ("PAN18-style-change", 2018),
        ("pan2019", 2019),
    ],
)
def test_without_truths_an_earlier_year_is_refused_by_its_folder(run, tmp_path, folder, year):
    source = tmp_path / "in" / folder
    source.mkdir(parents=True)
    (source / "problem-1.txt").write_text("One.\nTwo.")
    for root in (tmp_path / "in", source):
        assert (
            f"PAN {year}"
            in run(main, "predict", "-i", root, "-o", tmp_path / "out", status=1).stderr
        )


@pytest.mark.parametrize(
    ("folder", "truth"),
    [
        ("pan2023", None),
        ("japan21", None),
        ("pan21", {"authors": 2, "changes": [1], "paragraph-authors": [1, 2]}),
    ],
)
def test_todays_layout_is_solved_under_a_like_name(tiny, tmp_path, folder, truth):
    (source := tmp_path / folder).mkdir()
    (source / "problem-1.txt").write_text("One.\nTwo.")
    if truth:
        (source / "truth-problem-1.json").write_text(json.dumps(truth))
    tiny("predict", "-i", source, "-o", tmp_path / "out")
    assert len(problems.read_changes(tmp_path / "out" / "solution-problem-1.json")) == 1
