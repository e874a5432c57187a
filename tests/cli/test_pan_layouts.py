import json
import os
import random
import shutil
from pathlib import Path
from unittest import mock

import pytest

from pan_eval.__main__ import main as pan_eval
from styleseam import Verifier
from tests.synthetic import passage, sentence


def solutions(folder):
    return {
        p.relative_to(folder).as_posix(): json.loads(p.read_text())["changes"]
        for p in folder.rglob("*.json")
    }


def test_datasets_keep_their_folders(tiny, cases, tmp_path):
    tiny("predict", "-i", cases / "pan22-datasets" / "in", "-o", tmp_path)
    assert solutions(tmp_path) == {f"dataset{n}/solution-problem-1.json": [1] for n in (1, 2)}


@pytest.mark.parametrize(
    ("inside", "folder", "level"),
    [("", "dataset1/", "easy"), ("pan23-multi-author-analysis-dataset1", "", "all")],
)
def test_2023s_download_is_solved_and_scored_by_split(
    tiny, run, cases, tmp_path, inside, folder, level
):
    data = cases / "pan23-split" / inside
    assert "--split" in tiny("predict", "-i", data, "-o", tmp_path, status=1).stderr
    tiny("predict", "-i", data, "-o", tmp_path, "--split", "validation")
    assert solutions(tmp_path) == {f"{folder}solution-problem-1.json": [1]}
    scored = run(pan_eval, "changes", "-p", tmp_path, "-t", data, "--split", "validation", "--json")
    assert json.loads(scored.stdout)["levels"][level]["documents"] == 1


def test_only_a_levels_folder_rules_out_one_author(tiny, tmp_path):
    rng = random.Random(0)
    texts = [
        "\n".join(sentence(writer, rng, "hard") for _ in range(8)) for writer in range(900, 906)
    ]
    for folder in ("easy/test", "dataset3", "plain"):
        (tmp_path / "in" / folder).mkdir(parents=True)
        for number, text in enumerate(texts):
            (tmp_path / "in" / folder / f"problem-{number}.txt").write_text(text)
    tiny("predict", "-i", tmp_path / "in", "-o", tmp_path / "out", "--level", "everyday")
    unchanged = [name for name, changes in solutions(tmp_path / "out").items() if not any(changes)]
    assert {Path(name).parent for name in unchanged} == {Path()}


@pytest.fixture
def folders(tmp_path):
    """Verification problems as in 2013-15, with one, two and three known texts."""
    rng = random.Random(0)
    for number, writer in enumerate([901, 902, 901], 1):
        (folder := tmp_path / "in" / f"EN00{number}").mkdir(parents=True)
        for i in range(number):
            (folder / f"known0{i}.txt").write_text(passage(901, rng, 2), encoding="utf-8-sig")
        (folder / "Unknown.TXT").write_text(passage(writer, rng, 2), encoding="utf-16")
    (tmp_path / "in" / "truth.txt").write_bytes(b"EN001 Y\r\nEN002 N\r\nEN003 Y\r\n")
    return tmp_path / "in"


def answers(folder):
    return {
        name: float(value)
        for name, value in map(str.split, (folder / "answers.txt").read_text().splitlines())
    }


def test_each_folders_known_texts_are_taken_together(tiny, tiny_model, run, folders, tmp_path):
    tiny("predict", "-i", folders, "-o", tmp_path / "out")
    verifier = Verifier.load(tiny_model, device="cpu")
    expected = {
        folder.name: verifier.verify(
            list(folder.glob("known*")), folder / "Unknown.TXT"
        ).probability
        for folder in folders.glob("EN*")
    }
    assert answers(tmp_path / "out") == pytest.approx(expected, abs=1e-6)
    scored = json.loads(
        run(pan_eval, "verification", "-p", tmp_path / "out", "-t", folders, "--json").stdout
    )
    errors = [expected[name] - same for name, same in {"EN001": 1, "EN002": 0, "EN003": 1}.items()]
    assert scored["brier"] == pytest.approx(1 - sum(error**2 for error in errors) / 3, abs=1e-5)
    tiny("predict", "-i", folders / "EN002", "-o", tmp_path / "one")
    assert list(answers(tmp_path / "one")) == ["EN002"]


def test_a_bad_folder_gets_one_line_and_the_rest_are_answered(tiny, folders, tmp_path):
    (folders / "EN001" / "Unknown.TXT").unlink()
    (folders / "EN002" / "known01.txt").write_bytes(b"\0\1\2")
    (folders / "private").mkdir()

    def listed(path, real=os.scandir):
        if Path(path).name == "private":
            raise PermissionError(13, "Permission denied", path)
        return real(path)

    with mock.patch("os.scandir", listed):
        printed = tiny("predict", "-i", folders, "-o", tmp_path / "out", status=1).stderr
    for message in (
        "EN001: needs one unknown.txt",
        "known01.txt: not text",
        "private: cannot list",
    ):
        assert printed.count(message) == 1
    assert list(answers(tmp_path / "out")) == ["EN003"]


def test_two_folders_of_one_name_are_refused(tiny, folders, tmp_path):
    shutil.copytree(folders / "EN001", folders / "pan-test" / "EN001")
    assert "same id" in tiny("predict", "-i", folders, "-o", tmp_path / "out", status=1).stderr
    tiny("predict", "-i", folders, "-o", tmp_path / "out", "--split", "test")
    assert list(answers(tmp_path / "out")) == ["EN001"]


def test_answers_go_on_from_the_last_whole_line(tiny, folders, tmp_path):
    target = tmp_path / "out" / "answers.txt"
    with mock.patch("styleseam.cli.resuming.Unfinished.finish", side_effect=KeyboardInterrupt):
        tiny("predict", "-i", folders, "-o", target.parent, status=1)
    rest = target.read_text().partition("\n")[2]
    target.write_text(f"EN001 0.123456\n{rest[:9]}")
    tiny("predict", "-i", folders, "-o", target.parent)
    assert target.read_text() == f"EN001 0.123456\n{rest}"


def test_someone_elses_answers_are_not_replaced(tiny, folders, tmp_path):
    (tmp_path / "answers.txt").write_text("Question 1: b\n")
    assert (
        "not this command's output"
        in tiny("predict", "-i", folders, "-o", tmp_path, status=1).stderr
    )
    assert (tmp_path / "answers.txt").read_text() == "Question 1: b\n"
