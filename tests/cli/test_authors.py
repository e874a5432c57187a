import csv
import json
import random
from unittest import mock

import pytest
from threadpoolctl import threadpool_info

from styleseam import AuthorIndex
from styleseam.attribution import store
from styleseam.cli import main
from tests.synthetic import passage

RNG = random.Random(0)
TEXTS = [(f"w{writer}", passage(writer, RNG)) for writer in (901, 902, 903) for _ in range(2)]


def write_source(path):
    if path.suffix == ".jsonl":
        path.write_text("".join(json.dumps({"author": a, "text": t}) + "\n" for a, t in TEXTS))
    elif path.suffix == ".csv":
        with path.open("w", encoding="utf-16", newline="") as file:
            csv.writer(file, delimiter=";").writerows(
                [["My texts"], ["Text", "Author"], [], *(p[::-1] for p in TEXTS)]
            )
    else:
        for number, (author, text) in enumerate(TEXTS):
            (path / author).mkdir(parents=True, exist_ok=True)
            (path / author / f"{number}.txt").write_text(text)
    return path


@pytest.mark.parametrize("name", ["folder", "texts.jsonl", "texts.csv"])
def test_enrol_list_attribute_and_remove(run, tiny_features, tmp_path, name):
    index, source = tmp_path / "index", write_source(tmp_path / name)
    assert (
        "New texts: 6"
        in run(main, "authors", "add", index, source, "--model", tiny_features).stdout
    )
    assert "Repeats, skipped: 6" in run(main, "authors", "add", index, source).stdout
    listed = run(main, "authors", "list", index, "--json").stdout.splitlines()
    assert json.loads(listed[0]) == {"author": "w901", "texts": 2}
    files = [tmp_path / f"{name}.txt" for name in ("a", "absent", "b", "empty")]
    for path, text in zip(
        [files[0], *files[2:]], (passage(903, RNG), passage(901, RNG), ""), strict=True
    ):
        path.write_text(text)
    result = run(main, "attribute", index, *files, "--top", 2, "--json", status=1)
    a, b, empty = map(json.loads, result.stdout.splitlines())
    assert (a["file"], b["file"]) == (str(files[0]), str(files[2]))
    assert [a["candidates"][0]["author"], b["candidates"][0]["author"], len(a["candidates"])] == [
        "w903",
        "w901",
        2,
    ]
    assert empty["none_of_them"]
    assert "absent.txt: cannot read" in result.stderr
    run(main, "authors", "remove", index, "w903")
    assert "w903" not in run(main, "attribute", index, files[0]).stdout


def test_a_bad_record_is_named_and_the_rest_are_enrolled(run, tiny_features, tmp_path):
    source = write_source(tmp_path / "texts.jsonl")
    source.write_text('{"author": "x", "text": "\\u200b"}\nnot JSON\n' + source.read_text())
    result = run(
        main, "authors", "add", tmp_path / "index", source, "--model", tiny_features, status=1
    )
    assert "line 1: the text is empty" in result.stderr
    assert "line 2: not a JSON object" in result.stderr
    assert "New texts: 6" in result.stdout


def test_swapped_arguments_lose_nothing(run, tmp_path):
    for source in (write_source(tmp_path / "texts.csv"), write_source(tmp_path / "folder")):
        assert "index" in run(main, "authors", "add", source, tmp_path / "absent", status=1).stderr
    assert "My texts" in (tmp_path / "texts.csv").read_text(encoding="utf-16")


def test_every_command_keeps_to_its_threads(run, tmp_path):
    index, source = tmp_path / "index", write_source(tmp_path / "folder")
    commands = [
        ["authors", "add", index, source],
        ["authors", "list", index],
        ["authors", "remove", index, "w903"],
    ]
    commands += [["attribute", index, source / "w901" / "0.txt"]]
    seen, before, read = [], threadpool_info(), store.read

    def spy(*arguments):
        seen.append(
            {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}
        )
        return read(*arguments)

    for threads, command in enumerate(commands, 1):
        with mock.patch.object(store, "read", spy):
            run(main, *command, "--threads", threads)
        assert seen.pop() == {threads}
    assert threadpool_info() == before


def test_style_only_reaches_the_index_from_both_commands(run, tmp_path):
    source, text = write_source(tmp_path / "folder"), tmp_path / "a.txt"
    text.write_text(passage(902, RNG, 1))
    run(main, "authors", "add", tmp_path / "full", source)
    run(main, "authors", "add", tmp_path / "style", source, "--style-only")
    full, ignoring, lacking = (
        run(main, "attribute", tmp_path / name, text, "--json", *more).stdout
        for name, *more in (["full"], ["full", "--style-only"], ["style"])
    )
    assert ignoring == lacking != full


@pytest.mark.parametrize("way", ["folder", "texts.jsonl", "python"])
def test_a_text_that_is_all_quotation_is_left_out_and_the_rest_are_enrolled(
    run, tiny_features, tmp_path, caplog, way
):
    index, quoted = (
        tmp_path / "index",
        "On Monday, 3 May 2021, Ann wrote:\n> Are you coming?\n> Do say.\n",
    )
    if way == "python":
        AuthorIndex(index, model=tiny_features).add([("other", quoted), *TEXTS])
        warnings = caplog.text
    else:
        source = write_source(tmp_path / way)
        if source.is_dir():
            (source / "w901" / "reply.txt").write_text(quoted)
        else:
            source.write_text(source.read_text() + json.dumps({"author": "other", "text": quoted}))
        warnings = run(main, "authors", "add", index, source, "--model", tiny_features).stderr
    assert warnings.count("is left out, for it is all quotation") == 1
    assert AuthorIndex(index).authors() == {"w901": 2, "w902": 2, "w903": 2}
