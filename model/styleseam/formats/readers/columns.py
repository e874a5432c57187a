"""Puts the columns of a page one after the other, where the file stores them row by row."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from styleseam.formats.document import Span
from styleseam.formats.readers.textlayer import TextLayer

WORD = re.compile(r"\S+")
MIN_GUTTER = 0.7  # of the type's size
MIN_ROWS = 3  # of running text, on each side of a gutter
MIN_WORDS = 3  # in a line of running text
MIN_PROSE_SHARE = 0.5  # of a column's lines
MAX_CAPITALIZED_SHARE = 0.7
MAX_COLUMNS = 6
MAX_TRIED = 4  # places for a gutter
HEADING_GAP = 2  # times the type's size


@dataclass(slots=True)
class Piece:
    """Words of one line that have no wide gap between them. Places are in points."""

    start: int
    end: int
    left: float
    right: float
    foot: float
    size: float
    words: int
    is_capitalized: bool


Row = list[Piece]


def in_reading_order(layer: TextLayer, text: str, lines: list[Span]) -> list[Span]:
    """Returns the page's lines, cut at each gutter, column by column."""
    if not _may_be_stored_by_rows(layer, text, lines):
        return lines
    rows = _untangled([_pieces(layer, text, line) for line in lines], MAX_COLUMNS)
    return [(row[0].start, row[-1].end) for row in rows]


def _may_be_stored_by_rows(layer: TextLayer, text: str, lines: list[Span]) -> bool:
    """Looks for a first sign, since it is slow to measure every word of every page."""
    if any(len(_pieces(layer, text, line)) > 1 for line in lines[1::MIN_ROWS]):
        return True
    pairs = itertools.pairwise(lines)
    return (
        sum(
            layer.bounds(end - 1).right < layer.bounds(start).left for (_, end), (start, _) in pairs
        )
        >= MIN_ROWS
    )


def _pieces(layer: TextLayer, text: str, line: Span) -> Row:
    pieces: Row = []
    for word in WORD.finditer(text, *line):
        first = layer.bounds(word.start())
        right = layer.bounds(word.end() - 1).right
        if pieces and first.left - pieces[-1].right < MIN_GUTTER * first.size:
            pieces[-1].end = word.end()
            pieces[-1].right = right
            pieces[-1].words += 1
        else:
            pieces.append(
                Piece(
                    *word.span(), first.left, right, first.foot, first.size, 1, word[0][0].isupper()
                )
            )
    return pieces


def _untangled(rows: list[Row], max_columns: int) -> list[Row]:
    """Cuts the rows at the first gutter that is found, and then each of the parts at its own."""
    if max_columns < 2:
        return rows
    for gutter in _gutters(rows):
        parts = list(_cut(rows, gutter))
        if len(parts) > 1:
            return [row for part in parts for row in _untangled(part, max_columns - 1)]
    return rows


def _gutters(rows: list[Row]) -> list[float]:
    """Returns the places just left of which many pieces start that have another to their left."""
    pairs = itertools.pairwise(piece for row in rows for piece in row)
    starts = Counter(round(piece.left) for before, piece in pairs if before.right < piece.left)
    return [left - 2 for left, count in starts.most_common(MAX_TRIED) if count >= MIN_ROWS - 1]


def _cut(rows: list[Row], gutter: float) -> Iterator[list[Row]]:
    """Yields, in reading order, each column beside the gutter and the other rows between them."""

    def crosses(row: Row) -> bool:
        sides = [piece.left >= gutter for piece in row]
        return sides != sorted(sides) or any(piece.left < gutter < piece.right for piece in row)

    others: list[Row] = []
    for is_crossed, group in itertools.groupby(rows, key=crosses):
        band = list(group)
        headings = []
        if not is_crossed and _ends_in_heading(band, gutter):
            headings.append(band.pop())
        left = [part for row in band if (part := [piece for piece in row if piece.left < gutter])]
        right = [part for row in band if (part := [piece for piece in row if piece.left >= gutter])]
        if (
            not is_crossed
            and _alternates(band, gutter)
            and _is_running_text(left)
            and _is_running_text(right)
        ):
            yield from (others, left, right)
            others = headings
        else:
            others += band + headings
    yield others


def _ends_in_heading(band: list[Row], gutter: float) -> bool:
    """Tells whether the last row is a short line that stands apart below both columns."""
    if len(band) < 2 or band[-1][-1].right > gutter:
        return False
    last = band[-1][0]
    return band[-2][0].foot - last.foot > HEADING_GAP * last.size


def _alternates(band: list[Row], gutter: float) -> bool:
    sides = (piece.left >= gutter for row in band for piece in row)
    return (
        sum(was_right and not is_right for was_right, is_right in itertools.pairwise(sides))
        >= MIN_ROWS - 1
    )


def _is_running_text(rows: list[Row]) -> bool:
    """Tells a column of prose from one of labels, numbers or a table's cells."""
    count = sum(sum(piece.words for piece in row) >= MIN_WORDS for row in rows)
    if sum(row[0].is_capitalized for row in rows) > MAX_CAPITALIZED_SHARE * len(rows):
        return False
    pieces = [piece for row in rows for piece in row]
    words = sum(piece.words for piece in pieces)
    return count >= max(MIN_ROWS, MIN_PROSE_SHARE * len(rows)) and words >= 2 * len(pieces)
