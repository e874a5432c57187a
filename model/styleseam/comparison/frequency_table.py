"""Reads a table of frequencies, as stylo or `compare` wrote it, and writes one for stylo."""

import csv
import io
import math
import os
import re
import statistics
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from styleseam.comparison.features import Features
from styleseam.comparison.settings import MOST_TEXTS
from styleseam.comparison.words import split
from styleseam.errors import StyleseamError
from styleseam.formats import credits
from styleseam.formats.spreadsheet import unescaped
from styleseam.formats.text import read_text

SUFFIXES = (".txt", ".csv", ".tsv")
SEPARATORS = "\t;, "
MARK = "# styleseam"  # R skips the line as a comment
OUR_COLUMNS = ["text", "author"]
NUMBER = re.compile(r"[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]?\d+)?|NA")
HEADER_LINES = 20  # how far down a title may push the header
LEAST_COLUMNS = 2
LONGEST_NAME = 15  # words; a longer cell is a text itself
MOST_BYTES = 250_000_000  # which hold the most texts and features that can be compared

Row = tuple[int, list[str]]  # a line's number, and its cells


@dataclass(frozen=True)
class FrequencyTable:
    """Texts, their authors where known, and `frequencies`, which is (texts, features)."""

    names: list[str]
    authors: list[str | None]
    features: list[str]
    frequencies: np.ndarray

    def most_frequent(self, features: Features) -> tuple[list[str], np.ndarray]:
        """Returns the first features, in the table's order, that culling and the stop list keep."""
        texts_with_feature = (self.frequencies > 0).sum(0)
        is_spread = 100 * texts_with_feature >= features.culling * len(self.names)
        stop_words = set(features.stop_words)
        kept = [
            column
            for column in np.flatnonzero(is_spread).tolist()
            if stop_words.isdisjoint(split(self.features[column]))
        ]
        if not kept:
            raise features.none_left()
        kept = kept[: features.sizes[-1]]
        return [self.features[column] for column in kept], self.frequencies[:, kept]


def is_frequency_table(file: os.PathLike[str]) -> bool:
    """Says whether a file has a line of names near its start, and then lines of numbers."""
    path = Path(file)
    if path.suffix.lower() not in SUFFIXES or not path.is_file():
        return False
    if path.stat().st_size > MOST_BYTES:
        return False
    try:
        return _find_header(_lines(path)) is not None
    except StyleseamError:  # its reader will report the cause
        return False


def read(path: Path) -> FrequencyTable:
    """Reads a table that has either a row for each feature, as stylo's, or one for each text."""
    lines = _lines(path)
    found = _find_header(lines)
    if not found:
        raise StyleseamError(f"{path}: is not a table of frequencies")
    start, separator = found
    header = _cells(lines[start], separator)
    numbered = ((number, _cells(line, separator)) for number, line in enumerate(lines, 1))
    rows = [(number, cells) for number, cells in numbered if number > start + 1 and cells]
    if _is_ours(header):
        frequencies = _numbers(path, rows, 2, len(header) - 2)
        names = [unescaped(cells[0]) for _, cells in rows]
        authors = [unescaped(cells[1]) or None for _, cells in rows]
        features = header[2:]
    else:
        usual = statistics.mode(len(cells) for _, cells in rows)
        columns = (
            header if usual > len(header) else header[1:]
        )  # R gives the rows' names no heading
        frequencies = _numbers(path, rows, 1, len(columns))
        names = [cells[0] for _, cells in rows]
        features = columns
        if not _has_text_rows(names, features, frequencies):
            features = names
            names = columns
            frequencies = frequencies.T
        names = [unicodedata.normalize("NFC", name.strip()) for name in names]
        authors = list(map(_author, names))
    if len(names) > MOST_TEXTS:
        raise StyleseamError(
            f"{path}: has more than the limit of {MOST_TEXTS:,} texts; compare a part of them"
        )
    return FrequencyTable(names, authors, features, frequencies)


def for_stylo(table: FrequencyTable) -> str:
    """Returns the table as R's `write.table` would: a row for each feature, under Author_Title."""
    lines = [MARK, " ".join(map(_quoted, _stylo_names(table)))]
    for feature, column in zip(table.features, table.frequencies.T.tolist(), strict=True):
        lines.append(" ".join([_quoted(feature), *map(repr, column)]))
    return "\n".join([*lines, ""])


