"""Splits a document's prose into paragraphs or sentences, and remembers where each begins."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from styleseam.errors import StyleseamError
from styleseam.formats.document import Document, Marked, PassedOver, merge_passed_over
from styleseam.formats.paragraphs import BULLET, LINK, by_looks
from styleseam.formats.sentences import NOTE_MARK, sentences, without_marks

T = TypeVar("T")
UNITS = ("sentence", "paragraph")
MAX_UNITS = 100_000
# In characters. No sentence or paragraph is so long, and reading one whole would take minutes.
LONGEST_UNIT = 200_000


@dataclass(frozen=True)
class Unit:
    """A sentence or a paragraph, and where it starts in the document's text.

    `text` is on one line, without a list's bullet, a link's address or the mark of a note.
    """

    start: int
    text: str


def check_units(units: Sequence[T], name: str) -> Sequence[T]:
    """Returns the units, or refuses them if they are too many or are one string."""
    if isinstance(units, str):
        raise StyleseamError("units must be a list of sentences or paragraphs, not one string")
    if len(units) > MAX_UNITS:
        raise StyleseamError(f"{name}: has more than the limit of {MAX_UNITS:,} units; split it")
    return units


def check_document(document: Document, unit: str) -> Document:
    """Returns the document, or refuses it if it has too many units."""
    if len(document.text) > 2 * MAX_UNITS:  # a shorter one cannot have too many
        split_units(document, unit)
    return document


class Split(NamedTuple):
    """A document's units, and all the rest of its text."""

    units: list[Unit]
    passed_over: tuple[PassedOver, ...]


def split_units(document: Document, unit: str) -> list[Unit]:
    """Returns a document's units. `unit` is "sentence" or "paragraph"."""
    return split_document(document, unit).units


def split_document(document: Document, unit: str, blanked: str | None = None) -> Split:
    """Splits a document into units and the rest.

    The rest is what the document itself passes over, and what does not look like prose. If
    `blanked` is given, the units are taken from it. It is the document's text, with spaces in
    place of some words.
    """
    text = blanked or document.text
    units: list[Unit] = []
    passed: list[Marked] = [(span.start, span.end, span.reason) for span in document.passed_over]
    for start, end, reason in by_looks(document):
        if reason:
            passed.append((start, end, reason))
            continue
        bullet = BULLET.match(text, start, end)
        body_start = bullet.end() if bullet else start
        body = re.sub(r"[^\S ]", " ", text[body_start:end])
        spans = sentences(body) if unit == "sentence" else [(0, len(body))]
        for first, last in spans:
            piece = body[first:last]
            piece_start = body_start + first
            unit_start = piece_start if first else start  # the bullet goes with the first unit
            words = _cleaned(piece)
            if any(map(str.isalpha, words)):
                units.append(Unit(unit_start, words))
                check_units(units, document.name)
                passed.extend(_left_out(piece, piece_start))
            else:
                passed.append((unit_start, body_start + last, "no words"))
    return Split(units, merge_passed_over(text, sorted(passed)))


def clipped(unit: str) -> str:
    """Returns a unit whole or, if it is too long, its head and its tail."""
    if len(unit) <= LONGEST_UNIT:
        return unit
    half = LONGEST_UNIT // 2
    return f"{unit[:half]} {unit[-half:]}"


def _cleaned(unit: str) -> str:
    """Returns a unit with single spaces, and without note marks or the addresses of links."""
    unit = without_marks(clipped(unit))
    unit = LINK.sub(r"\1", unit)
    return " ".join(unit.split())


def _left_out(unit: str, start: int) -> Iterator[Marked]:
    """Yields the parts of a unit that are not judged, given where it starts in the document."""
    if len(unit) > LONGEST_UNIT:
        half = LONGEST_UNIT // 2
        yield start + half, start + len(unit) - half, "too long"
    else:
        for mark in NOTE_MARK.finditer(unit):
            yield start + mark.start(), start + mark.end(), "note mark"
