import csv
import json

import pytest

from styleseam.cli import main
from tests.classroom.classes import essay, pack, write
from tests.formats.reading import CASES

HOSTILE = "=1+1 <img src=x>"


@pytest.fixture(scope="module")
def analyze(run):
    return lambda *arguments, **options: run(main, "analyze", "--fast", *arguments, **options)


@pytest.mark.parametrize("platform", ["canvas", "moodle", "blackboard", "turnitin", "classroom"])
def test_each_platforms_download_runs_with_its_earlier_work(analyze, platform):
    folder = CASES / "lms" / platform
    rows = json.loads(analyze(folder / "now", "--known", folder / "earlier", "--json").stdout)
    pupils = sorted(
        ("lee" in row["file"].lower(), ["lee" in name.lower() for name in row["earlier"]])
        for row in rows["submissions"]
        if row["analysis"]["known"]
    )
    assert pupils == [(False, [False]), (True, [True])]


@pytest.mark.parametrize(
    ("case", "people"),
    [("first-name", "ann_lee and ann_wu"), ("two-candidates", "Ortega and Jose Luis Vega")],
)
def test_the_row_of_an_ambiguous_name_names_both_people(analyze, case, people):
    folder = CASES / "lms" / case
    result = json.loads(analyze(folder / "class", "--known", folder / "earlier", "--json").stdout)
    (row,) = [row for row in result["submissions"] if row["writer"] != "Bob"]
    assert (row["earlier"], len(result["unused_earlier"])) == ([], 2)
    assert people in " ".join(row["analysis"]["warnings"])


def test_a_second_run_does_not_read_the_first_ones_outputs(analyze, tmp_path):
    texts = {f"{HOSTILE}.txt": essay(1, 0), "Bo.txt": essay(2, 0), "old.doc": "old"}
    write(tmp_path, texts | {"earlier/Bo.txt": essay(2, 1)})
    asked = [tmp_path, "--known", tmp_path / "earlier", "--json"]
    outputs = ["--html", tmp_path / "r.html", "-o", tmp_path / "t.csv", "--pages", tmp_path / "p"]
    first = json.loads(analyze(*asked, *outputs, status=1).stdout)
    second = json.loads(analyze(*asked, status=1).stdout)
    assert first["submissions"] == second["submissions"]
    assert (len(second["submissions"]), len(second["ignored"])) == (3, 4)
    assert "Bo.txt" in (tmp_path / "p" / "Bo report.html").read_text()
    with (tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {row["File"] for row in rows} == {f"'{HOSTILE}.txt", "Bo.txt", "old.doc"}
    assert (rows[-1]["Verdict"], rows[-1]["Notes"][:11]) == ("not read", "an old .doc")


def test_a_zip_is_a_class_and_a_copy_is_called_one(analyze, tmp_path):
    texts = {"a\x1b[2J.txt": essay(1, 0), "b.txt": essay(1, 0)}
    archive = pack(tmp_path / "class.ZIP", texts)
    assert "a\\x1b[2J.txt and b.txt share 378 words" in analyze(archive).stdout
    result = json.loads(analyze(archive, "--json").stdout)
    (copy,) = result["copies"]
    (pair,) = result["pairs"]
    assert [copy["first"], copy["second"]] == [pair["first"], pair["second"]] == list(texts)
    assert pair["shared_words"] == 378
    (tally,) = [each for each in result["questions"] if each["question"] == "second writer"]
    assert 0 < result["expected_false_alarms"] == tally["expected"]


def test_a_class_in_which_nothing_can_be_judged_says_so(analyze, tmp_path):
    write(tmp_path / "now", {"a.doc": "x", "b.txt": "", "c.txt": "Too short."})
    write(tmp_path / "old", {"b.txt": "Short.", "c.txt": "?"})
    outputs = ["--html", tmp_path / "r.html", "-o", tmp_path / "t.csv"]
    done = analyze(tmp_path / "now", "--known", tmp_path / "old", *outputs, status=1)
    assert done.stdout.startswith("No submission could be judged.")


def test_bad_folders_and_outputs_are_refused(analyze, tmp_path):
    def error(*arguments):
        return analyze(*arguments, status=1).stderr

    assert "holds no files" in error(tmp_path)
    assert "clas: no such file" in error(tmp_path / "clas", "-o", tmp_path / "t.csv")
    assert "clas.zip: cannot read" in error(tmp_path / "clas.zip")
    write(tmp_path, {"a.txt": "Mine.", "b.txt": "Also mine.", "p/a report.html": "Mine too."})
    assert "a.txt: not a folder" in error(tmp_path, "--known", tmp_path / "a.txt")
    assert "is not this command's output" in error(tmp_path, "-o", tmp_path / "a.txt")
    assert "is not this command's output" in error(tmp_path, "--pages", tmp_path / "p")
    assert "is the class itself" in error(tmp_path, "--known", tmp_path)
    analyze(tmp_path, tmp_path / "a.txt", status=2)
    analyze(tmp_path / "a.txt", "--pages", tmp_path / "p", status=2)
    write(tmp_path, {f"{number}.txt": "Text." for number in range(998)})
    assert "has 1,001 files, and the limit is 1,000" in error(tmp_path)
