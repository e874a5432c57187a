import json
import math
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from pan_eval.__main__ import main
from pan_eval.verification import auc, cllr

CASES = Path(__file__).parents[1] / "fixtures" / "cases"
KEYS = ("auc", "c@1", "f_05_u", "F1", "brier", "overall")


def pan_measures(run, predictions, truth, *options):
    result = json.loads(
        run(main, "verification", "-p", predictions, "-t", truth, "--json", *options).stdout
    )
    return [round(result[key], 3) for key in KEYS]


@pytest.mark.parametrize("values", [[0.9, 0.5, 0.2, 0.7, 0.1], [0.9, None, 0.2, 0.7, 0.1]])
def test_the_official_values(run, tmp_path, values):
    truth = [json.dumps({"id": i, "same": bool(same)}) for i, same in enumerate([1, 1, 0, 0, 1])]
    (tmp_path / "truth.jsonl").write_text("\n".join(truth))
    answers = [json.dumps({"id": i, "value": value}) for i, value in enumerate(values) if value]
    (tmp_path / "answers.jsonl").write_text("\n".join(answers))
    assert pan_measures(run, tmp_path, tmp_path, "-o", tmp_path) == [
        0.5,
        0.48,
        0.455,
        0.5,
        0.68,
        0.523,
    ]
    assert 'key: "auc"\n  value: "0.5"' in (tmp_path / "evaluation.prototext").read_text()


def test_a_value_may_be_a_list_of_one(run):
    assert pan_measures(run, CASES / "list-valued-answers", CASES / "list-valued-answers") == [
        1,
        1,
        1,
        1,
        0.975,
        0.995,
    ]


def test_unusable_answers_are_not_blamed_on_their_ids(run, tmp_path):
    (tmp_path / "answers.jsonl").write_text('{"id": "a", "value": [0.1, 0.9]}')
    result = run(
        main, "verification", "-p", tmp_path, "-t", CASES / "list-valued-answers", status=1
    )
    assert "line 1: the value must be a number" in result.stderr
    assert "holds no usable answers" in result.stderr


@pytest.mark.parametrize(
    ("encoding", "end", "gap"),
    [("utf-8", "\n", " "), ("utf-8-sig", "\r\n", "\t"), ("utf-16", "\r\n\r\n", "  ")],
)
def test_the_lists_of_2013_to_2015(run, tmp_path, encoding, end, gap):
    for name, values in (("truth.txt", "Y y N n Y"), ("Answers.TXT", "0.9 0.5 .2 7e-1 0.1")):
        lines = [f"id {i}{gap}{value}{end}" for i, value in enumerate(values.split())]
        (tmp_path / name).write_bytes("".join(lines).encode(encoding))
    (tmp_path / "answers.jsonl").write_text('{"id": "of another task", "value": 1}')
    assert pan_measures(run, tmp_path, tmp_path) == [0.5, 0.48, 0.455, 0.5, 0.68, 0.523]


def test_a_bad_line_of_a_list_is_named_and_a_table_may_still_be_a_txt(run, tmp_path):
    (tmp_path / "truth.txt").write_text("ID\tLABEL\na\t1\nb\t0\n")
    (tmp_path / "answers.txt").write_text("a 0.9\nb\nb nan\n")
    result = run(main, "verification", "-p", tmp_path, "-t", tmp_path, "--json", status=1)
    assert "line 2: needs a name" in result.stderr
    assert "line 3: the value must be" in result.stderr
    assert json.loads(result.stdout)["c@1"] == 0.75


def test_a_real_submission(run, corpus):
    folder = corpus("pan20-scoring")
    assert pan_measures(run, folder, folder) == [0.969, 0.928, 0.918, 0.936, 0.933, 0.937]


@pytest.mark.parametrize("seed", range(10))
def test_auc_agrees_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    same = [0, 1, *rng.integers(2, size=30)]
    values = rng.integers(5, size=32) / 4
    assert auc(same, values) == pytest.approx(roc_auc_score(same, values))


def test_cllr_by_hand():
    assert cllr([1, 0, 0], [0, 0, 0]) == 1
    assert cllr([1, 0], [1, 1]) == pytest.approx((math.log2(1.1) + math.log2(11)) / 2)
    assert cllr([1, 1], [1, 1]) is None
