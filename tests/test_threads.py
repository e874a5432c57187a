import json
import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import pytest
import torch
from threadpoolctl import threadpool_info, threadpool_limits

from styleseam import ChangeDetector, Verifier, compare
from styleseam.threads import POOL_VARIABLES, limited, map_batches_within
from styleseam.trunk.encoder import Encoder
from train.__main__ import main as train

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"
TEXT = EXAMPLES / "questioned.txt"
# It notes every pool's size as the command's own function returns, with all its libraries loaded.
SPY = """
import json, sys, threadpoolctl
from styleseam.cli import main
command = main.commands[sys.argv[1]]
command = getattr(command, "commands", {}).get(sys.argv[2], command)
real = command.callback
def spy(**options):
    real(**options)
    print(json.dumps([pool["num_threads"] for pool in threadpoolctl.threadpool_info()]))
command.callback = spy
main()
"""


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


@pytest.fixture
def many_threads():
    """A caller's process, set up for a large machine."""
    before = torch.get_num_threads()
    with threadpool_limits(3):
        torch.set_num_threads(3)
        yield
    torch.set_num_threads(before)


@pytest.mark.parametrize(
    "arguments",
    [
        ["predict", "-i", EXAMPLES / "changes", "-o", "out", "--model", "tiny"],
        ["analyze", TEXT, "--fast"],
        ["verify", TEXT, EXAMPLES / "allotment.md", "--device", "cpu"],
        ["compare", EXAMPLES / "authors"],
        ["authors", "add", "index", EXAMPLES / "authors", "--style-only"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_a_command_keeps_to_its_threads_whatever_the_environment_says(
    tiny_changes, tmp_path, arguments
):
    shutil.copytree(tiny_changes, tmp_path / "tiny")
    command = [sys.executable, "-c", SPY, *arguments, "--threads", "1"]
    environment = os.environ | dict.fromkeys(POOL_VARIABLES, "8")
    done = subprocess.run(
        command, env=environment, cwd=tmp_path, stdout=subprocess.PIPE, check=True
    )
    assert set(json.loads(done.stdout.splitlines()[-1])) == {1}


def test_training_gives_its_threads_to_torch_alone(run, writers, tmp_path, many_threads):
    seen = []

    def spy(*arguments):
        seen.append((blas_threads(), torch.get_num_threads()))
        raise KeyboardInterrupt

    with mock.patch("train.verifier.default_recipe.learn", spy):
        run(
            train,
            "verifier",
            "--writers",
            writers,
            "--output",
            tmp_path / "model",
            "--threads",
            2,
            status=1,
        )
    assert seen == [({1}, 2)]


def test_a_limit_ends_with_its_block(many_threads, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "8")
    monkeypatch.delenv("MKL_NUM_THREADS", raising=False)
    before = dict(os.environ)
    with limited(2):
        assert (blas_threads(), os.environ["OMP_NUM_THREADS"]) == ({2}, "2")
    assert (blas_threads(), dict(os.environ)) == ({3}, before)


@pytest.mark.parametrize(("threads", "expected"), [(2, 1), (None, 3)])
def test_a_detector_limits_the_libraries_only_while_it_works(
    tiny_changes, many_threads, threads, expected
):
    detector = ChangeDetector.load(tiny_changes, device="cpu", threads=threads)
    seen = []
    encode = Encoder.encode

    def spy(*arguments, **options):
        seen.append((blas_threads(), torch.get_num_threads()))
        return encode(*arguments, **options)

    with mock.patch.object(Encoder, "encode", spy):
        detector.predict(["One line.", "Another line."], level="easy")
    assert seen[0] == ({expected}, expected)
    assert (blas_threads(), torch.get_num_threads()) == ({3}, 3)


def test_the_papers_models_give_torch_its_threads_back(tiny_paper_changes, many_threads):
    ChangeDetector.load(tiny_paper_changes, device="cpu").predict(["One line.", "Another line."])
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(torch.get_num_threads).result() == 3


def test_the_callers_code_between_two_results_has_the_callers_settings(many_threads):
    both_inside = threading.Barrier(2, timeout=60)

    def work(batch):
        both_inside.wait()
        return [torch.get_num_threads()]

    for count in map_batches_within(2, work, range(4), size=lambda _: 1, limit=1):
        assert (count, blas_threads(), torch.get_num_threads()) == (1, {3}, 3)
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(torch.get_num_threads).result() == 3


def test_two_of_the_callers_threads_leave_blas_as_it_was():
    script = """
import threading, numpy, threadpoolctl
from styleseam.threads import single_blas
def count():
    return threadpoolctl.threadpool_info()[0]["num_threads"]
with_three = threading.Thread(target=threadpoolctl.threadpool_limits, args=[3])
with_three.start()
with_three.join()
entered, left = threading.Event(), threading.Event()
def second():
    with single_blas(1):
        entered.set()
        left.wait()
with single_blas(1):
    print(count())
    (thread := threading.Thread(target=second)).start()
    entered.wait()
left.set()
thread.join()
print(count())
"""
    assert subprocess.check_output([sys.executable, "-c", script], timeout=120).split() == [
        b"1",
        b"3",
    ]


@pytest.mark.parametrize("job", ["analyze", "verify", "compare"])
def test_every_job_of_the_python_api_limits_blas_while_it_works(many_threads, job):
    text = TEXT.read_text(encoding="utf-8")
    jobs = {
        "analyze": lambda: ChangeDetector.load(threads=2).analyze(text, fast=True),
        "verify": lambda: Verifier.load(threads=2, device="cpu").verify(
            text, EXAMPLES / "allotment.md"
        ),
        "compare": lambda: compare(EXAMPLES / "authors", distance="style", threads=2),
    }
    seen = set()
    sample = threading.Lock()

    def spy(frame, event, argument):
        if (
            event == "call"
            and "style/encoder" in Path(frame.f_code.co_filename).as_posix()
            and sample.acquire(False)
        ):
            seen.update(blas_threads())

    threading.setprofile(spy)
    try:
        jobs[job]()
    finally:
        threading.setprofile(None)
    assert (seen, blas_threads()) == ({1}, {3})
