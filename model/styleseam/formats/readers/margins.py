"""Finds the line numbers and footnotes around the body of a typeset page."""

import itertools
import re

from styleseam.formats.readers.lines import SMALL_PRINT, Line, Pages, by_column, usual_size

NOTE_MARK = re.compile(r"\d{1,3}(?![\d.)])|[*∗†‡¹²³⁴-⁹]")
MIN_COUNTED_SHARE = 0.45


def without_line_numbers(pages: Pages) -> Pages | None:
    """Takes out line numbers, if most lines are counted by ones, fives or tens in one margin."""
    lines = [line for page in pages for line in page]
    for side, step in itertools.product(("start", "end"), (1, 5, 10)):
        counted = _counted(lines, side, step)
        if len(counted) > max(4, 2 * len(pages)) and len(counted) * step > MIN_COUNTED_SHARE * len(
            lines
        ):
            bare = (
                [line.numbered[side].rest if line in counted else line for line in page]
                for page in pages
            )
            return [list(filter(None, page)) for page in bare]
    return None


def _counted(lines: list[Line], side: str, step: int) -> set[Line]:
    """Finds the lines whose numbers go up by `step`, or start again with a page."""
    counted = set()
    for line, following in itertools.pairwise(line for line in lines if side in line.numbered):
        value = line.numbered[side].value
        next_value = following.numbered[side].value
        restarts = next_value == step and following.page > line.page
        if value % step == 0 and (next_value == value + step or restarts):
            counted |= {line, following}
    return counted


def set_aside_notes(pages: Pages) -> tuple[list[Line], list[Line]]:
    """Returns the lines of the body, and those of the footnotes."""
    lines = [line for page in pages for line in page]
    size = usual_size(lines)
    notes = set()
    for part in itertools.chain(pages, by_column(lines)):
        notes.update(part[_first_note(part, size) :])
    return [line for line in lines if line not in notes], [line for line in lines if line in notes]


def _first_note(lines: list[Line], size: float) -> int:
    """Finds where footnotes start: at a number or a mark in the small print that ends the lines."""
    small_from = len(lines)
    while small_from and lines[small_from - 1].size < SMALL_PRINT * size:
        small_from -= 1
    if small_from == 0:
        return len(lines)
    marked = (
        index for index in range(small_from, len(lines)) if NOTE_MARK.match(lines[index].text)
    )
    return next(marked, len(lines))