def _stylo_names(table: FrequencyTable) -> list[str]:
    """Names the texts as stylo expects, for it takes what precedes the first `_` as the author."""
    names: dict[str, None] = {}
    for name, author in zip(table.names, table.authors, strict=True):
        title = re.sub(r"\.\w{2,4}(?= #|$)", "", name).replace(" #", "_")
        title = title.removeprefix(f"{author}/").removeprefix(f"{author}_")
        prefix = re.sub(r"[\W_]+", ".", author or "unknown")
        stylo_name = prefix + "_" + re.sub(r"\W+", ".", title)
        if stylo_name in names:
            stylo_name += f".{len(names) + 1}"
        names[stylo_name] = None
    return list(names)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', "'") + '"'


def _lines(path: Path) -> list[str]:
    return io.StringIO(read_text(path, limit=None), newline=None).read().split("\n")


def _cells(line: str, separator: str) -> list[str]:
    """Splits a line, less the empty cells at its end. A comment has none."""
    if line.startswith("#"):
        return []
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=separator == " "), [])
    except csv.Error:
        return []
    while cells and not cells[-1].strip():
        cells.pop()
    return cells


def _is_ours(header: Sequence[str]) -> bool:
    return [cell.strip().lower() for cell in header[:2]] == OUR_COLUMNS


def _find_header(lines: Sequence[str]) -> tuple[int, str] | None:
    """Returns the place of the header among the lines, and the separator."""
    for separator in SEPARATORS:
        cells_by_line = (_cells(line, separator) for line in lines[:HEADER_LINES])
        rows = [(place, cells) for place, cells in enumerate(cells_by_line) if cells]
        for number, (place, header) in enumerate(rows[:-1]):
            following = [cells for _, cells in rows[number + 1 :]]
            if _is_header(header, following[0]) and _are_mostly_numbers(following):
                return place, separator
    return None


def _is_header(header: Sequence[str], row: Sequence[str]) -> bool:
    """Says whether a line of different names has a line of numbers below it.

    A bad cell is allowed here, so that it is reported, and its row is not taken for the header.
    """
    values = row[2:] if _is_ours(header) else row[1:]
    fits = len(values) >= LEAST_COLUMNS and len(row) - len(header) in (-1, 0, 1)
    names = {cell for cell in header if not _is_number(cell)}
    return fits and 2 * len(names) > len(header) and 2 * sum(map(_is_number, values)) > len(values)


def _are_mostly_numbers(rows: Sequence[Sequence[str]]) -> bool:
    """Tells a table from a text that opens with figures, and from a corpus with dates."""
    cells = [cell for row in rows for cell in row[1:]]
    are_named = all(len(row[0].split()) <= LONGEST_NAME for row in rows)
    return len(rows) > 1 and are_named and 2 * sum(map(_is_number, cells)) > len(cells)


def _is_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell.strip()))


def _numbers(path: Path, rows: Sequence[Row], names: int, count: int) -> np.ndarray:
    """Returns the `count` numbers of each row, which follow so many `names`."""
    table = np.zeros((len(rows), count))
    for values, (number, cells) in zip(table, rows, strict=True):
        if len(cells) != names + count:
            raise StyleseamError(
                f"{path}, line {number}: has {max(0, len(cells) - names)} numbers, and not {count}"
            )
        values[:] = [_frequency(cell, f"{path}, line {number}") for cell in cells[names:]]
    return table


def _frequency(cell: str, place: str) -> float:
    try:
        value = float(cell.replace(",", "."))
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise StyleseamError(f"{place}: {cell[:40]!r} is not a frequency")
    return value


def _has_text_rows(rows: Sequence[str], columns: Sequence[str], table: np.ndarray) -> bool:
    """Says whether the rows are texts, by which side has names like Author_Title.

    Failing that, features differ in frequency far more than texts do.
    """
    titled_rows, titled_columns = (
        np.mean(["_" in name.strip("_") for name in names]) > 0.5 for names in (rows, columns)
    )
    if titled_rows != titled_columns:
        return bool(titled_rows)
    return bool(table.mean(0).var() > table.mean(1).var())


def _author(name: str) -> str | None:
    author, _, title = name.partition("_")
    return author if author and title and author.lower() not in credits.QUESTIONED else None
