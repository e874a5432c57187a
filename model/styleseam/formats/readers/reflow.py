"""Joins the lines of a typeset page into paragraphs."""

import re
from collections.abc import Iterator

from styleseam.formats.paragraphs import BULLET, is_closed
from styleseam.formats.readers.hyphens import Hyphens
from styleseam.formats.readers.insets import MIN_INDENT, ends_in_citation
from styleseam.formats.readers.lines import Line, by_column, usual_width, widest_step
from styleseam.formats.readers.quantiles import quantile
from styleseam.formats.readers.typeset import Indents, TypesetParagraph

LARGER = 1.3  # The type of a heading is this many times as large.
SHORT = 0.7  # of the column's width
LEADER = re.compile(r"(?:\. ?){6}\s*[\divx]{1,5}$")  # Dots lead to a page number.
HYPHENATED = re.compile(r"\w[-\xad]$")
MIN_FULL_LINE = 25  # characters
# What stands between two lines.
WRAP = " "
LINE_BREAK = "\n"
PARAGRAPH_END = ""


def paragraphs(lines: list[Line]) -> Iterator[TypesetParagraph]:
    """Yields the paragraphs, with their indents from the edges of their columns."""
    layout = _Layout(lines)
    hyphens = Hyphens(line.text for line in lines)
    start = 0
    pieces = []
    for index, line in enumerate(lines):
        joint = layout.joint(index, start) if index + 1 < len(lines) else PARAGRAPH_END
        pieces.append(
            hyphens.ended(line.text, lines[index + 1].text) if joint == WRAP else line.text + joint
        )
        if joint == PARAGRAPH_END:
            text = "".join(pieces)
            reason = "contents" if LEADER.search(text[-30:]) else None
            yield TypesetParagraph(text, reason, layout.indents(start, index + 1, text))
            start = index + 1
            pieces = []


class _Layout:
    """Where each line of a document lies among the others."""

    def __init__(self, lines: list[Line]) -> None:
        self._lines = lines
        self._step = widest_step(lines)
        self._width = usual_width(lines)
        self._left_indents: list[float] = []
        self._right_indents: list[float] = []
        for column in by_column(lines):
            full = [line for line in column if len(line.text) >= MIN_FULL_LINE] or column
            left = quantile(((line.left, 1) for line in full), 0.1)
            right = quantile(((line.right, 1) for line in full), 0.75)
            self._left_indents += [line.left - left for line in column]
            self._right_indents += [right - line.right for line in column]

    def indents(self, start: int, end: int, text: str) -> Indents:
        """Measures the paragraph of these lines. What may be a list, verse or code is `in_list`."""
        lefts = self._left_indents[start:end]
        left = min(lefts)
        hangs = len(lefts) > 1 and lefts[1] - lefts[0] > MIN_INDENT / 2
        is_ragged = any(line_left - left > 2 for line_left in lefts[1:])
        is_broken = len(lefts) == 1 or LINE_BREAK in text
        # One wrapped line says little of the right margin, since its next word may have been long.
        right = min(self._right_indents[start:end]) if len(lefts) > 2 else 0
        return Indents(
            left, right, in_list=hangs or (left >= MIN_INDENT and (is_broken or is_ragged))
        )

    def joint(self, index: int, start: int) -> str:
        """Returns what follows a line of the paragraph that opens with the line at `start`."""
        line = self._lines[index]
        following = self._lines[index + 1]
        if line.text.startswith(">") or following.text.startswith(">"):  # a printed mail
            return LINE_BREAK
        if LEADER.search(line.text) or LEADER.search(following.text):
            return PARAGRAPH_END
        if HYPHENATED.search(line.text[-2:]):
            return WRAP

        left, right = self._edges(index)
        has_room = line.right + following.first_word_width + following.size / 2 < right
        has_gap = line.is_above(following) and line.foot - following.foot > self._step
        is_indented = self._is_followed_by_indent(index)
        closed = is_closed(line.text)
        is_cited = ends_in_citation(f"{self._lines[max(start, index - 1)].text} {line.text}")
        if (closed or is_cited) and self._ends_inset(index, start, has_room):
            return PARAGRAPH_END
        if following.text[0].islower() and not closed:
            return PARAGRAPH_END if has_room and (has_gap or is_indented) else WRAP
        if has_gap or max(line.size, following.size) > LARGER * min(line.size, following.size):
            return PARAGRAPH_END
        if closed:
            return (
                PARAGRAPH_END if has_room or is_indented or BULLET.match(following.text) else WRAP
            )
        is_short = has_room and line.right < left + SHORT * (right - left)
        return LINE_BREAK if is_short or BULLET.match(following.text) else WRAP

    def _edges(self, index: int) -> tuple[float, float]:
        """Returns the left and right edges of the text around a line."""
        line = self._lines[index]
        nearby = self._lines[max(0, index - 2) : index + 3]
        column = [line, *(other for other in nearby if _share_column(line, other))]
        left = min(other.left for other in column)
        if self._left_indents[index] >= MIN_INDENT:
            inset = [other for other in column if abs(other.left - line.left) < 1]
            if (
                len(inset) > 2
                and abs(self._left_indents[index + 1] - self._left_indents[index]) < 1
            ):
                return line.left, max(
                    line.left + SHORT * self._width, *(other.right for other in inset)
                )
        return left, max(left + self._width, *(other.right for other in column))

    def _is_followed_by_indent(self, index: int) -> bool:
        line = self._lines[index]
        following = self._lines[index + 1]
        third = self._lines[min(index + 2, len(self._lines) - 1)]
        if BULLET.match(line.text):
            return False
        if line.is_above(following):
            return following.left > line.left + following.size / 2
        return following.is_above(third) and following.left > third.left + following.size / 2

    def _ends_inset(self, index: int, start: int, has_room: bool) -> bool:
        """Tells whether a line ends a paragraph that is indented from its first line on."""
        indent = self._left_indents[index]
        if index == start or min(indent, self._left_indents[start]) < MIN_INDENT:
            return False
        return has_room or self._left_indents[index + 1] < indent - MIN_INDENT


def _share_column(line: Line, other: Line) -> bool:
    return (
        line.page == other.page
        and abs(line.foot - other.foot) < 6 * line.size
        and other.left < line.right
    )
