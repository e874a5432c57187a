import os
from pathlib import Path
from unittest import mock

import pytest
from click.testing import CliRunner
from threadpoolctl import threadpool_limits

from styleseam import ChangeDetector, Verifier
from styleseam.trunk.backbone import pin
from tests import synthetic
from tests.model.folders import parts_of, saved
from train.__main__ import main as train_main

TRIALS = {(25, 25): 60, (60, 60): 60, (130, 110): 60, (300, 200): 60}


@pytest.fixture(scope="session", autouse=True)
def own_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STYLESEAM_CACHE", str(tmp_path_factory.mktemp("graphs")))
        patch.delenv("TIRA_INPUT_DATASET", raising=False)
        patch.delenv("TIRA_OUTPUT_DIR", raising=False)
        yield


@pytest.fixture(scope="session", autouse=True)
def one_blas_thread():
    """The workers fill the cores already, and BLAS's threads would spin while they wait."""
    with threadpool_limits(1, "blas"):
        yield


@pytest.fixture(scope="session")
def run():
    """Runs a command, and lets any exception that a user would see as a traceback fail the test."""

    def invoke(command, *arguments, status=0, **options):
        result = CliRunner().invoke(
            command, [str(each) for each in arguments], catch_exceptions=False, **options
        )
        assert result.exit_code == status, result.output
        return result

    return invoke


@pytest.fixture(scope="session")
def corpus():
    def find(name):
        folder = Path(os.environ.get("STYLESEAM_DATA", "no data"), name)
        if not folder.is_dir():
            pytest.skip(f"needs the {name} corpus in the folder that STYLESEAM_DATA names")
        return folder

    return find


@pytest.fixture(scope="session")
def backbone(tmp_path_factory):
    return pin(str(synthetic.write_backbone(tmp_path_factory.mktemp("backbone"))), depth=2)


@pytest.fixture(scope="session")
def download(tmp_path_factory):
    return synthetic.write_download(tmp_path_factory.mktemp("download"))


@pytest.fixture(scope="session")
def tiny_changes(tmp_path_factory, run, download, backbone):
    folder = tmp_path_factory.mktemp("tiny") / "changes"
    options = [
        "--backbone",
        backbone.name,
        "--depth",
        2,
        "--heads",
        2,
        "--shared-epochs",
        8,
        "--rank",
        2,
    ]
    options += ["--batch-size", 8, "--epochs", 1, "--adapt-epochs", 1]
    run(train_main, "changes", "--data", download, "--output", folder, "--threads", 1, *options)
    return folder


@pytest.fixture(scope="session")
def detector(tiny_changes):
    return ChangeDetector.load(tiny_changes, device="cpu")


@pytest.fixture(scope="session")
def writers(tmp_path_factory):
    return synthetic.write_writers(tmp_path_factory.mktemp("writers"))


@pytest.fixture(scope="session")
def tiny_features(tmp_path_factory, run):
    writers = synthetic.write_writers(tmp_path_factory.mktemp("many"), 200)
    folder = tmp_path_factory.mktemp("tiny") / "features"
    with mock.patch("train.attribution.features.LINEUPS", 120):
        run(
            train_main,
            "features",
            "--writers",
            writers,
            "--output",
            folder,
            "--size",
            600,
            "--threads",
            1,
        )
    return folder


@pytest.fixture(scope="session")
def tiny_everyday(tmp_path_factory, run, writers, download, tiny_changes, tiny_verifier):
    folder = tmp_path_factory.mktemp("tiny") / "everyday"
    options = [
        "--start",
        tiny_changes,
        "--verifier",
        tiny_verifier,
        "--documents",
        500,
        "--held-out",
        200,
        "--heads",
        1,
    ]
    run(
        train_main,
        "everyday",
        "--writers",
        writers,
        "--data",
        download,
        "--output",
        folder,
        "--threads",
        1,
        *options,
    )
    return folder


@pytest.fixture(scope="session")
def storytellers(tmp_path_factory):
    return synthetic.write_storytellers(tmp_path_factory.mktemp("storytellers"))


