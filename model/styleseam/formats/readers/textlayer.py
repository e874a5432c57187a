"""Gives the text of a PDF's page, and the place of each of its characters."""

import bisect
import ctypes
import re
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class Bounds(NamedTuple):
    """A character's box, in points. It is as tall as the font, whatever the character."""

    left: float
    foot: float
    right: float
    size: float


class TextLayer:
    """One page's text. Every index is an index into `text`."""

    def __init__(self, page: pypdfium2.PdfTextPage) -> None:
        self._page = page
        self._handle = page.raw
        self._rectangle = raw.FS_RECTF()
        self.text: str = page.get_text_range(errors="replace")
        self._astral = [found.start() for found in ASTRAL.finditer(self.text)]

    def bounds(self, index: int) -> Bounds:
        box = self._rectangle
        if not raw.FPDFText_GetLooseCharBox(self._handle, self._place(index), box):
            return Bounds(0, 0, 0, 0)
        return Bounds(box.left, box.bottom, box.right, box.top - box.bottom)

    def origin(self, index: int) -> tuple[float, float]:
        """Returns the point on the baseline from which the character is drawn."""
        x = ctypes.c_double()
        y = ctypes.c_double()
        raw.FPDFText_GetCharOrigin(self._handle, self._place(index), x, y)
        return x.value, y.value

    def is_drawn(self, index: int) -> bool:
        """Tells a character of the file from a space or a line end that PDFium inferred."""
        return raw.FPDFText_IsGenerated(self._handle, self._place(index)) == 0

    def is_unmapped(self, index: int) -> bool:
        """Tells whether the text has only the font's own code, for want of a Unicode value."""
        return raw.FPDFText_HasUnicodeMapError(self._handle, self._place(index)) == 1

    def _place(self, index: int) -> int:
        """Converts an index to PDFium's, which counts a character beyond U+FFFF as two."""
        in_utf16 = index + bisect.bisect_left(self._astral, index)
        return max(0, raw.FPDFText_GetCharIndexFromTextIndex(self._handle, in_utf16))
