import json
import math

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from pan_eval.__main__ import main
from pan_eval.verification import auc, cllr

KEYS = ("auc", "c@1", "f_05_u", "F1", "brier", "overall")


def pan_measures(run, predictions, truth, *options):
    result = json.loads(run(main, "verification", "-p", predictions, "-t", truth, "--json", *options).stdout)
    return [round(result[key], 3) for key in KEYS]


@pytest.mark.parametrize("values", [[0.9, 0.5, 0.2, 0.7, 0.1], [0.9, None, 0.2, 0.7, 0.1]])
def test_the_official_values(run, tmp_path, values):
    truth = [json.dumps({"id": i, "same": bool(same)}) for i, same in enumerate([1, 1, 0, 0, 1])]
    (tmp_path / "truth.jsonl").write_text("\n".join(truth))
    answers = [json.dumps({"id": i, "value": value}) for i, value in enumerate(values) if value]
    (tmp_path / "answers.jsonl").write_text("\n".join(answers))
    assert pan_measures(run, tmp_path, tmp_path, "-o", tmp_path) == [0.5, 0.48, 0.455, 0.5, 0.68, 0.523]
    assert 'key: "auc"\n  value: "0.5"' in (tmp_path / "evaluation.prototext").read_text()


def test_a_real_submission(run, corpus):
    folder = corpus("pan20-scoring")
    assert pan_measures(run, folder, folder) == [0.969, 0.928, 0.918, 0.936, 0.933, 0.937]


@pytest.mark.parametrize("seed", range(10))
def test_auc_agrees_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    same, values = [0, 1, *rng.integers(2, size=30)], rng.integers(5, size=32) / 4
    assert auc(same, values) == pytest.approx(roc_auc_score(same, values))


def test_cllr_by_hand():
    assert cllr([1, 0, 0], [0, 0, 0]) == 1
    assert cllr([1, 0], [1, 1]) == pytest.approx((math.log2(1.1) + math.log2(11)) / 2)
    assert cllr([1, 1], [1, 1]) is None
