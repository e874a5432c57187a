import json
import random
from unittest import mock

import numpy as np
import pytest

from styleseam import AuthorIndex, model_folder
from styleseam.attribution.check import summarise
from styleseam.attribution.leave_one_out import leave_one_out
from styleseam.attribution.model import Model
from styleseam.cli import main
from styleseam.report.attribution import describe_check
from styleseam.stylometry.tokens import plain
from tests.guard.probes import STORED
from tests.synthetic import passage

RNG = random.Random(0)


def source(folder, writers):
    """From each name's generated writers, one for each text."""
    rows = [{"author": name, "text": passage(writer, RNG)} for name, own in writers.items() for writer in own]
    (path := folder / "texts.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.mark.parametrize(("style_only", "most_rows"), [(False, 2048), (False, 3), (True, 2048)])
def test_each_answer_is_that_of_an_index_without_the_text(tiny_features, tmp_path, style_only, most_rows):
    """Two of the names share a writer, so the probabilities are far from 0 and 1."""
    labels = np.array([0, 1, 2, 0, 1, 0, 3, 1, 2, 0])
    texts = [plain(passage(900 + label % 2, RNG, 2)) for label in labels]
    model = Model.read(model_folder.read(tiny_features, "attribution"))
    with mock.patch("styleseam.attribution.scatter.MOST_ROWS", most_rows):
        answers = list(leave_one_out(model.style_only() if style_only else model, texts, labels))
    assert [i for i, _, _ in answers] == [0, 1, 2, 3, 4, 5, 7, 8, 9]
    assert sum(0.05 < chances.max() < 0.95 for _, chances, _ in answers) > 3
    for i, chances, none in answers:
        index = AuthorIndex(tmp_path / str(i), model=tiny_features, style_only=style_only)
        index.add((str(labels[j]), texts[j]) for j in range(len(texts)) if j != i)
        answer = index.attribute(texts[i])
        expected = [each.probability for each in sorted(answer.candidates, key=lambda each: each.author)]
        assert [*chances, none] == pytest.approx([*expected, answer.none_probability], abs=1e-4)


@pytest.mark.parametrize(
    ("confusion", "verdict"),
    [
        ([[4, 0], [0, 4]], "yes"),
        ([[50, 1, 0], [0, 14, 0], [1, 0, 3]], "yes"),
        ([[3, 0], [0, 3]], "too few texts"),  # one shuffle in 20 does as well
        ([[9, 0], [0, 0]], "too few texts"),
        ([[0, 0], [0, 0]], "too few texts"),
        ([[50, 0], [4, 0]], "no"),  # right for 93% of the texts, by always naming the same author
        ([[6, 4], [4, 6]], "no"),
        ([[10, 0, 0], [0, 5, 5], [0, 5, 5]], "partly"),
        ((10 * np.eye(8, dtype=int) + np.outer(np.arange(8) == 0, [-5, 5, 0, 0, 0, 0, 0, 0])).tolist(), "partly"),
    ],
)
def test_the_verdict(confusion, verdict):
    answers = [(i, j, True, False) for (i, j), count in np.ndenumerate(confusion) for _ in range(count)]
    check = summarise([str(i) for i in range(len(confusion))], [max(1, sum(row)) for row in confusion], answers)
    assert (check.verdict, check.confusion) == (verdict, confusion)
    assert check.sure_wrong == len(answers) - np.trace(confusion)
    assert ("Right" in describe_check(check)) == bool(answers)


def test_distinct_authors_can_be_told_apart(run, tmp_path):
    path = source(tmp_path, {"Ann": [901] * 5, "\x1b[31mBo": [902] * 4, "Cy": [903]})
    result = json.loads(run(main, "authors", "check", path, "--json", "--threads", 1).stdout)
    assert (result["verdict"], result["accuracy"], result["texts"]) == ("yes", 1, [4, 5, 1])
    assert (result["authors"], result["confusion"]) == (["\x1b[31mBo", "Ann", "Cy"], [[4, 0, 0], [0, 5, 0], [0, 0, 0]])
    printed = run(main, "authors", "check", path, "--style-only").stdout
    assert printed.startswith("These authors can be told apart.\n")
    assert "  4  .  .   100%" in printed
    assert "1 \\x1b[31mBo" in printed
    assert "one text each: Cy." in printed
    assert list(tmp_path.iterdir()) == [path]


def test_one_writer_under_two_names_cannot(run, tmp_path):
    printed = run(main, "authors", "check", source(tmp_path, {"Ann": [901] * 8, "Bo": [901] * 8})).stdout
    assert printed.startswith("These authors cannot be told apart")
    assert "Most often mistaken: " in printed


def test_a_repeat_counts_once_and_a_bad_row_is_named(run, tmp_path):
    path = source(tmp_path, {"Ann": [901] * 2, "Bo": [902] * 2})
    path.write_text("not JSON\n" + 3 * path.read_text())
    result = run(main, "authors", "check", path, "--json", status=1)
    assert "line 1: not a JSON object" in result.stderr
    assert json.loads(result.stdout)["texts"] == [2, 2]


def test_what_cannot_be_checked_is_refused(run, tmp_path):
    def refusal(*arguments):
        return run(main, "authors", "check", *arguments, status=1).stderr

    assert "an index, which keeps no text" in refusal(STORED / "authors.index")
    assert "absent: no such file" in refusal(tmp_path / "absent")
    assert "two or more authors" in refusal(source(tmp_path, {"Ann": [901] * 3}))
    assert "format 1" in refusal(source(tmp_path, {"Ann": [901], "Bo": [902]}), "--model", STORED / "features")
    assert "200 authors" in refusal(source(tmp_path, {str(name): [901] for name in range(201)}))
    with mock.patch("styleseam.attribution.check.MOST_TEXTS", 5):
        assert "at most 5 texts" in refusal(source(tmp_path, {"Ann": [901] * 3, "Bo": [902] * 3}))
