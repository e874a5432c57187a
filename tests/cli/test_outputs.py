"""No output is lost, mixed with another's or ended by a traceback."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest
from safetensors.numpy import load_file, save_file

from pan_eval.__main__ import main as pan_eval
from styleseam import AuthorIndex
from styleseam.cli import main
from styleseam.formats import problems
from styleseam.model.loader import BACKBONE_DIGEST, Model
from tests.model.folders import parts_of, saved
from tests.synthetic import write_corpus

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples" / "changes"
LONG = "x" * 300


@pytest.fixture
def corpus_job(tmp_path):
    return "analyze", write_corpus(tmp_path / "c.jsonl", 2), "-o", tmp_path / "out"


@pytest.fixture
def predict_job(tmp_path):
    return "predict", "-i", EXAMPLES / "easy", "-o", tmp_path / "out"


@pytest.mark.parametrize("name", ["corpus_job", "predict_job"])
def test_a_second_run_is_refused_while_the_first_writes(tiny, request, tmp_path, name):
    job = request.getfixturevalue(name)
    second = []
    real = Model.load

    def load(*arguments, **options):
        second.append(tiny(*job, status=1).stderr)
        return real(*arguments, **options)

    with mock.patch.object(Model, "load", load):
        tiny(*job)
    assert "out: another run is writing this" in second[0]
    out = tmp_path / "out"
    assert len(list(out.iterdir()) if out.is_dir() else out.read_text().splitlines()) == 2
    assert not list(tmp_path.rglob(".*"))


@pytest.mark.parametrize(
    "theirs",
    [
        '{"id": 0, "text": "Mine."}',
        '{"id": 0}',
        '{"id": 0, "text": "Mi',
        '{"id": 0, "digest": "0"}',
        "a",
        "\n",
    ],
)
def test_someone_elses_one_line_file_is_left_alone(tiny, corpus_job, tmp_path, theirs):
    (tmp_path / "out").write_text(theirs)
    assert "line 1: not from this corpus" in tiny(*corpus_job, status=1).stderr
    assert (tmp_path / "out").read_text() == theirs


def test_our_own_line_is_redone_wherever_it_was_cut(tiny, corpus_job, tmp_path):
    tiny(*corpus_job)
    whole = (tmp_path / "out").read_bytes()
    for size in (3, 30, whole.index(b"\n"), len(whole) - 1):
        (tmp_path / "out").write_bytes(whole[:size])
        tiny(*corpus_job)
        assert (tmp_path / "out").read_bytes() == whole
    (tmp_path / "out").write_bytes(whole + b'{"id": ')
    assert "line 3: not from this corpus" in tiny(*corpus_job, status=1).stderr


@pytest.fixture(scope="module")
def trusting(tiny_model, tmp_path_factory):
    """Returns a model that records no digest of its backbone, so that it runs on any."""
    parts = {name: part.without(BACKBONE_DIGEST) for name, part in parts_of(tiny_model).items()}
    return saved(tmp_path_factory.mktemp("trusting"), parts)


@pytest.fixture(params=[False, True], ids=["a copy", "other weights"])
def second_backbone(request, backbone, tmp_path):
    folder = shutil.copytree(backbone.name, tmp_path / "backbone")
    if request.param:
        arrays = load_file(folder / "model.safetensors")
        save_file(
            {name: value * 1.01 for name, value in arrays.items()}, folder / "model.safetensors"
        )
    return folder, request.param


def test_a_corpus_resumes_only_on_the_same_backbone(tiny, corpus_job, trusting, second_backbone):
    folder, differs = second_backbone
    tiny(*corpus_job, model=trusting)
    again = tiny(*corpus_job, "--backbone", folder, model=trusting, status=int(differs))
    assert ("name a new file" in again.stderr) == differs


def test_predict_resumes_only_on_the_same_backbone(tiny, predict_job, trusting, second_backbone):
    folder, differs = second_backbone
    with mock.patch("styleseam.cli.resuming.Unfinished.finish", side_effect=KeyboardInterrupt):
        tiny(*predict_job, model=trusting, status=1)
    with mock.patch.object(problems, "write_changes") as write:
        tiny(*predict_job, "--backbone", folder, model=trusting)
    assert write.call_count == (2 if differs else 0)


def test_a_corpus_resumes_only_with_the_same_enrolled_texts(tiny, corpus_job, tmp_path):
    for name in ("first", "second"):
        AuthorIndex(tmp_path / name).add([("a", "Some words."), ("b", f"The {name}.")])
    for _ in range(2):
        tiny(*corpus_job, "--index", tmp_path / "first")
    assert "name a new file" in tiny(*corpus_job, "--index", tmp_path / "second", status=1).stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize(
    "arguments",
    [
        ["-m", "styleseam", "authors", "list", ROOT / "tests/fixtures/format-3/factor.index"],
        ["-m", "pan_eval", "-h"],
        ["predict.py", "-h"],
    ],
)
def test_a_full_stdout_gets_one_line(arguments, unbuffered):
    with Path("/dev/full").open("w") as full:
        environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
        done = subprocess.run(
            [sys.executable, *arguments], stdout=full, stderr=-1, cwd=ROOT, env=environment
        )
    (line,) = done.stderr.decode().splitlines()
    assert done.returncode == 1
    assert line.startswith("Error: cannot write the output (No space left")


@pytest.mark.parametrize(
    ("program", "arguments"),
    [
        (main, ["predict", "-i", LONG, "-o", "out"]),
        (main, ["predict", "--dataset", LONG, "-o", "out"]),
        (main, ["predict", "-i", EXAMPLES, "-o", LONG]),
        (main, ["predict", "-i", EXAMPLES, "-o", "out", "--model", LONG]),
        (main, ["analyze", LONG]),
        (main, ["analyze", "c.jsonl", "-o", LONG]),
        (main, ["analyze", "a.txt", "--html", LONG]),
        (main, ["verify", "--csv", LONG]),
        (main, ["authors", "list", LONG]),
        (main, ["authors", "add", LONG, ROOT / "examples" / "authors"]),
        (main, ["authors", "add", "index", LONG]),
        (pan_eval, ["changes", "-p", LONG, "-t", EXAMPLES]),
        (pan_eval, ["verification", "-p", LONG, "-t", LONG]),
    ],
)
def test_an_over_long_name_gets_one_line(run, tmp_path, monkeypatch, program, arguments):
    monkeypatch.chdir(tmp_path)
    (line,) = run(program, *arguments, status=1).stderr.splitlines()
    assert LONG in line
    assert "too long" in line


def test_a_problem_whose_solution_cannot_be_named_does_not_stop_the_rest(tiny, tmp_path):
    for level, name in (("easy", "x" * 243), ("hard", "1")):
        (tmp_path / "in" / level).mkdir(parents=True)
        (tmp_path / "in" / level / f"problem-{name}.txt").write_text("One.\nTwo.")
    result = tiny("predict", "-i", tmp_path / "in", "-o", tmp_path / "out", status=1)
    assert "choose a shorter name" in result.stderr
    assert json.loads((tmp_path / "out" / "hard" / "solution-problem-1.json").read_text()) == {
        "changes": [1]
    }
