import json
import random
from unittest import mock

import numpy as np
import pytest

from styleseam import AuthorIndex
from styleseam.attribution import enrolment, store
from styleseam.attribution.check import check, leave_each_out, summarise
from styleseam.attribution.judge import Judge
from styleseam.attribution.model import IndexModel
from styleseam.attribution.model_copy import copy_of
from styleseam.cli import main
from styleseam.model.loader import Model
from styleseam.report.attribution import describe_check
from tests.synthetic import passage

RNG = random.Random(0)


def source(folder, writers):
    """From each name's generated writers, one for each text."""
    rows = [
        {"author": name, "text": passage(writer, RNG)}
        for name, own in writers.items()
        for writer in own
    ]
    (path := folder / "texts.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.mark.parametrize(("style_only", "most_rows"), [(False, 2048), (False, 3), (True, 2048)])
def test_each_answer_is_that_of_an_index_without_the_text(
    tiny_features, tmp_path, style_only, most_rows
):
    """Two of the names share a writer, so the probabilities are far from 0 and 1."""
    pairs = [
        (str(label), passage(900 + label % 2, RNG, 2)) for label in (0, 1, 2, 0, 1, 0, 3, 1, 2, 0)
    ]
    texts = sorted(
        enrolment.Intake({}).new_texts(pairs), key=lambda text: (text.author, text.digest)
    )
    weights = copy_of(Model.load(tiny_features))
    model = IndexModel.read(weights)
    with mock.patch("styleseam.attribution.scatter.MOST_ROWS", most_rows):
        stored, _ = enrolment.enrol(model, store.Stored(weights, [], {}), texts)
    answers = list(leave_each_out(Judge(model, stored, style_only=style_only), texts))
    assert [text.author for text, _ in answers] == list("000011122")
    assert sum(0.05 < answer.candidates[0].probability < 0.95 for _, answer in answers) > 3
    for text, answer in answers:
        index = AuthorIndex(tmp_path / str(text.digest), model=tiny_features, style_only=style_only)
        index.add((other.author, other.text) for other in texts if other is not text)
        expected = index.attribute(text.text)
        assert answer.candidates[0].author == expected.candidates[0].author
        assert answer.candidates[0].probability == pytest.approx(
            expected.candidates[0].probability, abs=1e-4
        )
        assert answer.none_probability == pytest.approx(expected.none_probability, abs=1e-4)


def test_near_copies_do_not_flatter_the_result():
    """One writer has two names, and every text has a second draft that would give it away."""
    rng = random.Random(1)
    originals = [(name, passage(901, rng, 12)) for name in ("Ann", "Bo") for _ in range(8)]
    drafts = [(name, f"{text} It ends here.") for name, text in originals]
    result = check("drafts", originals + drafts, None, style_only=False)
    assert result.verdict == "no"
    assert result.texts == [16, 16]
    assert [sum(row) for row in result.confusion] == [8, 8]
    assert "near copies or mostly shared text: 16." in describe_check(result)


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
        (
            (
                10 * np.eye(8, dtype=int) + np.outer(np.arange(8) == 0, [-5, 5, 0, 0, 0, 0, 0, 0])
            ).tolist(),
            "partly",
        ),
    ],
)
def test_the_verdict(confusion, verdict):
    answers = [
        (i, j, True, False) for (i, j), count in np.ndenumerate(confusion) for _ in range(count)
    ]
    result = summarise(
        [str(i) for i in range(len(confusion))], [max(1, sum(row)) for row in confusion], answers
    )
    assert (result.verdict, result.confusion) == (verdict, confusion)
    assert result.sure_wrong == len(answers) - np.trace(confusion)
    assert ("Right" in describe_check(result)) == bool(answers)


def test_distinct_authors_can_be_told_apart(run, tmp_path):
    path = source(tmp_path, {"Ann": [901] * 5, "\x1b[31mBo": [902] * 4, "Cy": [903]})
    result = json.loads(run(main, "authors", "check", path, "--json", "--threads", 1).stdout)
    assert (result["verdict"], result["accuracy"], result["texts"]) == ("yes", 1, [4, 5, 1])
    assert (result["authors"], result["confusion"]) == (
        ["\x1b[31mBo", "Ann", "Cy"],
        [[4, 0, 0], [0, 5, 0], [0, 0, 0]],
    )
    printed = run(main, "authors", "check", path, "--style-only").stdout
    assert printed.startswith("These authors can be told apart.\n")
    assert "  4  .  .   100%" in printed
    assert "1 \\x1b[31mBo" in printed
    assert "one text each: Cy." in printed
    assert list(tmp_path.iterdir()) == [path]


def test_one_writer_under_two_names_cannot(run, tmp_path):
    printed = run(
        main, "authors", "check", source(tmp_path, {"Ann": [901] * 8, "Bo": [901] * 8})
    ).stdout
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

    AuthorIndex(tmp_path / "index").add([("Ann", "Some words.")])
    assert "an index, which keeps no text" in refusal(tmp_path / "index")
    assert "absent: no such file" in refusal(tmp_path / "absent")
    assert "two or more authors" in refusal(source(tmp_path, {"Ann": [901] * 3}))
    assert "200 authors" in refusal(source(tmp_path, {str(name): [901] for name in range(201)}))
    with mock.patch("styleseam.attribution.check.MOST_TEXTS", 5):
        assert "at most 5 texts" in refusal(source(tmp_path, {"Ann": [901] * 3, "Bo": [902] * 3}))
