"""Describes the lines of a typeset page, and measures what is usual among them."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from styleseam.formats.readers.quantiles import quantile

GAP = 1.25  # times the usual step from line to line
SMALL_PRINT = 0.92  # times the usual size of the type


class Numbered(NamedTuple):
    """A number at one end of a line, and the line without it, unless nothing is left."""

    value: int
    rest: "Line | None"


@dataclass(frozen=True, eq=False)
class Line:
    """A line of text and its place, in points.

    `height` is 0 at the foot of the page and 1 at its head. `numbered` holds the numbers, if any,
    at the line's "start" and "end".
    """

    text: str
    page: int
    left: float
    right: float
    foot: float
    size: float
    first_word_width: float
    height: float
    numbered: dict[str, Numbered] = field(default_factory=dict)

    def is_above(self, other: "Line") -> bool:
        return self.page == other.page and self.foot - other.foot > 1


Pages = list[list[Line]]


def widest_step(lines: Iterable[Line]) -> float:
    """Returns the distance beyond which two lines have space between them."""
    pairs = itertools.pairwise(lines)
    steps = (
        (line.foot - below.foot, len(line.text)) for line, below in pairs if line.is_above(below)
    )
    return GAP * quantile(steps, 0.4)


def usual_size(lines: Iterable[Line]) -> float:
    """Returns the median font size, with each line weighted by its characters."""
    return quantile((line.size, len(line.text)) for line in lines)


def usual_width(lines: Iterable[Line]) -> float:
    """Returns the median width, with each line weighted by its characters."""
    return quantile((line.right - line.left, len(line.text)) for line in lines)


def by_column(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """Groups the lines into columns. One starts with each page, and where the text goes up."""
    column: list[Line] = []
    for line in lines:
        if column and (line.page != column[-1].page or line.foot > column[-1].foot + 2 * line.size):
            yield column
            column = []
        column.append(line)
    if column:
        yield column
