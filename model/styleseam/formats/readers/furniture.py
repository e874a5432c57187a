"""Finds the running heads and feet of typeset pages, and their page numbers."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from styleseam.formats.paragraphs import is_closed
from styleseam.formats.readers.lines import (
    SMALL_PRINT,
    Line,
    Pages,
    usual_size,
    usual_width,
    widest_step,
)
from styleseam.formats.readers.margins import NOTE_MARK

MAX_ROWS = 4  # of one head or foot
MAX_WORDS = 12  # of a row that is not running text
# These are shares of the page's height, from its edge.
WIDE_MARGIN = 0.2  # TeX puts the page number this far in.
MARGIN = 0.12
NARROW_MARGIN = 0.075  # Few bodies come this close to the edge.

LEVELS = 100  # of a page. Furniture recurs on the same level or the next.
FAR = 1.5  # times the widest step between two lines of a paragraph
LARGE_PRINT = 1.1
ROMAN = r"(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
NUMBER = re.compile(rf"\d+|(?<!\S){ROMAN}(?!\S)")
PAGE_NUMBER = re.compile(r"\W{0,3}(?:(?:page|p\.) ?)?0(?: ?(?:of|/) ?0| ?\| ?p ?a ?g ?e)?\W{0,3}")
PAGE_LABEL = re.compile(
    r"\bpage 0 of 0\b|(?:^|[|·•–—-] ?)page 0$|^page 0 ?[|·•–—-]|^(?:https?|file)://\S+ 0/0$"
)


@dataclass(frozen=True)
class _Row:
    """The lines that stand side by side near one edge of a page."""

    lines: list[Line]
    shape: str  # The text with 0 for each number, so that a page number or a date may change.
    level: int
    from_edge: float  # as a share of the page's height
    gap: float  # to the next row inwards, in points

    @property
    def is_short(self) -> bool:
        return len(self.shape.split()) <= MAX_WORDS

    @property
    def size(self) -> float:
        return max(line.size for line in self.lines)

    @property
    def offsets(self) -> set[int]:
        """Returns how far each number that starts or ends a line is from the count of its page."""
        return {
            number.value - line.page for line in self.lines for number in line.numbered.values()
        }


Edge = list[_Row]  # from the head or the foot of a page inwards


def set_aside(pages: Pages) -> tuple[Pages, list[Line]]:
    """Returns the pages without their furniture, and the lines of the furniture."""
    found = {line for page in pages for line in _sideways(page)}
    upright = [[line for line in page if line not in found] for page in pages]
    edges = [_edge(page, at_head) for page in upright if page for at_head in (True, False)]
    evidence = _Evidence(upright, edges)
    for edge in edges:
        found.update(line for row in edge[: evidence.depth(edge)] for line in row.lines)
    bare = [[line for line in page if line not in found] for page in pages]
    return bare, [line for page in pages for line in page if line in found]


def _sideways(page: list[Line]) -> list[Line]:
    """Finds a stamp that runs up the margin of a page whose other lines run across it."""
    narrow = [
        line
        for line in page
        if len(line.text) > 20 and abs(line.right - line.left) < len(line.text)
    ]
    outside = [
        line
        for line in narrow[:MAX_ROWS]
        if sum(other.left < line.right for other in page) <= len(narrow)
    ]
    return outside if 2 * len(narrow) < len(page) else []


def _edge(page: list[Line], at_head: bool) -> Edge:
    rows = list(itertools.islice(_side_by_side(page, at_head), MAX_ROWS + 2))
    edge = []
    for lines, inner in itertools.zip_longest(rows, rows[1:]):
        first = lines[0]
        text = " ".join(line.text for line in sorted(lines, key=lambda line: line.left))
        row = _Row(
            lines=lines,
            shape=" ".join(NUMBER.sub("0", text).lower().split()),
            level=round(first.height * LEVELS),
            from_edge=1 - first.height if at_head else first.height,
            gap=abs(first.foot - inner[0].foot) if inner else 0,
        )
        edge.append(row)
    return edge[: MAX_ROWS + 1]


def _side_by_side(page: list[Line], at_head: bool) -> Iterator[list[Line]]:
    row: list[Line] = []
    for line in sorted(page, key=lambda line: line.foot, reverse=at_head):
        if row and abs(line.foot - row[0].foot) > 0.3 * line.size:
            yield row
            row = []
        row.append(line)
    yield row


class _Evidence:
    """What the pages of one document show, together, of its furniture."""

    def __init__(self, pages: Pages, edges: list[Edge]) -> None:
        lines = [line for page in pages for line in page]
        self._step = widest_step(lines)
        self._size = usual_size(lines)
        self._width = usual_width(lines)
        self._many = max(2, len(pages) / 3)
        self._pages_by_place = defaultdict[tuple[str, int], set[int]](set)
        outermost = {(edge[0].shape, edge[0].lines[0].page) for edge in edges}
        self._outermost = Counter(shape for shape, _ in outermost)
        self._rows_by_level = Counter[int]()
        self._detached_by_level = Counter[int]()
        for edge in edges:
            for row in edge:
                for level in (row.level - 1, row.level, row.level + 1):
                    self._pages_by_place[row.shape, level].add(row.lines[0].page)
                    self._rows_by_level[level] += 1
                    self._detached_by_level[level] += row is edge[0] and self._is_detached(row)
        offsets = Counter(offset for edge in edges for offset in edge[0].offsets)
        self._numbering = {1} | {offset for offset, count in offsets.items() if count >= self._many}

    def depth(self, edge: Edge) -> int:
        """Returns how many rows, from the edge of a page inwards, are furniture."""
        return max(self._recurring_depth(edge), self._set_off_depth(edge))

    def _recurring_depth(self, edge: Edge) -> int:
        """Counts the rows that other pages have too, however close they are to the body."""
        rows = list(itertools.takewhile(self._recurs, edge))
        if len(rows) < len(edge):
            return len(rows)
        # The pages may be copies of each other, so recurring is not enough.
        short = len(list(itertools.takewhile(lambda row: row.is_short, rows[:2])))
        set_off = [
            depth for depth, row in enumerate(rows[:MAX_ROWS], 1) if self._is_set_off(row, MARGIN)
        ]
        return max([short, *set_off])

    def _recurs(self, row: _Row) -> bool:
        count = len(self._pages_by_place[row.shape, row.level])
        if count >= self._many or PAGE_NUMBER.fullmatch(row.shape):
            return True
        if count > 1 and self._is_detached(row):
            return True  # A head may change with each chapter, or with the side of the page.
        # A foot may follow the body up a page that is not full.
        return len(row.shape.split()) > 2 and self._outermost[row.shape] >= self._many

    def _set_off_depth(self, edge: Edge) -> int:
        """Counts the rows that space divides from the body, if they have the look of furniture."""
        start = 1 if PAGE_NUMBER.fullmatch(edge[0].shape) else 0
        depths = (
            depth
            for depth in range(start + 1, len(edge))
            if self._is_set_off(edge[depth - 1], WIDE_MARGIN)
        )
        depth = next(depths, 0)
        rows = edge[start:depth]
        if not rows or any(PAGE_LABEL.search(row.shape) for row in rows):
            return depth
        outer = rows[0]
        inner = rows[-1]
        is_outside = inner.from_edge < MARGIN or (depth == 1 and self._is_detached(outer))
        if start == 0 and is_outside and outer.offsets & self._numbering:
            return depth
        if depth == 1 and self._is_detached(outer) and self._is_level_of_furniture(outer.level):
            return depth
        if any(
            NOTE_MARK.match(line.text) for row in rows for line in row.lines if self._is_small(row)
        ):
            return 0
        if (
            inner.gap > FAR * self._step
            and outer.from_edge < NARROW_MARGIN
            and inner.from_edge < MARGIN
        ):
            return depth if all(self._is_small(row) or self._is_label(row) for row in rows) else 0
        return 0

    def _is_level_of_furniture(self, level: int) -> bool:
        """Tells whether there are many rows on this level, and nearly all are detached."""
        count = self._detached_by_level[level]
        return count >= max(3, self._many, 0.9 * self._rows_by_level[level])

    def _is_set_off(self, row: _Row, margin: float) -> bool:
        return row.gap > self._step and row.from_edge < margin

    def _is_detached(self, row: _Row) -> bool:
        """Tells whether the row stands apart in a margin, and is neither a sentence nor a title."""
        if not self._is_set_off(row, WIDE_MARGIN) or row.size > LARGE_PRINT * self._size:
            return False
        return not is_closed(row.shape) and (row.is_short or self._is_small(row))

    def _is_small(self, row: _Row) -> bool:
        return row.size < SMALL_PRINT * self._size

    def _is_label(self, row: _Row) -> bool:
        """Tells whether the row has too little text to be a paragraph's first line."""
        inked = sum(len(line.text) for line in row.lines) * row.size * 0.4
        return self._is_detached(row) and inked < 0.7 * self._width
