"""The CUDA path, on a pretend card."""

import os
import subprocess
import sys

import pytest
import torch

from styleseam import ChangeDetector, Verifier
from tests.card import Card
from tests.synthetic import labelled_pairs

UNITS = ["We sold the engine.", "Nobody wanted the old harbour charts, as usual!", "So it goes."]
# A verifier needs its trunk only for texts that are short, yet long enough to be judged.
PAIRS = [pair[:2] for pair in labelled_pairs(2)]
MODELS = ["tiny_changes", "tiny_paper_changes", "tiny_verifier", "tiny_paper_verifier"]


@pytest.fixture(params=MODELS)
def folder(request):
    return request.getfixturevalue(request.param)


def load(folder, device):
    """Returns a function that gives the model's probabilities."""
    if folder.name.startswith("changes"):
        detector = ChangeDetector.load(folder, device=device, threads=1)
        return lambda: detector.predict(UNITS, level="hard").probabilities
    verifier = Verifier.load(folder, device=device, threads=1)
    return lambda: [each.probability for each in verifier.verify_many(PAIRS)]


@pytest.mark.parametrize(
    "misplaced",
    [
        lambda x: x + torch.ones(2),
        lambda x: x[:1].numpy(),
        lambda x: torch.ones(2)[x.long()],
        torch.nn.Linear(2, 2),
    ],
)
def test_the_card_refuses_a_misplaced_tensor(misplaced):
    with Card().installed():
        x = torch.ones(2).to("cuda")
        assert (x * torch.ones(2, device=x.device)).cpu().numpy().tolist() == [1, 1]
        with pytest.raises(AssertionError):
            misplaced(x)


def test_each_tensor_is_in_its_place(folder, caplog):
    with Card().installed() as card:
        ask = load(folder, "auto")
        loading = card.uses
        given = ask()
    assert card.uses > loading
    assert "CPU" not in caplog.text
    assert given == pytest.approx(
        load(folder, "cpu")(), abs=1e-5 if "paper" in folder.name else 0.05
    )


@pytest.mark.parametrize(
    ("error", "lasts"),
    [
        (torch.cuda.DeferredCudaCallError("cannot start"), 0),
        (torch.OutOfMemoryError("out of memory"), 20),
    ],
)
def test_a_card_that_cannot_take_the_model_leaves_it_to_the_cpu(folder, error, lasts, caplog):
    with Card(lasts=lasts, error=error).installed():
        given = load(folder, "cuda")()
    assert given == load(folder, "cpu")()
    assert caplog.text.count(f"({error}); finishing on the CPU") == 1


def test_a_card_that_is_lost_midway_is_never_touched_again(folder, caplog):
    lost = getattr(torch, "AcceleratorError", RuntimeError)  # as an older torch calls it
    with Card(error=lost("launch failure")).installed() as card:
        ask = load(folder, "cuda")
        ask()
        card.lasts = card.uses + 10
        given = [ask(), ask()]
    assert given == [load(folder, "cpu")()] * 2
    assert card.uses == card.lasts + 1
    assert caplog.text.count("(launch failure); finishing on the CPU") == 1


@pytest.mark.parametrize("level", ["hard", "everyday"])
def test_a_detector_that_reads_attention_runs_on_the_card(tiny_everyday, full, level, caplog):
    with Card().installed() as card:
        given = (
            ChangeDetector.load(tiny_everyday, threads=1)
            .predict(UNITS * 30, level=level)
            .probabilities
        )
    assert card.uses
    assert "CPU" not in caplog.text
    assert given == pytest.approx(full.predict(UNITS * 30, level=level).probabilities, abs=0.05)


def test_the_cpu_path_does_not_import_torch_once_its_graphs_are_built(tiny_verifier):
    expected = load(tiny_verifier, "cpu")()[0]
    program = f"""
import sys
from styleseam import Verifier
verifier = Verifier.load({str(tiny_verifier)!r}, device="cpu")
print(verifier.verify(*{PAIRS[0]!r}).probability, "torch" in sys.modules)
"""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    printed = subprocess.check_output(
        [sys.executable, "-c", program], env=environment, text=True
    ).split()
    assert (float(printed[0]), printed[1]) == (pytest.approx(expected), "False")
