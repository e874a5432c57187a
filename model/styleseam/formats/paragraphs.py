"""Finds the paragraphs in a document's prose, and what looks like a heading, a table or code."""

import itertools
import re
from collections.abc import Iterator

from styleseam.formats.document import Document, Marked, Span
from styleseam.formats.sentences import without_marks

WIDEST_WRAP = 140  # characters; a longer line was not wrapped
HEADING_WORDS = 12
SHORT_VERSE = 45  # characters; a line up to this long may be verse, however narrow the text is
LONGEST_VERSE = 80  # characters
SAMPLED_LINES = 5000  # how many lines the width of a text is measured on
LINE = re.compile(r"[^\r\n\f\u2028\u2029]+")
LINE_END = re.compile(r"\r\n|[\r\n\f\u2028\u2029]")
CLOSED = re.compile(r"[.!?…:;—–-][\"'”’»)\]*_]*$")
BULLET = re.compile(r"\s*(?:[-*+•▪◦]|\d{1,3}[.)])\s+")
FENCE = re.compile(r"\s*(?:```|~~~)")
TABLE_ROW = re.compile(r"\S *\t+ *\S.*\t|\|.*\||\S {3,}\S.* {3,}\S")
MARKUP = re.compile(r"^#{1,6} |[-=_*~]{4}$")
CODE = re.compile(r"[{}<>=\[\]\\|_]|\w\(|;$", re.MULTILINE)
BLOCK_END = re.compile(r";\s*\}$")
LINK = re.compile(r"!?\[([^\[\]\n]*)\]\([^()\s]*\)")


def is_closed(line: str) -> bool:
    """Tells whether a line ends as a sentence or a clause does, not counting the mark of a note."""
    # Only the end is searched, so that a long line costs no more than a short one.
    ending = without_marks(line.rstrip()[-60:]).rstrip()
    return bool(CLOSED.search(ending[-9:]))


def paragraphs(document: Document) -> Iterator[Span]:
    """Yields the span of each paragraph of prose."""
    return ((start, end) for start, end, reason in by_looks(document) if not reason)


def by_looks(document: Document) -> Iterator[Marked]:
    """Yields the paragraphs of a document's blocks, with a reason for any that is not prose."""
    text = document.text
    width = _usual_width(document)
    for block in document.blocks:
        for start, end, reason in _join_lines(text, block, width):
            yield start, end, reason or _reason_not_prose(text[start:end])


def _usual_width(document: Document) -> int:
    """Returns the length that nine in ten of the document's first lines keep within."""
    lines = (line for block in document.blocks for line in LINE.finditer(document.text, *block))
    sample = itertools.islice(lines, SAMPLED_LINES)
    lengths = sorted(len(line[0].rstrip()) for line in sample)
    if not lengths:
        return 0
    return lengths[len(lengths) * 9 // 10]


def _join_lines(text: str, block: Span, width: int) -> Iterator[Marked]:
    """Yields the lines of a block joined into paragraphs, and between them code and table rows."""
    start = 0
    previous = None  # the last line of the open paragraph, if one is open
    in_fence = False
    in_verse = False
    for line in LINE.finditer(text, *block):
        is_fence = bool(FENCE.match(line[0]))
        if is_fence:
            in_fence = not in_fence
        is_code = in_fence or is_fence
        is_skipped = is_code or _is_blank_or_table_row(line[0])

        if previous:
            is_apart = is_skipped or len(LINE_END.findall(text, previous.end(), line.start())) > 1
            in_verse = not is_apart and _continues_verse(previous[0], line[0], width, in_verse)
            if is_apart or (not in_verse and _ends_paragraph(previous[0], line[0], width)):
                yield start, previous.end(), None
                previous = None

        if is_skipped:
            yield line.start(), line.end(), "code" if is_code else "table"
            continue
        if not previous:
            start = line.start() + _indent(line[0])
        previous = line
    if previous:
        yield start, previous.end(), None


def _is_blank_or_table_row(line: str) -> bool:
    opening = line[: 2 * WIDEST_WRAP].strip()
    if not opening:
        return True
    return bool(TABLE_ROW.search(opening)) and not is_closed(line)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _continues_verse(line: str, following: str, width: int, in_verse: bool) -> bool:
    """Tells whether two lines belong to one stanza.

    One line that looks like verse does not start a stanza, unless it ends in a comma.
    """
    if not _is_verse(line, width):
        return False
    return in_verse or line.rstrip().endswith(",") or _is_verse(following, width)


def _is_verse(line: str, width: int) -> bool:
    """Tells whether a line is short and open like a heading, but in a sentence's small letters."""
    longest = min(max(SHORT_VERSE, 0.8 * width), LONGEST_VERSE)
    if len(line.strip()) > longest or is_closed(line):
        return False
    first, *rest = line.split()
    opens_with_capital = first.lstrip("\"'“‘(")[:1].isupper()
    return opens_with_capital and len(rest) > 1 and sum(map(str.islower, rest)) > len(rest) / 2


def _ends_paragraph(line: str, following: str, width: int) -> bool:
    """Tells whether a line is the last of its paragraph.

    In hard-wrapped text, it is if it stops although the next word would have fitted.
    """
    line = line.rstrip()
    next_word = following.split(maxsplit=1)[0]
    closed = is_closed(line)
    if BULLET.match(following) and (closed or BULLET.match(line)):
        return True
    if len(line) > WIDEST_WRAP:
        return True
    if next_word[0].islower() and line[-1] not in ".!?":
        return False
    full_line = width * (0.9 if closed else 0.6)
    if len(line) + len(next_word) < full_line:
        return True
    return closed and _indent(following) > _indent(line) and not BULLET.match(line)


def _reason_not_prose(paragraph: str) -> str | None:
    """Returns "heading" or "code" if a paragraph looks like one, for plain text marks neither."""
    paragraph = without_marks(paragraph).strip()
    words = len(paragraph.split())
    is_short = words <= HEADING_WORDS
    if is_short and (not is_closed(paragraph) or MARKUP.search(paragraph) or paragraph.isupper()):
        return "heading"
    if re.search(r"[.!?]\W?$", paragraph[-2:]):
        return None
    code_marks = len(CODE.findall(LINK.sub(r"\1", paragraph)))
    if code_marks >= words / 3 or BLOCK_END.search(paragraph[-9:]) or _is_indented_code(paragraph):
        return "code"
    return None


def _is_indented_code(paragraph: str) -> bool:
    """Tells whether lines are nested as a program's are, and a third of them have its marks."""
    lines = LINE.findall(paragraph)
    depths = {_indent(line) for line in lines[1:]} - {0}
    marked = sum(bool(CODE.search(line.rstrip("; "))) for line in lines)
    return len(depths) >= 2 and marked >= len(lines) / 3
