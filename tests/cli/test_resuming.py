import json
import os
import subprocess
import sys
from unittest import mock

import pytest

from styleseam import Verifier
from styleseam.cli import main
from styleseam.formats import problems
from tests.synthetic import labelled_pairs


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(("options", "redone"), [([], 10), (["--level", "hard"], 15)])
def test_predict_goes_on_after_ctrl_c_but_not_with_other_options(
    run, tiny_changes, download, tmp_path, options, redone
):
    arguments = ["predict", "--model", tiny_changes, "-i", download / "easy" / "validation"]
    run(main, *arguments, *options, "-o", tmp_path / "whole")
    with mock.patch.object(problems, "write_changes", wraps=problems.write_changes) as write:
        write.side_effect = [mock.DEFAULT] * 5 + [KeyboardInterrupt]
        assert "Aborted" in run(main, *arguments, "-o", tmp_path / "out", status=1).stderr
        write.reset_mock(side_effect=True)
        run(main, *arguments, *options, "-o", tmp_path / "out")
    assert write.call_count == redone
    assert contents(tmp_path / "out") == contents(tmp_path / "whole")


def test_pairs_go_on_from_the_last_whole_line(run, tiny_verifier, tmp_path):
    (tmp_path / "in").mkdir()
    rows = [json.dumps({"id": i, "pair": pair[:2]}) for i, pair in enumerate(labelled_pairs(6))]
    (tmp_path / "in" / "pairs.jsonl").write_text("\n".join(rows))
    arguments, answers = (
        ["predict", "--model", tiny_verifier, "-i", tmp_path / "in"],
        tmp_path / "out" / "answers.jsonl",
    )
    with mock.patch("styleseam.cli.resuming.Unfinished.finish", side_effect=KeyboardInterrupt):
        run(main, *arguments, "-o", answers.parent, status=1)
    whole, seen, real = answers.read_text(), [], Verifier.verify_many
    answers.write_text(whole[: whole.index('{"id": 4') + 9])
    with mock.patch.object(
        Verifier, "verify_many", lambda s, x, **o: real(s, (seen.append(p) or p for p in x), **o)
    ):
        run(main, *arguments, "-o", answers.parent)
    assert (len(seen), contents(answers.parent)) == (2, {"answers.jsonl": whole.encode()})


def test_a_killed_build_and_two_first_runs_leave_a_usable_cache(tiny_changes, detector, tmp_path):
    environment = os.environ | {"STYLESEAM_CACHE": str(tmp_path)}
    job = "from styleseam import ChangeDetector as D"
    job += "; print(D.load(sys.argv[1], device='cpu').predict(['a', 'b'], level='easy'))"

    def start(before=""):
        command = [sys.executable, "-c", f"import os, sys; {before}{job}", tiny_changes]
        return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)

    assert start("os.fsync = lambda fd: os.fstat(fd).st_size > 999 and os._exit(9); ").wait() == 9
    printed = [process.communicate()[0] for process in [start(), start()]]
    assert printed == [f"{detector.predict(['a', 'b'], level='easy')}\n"] * 2
    assert sorted(path.name[:3] for path in tmp_path.glob("*.onnx")) == ["att", "top"]
    assert not list(tmp_path.glob(".*.part"))
