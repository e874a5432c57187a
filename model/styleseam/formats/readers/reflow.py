"""Joins the lines of a typeset page into paragraphs."""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from styleseam.formats.paragraphs import BULLET, is_closed
from styleseam.formats.readers.hyphens import Hyphens

GAP = 1.25  # times the usual step from line to line
LARGER = 1.3  # the type of a heading
LEADER = re.compile(r"(?:\. ?){6}\s*[\divx]{1,5}$")  # to a page number
SHORT = 0.7  # of the column's width


@dataclass(frozen=True)
class Line:
    """Places are in points, but for `height`, which is 0 at the foot of the page and 1 at its head.

    `numbered` has, for a number that starts (0) or ends (1) the line, its value and the line without it.
    """

    text: str
    page: int
    left: float
    right: float
    foot: float
    size: float
    first_word: float
    height: float
    numbered: "dict[int, tuple[int, Line | None]]" = field(default_factory=dict, compare=False)


def usual(weighted: Iterable[tuple[float, int]], share: float = 0.5) -> float:
    """A weighted quantile."""
    ordered = sorted(weighted)
    totals = list(itertools.accumulate(weight for _, weight in ordered))
    return next((value for (value, _), n in zip(ordered, totals, strict=True) if n >= share * totals[-1]), 0.0)


def widest_step(lines: Iterable[Line]) -> float:
    """Two lines that are further apart than this have space between them."""
    pairs = itertools.pairwise(lines)
    return GAP * usual(((a.foot - b.foot, len(a.text)) for a, b in pairs if _is_above(a, b)), 0.4)


def paragraphs(lines: list[Line]) -> Iterator[str]:
    step, width = widest_step(lines), usual((line.right - line.left, len(line.text)) for line in lines)
    hyphens, pieces = Hyphens(line.text for line in lines), list[str]()
    for i, (line, following) in enumerate(itertools.pairwise(lines)):
        column = [line, *(each for each in lines[max(0, i - 2) : i + 3] if _share_column(line, each))]
        left = min(each.left for each in column)
        edge = max(left + width, *(each.right for each in column))
        joint = _joint(line, following, lines[min(i + 2, len(lines) - 1)], (left, edge), step)
        pieces.append(hyphens.ended(line.text, following.text) if joint == " " else line.text + joint)
        if not joint:
            yield "".join(pieces)
            pieces = []
    yield "".join(pieces) + lines[-1].text


def _joint(line: Line, following: Line, third: Line, column: tuple[float, float], step: float) -> str:
    """A space where the line was only wrapped, a line end where its writer broke it, and nothing between paragraphs."""
    (left, edge), below, closed = column, _is_above(line, following), is_closed(line.text)
    if line.text.startswith(">") or following.text.startswith(">"):  # a printed mail
        return "\n"
    if LEADER.search(line.text) or LEADER.search(following.text):
        return ""
    if re.search(r"\w[-\xad]$", line.text[-2:]):
        return " "
    gap = below and line.foot - following.foot > step
    room = line.right + following.first_word + following.size / 2 < edge
    beside = line if below else third if _is_above(following, third) else following
    indented = following.left > beside.left + following.size / 2 and not BULLET.match(line.text)
    if following.text[0].islower() and not closed:
        return "" if room and (gap or indented) else " "
    if gap or max(line.size, following.size) > LARGER * min(line.size, following.size):
        return ""
    if closed:
        return "" if room or indented or BULLET.match(following.text) else " "
    short = room and line.right < left + SHORT * (edge - left)
    return "\n" if short or BULLET.match(following.text) else " "


def _is_above(line: Line, other: Line) -> bool:
    return line.page == other.page and line.foot - other.foot > 1


def _share_column(line: Line, other: Line) -> bool:
    return line.page == other.page and abs(line.foot - other.foot) < 6 * line.size and other.left < line.right
