import json
import shutil
from pathlib import Path
from unittest import mock

import pytest

from styleseam.cli import main
from styleseam.formats import problems

EXAMPLES = Path(__file__).parents[2] / "examples"
OTHERS = {
    "tira.log": "TIRA's own",
    "solution-problem-77.json": '{"changes": [1]}\n',  # of another input
    "answers.txt": "EN001 0.250000\n",  # of a task that this input does not set
}


def names(folder):
    return {path.name for path in folder.iterdir() if not path.name.startswith(".")} - OTHERS.keys()


@pytest.fixture
def solved(tiny, tmp_path):
    """The arguments of a run that has succeeded, into a folder that holds other files too."""
    source = shutil.copytree(EXAMPLES / "changes" / "easy", tmp_path / "in")
    arguments = ["-i", source, "-o", tmp_path / "out"]
    tiny("predict", *arguments)
    for name, text in OTHERS.items():
        (tmp_path / "out" / name).write_text(text)
    yield arguments
    assert {name: (tmp_path / "out" / name).read_text() for name in OTHERS} == OTHERS


def test_a_problem_that_fails_loses_its_old_solution(tiny, solved, tmp_path):
    (tmp_path / "in" / "problem-1.txt").write_bytes(b"\0\1\2")
    tiny("predict", *solved, status=1)
    assert names(tmp_path / "out") == {"solution-problem-2.json"}


def test_a_file_that_is_no_solution_stays_though_its_problem_fails(tiny, solved, tmp_path):
    (tmp_path / "in" / "problem-1.txt").write_bytes(b"\0\1\2")
    notes = tmp_path / "out" / "solution-problem-1.json"
    notes.write_text('{"changes": [1], "note": "checked by me"}')
    tiny("predict", *solved, status=1)
    assert "checked by me" in notes.read_text()


def test_a_model_that_cannot_load_leaves_no_old_solution(run, solved, tmp_path):
    run(main, "predict", *solved, "--model", tmp_path / "absent", status=1)
    assert names(tmp_path / "out") == set()


def test_an_interrupted_run_leaves_only_its_own_solutions(tiny, solved, tmp_path):
    with mock.patch.object(problems, "write_changes", wraps=problems.write_changes) as write:
        write.side_effect = [mock.DEFAULT, KeyboardInterrupt]
        tiny("predict", *solved, status=1)
        assert names(tmp_path / "out") == {"solution-problem-1.json"}
        write.side_effect = KeyboardInterrupt
        tiny("predict", *solved, status=1)
        assert names(tmp_path / "out") == {"solution-problem-1.json"}
        tiny("predict", *solved, "--level", "hard", status=1)
        assert names(tmp_path / "out") == set()


def test_a_run_interrupted_while_it_reads_the_model_leaves_no_old_solution(tiny, solved, tmp_path):
    with mock.patch("styleseam.model.folder.open_folder", side_effect=KeyboardInterrupt):
        tiny("predict", *solved, status=1)
    assert names(tmp_path / "out") == set()


def test_a_model_that_cannot_load_leaves_no_old_answers(run, tiny, tmp_path):
    source, output = tmp_path / "in", tmp_path / "out"
    (source / "EN001").mkdir(parents=True)
    for name in ("known01.txt", "unknown.txt"):
        shutil.copy(EXAMPLES / "questioned.txt", source / "EN001" / name)
    (source / "pairs.jsonl").write_text(json.dumps({"id": 1, "pair": ["A cat sat.", "A dog ran."]}))
    tiny("predict", "-i", source, "-o", output)
    assert sorted(path.name for path in output.glob("answers.*")) == [
        "answers.jsonl",
        "answers.txt",
    ]
    run(main, "predict", "-i", source, "-o", output, "--model", tmp_path / "absent", status=1)
    assert not list(output.glob("answers.*"))
