import os
import random
import subprocess
import sys

import numpy as np
import pytest
import torch
from transformers import RobertaModel

from container.check_torch import runs_on_pascal
from styleseam import StyleseamError
from styleseam.trunk import torch_backend
from styleseam.trunk.backbone import Backbone
from styleseam.trunk.encoder import Encoder
from styleseam.trunk.torch_backend import TorchBackend
from tests.synthetic import sentence
from train.adaptation import AdaptedTop


def gap(a, b):
    return float(np.linalg.norm(a - b) / np.linalg.norm(b))


@pytest.fixture(scope="module")
def documents(backbone):
    rng = random.Random(0)
    windower = Encoder(backbone, device="cpu").windower
    return [windower.windows([sentence(i, rng) for i in range(size)]) for size in (2, 9, 70)]


def test_padded_batches_match_the_reference_model(backbone, documents):
    ids = [window.ids for windows in documents for window in windows]
    reference = RobertaModel.from_pretrained(backbone.name).eval().requires_grad_(False)
    for each, (middle, last) in zip(ids, TorchBackend(backbone, {}, "cpu").lower(ids), strict=True):
        states = reference(torch.tensor(each)[None], output_hidden_states=True).hidden_states
        assert gap(middle, states[1][0].numpy()) < 1e-5
        assert gap(last, states[2][0].numpy()) < 1e-5


def test_attention_between_units_matches_the_reference_model(backbone, documents):
    windows = [window for each in documents for window in each]
    reference = (
        RobertaModel.from_pretrained(backbone.name, attn_implementation="eager")
        .eval()
        .requires_grad_(False)
    )
    exact = TorchBackend(backbone, {}, "cpu").attend(windows)
    int8 = Encoder(backbone, device="cpu").backend.attend(windows)
    for window, (_, last, paid), (_, rounded, roughly) in zip(windows, exact, int8, strict=True):
        weights = torch.cat(
            reference(torch.tensor(window.ids)[None], output_attentions=True).attentions[:2], dim=1
        )[0]
        ends = np.cumsum(window.lengths + 1)
        units = [slice(end - length, end) for end, length in zip(ends, window.lengths, strict=True)]
        expected = np.array(
            [[weights[:, a, b].mean((1, 2)).numpy() for b in units] for a in units]
        ).transpose(2, 0, 1)
        assert gap(paid, expected) < 1e-5
        assert max(gap(roughly, expected), gap(rounded, last)) < 0.05


def test_an_adaptation_is_the_same_in_training_torch_and_int8(backbone, documents):
    torch.manual_seed(0)
    top = AdaptedTop(backbone, 2, torch.device("cpu"))
    rng = np.random.default_rng(0)
    arrays = {
        n: rng.normal(0, 0.3, v.shape).astype(v.dtype) if n.endswith(".up") else v
        for n, v in top.arrays().items()
    }
    top = AdaptedTop.starting_from(backbone, arrays, torch.device("cpu"))
    np.testing.assert_equal(top.arrays(), arrays)
    assert sum(value.requires_grad for value in top.parameters()) == len(arrays) == 2 * 6 * 2
    adaptations = {"a": top.arrays(), "none": {}}
    int8, exact = (Encoder(backbone, adaptations, device="cpu") for _ in range(2))
    exact.backend = TorchBackend(backbone, adaptations, "cpu")
    encoded = exact.encode(documents)
    expected = np.concatenate(exact.adapt("a", encoded))
    assert gap(np.concatenate(exact.adapt("none", encoded)), expected) > 0.2
    assert gap(torch.cat(top(encoded)).detach().numpy(), expected) < 0.03
    assert gap(np.concatenate(int8.adapt("a", int8.encode(documents))), expected) < 0.05


@pytest.mark.parametrize(
    ("capability", "dtype"), [((6, 1), torch.float32), ((7, 0), torch.half), ((9, 0), torch.half)]
)
def test_pascal_runs_in_full_precision(monkeypatch, capability, dtype):
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda _: capability)
    assert torch_backend.precision(torch.device("cuda")) is dtype


@pytest.mark.parametrize(
    ("built_for", "runs"),
    [
        ("sm_50 sm_60 sm_70 sm_90", True),
        ("sm_50 compute_50", True),
        ("sm_50 sm_75 sm_90a compute_120", False),
        ("", False),
    ],
)
def test_the_image_checks_for_pascal_kernels(built_for, runs):
    assert runs_on_pascal(built_for) is runs


def test_a_damaged_or_unwritable_graph_cache_costs_only_time(
    backbone, documents, tmp_path, monkeypatch, caplog
):
    monkeypatch.setenv("STYLESEAM_CACHE", str(tmp_path))
    expected = Encoder(backbone, device="cpu").encode(documents)[0].units
    (graph,) = tmp_path.glob("*.onnx")
    whole = graph.read_bytes()
    graph.write_bytes(whole[:1000])
    assert np.array_equal(Encoder(backbone, device="cpu").encode(documents)[0].units, expected)
    assert graph.read_bytes() == whole
    monkeypatch.setenv("STYLESEAM_CACHE", str(graph / "below a file"))
    assert np.array_equal(Encoder(backbone, device="cpu").encode(documents)[0].units, expected)
    assert "STYLESEAM_CACHE" in caplog.text


def test_onnx_runtime_starts_no_telemetry(tmp_path):
    """With telemetry on, importing it leaves a device id and queued events in the home folder."""
    environment = {"HOME": str(tmp_path), "PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run(
        [sys.executable, "-c", "import styleseam.trunk.onnx_backend"], env=environment, check=True
    )
    assert not list(tmp_path.iterdir())


def test_no_backbone_while_offline_says_what_to_do(monkeypatch):
    def offline(*_, **__):
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    with pytest.raises(StyleseamError, match=r"run once with a network, or .* --backbone"):
        Backbone("styleseam-tests/absent", "0" * 40).folder()
