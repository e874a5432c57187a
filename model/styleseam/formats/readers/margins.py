"""Finds what lies around the body of a typeset page: line numbers, running heads and feet, and footnotes."""

import itertools
import re
from collections import Counter

from styleseam.formats.document import Part
from styleseam.formats.readers.reflow import Line, usual, widest_step

Pages = list[list[Line]]
DEEPEST, MARGIN = 4, 0.12  # of a running head or foot: in lines, and as a share of the page
HEAD_WORDS = 12
ROWS = 100  # of a page; furniture recurs in the same row or the next
SMALL_PRINT = 0.92
PAGE_NUMBER = re.compile(r"\W{0,3}(?:0|[ivx]{1,6}|[Pp]age 0(?: of 0)?|0 ?/ ?0)\W{0,3}")
NOTE_MARK = re.compile(r"\d{1,3}(?![\d.)])|[*∗†‡¹²³⁴-⁹]")


def without_line_numbers(pages: Pages) -> Pages | None:
    """None unless most lines are counted, by ones, fives or tens, in one margin."""
    lines = [line for page in pages for line in page]
    for side, step in itertools.product((0, 1), (1, 5, 10)):
        values = [(line, line.numbered[side][0]) for line in lines if side in line.numbered]
        counted = {
            each
            for (line, value), (other, later) in itertools.pairwise(values)
            if later == value + step or (later == step and other.page > line.page)
            for each in (line, other)
            if value % step == 0
        }
        if len(counted) > max(4, 2 * len(pages)) and len(counted) * step > 0.45 * len(lines):
            bare = ([line.numbered[side][1] if line in counted else line for line in page] for page in pages)
            return [list(filter(None, page)) for page in bare]
    return None


def set_aside(pages: Pages) -> tuple[list[Line], list[Part]]:
    """The lines of the body, and the rest with its reason."""
    every = [line for page in pages for line in page]
    step, size = widest_step(every), usual((line.size, len(line.text)) for line in every)
    edges = [
        sorted(page, key=lambda line: side * line.foot)[: DEEPEST + 1]
        for page in filter(None, pages)
        for side in (-1, 1)
    ]
    seen = Counter(
        place
        for top, bottom in zip(edges[::2], edges[1::2], strict=True)
        for place in {(_shape(line), round(line.height * ROWS) + near) for line in top + bottom for near in (-1, 0, 1)}
    )
    offsets = Counter(offset for lines in edges for offset in _offsets(lines[0]))
    least = max(2, len(pages) / 3)
    numbering = {1} | {offset for offset, count in offsets.items() if count >= least}
    furniture = set()
    for lines in edges:
        places = ((_shape(line), round(line.height * ROWS)) for line in lines)
        recurs = [seen[place] >= least or bool(PAGE_NUMBER.fullmatch(place[0])) for place in places]
        furniture |= set(lines[: _depth(lines, recurs, bool(_offsets(lines[0]) & numbering), step)])
    body, notes = [], list[Part]()
    for page in pages:
        lines = [line for line in page if line not in furniture]
        first = _first_note(lines, size)
        body += lines[:first]
        notes.append(("\n".join(line.text for line in lines[first:]), "note"))
    return body, [*notes, ("\n".join(line.text for line in every if line in furniture), "page furniture")]


def _shape(line: Line) -> str:
    return re.sub(r"\d+", "0", line.text)


def _offsets(line: Line) -> set[int]:
    """How far the number that starts or ends a line is from the count of its page."""
    return {value - line.page for value, _ in line.numbered.values()}


def _depth(lines: list[Line], recurs: list[bool], has_page_number: bool, step: float) -> int:
    """How many of the lines, from the edge of a page inwards, are furniture."""
    recurring = [*recurs, False].index(False)
    set_off = [
        depth
        for depth, (line, inner) in enumerate(itertools.pairwise(lines), 1)
        if abs(line.foot - inner.foot) > step and not MARGIN < line.height < 1 - MARGIN
    ]
    short = [*(len(line.text.split()) <= HEAD_WORDS for line in lines[: min(2, recurring)]), False].index(False)
    alone = recurring and PAGE_NUMBER.fullmatch(_shape(lines[0]))  # then the lines beside it may be the body's last
    numbered = set_off[:1] if has_page_number and not alone else []
    return max([short, *numbered, *(depth for depth in set_off if depth <= recurring)])


def _first_note(lines: list[Line], size: float) -> int:
    """Footnotes are small print at the end of a page, from a number or a mark on."""
    first = len(lines)
    while first and lines[first - 1].size < SMALL_PRINT * size:
        first -= 1
    return next((i for i in range(first, len(lines)) if first and NOTE_MARK.match(lines[i].text)), len(lines))
