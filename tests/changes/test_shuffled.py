import random
from unittest import mock

import numpy as np
import pytest
import torch

from pan_eval.changes import evaluate
from pan_eval.measures import confusion, f1_macro
from styleseam import ChangeDetector, StyleseamError
from styleseam.changes.router import Router
from styleseam.changes.shuffled.network import BLOCKS, _blocks
from styleseam.cli import main as styleseam
from tests.model.folders import parts_of
from tests.synthetic import sentence
from train.__main__ import main as train
from train.corpus.writers import read_writers
from train.shuffled.pool import Pool
from train.shuffled.problems import Shuffler

AUTHORS = np.repeat([0, 1, 0, 2, 0, 1], [6, 5, 4, 1, 5, 6])


def problem(seed, authors=AUTHORS):
    rng = random.Random(seed)
    return [sentence(900 + 3 * seed + author, rng, "kitchen") for author in authors]


@pytest.fixture(scope="module")
def shuffled(tiny_shuffled):
    return ChangeDetector.load(tiny_shuffled, device="cpu")


def test_it_groups_the_sentences_of_unseen_writers(shuffled):
    answers = list(shuffled.predict_many(map(problem, range(12)), hint="hard"))
    assert (
        f1_macro(
            confusion(
                np.tile(np.diff(AUTHORS) != 0, 12), np.concatenate([a.decisions for a in answers])
            )
        )
        > 0.85
    )
    assert answers[0].experts == {"shuffled": 1}
    assert answers[5] == shuffled.predict(problem(5), hint="hard")


@pytest.mark.parametrize(
    "units",
    [
        ["a", "b"],
        ["same"] * 5,
        ["…", "\ufeff", "\ud800", "?" * 5000, "字"],
        problem(0, np.repeat([0, 1], 200)),
    ],
)
def test_any_problem_gets_a_whole_answer(shuffled, units):
    answer = shuffled.predict(units, hint="medium")
    assert len(answer.decisions) == len(units) - 1
    assert np.isfinite(answer.probabilities).all()
    assert any(answer.decisions)


def test_it_is_no_other_expert(shuffled):
    with pytest.raises(StyleseamError, match="this model has shuffled"):
        shuffled.predict(problem(0), level="hard")


def test_the_router_reaches_the_shipped_one_only_on_the_same_backbone(
    full, tiny_everyday, tiny_shuffled, monkeypatch
):
    with mock.patch.object(Router, "route", return_value="shuffled"):
        assert full.predict(problem(0)).experts == {"everyday": 1}
        monkeypatch.setattr("styleseam.model.folder.SHIPPED", tiny_shuffled)
        assert ChangeDetector.load(tiny_everyday, device="cpu").predict(problem(0)).experts == {
            "shuffled": 1
        }


def test_blocks_are_means_of_pairs_around_each_boundary():
    pairs = torch.rand(1, 1, 9, 9, generator=torch.manual_seed(0))
    for at, row in enumerate(_blocks(pairs)[0].unflatten(1, (3, -1)), 1):
        for (back, ahead), found in zip(BLOCKS, row.T, strict=True):
            a, b = slice(max(0, at - back), at), slice(at, at + ahead)
            blocks = [pairs[0, 0, rows, columns] for rows, columns in ((a, a), (b, b), (a, b))]
            assert found.tolist() == pytest.approx(
                [float(x.sum() / x.numel() ** 0.8) for x in blocks], abs=1e-4
            )


def test_drawn_problems_have_the_editions_shape_and_true_labels(writers):
    pool, rng = Pool.of(read_writers([writers]).fit, [], 10**6), random.Random(0)
    owner = {
        row: author for author in pool.authors for scene in author.scenes for row in scene.rows
    }
    drawer = Shuffler(pool.authors, np.array([len(each.split()) for each in pool.sentences]))
    drawn = {
        level: [drawer.draw("generated", level, 60, rng) for _ in range(30)]
        for level in ("medium", "hard")
    }
    for each in drawn["medium"] + drawn["hard"]:
        assert len(set(each.rows)) == len(each.rows)
        assert 2 <= len({owner[row] for row in each.rows}) == len(set(each.authors)) <= 4
        assert each.changes.tolist() == [
            owner[a] is not owner[b] for a, b in zip(each.rows, each.rows[1:], strict=False)
        ]
    assert np.median([each.changes.sum() for each in drawn["medium"]]) == 1
    assert any((each.changes[1:] & each.changes[:-1]).any() for each in drawn["hard"])


def test_the_same_command_trains_on_a_download(run, backbone, download, tmp_path):
    options = [
        "--backbone",
        backbone.name,
        "--depth",
        2,
        "--networks",
        1,
        "--steps",
        150,
        "--threads",
        1,
    ]
    run(train, "shuffled", "--data", download, "--output", tmp_path / "m", *options)
    run(
        styleseam,
        "predict",
        "--model",
        tmp_path / "m",
        "-i",
        download,
        "--split",
        "validation",
        "-o",
        tmp_path / "out",
    )
    assert min(result.f1 for result in evaluate(tmp_path / "out", download).levels.values()) > 0.8
    assert "180 problems" in (tmp_path / "m" / "README.md").read_text()
    assert list(parts_of(tmp_path / "m")) == ["shuffled"]


def test_misuse_gets_one_line(run, writers, tmp_path):
    command = [train, "shuffled", "--output", tmp_path / "m"]
    assert "--data, --writers or both" in run(*command, status=2).stderr
    assert "LEVEL/train" in run(*command, "--data", tmp_path, status=1).stderr
    assert (
        "no genre named verse"
        in run(*command, "--writers", writers, "--genre", "verse", status=1).stderr
    )
