"""A part runs only on the backbone that it was trained on."""

import json
import os
import shutil
from dataclasses import replace
from unittest import mock

import pytest
from safetensors.numpy import load_file, save_file

from styleseam import StyleseamError, Verifier
from styleseam.model.loader import backbone_settings
from styleseam.trunk import content
from styleseam.trunk.backbone import Backbone
from tests.model.folders import parts_of, saved


@pytest.fixture
def trained(tiny_verifier, backbone, tmp_path):
    """Returns a newly saved verifier, and the folder of its own copy of the backbone."""
    copy = shutil.copytree(backbone.name, tmp_path / "backbone")
    parts = parts_of(tiny_verifier)
    settings = backbone_settings(replace(backbone, name=str(copy)))
    parts["verification"] = parts["verification"].with_config(**settings)
    return saved(tmp_path / "new", parts), copy


def other_weights(folder):
    """Of the same size and date, so that only the content tells."""
    path = folder / "model.safetensors"
    status = path.stat()
    data = bytearray(path.read_bytes())
    start = 8 + int.from_bytes(data[:8], "little")
    entry = json.loads(data[8:start])["roberta.encoder.layer.0.output.dense.weight"]
    data[start + entry["data_offsets"][0]] ^= 1
    path.write_bytes(data)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def other_vocabulary(folder):
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    vocabulary = tokenizer["model"]["vocab"]
    vocabulary["a"], vocabulary["b"] = vocabulary["b"], vocabulary["a"]
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))


@pytest.mark.parametrize("change", [other_weights, other_vocabulary])
def test_another_backbone_of_the_same_width_is_refused(trained, change, tmp_path):
    model, backbone = trained
    untouched = shutil.copytree(backbone, tmp_path / "untouched")
    Verifier.load(model, device="cpu")
    change(backbone)
    for named in (None, backbone):
        with pytest.raises(StyleseamError, match=r"not the backbone that .* was trained on"):
            Verifier.load(model, device="cpu", backbone=named)
    Verifier.load(model, device="cpu", backbone=untouched)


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


def test_the_shipped_models_know_their_backbone_without_the_hub(backbone):
    with (
        mock.patch.object(Backbone, "_cached", side_effect=AssertionError),
        pytest.raises(StyleseamError, match="not the"),
    ):
        Verifier.load(device="cpu", backbone=backbone.name)


@pytest.mark.parametrize("name", content.FILES)
def test_a_damaged_backbone_gets_one_line(trained, name):
    model, backbone = trained
    (backbone / name).write_text("[1, 2, 3, 4]")
    with pytest.raises(StyleseamError, match="or a damaged one"):
        Verifier.load(model, device="cpu")
