"""A released model folder names its damage, and any question that it cannot answer."""

import json
import shutil
from pathlib import Path

import pytest

from styleseam import ChangeDetector, StyleseamError, Verifier
from tests.guard.probes import ARCHIVE_2, STORED
from tests.synthetic import labelled_pairs, mixed_text

WHERE = {"backbone": STORED / "backbone", "device": "cpu"}
GONE = object()


def edited(tmp_path, name, keys, value):
    folder = shutil.copytree(STORED / name, tmp_path / name)
    part = config = json.loads((folder / "config.json").read_text())
    *outer, last = keys.split(".")
    for key in outer:
        part = part[key]
    part[last] = value
    if value is GONE:
        del part[last]
    (folder / "config.json").write_text(json.dumps(config))
    return folder


@pytest.mark.parametrize(
    ("name", "keys", "value"),
    [
        ("changes", "format_version", "1"),
        ("changes", "sha256", GONE),
        ("changes", "recipe", "defaukt"),
        ("changes", "backbone.depth", None),
        ("changes", "shape.width", 33),
        ("changes", "shape.heads", 2),
        ("changes", "shape.levels", ["easy", "hard"]),
        ("changes", "shape.adapted", ["easy"]),
        ("changes", "everyday", GONE),
        ("changes", "everyday.shape.adapted", []),
        ("changes", "everyday.rules.cut", ["1"]),
        ("changes", "everyday.verifier.families", ["words"]),
        ("changes-paper", "gate_size", 12),
        ("verifier", "threshold", GONE),
        ("verifier", "families", ["wards"]),
        ("verifier-paper", "max_tokens", "many"),
    ],
)
def test_a_damaged_config_is_named(tmp_path, name, keys, value):
    load = ChangeDetector.load if name.startswith("changes") else Verifier.load
    with pytest.raises(
        StyleseamError, match=rf'damaged \("{keys.rpartition(".")[2]}" in config.json'
    ):
        load(edited(tmp_path, name, keys, value), **WHERE)


def test_any_edit_to_a_format_2_config_is_damage(tmp_path):
    shutil.unpack_archive(ARCHIVE_2, tmp_path)
    folder = tmp_path / "verifier"
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config, sort_keys=True), encoding="utf-16")
    Verifier.load(folder, backbone=tmp_path / "backbone")
    config["encoder"]["kept"].reverse()
    (folder / "config.json").write_text(json.dumps(config))
    with pytest.raises(StyleseamError, match=r"damaged \(config.json does not match"):
        Verifier.load(folder, backbone=tmp_path / "backbone")


@pytest.mark.parametrize("harm", [lambda path: path.write_bytes(b"short"), Path.unlink])
def test_damaged_weights_get_one_line(tmp_path, harm):
    folder = shutil.copytree(STORED / "verifier", tmp_path / "verifier")
    harm(folder / "model.safetensors")
    with pytest.raises(StyleseamError, match=r"verifier: the model folder is damaged \(.*model"):
        Verifier.load(folder, **WHERE)


@pytest.mark.parametrize(
    "option", [{"fast": True}, {"prior": 0.2}, {"known": "Earlier."}, {"reference": []}]
)
def test_a_format_1_detector_refuses_what_it_cannot_answer(option):
    with pytest.raises(StyleseamError, match="takes no prior"):
        ChangeDetector.load(STORED / "changes", **WHERE).analyze(mixed_text(), **option)


def test_a_format_1_verifier_refuses_a_reference():
    texts = [pair[0] for pair in labelled_pairs(25)]
    reference = [(f"w{number}", text) for number, text in enumerate(texts)]
    with pytest.raises(StyleseamError, match="a reference needs a verifier with a style encoder"):
        Verifier.load(STORED / "verifier", **WHERE).verify(*texts[:2], reference=reference)
