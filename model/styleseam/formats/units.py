"""Splits a document's prose into paragraphs or sentences, and remembers where each begins."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import sentencex

from styleseam.errors import StyleseamError
from styleseam.formats.document import Document, Marked, PassedOver, Span, tidied

T = TypeVar("T")
UNITS = ("sentence", "paragraph")
MAX_UNITS = 100_000
WIDEST_WRAP = 140
HEADING_WORDS = 12
PIECE = 20_000  # characters that the sentence splitter is given at once
LINE = re.compile(r"[^\r\n\f\u2028\u2029]+")
LINE_END = re.compile(r"\r\n|[\r\n\f\u2028\u2029]")
CLOSED = re.compile(r"[.!?…:;—–-][\"'”’»)\]*_]*$")
BULLET = re.compile(r"\s*(?:[-*+•▪◦]|\d{1,3}[.)])\s+")
FENCE = re.compile(r"\s*(?:```|~~~)")
TABLE_ROW = re.compile(r"\S *\t+ *\S.*\t|\|.*\||\S {3,}\S.* {3,}\S")
MARKUP = re.compile(r"^#{1,6} |[-=_*~]{4}$")
CODE = re.compile(r"[{}<>=\[\]\\|_]|\w\(|;$", re.MULTILINE)
LINK = re.compile(r"!?\[([^\[\]\n]*)\]\([^()\s]*\)")


@dataclass(frozen=True)
class Unit:
    """`text` is on one line, without a list's bullet or a link's address."""

    start: int
    text: str


def check_units(units: Sequence[T], name: str) -> Sequence[T]:
    if isinstance(units, str):
        raise StyleseamError("units must be a list of sentences or paragraphs, not one string")
    if len(units) > MAX_UNITS:
        raise StyleseamError(f"{name}: has more than the limit of {MAX_UNITS:,} units; split it")
    return units


def check_document(document: Document, unit: str) -> Document:
    if len(document.text) > 2 * MAX_UNITS:  # a shorter one cannot have too many
        split_units(document, unit)
    return document


class Split(NamedTuple):
    units: list[Unit]
    passed_over: tuple[PassedOver, ...]


def split_units(document: Document, unit: str) -> list[Unit]:
    return split_document(document, unit).units


def split_document(document: Document, unit: str) -> Split:
    """The units, and all the rest: what the document itself passes over, and what does not look like prose."""
    units: list[Unit] = []
    passed = [(each.start, each.end, each.reason) for each in document.passed_over]
    for start, end, reason in _looks(document):
        if reason:
            passed.append((start, end, reason))
            continue
        bullet = BULLET.match(document.text, start, end)
        inside = bullet.end() if bullet else start
        flat = re.sub(r"\s", " ", document.text[inside:end])
        for first, last in sentences(flat) if unit == "sentence" else [(0, len(flat))]:
            found = Unit(inside + first if first else start, " ".join(LINK.sub(r"\1", flat[first:last]).split()))
            if any(map(str.isalpha, found.text)):
                units.append(found)
                check_units(units, document.name)
            else:
                passed.append((found.start, inside + last, "no words"))
    return Split(units, tidied(document.text, sorted(passed)))


def sentences(paragraph: str) -> Iterator[Span]:
    """The splitter sees single spaces, so that the way in which lines were wrapped cannot move a boundary."""
    words = list(re.finditer(r"\S+", paragraph))
    spaced = " ".join(word[0] for word in words).encode("utf-8", "replace").decode()
    places = dict(zip(itertools.accumulate((len(w[0]) + 1 for w in words), initial=0), words, strict=False))
    at = start = 0
    while at < len(spaced):
        found = [at + each["start_index"] for each in sentencex.get_sentence_boundaries("en", spaced[at : at + PIECE])]
        for place in found[1:]:
            if place in places:
                yield start, (start := places[place].start())
        at = found[-1] if len(found) > 1 and at + PIECE < len(spaced) else at + PIECE
    yield start, len(paragraph)


def paragraphs(document: Document) -> Iterator[Span]:
    return ((start, end) for start, end, reason in _looks(document) if not reason)


def _looks(document: Document) -> Iterator[Marked]:
    text = document.text
    sample = itertools.islice((line for block in document.blocks for line in LINE.finditer(text, *block)), 5000)
    lengths = sorted(len(line[0].rstrip()) for line in sample) or [0]
    width = lengths[len(lengths) * 9 // 10]
    for block in document.blocks:
        for start, end, reason in _rejoined(text, block, width):
            yield start, end, reason or _not_prose(text[start:end])


def _rejoined(text: str, block: Span, width: int) -> Iterator[Marked]:
    """Runs of lines, and between them fenced code and table rows."""
    start, last, fenced = 0, None, False
    for line in LINE.finditer(text, *block):
        fence = bool(FENCE.match(line[0]))
        fenced ^= fence
        short = line[0][: 2 * WIDEST_WRAP].strip()
        skipped = fenced or fence or not short or (TABLE_ROW.search(short) and not CLOSED.search(line[0].rstrip()[-9:]))
        if last and (skipped or _ends_paragraph(last[0], text[last.end() : line.start()], line[0], width)):
            yield start, last.end(), None
            last = None
        if skipped:
            yield *line.span(), "code" if fenced or fence else "table"
        else:
            start, last = start if last else line.end() - len(line[0].lstrip()), line
    if last:
        yield start, last.end(), None


def _ends_paragraph(line: str, gap: str, following: str, width: int) -> bool:
    """In hard-wrapped text, a line that stops although the next word would have fitted ends its paragraph."""
    line, word = line.rstrip(), following.split(maxsplit=1)[0]
    closed = bool(CLOSED.search(line[-9:]))
    if len(LINE_END.findall(gap)) > 1 or (BULLET.match(following) and (closed or BULLET.match(line))):
        return True
    if word[0].islower() and len(line) <= WIDEST_WRAP and line[-1] not in ".!?":
        return False
    indented = len(following) - len(following.lstrip()) > len(line) - len(line.lstrip()) and not BULLET.match(line)
    room = len(line) + len(word) < width * (0.9 if closed else 0.6)
    return room or len(line) > WIDEST_WRAP or (closed and indented)


def _not_prose(paragraph: str) -> str | None:
    """Plain text does not mark its headings or its code, so they are known by their looks."""
    paragraph = paragraph.strip()
    words = len(paragraph.split())
    if words <= HEADING_WORDS and (
        not CLOSED.search(paragraph[-9:]) or MARKUP.search(paragraph) or paragraph.isupper()
    ):
        return "heading"
    closed = re.search(r"[.!?]\W?$", paragraph[-2:])
    return None if closed or len(CODE.findall(LINK.sub(r"\1", paragraph))) < words / 3 else "code"
