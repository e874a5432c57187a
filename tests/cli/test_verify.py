import json
import random
from dataclasses import replace

import pytest

from pan_eval.__main__ import main as pan_eval
from styleseam import AuthorIndex, StyleseamError, Verifier
from styleseam.cli import main
from tests.synthetic import labelled_pairs, passage, write_csv

PAIRS = labelled_pairs(20, seed=2)


@pytest.fixture
def styleseam(run, tiny_verifier):
    return lambda command, *arguments, **options: run(
        main, command, "--model", tiny_verifier, *arguments, **options
    )


def test_predict_answers_pairs_despite_bad_lines(styleseam, tmp_path):
    rows = [
        {"id": 7, "pair": PAIRS[0][:2]},
        {"id": "é", "pair": ["", "a"]},
        {"id": 7, "pair": ["a", "b"]},
    ]
    rows.append({"id": "007", "pair": ["Yes.", "No."]})
    (tmp_path / "pairs.jsonl").write_text("\n".join(["oops", *map(json.dumps, rows)]))

    def values(*options):
        result = styleseam("predict", "-i", tmp_path, "-o", tmp_path / "out", *options, status=1)
        assert all(
            message in result.stderr
            for message in ("line 1: not a", "line 3: the text: has no words", "line 4: the id")
        )
        lines = (tmp_path / "out" / "answers.jsonl").read_text().splitlines()
        return {row["id"]: row["value"] for row in map(json.loads, lines)}

    plain = values()
    assert list(plain) == [7, "é", "007"]
    assert plain[7] > 0.7
    assert plain["é"] == 0.5 != plain["007"]
    assert values("--abstain") == plain | {"007": 0.5}


def test_a_csv_is_labelled_and_scored(styleseam, run, tmp_path):
    table = write_csv(tmp_path / "pairs.csv", PAIRS)
    styleseam("verify", "--csv", table, "-o", tmp_path / "labels.csv")
    assert (tmp_path / "labels.csv").read_text().startswith("ID,LABEL\n0,1\n")
    result = run(pan_eval, "verification", "-p", tmp_path / "labels.csv", "-t", table, "--json")
    assert json.loads(result.stdout)["f1_macro"] > 0.8
    assert "the input" in styleseam("verify", "--csv", table, "-o", table, status=1).stderr


def test_files_get_a_verdict_in_words_and_in_json(styleseam, tmp_path):
    files = [tmp_path / "a.txt", tmp_path / "b.txt"]
    for file, text in zip(files, PAIRS[0], strict=False):
        file.write_text(text)
    assert "evidence that the known writer wrote" in styleseam("verify", *files).stdout
    result = json.loads(styleseam("verify", *files, "--json", "--prior", 0.2).stdout)
    assert (result["prior"], result["words"]) == (0.2, [54, 54])
    assert (
        "absent.txt: cannot read"
        in styleseam("verify", files[0], tmp_path / "absent.txt", status=1).stderr
    )
    styleseam("verify", files[0], status=2)


def test_a_reference_in_any_form_gives_verify_and_predict_one_answer(styleseam, tmp_path):
    rows = [
        {"author": f"w{writer}", "text": passage(writer, random.Random(writer), 14)}
        for writer in range(12)
    ]
    (tmp_path / "others.jsonl").write_text("\n".join(map(json.dumps, rows)))
    files = {f"others/{row['author']}/a.txt": row["text"] for row in rows} | {
        "a.txt": PAIRS[1][0],
        "b.txt": PAIRS[1][1],
    }
    for name, text in (
        files | {"in/pairs.jsonl": json.dumps({"id": 1, "pair": PAIRS[1][:2]})}
    ).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    asked = ["verify", tmp_path / "a.txt", tmp_path / "b.txt"]
    assert "(--reference)" in styleseam(*asked).stdout
    assert "from 12 other writers" in styleseam(*asked, "--reference", tmp_path / "others").stdout
    result = json.loads(
        styleseam(*asked, "--reference", tmp_path / "others.jsonl", "--json").stdout
    )
    styleseam(
        "predict", "-i", tmp_path / "in", "-o", tmp_path / "out", "--reference", tmp_path / "others"
    )
    assert (
        json.loads((tmp_path / "out" / "answers.jsonl").read_text())["value"]
        == result["probability"]
    )


@pytest.mark.parametrize(
    ("before", "status"), [("", 0), ("ID,LABEL\n9,1\n", 0), ("ID,TEXT,LABEL\n9,Mine.,1\n", 1)]
)
def test_only_earlier_labels_are_overwritten(styleseam, tmp_path, before, status):
    target = tmp_path / "out.csv"
    target.write_text(before)
    styleseam(
        "verify", "--csv", write_csv(tmp_path / "pairs.csv", PAIRS[:2]), "-o", target, status=status
    )
    assert (target.read_text() == before) == bool(status)


def test_every_job_warns_of_another_language(styleseam, run, tiny_features, tmp_path):
    french = (
        "Le port était calme quand il est descendu ouvrir la boutique comme tous les matins. " * 3
    )
    text, index = tmp_path / "texts" / "zoé" / "a.txt", tmp_path / "index"
    text.parent.mkdir(parents=True)
    text.write_text(french, encoding="utf-8")
    # An index leaves the French out, and needs something to enrol.
    text.with_name("b.txt").write_text(PAIRS[1][0])
    rows = [{"author": "Luc", "text": each} for each in (french + "Fin.", PAIRS[1][1])]
    (tmp_path / "texts.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (tmp_path / "pairs.jsonl").write_text(json.dumps({"id": 1, "pair": [french, PAIRS[0][0]]}))
    for result in (
        styleseam("verify", text, text),
        styleseam("predict", "-i", tmp_path, "-o", tmp_path / "out"),
        run(main, "authors", "add", index, tmp_path / "texts", "--model", tiny_features),
        run(main, "authors", "add", index, tmp_path / "texts.jsonl"),
        run(main, "attribute", index, text),
    ):
        assert "English" in result.stderr


def test_python_takes_a_path_wherever_it_takes_a_text(tiny_verifier, tiny_features, tmp_path):
    first, second, _ = PAIRS[1]
    path = tmp_path / "a.md"
    path.write_text(f"# A heading\n\n{first}")
    verifier, index = (
        Verifier.load(tiny_verifier),
        AuthorIndex(tmp_path / "index", model=tiny_features),
    )
    assert (
        verifier.verify(path, second)
        == verifier.verify([path], second)
        == verifier.verify(first, second)
    )
    assert index.add([("a", path), ("a", first), ("b", second)]) == 2
    from_file = index.attribute(path)
    assert [span.reason for span in from_file.passed_over] == ["heading"]
    assert replace(from_file, passed_over=()) == index.attribute(first)
    for call in (
        lambda: verifier.verify(None, first),
        lambda: index.attribute(7),
        lambda: index.add([("a", b"x")]),
    ):
        with pytest.raises(StyleseamError, match="must be a str"):
            call()
