import shutil
from pathlib import Path

import pytest

from pan_eval.__main__ import main

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize("task", ["changes", "verification"])
def test_only_earlier_scores_are_replaced(run, tmp_path, task):
    data = shutil.copytree(EXAMPLES / "changes" / "easy", tmp_path / "data")
    for truth in list(data.glob("truth-*")):
        shutil.copy(truth, data / truth.name.replace("truth", "solution"))
    source = data if task == "changes" else EXAMPLES / "pairs" / "pairs.csv"
    arguments = [task, "-p", source, "-t", source, "-o", tmp_path]
    run(main, *arguments)
    run(main, *arguments)
    scores = tmp_path / "evaluation.prototext"
    annotated = scores.read_text() + "# My best run.\n"
    scores.write_text(annotated)
    assert "is not this command's output" in run(main, *arguments, status=1).stderr
    assert scores.read_text() == annotated


def test_there_is_no_score_against_a_part_of_the_truth(run, tmp_path):
    (tmp_path / "truth.txt").write_text("a Y\nb N\nc maybe\n")
    (tmp_path / "answers.txt").write_text("a 0.9\nb 0.1\nc 0.9\n")
    result = run(main, "verification", "-p", tmp_path, "-t", tmp_path, status=1)
    assert "truth.txt, line 3" in result.stderr
    assert not result.stdout
