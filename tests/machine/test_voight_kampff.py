import json
import random

import pytest

from pan_eval.__main__ import main as pan_eval
from pan_eval.machine import measures
from styleseam.cli import main
from tests.synthetic import machine_passage, passage
from train.__main__ import main as train


def lines_of(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def labelled(count):
    rng = random.Random(0)
    rows = []
    for number in range(count):
        label = number % 2
        text = machine_passage(rng) if label else passage(900 + number, rng, 30)
        genre = ("essays", "news")[number // 2 % 2]
        rows.append({"id": f"t{number}", "text": text, "label": label, "genre": genre})
    return rows


def scores_in(folder):
    (file,) = folder.glob("*.jsonl")
    return {row["id"]: row["label"] for row in map(json.loads, file.read_text().splitlines())}


@pytest.fixture
def dataset(tmp_path):
    (tmp_path / "in").mkdir()
    path = tmp_path / "in" / "dataset.jsonl"
    path.write_text(lines_of(labelled(6)))
    return path


def test_the_folder_the_file_and_pans_own_command_give_one_file_of_scores(
    run, tiny_machine, dataset, tmp_path
):
    forms = {
        "folder": ["-i", dataset.parent, "-o"],
        "file": ["-i", dataset, "-o"],
        "places": [dataset],
    }
    for name, arguments in forms.items():
        run(main, "predict", "--model", tiny_machine, *arguments, tmp_path / name)
        assert [path.name for path in (tmp_path / name).iterdir()] == ["predictions.jsonl"]
    scores = scores_in(tmp_path / "folder")
    assert scores == scores_in(tmp_path / "file") == scores_in(tmp_path / "places")
    assert [score > 0.5 for score in scores.values()] == [False, True] * 3

    output = tmp_path / "scored"
    run(pan_eval, "machine", "-p", tmp_path / "folder", "-t", dataset, "-o", output)
    scored = json.loads((output / "evaluation.json").read_text())
    assert list(scored) == ["roc-auc", "brier", "c@1", "f1", "f05u", "mean"]
    assert scored["roc-auc"] == scored["f1"] == 1


def test_a_bad_line_is_named_and_no_score_depends_on_the_other_texts(
    run, tiny_machine, dataset, tmp_path
):
    run(main, "predict", "--model", tiny_machine, dataset, tmp_path / "all")
    kept = labelled(6)[3]
    odd = [{"id": "short", "text": "Too few words."}, {"id": "none", "text": None}, {"text": "x"}]
    dataset.write_text("{not json\n" + lines_of([*odd, kept]), encoding="utf-8-sig")
    result = run(main, "predict", "--model", tiny_machine, dataset, tmp_path / "some", status=1)
    assert [f"line {number}:" in result.stderr for number in range(1, 6)] == [1, 0, 1, 1, 0]
    expected = {"short": 0.5, "none": 0.5, "t3": scores_in(tmp_path / "all")["t3"]}
    assert scores_in(tmp_path / "some") == expected


def test_a_file_of_the_users_is_not_replaced(run, tiny_machine, dataset, tmp_path):
    own = tmp_path / "predictions.jsonl"
    own.write_text("my notes\n")
    run(main, "predict", "--model", tiny_machine, dataset, tmp_path, status=1)
    assert own.read_text() == "my notes\n"


def test_the_measures_worked_by_hand():
    found = measures([1, 1, 0, 0, 1], [0.9, 0.5, 0.2, 0.7, 0.1])
    expected = {"roc-auc": 0.5, "brier": 0.68, "c@1": 0.48, "f1": 0.4, "f05u": 1.25 / 2.75}
    assert found == pytest.approx(expected | {"mean": sum(expected.values()) / 5})


def test_pans_training_file_trains_a_part(run, backbone, dataset, tmp_path):
    (tmp_path / "train.jsonl").write_text(lines_of(labelled(60)))
    options = ["--backbone", backbone.name, "--depth", 2, "--threads", 1]
    run(train, "machine", "--data", tmp_path / "train.jsonl", "--output", tmp_path / "m", *options)
    run(main, "predict", "--model", tmp_path / "m", dataset, tmp_path / "out")
    assert [score > 0.5 for score in scores_in(tmp_path / "out").values()] == [False, True] * 3


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([{"text": "Some words.", "label": "robot"}], "line 1: the label must be"),
        ([row | {"genre": "one"} for row in labelled(8)], "people's texts in two sources"),
    ],
)
def test_unusable_training_data_gets_one_line(run, backbone, tmp_path, rows, cause):
    (tmp_path / "train.jsonl").write_text(lines_of(rows))
    options = ["--data", tmp_path / "train.jsonl", "--backbone", backbone.name, "--depth", 2]
    assert cause in run(train, "machine", *options, "--output", tmp_path / "m", status=1).stderr
