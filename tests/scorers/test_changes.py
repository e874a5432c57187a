import json

import numpy as np
import pytest
from sklearn.metrics import f1_score

from pan_eval.__main__ import main
from pan_eval.measures import calibration_error, confusion, f1_macro, score


def write(folder, kind, documents):
    folder.mkdir(parents=True, exist_ok=True)
    for number, changes in enumerate(documents, 1):
        (folder / f"{kind}-problem-{number}.json").write_text(json.dumps({"changes": changes}))


@pytest.mark.parametrize(
    ("truth", "given", "value"),
    [([[1, 0, 0], [0, 1]], [[1, 0, 1], [0, 0]], "0.5833333333333333"), ([[0, 0]], [[0, 0]], "0.5")],
)
@pytest.mark.parametrize(
    ("level", "key"),
    [
        ("", "f1_score"),
        ("easy", "task1_f1_score"),
        ("hard", "task3_f1_score"),
        ("dataset2", "task2_f1_score"),
    ],
)
def test_the_official_values(run, tmp_path, truth, given, value, level, key):
    write(tmp_path / "t" / level / "test", "truth", truth)
    write(tmp_path / "p" / level, "solution", given)
    run(main, "changes", "-p", tmp_path / "p", "-t", tmp_path / "t", "-o", tmp_path)
    assert (
        tmp_path / "evaluation.prototext"
    ).read_text() == f'measure{{\n  key: "{key}"\n  value: "{value}"\n}}\n'


def test_every_faulty_solution_is_named_and_its_level_is_not_scored(run, tmp_path):
    for level, given in (("easy", [[0, 1]] * 3), ("hard", [[0, 1], [0]])):
        write(tmp_path / "t" / level, "truth", [[0, 1]] * 3)
        write(tmp_path / "p" / level, "solution", given)
    result = run(main, "changes", "-p", tmp_path / "p", "-t", tmp_path / "t", "--json", status=1)
    assert "solution-problem-2.json: has 1 changes" in result.stderr
    assert "solution-problem-3.json: missing" in result.stderr
    easy = {"f1": 1, "low": 1, "high": 1, "documents": 3, "boundaries": 6}
    assert json.loads(result.stdout)["levels"] == {"easy": easy, "hard": None}


def test_a_download_is_scored_against_the_split_that_was_solved(run, tmp_path):
    write(tmp_path / "medium" / "train", "truth", [[1, 0]] * 5)
    write(tmp_path / "medium" / "validation", "truth", [[0, 1]] * 2)
    write(tmp_path / "p", "solution", [[0, 1]] * 2)
    result = run(main, "changes", "-p", tmp_path / "p", "-t", tmp_path / "medium", "--json")
    assert json.loads(result.stdout)["levels"]["medium"]["f1"] == 1


@pytest.mark.parametrize("seed", range(20))
def test_f1_agrees_with_scikit_learn(seed):
    truth, given = np.random.default_rng(seed).integers(2, size=(2, seed + 1))
    expected = f1_score(truth, given, average="macro", labels=[0, 1], zero_division=0)
    assert f1_macro(confusion(truth, given)) == pytest.approx(expected)


def test_the_interval_resamples_documents_and_not_boundaries():
    result = score([confusion([0, 1] * 500, [0, 1] * 500), confusion([0, 1] * 500, [1, 0] * 500)])
    assert (result.low, result.f1, result.high) == (0, 0.5, 1)


def test_calibration_error_by_hand():
    assert calibration_error([1, 0, 0, 0], [0.95, 0.95, 0.1, 0.1]) == pytest.approx((0.9 + 0.2) / 4)
