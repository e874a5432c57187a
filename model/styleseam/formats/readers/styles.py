"""Interprets a word processor's styles: their names, their inheritance and their lengths."""

import functools
import re
from collections.abc import Iterable, Mapping

MAX_LINEAGE = 20  # Styles that are based on each other may form a ring.
NAMES = {
    "references": r"bibliography|references?|works cited",
    "contents": r"toc|contents \d+|index \d+|table of (?:figures|authorities)",
    "heading": r"heading|(?:sub)?title",
    "caption": r"caption",
    "code": r"code|preformatted|macro|verbatim",
    "quotation": r"(?:block)?quotes?|quotations?|block text|epigraph",
    "note": r"footnote|endnote",
    "page furniture": r"^header|^footer",
}
NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
LENGTH = re.compile(r"(-?\d{0,9}\.?\d{1,20})([a-z]*)")
# A bare number is in twentieths of a point.
POINTS = {
    "": 1 / 20,
    "pt": 1,
    "in": 72,
    "cm": 72 / 2.54,
    "mm": 72 / 25.4,
    "pc": 12,
    "pi": 12,
    "px": 0.75,
}


def inherited(style: str, parents: Mapping[str, str]) -> list[str]:
    """Returns the style, followed by those that it is based on."""
    lineage = [style]
    while lineage[-1] in parents and len(lineage) < MAX_LINEAGE:
        lineage.append(parents[lineage[-1]])
    return lineage


def first(values: Iterable[str | None]) -> str | None:
    """Returns the first value that is set."""
    return next(filter(None, values), None)


def points(length: str) -> float:
    """Converts a length such as "720" or "1.27cm" to points. Anything else counts as 0."""
    found = LENGTH.fullmatch(length)
    return float(found[1]) * POINTS.get(found[2], 0) if found else 0.0


@functools.lru_cache(maxsize=1024)
def reason_for(name: str) -> str | None:
    """Returns the reason to pass over a paragraph whose style has this name, if there is one.

    Only whole words count: "Untitled1" is no title, and "Protocol Text" no table of contents.
    """
    words = " ".join(NAME_WORD.findall(name[:200])).lower()
    return first(reason for reason, names in NAMES.items() if re.search(rf"\b(?:{names})\b", words))
