import pytest

from styleseam import StyleseamError
from styleseam.formats.pairs import read_labelled, read_pairs

CLEAN = 'ID,TEXT\n007,"Café, ""a""\nb [SNIPPET] c; d"\nx,e [SNIPPET] f\n'
EXPECTED = [("007", ('Café, "a"\nb', "c; d")), ("x", ("e", "f"))]
JSONL = (
    '{"id": "007", "pair": ["Café, \\"a\\"<nl>b", "c; d"], "fandoms": []}\n'
    '{"id": "x", "pair": ["e", "f"]}\n'
)


def read(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    errors = []
    pairs = [(pair.id, pair.texts) for pair in read_pairs(tmp_path / name, errors.append)]
    return pairs, [str(error).removeprefix(f"{tmp_path / name}, ") for error in errors]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("ID,", "ID;").replace("007,", "007;").replace("x,", "x;"),
        CLEAN.replace("ID,", "ID\t").replace("007,", "007\t").replace("x,", "x\t"),
        CLEAN.replace("ID,TEXT", " id , Text,"),
        "Test pairs, final\n\n" + CLEAN.replace("\nx", "\n,\n\nx") + ",,\n",
    ],
)
def test_a_csv_as_spreadsheets_save_it(tmp_path, text, encoding):
    assert read(tmp_path, "a.csv", text.encode(encoding)) == (EXPECTED, [])


def test_a_very_long_cell(tmp_path):
    assert read(tmp_path, "a.csv", b"ID,TEXT\n1,a [SNIPPET] " + b"b" * 500_000)[0] == [
        ("1", ("a", "b" * 500_000))
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_lines_as_people_save_them(tmp_path, encoding):
    assert read(tmp_path, "a.jsonl", JSONL.replace("\n", "\r\n\r\n").encode(encoding)) == (
        EXPECTED,
        [],
    )


def test_bad_rows_are_named_by_line_and_the_rest_are_read(tmp_path):
    rows = [
        "1,none",
        "2,a [SNIPPET] b [SNIPPET] c",
        "x,a [SNIPPET] b",
        "3,a, b [SNIPPET] c",
        '4,"open',
        "5,y [SNIPPET] z",
    ]
    pairs, errors = read(tmp_path, "a.csv", (CLEAN + "\n".join(rows)).encode())
    assert pairs == [*EXPECTED, ("5", ("y", "z"))]
    starts = [
        "line 5: has 0 [",
        "line 6: has 2 [",
        "line 7: the id x is rep",
        "line 8: has 3 cells",
        "line 9: a quot",
    ]
    assert [error[: len(start)] for error, start in zip(errors, starts, strict=True)] == starts


def test_bad_lines_are_named_and_the_rest_are_read(tmp_path):
    lines = [
        b"{",
        b"[]",
        b'{"id": 1}',
        b'{"id": 2, "pair": ["a"]}',
        b'{"id": [], "pair": []}',
        b'{"id": "\xe9"}',
    ]
    pairs, errors = read(tmp_path, "a.jsonl", b"\n".join([*lines, JSONL.encode()]))
    assert pairs == EXPECTED
    assert [error.partition(":")[0] for error in errors] == [
        f"line {number}" for number in range(1, 7)
    ]


def test_a_missing_header_or_label_is_an_error(tmp_path):
    with pytest.raises(StyleseamError, match="no header with the columns id, text"):
        read(tmp_path, "a.csv", b"1,a [SNIPPET] b")
    (tmp_path / "pairs.jsonl").write_bytes(JSONL.encode())
    (tmp_path / "truth.jsonl").write_text('{"id": "007", "same": true}')
    with pytest.raises(StyleseamError, match="no label for the id x"):
        read_labelled(tmp_path)


def test_a_line_past_the_limit_is_named_and_skipped(tmp_path, monkeypatch):
    monkeypatch.setattr("styleseam.formats.records.MAX_LINE", 50)
    path = tmp_path / "pairs.jsonl"
    faults = []
    path.write_text('{"id": 1, "pair": ["' + "a" * 99 + '", "b"]}\n{"id": 2, "pair": ["a", "b"]}\n')
    assert [pair.place for pair in read_pairs(path, faults.append)] == [f"{path}, line 2"]
    assert [str(fault) for fault in faults] == [
        f"{path}, line 1: longer than the limit of 50 characters"
    ]
