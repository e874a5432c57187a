import json
import os
import shutil
from pathlib import Path
from unittest import mock

import pytest
from safetensors.numpy import load_file, save_file

from styleseam import ChangeDetector, StyleseamError, Verifier, model_folder
from styleseam.trunk import content
from styleseam.trunk.backbone import Backbone

STORED = Path(__file__).parent / "fixtures" / "format-1"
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


def test_any_edit_to_a_format_2_config_is_damage(tiny_verifier, tmp_path):
    folder = shutil.copytree(tiny_verifier, tmp_path / "model")
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config, sort_keys=True), encoding="utf-16")
    Verifier.load(folder)
    config["encoder"]["kept"].reverse()
    (folder / "config.json").write_text(json.dumps(config))
    with pytest.raises(StyleseamError, match=r"damaged \(config.json does not match"):
        Verifier.load(folder)


@pytest.mark.parametrize("bug", [TypeError, KeyError, ValueError, RuntimeError])
def test_our_own_bug_is_not_called_damage(bug):
    with (
        mock.patch("styleseam.changes.ensemble.Ensemble.new_gate", side_effect=bug),
        pytest.raises(bug),
    ):
        ChangeDetector.load(STORED / "changes", **WHERE)


@pytest.fixture
def trained(tmp_path):
    """A newly saved verifier, and the folder of its backbone."""
    backbone = shutil.copytree(STORED / "backbone", tmp_path / "backbone")
    old = model_folder.read(
        edited(tmp_path, "verifier", "backbone.name", str(backbone)), "verifier"
    )
    model_folder.save(tmp_path / "new", "verifier", old.config, old.arrays, old.version)
    return tmp_path / "new", backbone


def other_weights(folder):
    """Of the same size and date, so that only the content tells."""
    path = folder / "model.safetensors"
    status, data = path.stat(), bytearray(path.read_bytes())
    start = 8 + int.from_bytes(data[:8], "little")
    data[
        start
        + json.loads(data[8:start])["roberta.encoder.layer.0.output.dense.weight"]["data_offsets"][
            0
        ]
    ] ^= 1
    path.write_bytes(data)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def other_vocabulary(folder):
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    vocabulary = tokenizer["model"]["vocab"]
    vocabulary["a"], vocabulary["b"] = vocabulary["b"], vocabulary["a"]
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))


@pytest.mark.parametrize("change", [other_weights, other_vocabulary])
def test_another_backbone_of_the_same_width_is_refused(trained, change):
    model, backbone = trained
    Verifier.load(model, device="cpu")
    change(backbone)
    for named in (None, backbone):
        with pytest.raises(StyleseamError, match=r"not the backbone that .* was trained on"):
            Verifier.load(model, device="cpu", backbone=named)
    Verifier.load(model, **WHERE)


def test_a_copy_saved_another_way_is_the_same_backbone(trained):
    model, backbone = trained
    arrays = load_file(backbone / "model.safetensors")
    arrays = {
        name.removeprefix("roberta."): value
        for name, value in arrays.items()
        if "lm_head" not in name
    }
    save_file(arrays, backbone / "model.safetensors")
    tokenizer = json.loads((backbone / "tokenizer.json").read_bytes())
    tokenizer["model"]["merges"] = [" ".join(merge) for merge in tokenizer["model"]["merges"]]
    (backbone / "tokenizer.json").write_text(json.dumps(tokenizer))
    Verifier.load(model, device="cpu")


def test_the_shipped_models_know_their_backbone_without_the_hub():
    with (
        mock.patch.object(Backbone, "_cached", side_effect=AssertionError),
        pytest.raises(StyleseamError, match="not the"),
    ):
        Verifier.load(**WHERE)


def test_the_digest_that_models_store_never_changes_and_is_worked_out_once(tmp_path, monkeypatch):
    monkeypatch.setattr(content, "SETTLED_NS", -(10**9))
    backbone = shutil.copytree(STORED / "backbone", tmp_path / "backbone")
    with mock.patch.object(content, "_weights", wraps=content._weights) as read:
        digests = {content.digest(backbone, 4) for _ in range(2)}
    assert digests == {"3479eaea2a389bb05beba4955dd5720ec22badc1411a4002d46168f461e2592c"}
    assert read.call_count == 1


@pytest.mark.parametrize("name", content.FILES)
def test_a_damaged_backbone_gets_one_line(trained, name):
    model, backbone = trained
    (backbone / name).write_text("[1, 2, 3, 4]")
    with pytest.raises(StyleseamError, match="or a damaged one"):
        Verifier.load(model, device="cpu")
