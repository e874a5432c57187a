import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

import pytest
from tira.check_format import _fmt, check_format

from styleseam import ChangeDetector
from styleseam.cli import main
from styleseam.formats.problems import read_units

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples" / "changes"


@pytest.fixture
def predict(run, tiny_changes):
    return lambda *arguments, **options: run(
        main, "predict", "--model", tiny_changes, *arguments, **options
    )


def solutions(folder):
    return {
        p.relative_to(folder).as_posix(): json.loads(p.read_text())["changes"]
        for p in folder.rglob("*.json")
    }


def test_the_script_writes_what_tira_accepts(tiny_changes, download, detector):
    with tempfile.TemporaryDirectory(
        prefix="run0"
    ) as name:  # the checker trips on a level's name anywhere in the path
        out = Path(name)
        (out / "tira.log").write_text("TIRA's own")
        arguments = ["-i", download, "-o", out, "--split", "validation", "--model", tiny_changes]
        subprocess.run([sys.executable, ROOT / "predict.py", *arguments], check=True, cwd=out)
        assert check_format(out, "multi-author-writing-style-analysis-solutions")[0] == _fmt.OK
        written = solutions(out)
        assert (out / "tira.log").exists()
    expected = detector.predict(read_units(download / "hard/validation/problem-7.txt"), hint="hard")
    assert len(written) == 45
    assert json.dumps(written["hard/solution-problem-7.json"]) == json.dumps(
        [int(d) for d in expected.decisions]
    )


def test_tiras_variables_stand_in_for_options(predict, tmp_path):
    predict(env={"TIRA_INPUT_DATASET": str(EXAMPLES), "TIRA_OUTPUT_DIR": str(tmp_path)})
    assert len(solutions(tmp_path)) == 6
    assert "TIRA_OUTPUT_DIR" in predict(status=2).stderr


def test_only_a_dataset_id_reaches_the_client(predict, tmp_path):
    with mock.patch("tira.rest_api_client.Client", autospec=True) as client:
        predict("--dataset", EXAMPLES, "-o", tmp_path / "local")
        assert (
            "no such folder"
            in predict("--dataset", tmp_path / "typo", "-o", tmp_path, status=1).stderr
        )
        client.assert_not_called()
        download = client.return_value.download_dataset
        download.return_value = EXAMPLES
        predict("--dataset", "task/smoke-training", "-o", tmp_path / "remote")
        download.assert_called_once_with("task", "smoke-training")
        download.side_effect = ValueError("unknown id")
        assert "unknown id" in predict("--dataset", "other", "-o", tmp_path, status=1).stderr
    assert solutions(tmp_path / "remote") == solutions(tmp_path / "local") != {}


def test_the_level_option_beats_the_folder(predict, tmp_path):
    with mock.patch(
        "styleseam.detector.ChangeDetector.predict_many",
        autospec=True,
        side_effect=ChangeDetector.predict_many,
    ) as many:
        predict("-i", EXAMPLES, "-o", tmp_path)
        predict("-i", EXAMPLES, "-o", tmp_path, "--level", "hard")
    assert [(call.kwargs["level"], call.kwargs["hint"]) for call in many.call_args_list] == [
        (level, hint) for level in (None, "hard") for hint in ("easy", "medium", "hard")
    ]


def test_colliding_splits_are_refused_before_anything_is_written(predict, download, tmp_path):
    assert "--split" in predict("-i", download, "-o", tmp_path, status=1).stderr
    assert not solutions(tmp_path)


def test_an_unreadable_file_is_named_and_the_rest_are_solved(predict, tmp_path):
    data = shutil.copytree(EXAMPLES / "easy", tmp_path / "in")
    (data / "problem-0.txt").write_bytes(b"\0\1\2")
    (data / "problem-3.txt").write_text("")
    (data / "problem-4.txt").write_text("One line.\n")
    (data / "problem-5.txt").write_text("Short.\n" + "word " * 20_000)
    assert "problem-0.txt: not text" in predict("-i", data, "-o", tmp_path / "out", status=1).stderr
    lengths = {name: len(changes) for name, changes in solutions(tmp_path / "out").items()}
    assert lengths == {
        f"solution-problem-{n}.json": size for n, size in enumerate([8, 6, 0, 0, 1], 1)
    }


def test_bad_folders_get_one_line(predict, tmp_path):
    (tmp_path / "file").touch()
    for source, output, message in [
        (tmp_path, tmp_path / "out", "no problem-N.txt"),
        (tmp_path / "absent", tmp_path / "out", "no such folder"),
        (EXAMPLES, tmp_path / "file" / "out", "cannot write"),
    ]:
        (line,) = predict("-i", source, "-o", output, status=1).stderr.splitlines()
        assert message in line


def test_a_failed_write_leaves_no_part_of_a_file(predict, tmp_path):
    with mock.patch("os.fsync", side_effect=OSError(28, "No space left on device")):
        assert "No space left" in predict("-i", EXAMPLES / "easy", "-o", tmp_path, status=1).stderr
    assert not list(tmp_path.iterdir())


def test_help_and_the_scorers_import_no_model():
    code = "import sys, styleseam.cli, pan_eval.__main__; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0
