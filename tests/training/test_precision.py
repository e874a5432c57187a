"""Training runs in bfloat16 or float32. These tests take the one that this processor does not."""

import pytest
import torch

from tests.training import test_attribution, test_changes, test_verifier
from train.__main__ import main as train
from train.loop import fast_dtype

CPU = torch.device("cpu")


@pytest.fixture(autouse=True)
def other_precision(monkeypatch):
    own = fast_dtype(CPU)
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: own is not torch.bfloat16)
    assert fast_dtype(CPU) is not own


def test_the_default_recipe_learns(run, backbone, download, tmp_path):
    options = [
        "--backbone",
        backbone.name,
        "--depth",
        2,
        "--heads",
        1,
        "--shared-epochs",
        4,
        "--rank",
        2,
    ]
    options += [
        "--batch-size",
        8,
        "--epochs",
        1,
        "--adapt-epochs",
        1,
        "--device",
        "cpu",
        "--threads",
        1,
    ]
    run(train, "changes", "--data", download, "--output", tmp_path / "m", *options)
    assert (
        min(test_changes.scores(run, tmp_path / "m", download, tmp_path / "out")) > 0.75
    )  # chance is 0.5


def test_the_papers_detector_learns(run, backbone, tmp_path):
    test_changes.test_the_papers_experts_and_gate_learn(run, backbone, tmp_path)


def test_the_reports_verifier_learns(run, backbone, tmp_path):
    test_verifier.test_the_reports_recipe_learns_from(
        run, backbone, tmp_path, ("tulip", "mayor"), ["--epochs", 6]
    )


def test_an_incremental_learner_learns(backbone, tmp_path):
    test_attribution.test_fine_tuning_learns_and_then_forgets_unless_it_replays(
        backbone, tmp_path, "FT-E3", True
    )
