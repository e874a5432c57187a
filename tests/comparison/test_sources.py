import hashlib
import json
import os
from pathlib import Path

import pandas
import pytest

from styleseam import StyleseamError, compare
from styleseam.comparison.settings import MOST_TEXTS
from tests.comparison.corpora import by_writers, write

CASES = Path(__file__).parents[1] / "fixtures" / "cases"


def authors(source):
    return {text.name: text.author for text in compare(source).texts}


@pytest.mark.parametrize(
    "expected",
    [
        {"a.txt": None, "b.md": None, "c.txt": None},
        {"Ann_One.txt": "Ann", "Bo_Two.txt": "Bo", "disputed.txt": None, "unknown_3.txt": None},
        {"Ann/1.txt": "Ann", "Bo/old/1.txt": "Bo", "loose_file.txt": None, "Unknown/1.txt": None},
        {"Ann_One.txt": "Ann", "Bo_Two.txt": "Bo", "old/Ann_Two.txt": "Ann", "notes/a.txt": None},
        {"Shelf 2/Ann/1.txt": "Ann", "Shelf 2/Ann/2.txt": "Ann", "Shelf 2/Bo/1.txt": "Bo"},
        {
            "primary_set/Ann_1.txt": "Ann",
            "primary_set/Bo_1.txt": "Bo",
            "secondary_set/Ann_2.txt": None,
        },
    ],
)
def test_a_folder_gives_names_and_perhaps_authors(tmp_path, expected):
    assert authors(write(tmp_path, expected)) == expected


def test_the_files_of_stylo_and_pan_are_no_texts(tmp_path):
    write(tmp_path, ["corpus/A_1.txt", "corpus/A_2.txt", "corpus/B_1.txt", "wordlist.txt"])
    assert list(authors(tmp_path).values()) == ["A", "A", "B"]
    found = authors(CASES / "pan19-attribution" / "problem00001")
    assert list(found.values()) == ["candidate00001", "candidate00002", None, None]


def test_several_sources(tmp_path):
    write(tmp_path, ["known/Ann/1.txt", "sought/1.txt", "x/1.txt", "y/1.txt"])
    found = authors(
        [
            tmp_path / "known",
            tmp_path / "sought",
            tmp_path / "x/1.txt",
            (None, tmp_path / "y/1.txt"),
        ]
    )
    assert found == {"Ann/1.txt": "Ann", "sought/1.txt": None, "1.txt": None, "1.txt (2)": None}


def test_records(tmp_path):
    a, b, c, d = (text for _, text in by_writers(4, 1))
    rows = [
        {"author": "Ann", "text": a, "title": "Ode"},
        {"Author": 7, "text": b},
        {"text": c, "id": 3},
        {"text": 5},
    ]
    (tmp_path / "c.jsonl").write_text("\n".join(map(json.dumps, rows)))
    result = compare(str(tmp_path / "c.jsonl"))
    assert [(text.name, text.author) for text in result.texts] == [
        ("Ann/Ode", "Ann"),
        ("7/line 2", "7"),
        ("3", None),
    ]
    assert result.left_out == (
        f"{tmp_path / 'c.jsonl'}, line 4: the author and the text must both be strings",
    )
    (tmp_path / "c.txt").write_text(
        f"Author\tText\r\nAnn\t{a}\r\n \t{b}\r\nAnn\t{d}\r\n", encoding="utf-16"
    )
    assert authors(tmp_path / "c.txt") == {"Ann/line 2": "Ann", "line 3": None, "Ann/line 4": "Ann"}


def test_a_data_frame_is_not_taken_for_its_columns_names():
    frame = pandas.DataFrame({"author": [1, 2, 3], "text": "Some words.", "title": "A"})
    with pytest.raises(StyleseamError, match=r"zip\(frame.author"):
        compare(frame)
    with pytest.raises(
        StyleseamError, match="item 1: the author must be a string or None, not int"
    ):
        compare(zip(frame.author, frame.text, strict=True))


def test_one_document_is_no_corpus(tmp_path):
    with pytest.raises(StyleseamError, match="if this is one text, name its folder"):
        compare(write(tmp_path, ["a.txt"]) / "a.txt")


@pytest.mark.parametrize("distance", ["burrows", "style"])
def test_how_a_file_was_saved_changes_only_its_digest(tmp_path, distance):
    clean = compare(write(tmp_path, ["a.txt", "b.txt", "c.txt"]), distance=distance)
    for name, encoding in (("a.txt", "utf-16"), ("b.txt", "utf-8-sig")):
        (tmp_path / name).write_bytes(
            (tmp_path / name).read_text().replace(" the ", "\r\nthe ").encode(encoding)
        )
    result = compare(tmp_path, distance=distance)
    assert result.distances == clean.distances
    assert result.texts[0].sha256 == hashlib.sha256((tmp_path / "a.txt").read_bytes()).hexdigest()


def test_bad_files_are_named_with_their_causes_and_change_nothing(tmp_path):
    clean = compare(write(tmp_path, ["a.txt", "b.txt", "c.txt"]))
    (tmp_path / "broken.docx").write_bytes(b"PK\x03\x04 cut short")
    (tmp_path / "digits.txt").write_text("1 2 3")
    (tmp_path / "gone.txt").symlink_to("nowhere")
    os.mkfifo(tmp_path / "pipe")
    result = compare(tmp_path)
    assert result.texts == clean.texts
    starts = [
        "broken.docx: a damaged",
        "digits.txt: has no words",
        "gone.txt: cannot read",
        "pipe: not a plain file",
    ]
    for fault, start in zip(sorted(result.left_out), starts, strict=True):
        assert fault.startswith(str(tmp_path / start))


def test_too_many_texts_are_refused_before_any_is_read(tmp_path, caplog):
    for number in range(MOST_TEXTS + 1):
        (tmp_path / f"{number}.docx").touch()
    with pytest.raises(StyleseamError, match="more than the limit of 2,000 texts"):
        compare(tmp_path)
    assert not caplog.records
