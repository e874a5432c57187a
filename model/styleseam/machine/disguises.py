"""Undoes the tricks that hide a machine's text from a detector and not from a reader."""

from dataclasses import dataclass

import numpy as np
import regex

from styleseam.formats.document import Document, PassedOver, Span
from styleseam.own_words.look_alikes import with_latin_letters

INVISIBLE = regex.compile(r"[[\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}]--\s]", regex.V1)
ODD_SPACE = regex.compile(r"[[\p{Zs}\u2800]--[ ]]", regex.V1)


@dataclass(frozen=True, eq=False)
class Unmasked:
    """A document as a reader sees it.

    `origins` has each character's offset in the disguised text, and then that text's length.
    """

    document: Document
    origins: np.ndarray

    def to_plain(self, start: int, end: int) -> Span:
        """Moves a span from the disguised text to the plain one."""
        first, last = np.searchsorted(self.origins, [start, end]).tolist()
        return first, last

    def to_disguised(self, start: int, end: int) -> Span:
        """Moves a span from the plain text to the disguised one."""
        return int(self.origins[start]), int(self.origins[end - 1]) + 1


def unmasked(document: Document) -> Unmasked | None:
    """Drops invisible characters, and puts plain spaces and letters in place of their look-alikes.

    Returns None if the document has none of them.
    """
    is_visible = np.ones(len(document.text) + 1, dtype=bool)
    is_visible[[found.start() for found in INVISIBLE.finditer(document.text)]] = False
    text = with_latin_letters(ODD_SPACE.sub(" ", INVISIBLE.sub("", document.text)))
    if text == document.text:
        return None
    moved = Unmasked(document, np.flatnonzero(is_visible))
    spans: list[tuple[int, int, str | None]] = [
        (*moved.to_plain(start, end), None) for start, end in document.blocks
    ]
    spans += [_moved(span, moved) for span in document.passed_over]
    spans.sort(key=lambda span: span[:2])
    return Unmasked(Document.marked(document.name, text, spans), moved.origins)


def _moved(span: PassedOver, moved: Unmasked) -> tuple[int, int, str]:
    return *moved.to_plain(span.start, span.end), span.reason
