"""Reads CSV, JSON Lines and plain lists as records.

A bad record is reported by its line, and the rest are read.
"""

import csv
import io
import itertools
import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import jsonlines

from styleseam.errors import StyleseamError
from styleseam.formats.text import read_text

Report = Callable[[StyleseamError], None]
Record = tuple[str, dict[str, Any]]  # "file, line N", and the fields under lower-case names
SEPARATORS = ",;\t|"
MAX_LINE = 130_000_000  # the longest document fits, with every character escaped
HEADER_LINES = 20  # how far down a title may push the header


def refuse(error: StyleseamError) -> None:
    """Raises the error. This is the `Report` for callers that need every record."""
    raise error


def is_csv(path: Path) -> bool:
    """Tells a table from JSON Lines by its name. Spreadsheets also save tables as .tsv and .txt."""
    return path.suffix.lower() not in (".jsonl", ".json", ".ndjson")


def is_list(path: Path) -> bool:
    """Tells whether a file is a .txt that is no table, for it has no header with an id."""
    if path.suffix.lower() != ".txt":
        return False
    lines = read_text(path, limit=None).splitlines()
    return not any("id" in header for _, _, header in _possible_headers(lines))


def read_list(path: Path, names: Sequence[str], report: Report = refuse) -> Iterator[Record]:
    """Yields lines of `NAME VALUE`, under the two `names`. A name may hold spaces."""
    for number, line in enumerate(read_text(path, limit=None).splitlines(), 1):
        cells = line.strip().rsplit(maxsplit=1)
        if len(cells) == 2:
            yield f"{path}, line {number}", dict(zip(names, cells, strict=True))
        elif cells:
            report(StyleseamError(f"{path}, line {number}: needs a name, a space and a value"))


def read_records(path: Path, names: Sequence[str], report: Report = refuse) -> Iterator[Record]:
    """Yields the records that have every field in `names`, from either kind of file."""
    return read_csv(path, names, report) if is_csv(path) else read_jsonl(path, names, report)


def read_jsonl(path: Path, names: Sequence[str], report: Report = refuse) -> Iterator[Record]:
    """Yields the records of JSON Lines. A file of any size takes the memory of one line."""
    try:
        with path.open("rb") as file:
            encoding = json.detect_encoding(file.read(4))
        with path.open(encoding=encoding, errors="surrogateescape", newline="\n") as lines:
            for number, line in enumerate(iter(lambda: lines.readline(MAX_LINE + 1), ""), 1):
                if len(line) > MAX_LINE:
                    cause = f"longer than the limit of {MAX_LINE:,} characters"
                    report(StyleseamError(f"{path}, line {number}: {cause}"))
                    while line and not line.endswith("\n"):
                        line = lines.readline(1_000_000)
                elif line.strip():
                    try:
                        yield f"{path}, line {number}", _fields(line, names)
                    except ValueError as error:
                        report(StyleseamError(f"{path}, line {number}: {error}"))
    except (OSError, UnicodeError) as error:
        raise StyleseamError(
            f"{path}: cannot read ({getattr(error, 'strerror', error)})"
        ) from error


def _fields(line: str, names: Sequence[str]) -> dict[str, Any]:
    """Parses one line. A `ValueError` says what is wrong with it."""
    try:
        content = jsonlines.Reader([line.encode("utf-8")], loads=json.loads).read(type=dict)
    except UnicodeError:
        raise ValueError("not UTF-8; save the file as UTF-8") from None
    except (jsonlines.InvalidLineError, RecursionError):
        raise ValueError("not a JSON object on one line") from None
    fields = {name.lower(): value for name, value in content.items()} | content
    if missing := [name for name in names if name not in fields]:
        raise ValueError(f'has no "{missing[0]}"')
    return fields


def read_csv(path: Path, names: Sequence[str], report: Report = refuse) -> Iterator[Record]:
    """Yields a table's rows. Its header is the first line that holds all of `names`."""
    lines = io.StringIO(read_text(path, limit=None), newline="").readlines()
    at, separator, header = _header(path, lines, names)
    while at < len(lines):
        place = f"{path}, line {at + 1}"
        remaining = (lines[i] for i in range(at, len(lines)))
        reader = csv.reader(remaining, delimiter=separator, strict=True, skipinitialspace=True)
        try:
            cells = next(reader)
        except csv.Error:
            report(StyleseamError(f"{place}: a quotation mark is not closed or not doubled"))
            at += 1  # it may have swallowed good rows
            continue
        at += reader.line_num
        fields = dict(zip(header, cells, strict=False))
        if not "".join(cells).strip() or _names(cells) == header:
            continue
        has_too_few = any(name not in fields for name in names)
        has_too_many = bool("".join(cells[len(header) :]).strip())
        if has_too_few or has_too_many:
            report(
                StyleseamError(f"{place}: has {len(cells)} cells under a header of {len(header)}")
            )
        else:
            yield place, fields


def _names(cells: Sequence[str]) -> list[str]:
    return [cell.strip().lower() for cell in cells]


def _possible_headers(lines: list[str]) -> Iterator[tuple[int, str, list[str]]]:
    """Yields each early line's number and names, as each separator would split it."""
    csv.field_size_limit(2**31 - 1)
    for (number, line), separator in itertools.product(
        enumerate(lines[:HEADER_LINES], 1), SEPARATORS
    ):
        reader = csv.reader([line], delimiter=separator, skipinitialspace=True)
        yield number, separator, _names(next(reader, []))


def _header(path: Path, lines: list[str], names: Sequence[str]) -> tuple[int, str, list[str]]:
    """Returns the header's line number, its separator and its names."""
    for number, separator, header in _possible_headers(lines):
        if set(names) <= set(header):
            if repeated := [name for name in names if header.count(name) > 1]:
                raise StyleseamError(
                    f"{path}, line {number}: two columns are named {repeated[0]}; keep one"
                )
            return number, separator, header
    raise StyleseamError(f"{path}: no header with the columns {', '.join(names)}")
