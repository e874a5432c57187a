"""Splits a document's prose into paragraphs or sentences, and remembers where each begins."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from styleseam.errors import StyleseamError
from styleseam.formats.document import Document, Marked, PassedOver, Span, tidied
from styleseam.formats.paragraphs import BULLET, LINK, by_looks, paragraphs
from styleseam.formats.sentences import NOTE_MARK, sentences, without_marks

__all__ = [
    "UNITS",
    "Split",
    "Unit",
    "check_document",
    "check_units",
    "clipped",
    "paragraphs",
    "sentences",
    "split_document",
    "split_units",
]

T = TypeVar("T")
UNITS = ("sentence", "paragraph")
MAX_UNITS = 100_000
LONGEST_UNIT = 200_000  # characters; no sentence or paragraph is so long, and reading one whole would take minutes


@dataclass(frozen=True)
class Unit:
    """`text` is on one line, without a list's bullet, a link's address or the mark of a note."""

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


def split_document(document: Document, unit: str, blanked: str | None = None) -> Split:
    """The units, and all the rest: what the document itself passes over, and what does not look like prose.

    The units are taken from `blanked`, if it is given: the document's text, with spaces in place of some words.
    """
    text, units = blanked or document.text, list[Unit]()
    passed: list[Marked] = [(each.start, each.end, each.reason) for each in document.passed_over]
    for start, end, reason in by_looks(document):
        if reason:
            passed.append((start, end, reason))
            continue
        inside = bullet.end() if (bullet := BULLET.match(text, start, end)) else start
        flat = re.sub(r"[^\S ]", " ", text[inside:end])
        for first, last in sentences(flat) if unit == "sentence" else [(0, len(flat))]:
            piece = flat[first:last]
            words = " ".join(LINK.sub(r"\1", without_marks(clipped(piece))).split())
            found = Unit(inside + first if first else start, words)
            if any(map(str.isalpha, words)):
                units.append(found)
                check_units(units, document.name)
                passed += (
                    (inside + first + a, inside + first + b, why)
                    for (a, b), why in _left_out(piece)
                )
            else:
                passed.append((found.start, inside + last, "no words"))
    return Split(units, tidied(text, sorted(passed)))


def clipped(unit: str) -> str:
    """Of a unit that is too long, its head and its tail."""
    half = LONGEST_UNIT // 2
    return unit if len(unit) <= LONGEST_UNIT else f"{unit[:half]} {unit[-half:]}"


def _left_out(unit: str) -> Iterator[tuple[Span, str]]:
    if len(unit) > LONGEST_UNIT:
        yield (LONGEST_UNIT // 2, len(unit) - LONGEST_UNIT // 2), "too long"
    else:
        yield from ((mark.span(), "note mark") for mark in NOTE_MARK.finditer(unit))
