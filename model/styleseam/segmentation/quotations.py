"""A quotation is someone else's words, and no second author. Long ones are blanked out before a text is judged."""

import re
from collections.abc import Iterator

from styleseam.formats.document import Document, Span
from styleseam.formats.units import paragraphs

LEAST_WORDS = 40  # from which a style guide sets a quotation as a block
_OPENS = r"(?<![^\s(\[:—–-])"
# One that goes on in the next paragraph has no closing mark in this one.
_QUOTED = re.compile(
    rf"""
      {_OPENS}["“„«](?=\S)(?P<double>[^"“”„«»]++)(?:["“”»]|\Z)
    | {_OPENS}['‘](?=\w)(?P<single>(?:[^'‘’]|(?<=\w)['’](?=\w)|(?<=s)['’](?=\ [a-z]))++)['’](?!\w)
    """,
    re.VERBOSE,
)
_LAST_MARKS = " \t\r\n.,;:!?"


def find(document: Document) -> Iterator[Span]:
    """Their insides, less the last mark, which also ends the writer's own sentence."""
    text = document.text
    for start, end in paragraphs(document):
        goes_on = text[end : end + 20].lstrip()[:1] in set('"“„«')
        for match in _QUOTED.finditer(text, start, end):
            first, last = match.span(match.lastgroup or 0)
            if (last < end or goes_on) and len(text[first:last].split()) >= LEAST_WORDS:
                yield first, first + len(text[first:last].rstrip(_LAST_MARKS))


def blanked(text: str, spans: list[Span]) -> str:
    """With spaces in their place, so that every offset holds."""
    parts, at = [], 0
    for start, end in spans:
        parts += [text[at:start], " " * (end - start)]
        at = end
    return "".join([*parts, text[at:]])
