"""What training does with the folders that earlier releases wrote."""

import shutil
from pathlib import Path

import pytest

from tests.synthetic import labelled_pairs, write_csv
from train import ownership
from train.__main__ import main as train
from train.workspace import Workspace

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1"


@pytest.mark.parametrize(
    ("command", "kind"),
    [
        ("verifier --pairs {pairs} --model", "verifier"),
        ("segmentation --writers {writers} --verifier", "verifier"),
        ("changes --data {download} --start", "changes"),
        ("everyday --writers {writers} --start", "changes"),
    ],
)
def test_training_cannot_start_from_format_1(run, writers, download, tmp_path, command, kind):
    pairs = write_csv(tmp_path / "pairs.csv", labelled_pairs(40))
    words = [
        word.format(pairs=pairs, writers=writers, download=download) for word in command.split()
    ]
    result = run(train, *words, FORMAT_1 / kind, "--output", tmp_path / "new", status=1)
    assert f"training cannot start from it; leave out {words[-1]}" in result.stderr
    assert not list(tmp_path.glob("new/*"))


@pytest.mark.parametrize(
    ("name", "subfolders"),
    [
        ("changes", []),
        ("features", []),
        ("verifier", []),
        ("changes-paper", ["easy", "medium", "hard"]),
        ("verifier-paper", ["encoder"]),
    ],
)
def test_a_released_folder_can_be_the_output(tmp_path, name, subfolders):
    copy = shutil.copytree(FORMAT_1 / name, tmp_path / "model")
    (copy / "notes.txt").write_text("Mine.")
    writes = ownership.model_with_transformers(subfolders)
    assert Workspace.open(copy, None, "cpu", 1, 0, writes=writes).output == copy
