import csv
import json
import os
import re
import subprocess
import sys

import numpy as np
import pytest
from lxml import etree

from styleseam import Cluster, compare
from styleseam.cli import main
from styleseam.comparison.figures import dendrogram, labels
from tests.comparison.corpora import by_writers, write

AUTHORS = ["=1+1", "<b>&$x^$", "_हिन्दी;=2", "@\x1b[2J\uffff"]


@pytest.fixture
def folder(tmp_path):
    for number, (author, text) in enumerate(by_writers()):
        (
            path := tmp_path / "in" / ("unknown" if number == 8 else author) / f"{number}.txt"
        ).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return tmp_path / "in"


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_the_summary(run, folder):
    lines = [
        " ".join(line.split())
        for line in run(main, "compare", folder, "--words", 12).stdout.splitlines()
    ]
    assert lines[:2] == [
        "9 texts, compared by Cosine Delta on the 12 most frequent words.",
        "Authors: 3 (w0, w1, w2). Texts without one: 1.",
    ]
    assert re.search("100% of texts.* from 8 works.. Chance would give 24%", " ".join(lines))
    row = lines[lines.index("Without an author Nearest author Next") + 1].split()
    assert (row[0], row[2]) == ("unknown/8.txt", "w2")
    assert (
        "for English only"
        in run(main, "compare", folder, "--distance", "Style", "--threads", 2).stdout
    )


def test_the_files_hold_the_numbers_of_the_json_and_a_bad_file_does_not_stop_them(
    run, folder, tmp_path
):
    (folder / "w0" / "bad.pdf").write_text("no PDF")
    options = ["--distance", "burrows", "--culling", 50, "--json", "-o", tmp_path / "out"]
    done = run(main, "compare", folder, *options, status=1)
    result, distances = json.loads(done.stdout), read_csv(tmp_path / "out" / "distances.csv")
    assert f"Error: {result['left_out'][0]}" in done.stderr and "bad.pdf: " in result["left_out"][0]
    names = [text["name"] for text in result["texts"]]
    assert distances[0][1:] == [row[0] for row in distances[1:]] == names
    assert np.array(distances)[1:, 1:].astype(float).tolist() == result["distances"]
    frequencies = read_csv(tmp_path / "out" / "frequencies.csv")
    assert frequencies[0] == ["Text", "Author", *result["frequent_words"]]
    assert np.array(frequencies)[1:, 2:].astype(float).tolist() == result["frequencies"]
    before = {path: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    run(main, "compare", folder, *options, status=1)
    assert len(before) == 7 and before == {
        path: path.read_bytes() for path in (tmp_path / "out").iterdir()
    }


def test_names_stay_text(run, tmp_path):
    names = [*(f"{author}/t.txt" for author in AUTHORS), os.fsdecode(b"\xff.txt")]
    done = run(
        main,
        "compare",
        write(tmp_path / "in", names),
        "-o",
        tmp_path / "out",
        "--html",
        tmp_path / "p.html",
    )
    assert "\x1b" not in done.output
    rows = read_csv(tmp_path / "out" / "frequencies.csv")
    assert [row[1] for row in rows[1:]] == [
        "<b>&$x^$",
        "'=1+1",
        "'@\x1b[2J\uffff",
        "_हिन्दी;'=2",
        "",
    ]
    assert read_csv(tmp_path / "out" / "distances.csv")[0][2] == rows[2][0] == "'=1+1/t.txt"
    for file, ending in (("tree.svg", "/t"), ("map.svg", "")):
        written = {each.text for each in etree.parse(tmp_path / "out" / file).iter("{*}text")}
        assert {author + ending for author in [*AUTHORS[:3], "@\\x1b[2J\ufffd"]} <= written


def test_nothing_of_the_users_is_replaced_and_no_output_becomes_a_text(run, folder, tmp_path):
    (tmp_path / "map.svg").write_text("<svg>mine</svg>")
    for option, target in (("-o", tmp_path), ("--html", tmp_path / "map.svg")):
        assert (
            "is not this command's output"
            in run(main, "compare", folder, option, target, status=1).stderr
        )
    assert (tmp_path / "map.svg").read_text() == "<svg>mine</svg>"
    assert "put it outside" in run(main, "compare", folder, "-o", folder / "out", status=1).stderr
    assert not (folder / "out").exists()


def test_a_tree_deeper_than_pythons_stack_is_drawn(monkeypatch):
    small, count = compare(by_writers()), sys.getrecursionlimit() + 50
    chain = [Cluster(count + i - 1 if i else 0, i + 1, i + 1, i + 2, 0) for i in range(count - 1)]
    deep = type(small)(**vars(small) | {"texts": small.texts[:1] * count, "clusters": tuple(chain)})
    monkeypatch.setattr(labels, "write", lambda *_, **__: None)  # the names take the time
    assert dendrogram.draw(deep.texts, deep.clusters, "", 736).count("<use") > count


def test_it_needs_neither_torch_nor_pandas(folder, tmp_path):
    code = "import sys; sys.modules.update(torch=None, pandas=None, sklearn=None)"
    code += "; from styleseam.cli import main; main()"
    command = [
        sys.executable,
        "-c",
        code,
        "compare",
        folder,
        "--distance",
        "style",
        "--html",
        tmp_path / "p.html",
    ]
    subprocess.run(command, check=True, capture_output=True)
    assert re.search(r"style \w{16} \(shipped\)", (tmp_path / "p.html").read_text(encoding="utf-8"))