@pytest.fixture(scope="session")
def tiny_shuffled(tmp_path_factory, run, storytellers, backbone):
    folder = tmp_path_factory.mktemp("tiny") / "shuffled"
    options = ["--backbone", backbone.name, "--depth", 2, "--steps", 90, "--threads", 1]
    options += ["--sentence-encoder", backbone.name, "--chain-encoder", backbone.name]
    with (
        mock.patch("train.shuffled.learning.THRESHOLD_BATCHES", 12),
        mock.patch("train.shuffled.problems.BATCH_PROBLEMS", (2, 4)),
        mock.patch("train.shuffled.gating.PROBLEMS", 60),
        mock.patch("train.shuffled.gating.SUBJECT_SCALE", 200),  # This backbone's vary little.
    ):
        run(train_main, "shuffled", "--writers", storytellers, "--output", folder, *options)
    return folder


@pytest.fixture(scope="session")
def tiny_classroom(tmp_path_factory, run, tiny_everyday):
    writers = synthetic.write_writers(tmp_path_factory.mktemp("many"), 120)
    folder = tmp_path_factory.mktemp("tiny") / "classroom"
    options = ["--segmenter", tiny_everyday, "--classes", 8, "--threads", 1]
    with mock.patch.multiple("train.classroom.chance", CLASSES=1, SHORTEST=100):
        run(train_main, "classroom", "--writers", writers, "--output", folder, *options)
    return folder


@pytest.fixture(scope="session")
def full(tiny_everyday):
    return ChangeDetector.load(tiny_everyday, device="cpu")


@pytest.fixture(scope="session")
def tiny_verifier(tmp_path_factory, run, writers, backbone):
    folder = tmp_path_factory.mktemp("tiny") / "verifier"
    options = [
        "--backbone",
        backbone.name,
        "--depth",
        2,
        "--groups",
        100,
        "--rank",
        2,
        "--networks",
        1,
        "--epochs",
        3,
    ]
    with mock.patch.dict("train.verifier.trials.LENGTHS", TRIALS, clear=True):
        run(
            train_main,
            "verifier",
            "--writers",
            writers,
            "--output",
            folder,
            "--threads",
            1,
            *options,
        )
    return folder


@pytest.fixture(scope="session")
def verifier(tiny_verifier):
    return Verifier.load(tiny_verifier, device="cpu")


@pytest.fixture(scope="session")
def tiny_machine(tmp_path_factory, run, backbone):
    data = synthetic.write_labelled(tmp_path_factory.mktemp("labelled"), 30)
    folder = tmp_path_factory.mktemp("tiny") / "machine"
    options = ["--backbone", backbone.name, "--depth", 2, "--threads", 1]
    with mock.patch("train.wording.ITERATIONS", 8):
        run(train_main, "machine", "--data", data, "--output", folder, *options)
    return folder


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory, tiny_verifier, tiny_everyday, tiny_machine):
    """Returns one folder that answers `predict`, `analyze` and `verify`."""
    parts = parts_of(tiny_verifier) | parts_of(tiny_everyday) | parts_of(tiny_machine)
    return saved(tmp_path_factory.mktemp("tiny") / "model", parts)


@pytest.fixture(scope="session")
def tiny_paper_changes(tmp_path_factory, run, backbone):
    """Returns a detector of the paper's recipe, which runs but has hardly been trained."""
    download = synthetic.write_download(tmp_path_factory.mktemp("few"), train=4, validation=2)
    folder = tmp_path_factory.mktemp("tiny") / "changes-paper"
    options = ["--recipe", "paper", "--backbone", backbone.name, "--epochs", 1, "--no-augment"]
    options += ["--gate-epochs", 1]
    run(train_main, "changes", "--data", download, "--output", folder, "--threads", 1, *options)
    return folder


@pytest.fixture(scope="session")
def tiny_paper_verifier(tmp_path_factory, run, backbone):
    """Returns a verifier of the paper's recipe, which runs but has hardly been trained."""
    scratch = tmp_path_factory.mktemp("tiny")
    pairs = synthetic.write_csv(scratch / "pairs.csv", synthetic.labelled_pairs(60))
    folder = scratch / "verifier-paper"
    options = ["--recipe", "paper", "--backbone", backbone.name, "--epochs", 1]
    run(train_main, "verifier", "--pairs", pairs, "--output", folder, "--threads", 1, *options)
    return folder
