from pathlib import Path

import pytest

from styleseam import StyleseamError
from styleseam.formats import layout
from styleseam.formats.problems import read_changes, read_units

UNITS = ["It’s a café — “open”.", "Second line.", "Third!"]
CLEAN = "\n".join(UNITS)


def units_of(tmp_path, data):
    path = tmp_path / "problem-1.txt"
    path.write_bytes(data)
    return read_units(path)


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode(),
        f"{CLEAN}\n".encode(),
        f"{CLEAN}\r\n\r\n".encode(),
        CLEAN.replace("\n", " \t\n").encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        f"\ufeff{CLEAN}".encode("utf-16-be"),
        CLEAN.encode("cp1252"),
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_units(tmp_path, data):
    assert units_of(tmp_path, data) == UNITS


@pytest.mark.parametrize(
    "inside", ["\r", "\u2028", "\f", "\x85", "\ufeff", "✹" * 30, " charset=cp1252 é "]
)
def test_only_lf_ends_a_unit_and_utf8_is_never_misread(tmp_path, inside):
    assert units_of(tmp_path, f"a{inside}b\nc".encode()) == [f"a{inside}b", "c"]


def test_a_blank_line_stays_a_unit_with_a_warning(tmp_path, caplog):
    assert units_of(tmp_path, b"a\n\nb") == ["a", "", "b"]
    assert "line 2 is blank" in caplog.text


@pytest.mark.parametrize(
    "data",
    [b"\x89PNG\r\n\x1a\n\0\0\0\r", CLEAN.encode("utf-16-le"), b"a" * 20_000_001],
    ids=range(3),
)
def test_what_is_not_text_or_too_large_is_refused_by_name(tmp_path, data):
    with pytest.raises(StyleseamError, match=r"problem-1\.txt: (not text|larger than)"):
        units_of(tmp_path, data)


@pytest.mark.parametrize(
    "text", ["", "[0]", '{"changes": [2]}', '{"changes": "01"}', '{"changes": [[0]]}']
)
def test_bad_changes_are_refused(tmp_path, text):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(StyleseamError, match=r"a\.json"):
        read_changes(tmp_path / "a.json")


@pytest.mark.parametrize(
    ("root", "file", "level", "solution"),
    [
        ("", "problem-1.txt", None, "solution-problem-1.json"),
        ("", "easy/train/problem-1.txt", "easy", "easy/solution-problem-1.json"),
        ("", "hard/test/problem-12.txt", "hard", "hard/solution-problem-12.json"),
        ("", "pan/Medium/Problem-3.TXT", "medium", "medium/solution-problem-3.json"),
        ("hard", "validation/problem-1.txt", "hard", "solution-problem-1.json"),
        ("hard/validation", "problem-1.txt", "hard", "solution-problem-1.json"),
        ("hard/drive/data", "problem-1.txt", None, "solution-problem-1.json"),
        ("", "hardware/problem-1.txt", None, "solution-problem-1.json"),
        ("", "Dataset3/test/problem-1.txt", "hard", "dataset3/solution-problem-1.json"),
        (
            "",
            "pan23-x-dataset2/pan23-x-dataset2-test/problem-1.txt",
            "medium",
            "dataset2/solution-problem-1.json",
        ),
        (
            "pan23-x-dataset2",
            "pan23-x-dataset2-test/problem-1.txt",
            "medium",
            "solution-problem-1.json",
        ),
        ("dataset1/test", "problem-1.txt", "easy", "solution-problem-1.json"),
        ("", "hard/dataset1/problem-1.txt", "hard", "hard/solution-problem-1.json"),
        ("", "my-dataset2/problem-1.txt", None, "solution-problem-1.json"),
        ("", "dataset12/problem-1.txt", None, "solution-problem-1.json"),
    ],
)
def test_layouts(tmp_path, root, file, level, solution):
    path = tmp_path / root / file
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    (entry,) = layout.find(tmp_path / root, layout.PROBLEMS)
    assert (entry.level, entry.solution) == (level, Path(solution))


@pytest.mark.parametrize(
    ("split", "found"),
    [("train", ["1"]), ("Validation", ["2"]), ("test", ["3"]), ("x-validation", ["2"]), ("on", [])],
)
def test_a_split_is_a_folders_name_or_the_deepest_ending(tmp_path, split, found):
    for number, folder in enumerate(["train", "x-validation", "test"], 1):
        (tmp_path / "pan-train" / folder).mkdir(parents=True)
        (tmp_path / "pan-train" / folder / f"problem-{number}.txt").touch()
    assert [
        entry.id for entry in layout.find(tmp_path / "pan-train", layout.PROBLEMS, split=split)
    ] == found
