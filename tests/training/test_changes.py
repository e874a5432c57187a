import itertools
import json
import math
import random
import re
import shutil

import numpy as np
import pytest
import torch

from pan_eval.changes import evaluate
from pan_eval.measures import confusion, f1_macro
from styleseam import ChangeDetector
from styleseam.changes.gate import Gate
from styleseam.cli import main as styleseam
from styleseam.model.loader import Model
from tests.synthetic import LEVELS, SUBJECTS
from train.__main__ import main as train
from train.changes.calibration import best_threshold
from train.changes.gating import GateExample, gate_loss
from train.changes.paper_recipe import Settings, added_pairs
from train.corpus.problems import Problem, read_split, read_splits


def scores(run, model, download, out):
    run(styleseam, "predict", "--model", model, "-i", download, "--split", "validation", "-o", out)
    return [result.f1 for result in evaluate(out, download).levels.values()]


def test_a_tiny_ensemble_learns(run, tiny_changes, download, tmp_path):
    assert (
        min(scores(run, tiny_changes, download, tmp_path)) > 0.85
    )  # never saying "change" scores about 0.4
    part = Model.load(tiny_changes).part("changes")
    ups = [part.arrays[f"top.{level}.1.output.dense.up"] for level in ("easy", "hard")]
    assert ups[0].any()
    assert not np.array_equal(*ups)
    assert "Seed 0" in (tiny_changes / "README.md").read_text(encoding="utf-8")


def write_cued(root):
    """Each level has its own subject, and its own word that opens a new author's run."""
    rng, cues = random.Random(0), dict(zip(LEVELS, ("but", "upon", "while"), strict=True))
    for level, split, number in itertools.product(LEVELS, ("train", "validation"), range(1, 31)):
        words = rng.choices([*cues.values()], k=9)
        folder = root / level / split
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"problem-{number}.txt").write_text(
            "\n".join(f"the {' '.join(SUBJECTS[level][:3])} {word}" for word in words)
        )
        changes = [int(word == cues[level]) for word in words[1:]]
        (folder / f"truth-problem-{number}.json").write_text(json.dumps({"changes": changes}))
    return root


def test_the_papers_experts_and_gate_learn(run, backbone, tmp_path):
    data, model = write_cued(tmp_path / "data"), tmp_path / "m"
    options = [
        "--backbone",
        backbone.name,
        "--batch-size",
        16,
        "--epochs",
        8,
        "--learning-rate",
        3e-3,
    ]
    options += [
        "--gate-epochs",
        10,
        "--gate-learning-rate",
        1e-2,
        "--level-weight",
        1,
        "--no-augment",
    ]
    run(
        train,
        "changes",
        "--recipe",
        "paper",
        "--data",
        data,
        "--output",
        model,
        "--threads",
        1,
        *options,
    )
    detector, validation = (
        ChangeDetector.load(model, device="cpu", threads=1),
        read_split(data, "validation"),
    )

    def f1(level, expert):
        documents = [document for document in validation if document.level == level]
        said = [
            each.decisions
            for each in detector.predict_many((d.units for d in documents), level=expert)
        ]
        return f1_macro(
            confusion(np.concatenate([d.changes for d in documents]), np.concatenate(said))
        )

    for level, other in zip(LEVELS, [*LEVELS[1:], LEVELS[0]], strict=True):
        assert f1(level, level) > 0.9  # chance is 0.5
        assert f1(level, None) > 0.9
        assert f1(level, other) < 0.6  # so it was the gate that found the right expert
    part = Model.load(model).part("changes")
    assert [part.arrays[f"gate.layers.{i}.weight"].shape for i in (0, 3)] == [
        (128, 3 * 32),
        (3, 128),
    ]


def test_the_papers_baselines_are_scored_in_the_card(run, backbone, download, tmp_path):
    options = [
        "--backbone",
        backbone.name,
        "--epochs",
        1,
        "--gate-epochs",
        1,
        "--batch-size",
        32,
        "--baselines",
    ]
    run(
        train,
        "changes",
        "--recipe",
        "paper",
        "--data",
        download,
        "--output",
        tmp_path / "m",
        "--threads",
        1,
        *options,
    )
    row = re.search(
        r"AdaBoost on linguistic features(.*)",
        (tmp_path / "m" / "README.md").read_text(encoding="utf-8"),
    )
    assert [float(score) > 0.6 for score in re.findall(r"[\d.]+", row[1])] == [
        True
    ] * 3  # chance is 0.5


def test_the_papers_settings_are_the_defaults():
    s = Settings()
    assert (s.epochs, s.batch_size, s.learning_rate, s.weight_decay, s.level_weight) == (
        10,
        4,
        5e-4,
        0.05,
        0.001,
    )
    assert ["ernie-2.0" in s.source(level) for level in ("easy", "medium", "hard")] == [
        True,
        False,
        True,
    ]


def test_augmentation_on_the_papers_example():
    document = Problem(
        "c", "easy", tuple(f"s{i}" for i in range(1, 11)), (0, 0, 1, 0, 0, 0, 0, 1, 0)
    )
    pairs = added_pairs(document)
    assert [pair.texts for pair in pairs] == [
        ("s2", "s4"),
        ("s5", "s9"),
        ("s6", "s9"),
        ("s7", "s9"),
    ]
    assert {(pair.change, pair.level) for pair in pairs} == {(1, "easy")}


def test_the_gates_loss_is_the_papers():
    torch.manual_seed(0)
    gate, states, both = Gate(4, 3), torch.randn(4), torch.randn(3, 2)
    weights = gate(states).exp()
    expected = -(weights @ both).log_softmax(0)[1] - 0.001 * weights[2].log()
    example = GateExample(states, (both[:, 1] - both[:, 0])[None], torch.ones(1), 2)
    assert gate_loss(gate, [example], 0.001).item() == pytest.approx(expected.item())


def test_rare_changes_get_a_lower_threshold():
    probabilities = np.random.default_rng(0).beta(0.5, 3, 5000)
    assert math.log(0.15 / 0.85) < best_threshold(probabilities) < -0.3
    assert best_threshold(1 - probabilities) == pytest.approx(-best_threshold(probabilities))


def test_an_extra_edition_loses_what_it_shares_with_validation(download, tmp_path):
    shared = "This sentence is long enough to say which thread it came from."
    data = shutil.copytree(download, tmp_path / "main")
    for folder, number, text in [
        (data / "easy/validation", 99, f"{shared}\nb"),
        (tmp_path / "extra/hard/train", 1, f"a\n{shared} More."),
        (tmp_path / "extra/hard/train", 2, "a\nb"),
    ]:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"problem-{number}.txt").write_text(text)
        (folder / f"truth-problem-{number}.json").write_text(json.dumps({"changes": [1]}))
    splits = read_splits(data, [tmp_path / "extra"], limit=None, extra_limit=None)
    assert [d.units for d in splits.fit + splits.held_out if d.corpus == "extra"] == [("a", "b")]
    assert not {d.units for d in splits.fit} & {
        d.units for d in splits.held_out + splits.validation
    }


def test_misuse_gets_one_line(run, download, tmp_path):
    result = run(train, "changes", "--data", tmp_path, "--output", tmp_path / "m", status=1)
    assert "easy/train" in result.stderr
    result = run(
        train, "changes", "--data", download, "--output", tmp_path / "m", "--gate-size", 9, status=1
    )
    assert "--gate-size does not apply to the default recipe" in result.stderr
