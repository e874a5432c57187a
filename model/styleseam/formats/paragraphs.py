"""Finds the paragraphs in a document's prose, and what only its looks show to be a heading, a table or code."""

import itertools
import re
from collections.abc import Iterator

from styleseam.formats.document import Document, Marked, Span
from styleseam.formats.sentences import without_marks

WIDEST_WRAP = 140
HEADING_WORDS = 12
VERSE = (
    45,
    80,
)  # characters: a line of up to the first may be verse in any text, and none is longer than the second
LINE = re.compile(r"[^\r\n\f\u2028\u2029]+")
LINE_END = re.compile(r"\r\n|[\r\n\f\u2028\u2029]")
CLOSED = re.compile(r"[.!?…:;—–-][\"'”’»)\]*_]*$")
BULLET = re.compile(r"\s*(?:[-*+•▪◦]|\d{1,3}[.)])\s+")
FENCE = re.compile(r"\s*(?:```|~~~)")
TABLE_ROW = re.compile(r"\S *\t+ *\S.*\t|\|.*\||\S {3,}\S.* {3,}\S")
MARKUP = re.compile(r"^#{1,6} |[-=_*~]{4}$")
CODE = re.compile(r"[{}<>=\[\]\\|_]|\w\(|;$", re.MULTILINE)
LINK = re.compile(r"!?\[([^\[\]\n]*)\]\([^()\s]*\)")


def is_closed(line: str) -> bool:
    return bool(CLOSED.search(without_marks(line.rstrip()[-60:]).rstrip()[-9:]))


def paragraphs(document: Document) -> Iterator[Span]:
    return ((start, end) for start, end, reason in by_looks(document) if not reason)


def by_looks(document: Document) -> Iterator[Marked]:
    text = document.text
    sample = itertools.islice(
        (line for block in document.blocks for line in LINE.finditer(text, *block)), 5000
    )
    lengths = sorted(len(line[0].rstrip()) for line in sample) or [0]
    width = lengths[len(lengths) * 9 // 10]
    for block in document.blocks:
        for start, end, reason in _rejoined(text, block, width):
            yield start, end, reason or _not_prose(text[start:end])


def _rejoined(text: str, block: Span, width: int) -> Iterator[Marked]:
    """Runs of lines, and between them fenced code and table rows."""
    start, last, fenced, in_verse = 0, None, False, False
    for line in LINE.finditer(text, *block):
        fence = bool(FENCE.match(line[0]))
        fenced ^= fence
        short = line[0][: 2 * WIDEST_WRAP].strip()
        skipped = (
            fenced or fence or not short or (TABLE_ROW.search(short) and not is_closed(line[0]))
        )
        if last:
            parted = skipped or len(LINE_END.findall(text, last.end(), line.start())) > 1
            may_be_verse = not parted and _is_verse(last[0], width)
            in_verse = may_be_verse and (
                in_verse or last[0].rstrip().endswith(",") or _is_verse(line[0], width)
            )
            if parted or (not in_verse and _ends_paragraph(last[0], line[0], width)):
                yield start, last.end(), None
                last = None
        if skipped:
            yield *line.span(), "code" if fenced or fence else "table"
        else:
            start, last = start if last else line.end() - len(line[0].lstrip()), line
    if last:
        yield start, last.end(), None


def _is_verse(line: str, width: int) -> bool:
    """Short and left open, like a heading, but with the small letters of a sentence. It takes two to make a stanza."""
    if len(line.strip()) > min(max(VERSE[0], 0.8 * width), VERSE[1]) or is_closed(line):
        return False
    first, *rest = line.split()
    return (
        first.lstrip("\"'“‘(")[:1].isupper()
        and len(rest) > 1
        and 2 * sum(map(str.islower, rest)) > len(rest)
    )


def _ends_paragraph(line: str, following: str, width: int) -> bool:
    """In hard-wrapped text, a line that stops although the next word would have fitted ends its paragraph."""
    line, word = line.rstrip(), following.split(maxsplit=1)[0]
    closed = is_closed(line)
    if BULLET.match(following) and (closed or BULLET.match(line)):
        return True
    if word[0].islower() and len(line) <= WIDEST_WRAP and line[-1] not in ".!?":
        return False
    indented = len(following) - len(following.lstrip()) > len(line) - len(
        line.lstrip()
    ) and not BULLET.match(line)
    room = len(line) + len(word) < width * (0.9 if closed else 0.6)
    return room or len(line) > WIDEST_WRAP or (closed and indented)


def _not_prose(paragraph: str) -> str | None:
    """Plain text does not mark its headings or its code, so they are known by their looks."""
    paragraph = without_marks(paragraph).strip()
    words = len(paragraph.split())
    if words <= HEADING_WORDS and (
        not is_closed(paragraph) or MARKUP.search(paragraph) or paragraph.isupper()
    ):
        return "heading"
    closed = re.search(r"[.!?]\W?$", paragraph[-2:])
    return None if closed or len(CODE.findall(LINK.sub(r"\1", paragraph))) < words / 3 else "code"
