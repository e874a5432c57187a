"""Reads a PDF's text layer, and finds its paragraphs again from where the lines lie."""

import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress

import pypdfium2

from styleseam.errors import StyleseamError
from styleseam.formats.document import Document, Span, check_size
from styleseam.formats.readers import columns, furniture, glyphs, insets, margins, reflow
from styleseam.formats.readers.lines import Line, Numbered, Pages
from styleseam.formats.readers.textlayer import TextLayer

MAX_PAGES = 2000
MIN_LETTERS_A_PAGE = 10
# PDFium puts U+0002 or U+FFFE for a hyphen and the line end after it.
LINE = re.compile(r"[^\r\n\f\u2028\u2029\x02\ufffe]+[\x02\ufffe]?")
NUMBERS = {
    "start": re.compile(r"\A(\d{1,5})(?:\s+|\Z)"),
    "end": re.compile(r"(?:\s|\A)(\d{1,5})\Z"),
}
TEX = re.compile("TeX|dvipdf")
_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe.


def read_pdf(name: str, data: bytes) -> Document:
    """Reads a PDF. Notes and page furniture follow the body, so that they cut no sentence."""
    try:
        with _ONE_AT_A_TIME, closing(pypdfium2.PdfDocument(data)) as pdf:
            pages = _pages(name, pdf)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise StyleseamError(
                f"{name}: the PDF is encrypted; save a copy without the password"
            ) from error
        raise StyleseamError(f"{name}: a damaged PDF; open it and save it again") from error

    warnings = []
    empty = sum(not lines for lines in pages)
    if unnumbered := margins.without_line_numbers(pages):
        pages = unnumbered
        warnings.append("has line numbers, which were left out")
    if empty:
        warnings.append(f"has no text on {empty} of its {len(pages)} pages, which may be scanned")

    pages, heads_and_feet = furniture.set_aside(pages)
    body, notes = margins.set_aside_notes(pages)
    letters = sum(sum(map(str.isalpha, line.text)) for line in body)
    if letters < max(1, MIN_LETTERS_A_PAGE * (len(pages) - 1)):
        raise StyleseamError(
            f"{name}: the PDF has no text, so it is probably scanned; run it through OCR first"
        )
    parts = [
        (paragraph.text, paragraph.reason)
        for paragraph in insets.with_quotations(list(reflow.paragraphs(body)))
    ]
    parts.append(("\n".join(line.text for line in notes), "note"))
    parts.append(("\n".join(line.text for line in heads_and_feet), "page furniture"))
    return Document.joined(name, parts, warnings)


def read_information(data: bytes, keys: Sequence[str]) -> list[str]:
    """Returns entries of a PDF's own information. One that cannot be read is empty."""
    values = dict.fromkeys(keys, "")
    damage = suppress(pypdfium2.PdfiumError)
    with damage, _ONE_AT_A_TIME, closing(pypdfium2.PdfDocument(data)) as pdf:
        for key in keys:
            with suppress(UnicodeDecodeError):
                values[key] = pdf.get_metadata_value(key)
    return list(values.values())


def _pages(name: str, pdf: pypdfium2.PdfDocument) -> Pages:
    if len(pdf) > MAX_PAGES:
        raise StyleseamError(
            f"{name}: {len(pdf):,} pages are more than the limit of {MAX_PAGES:,}; split it"
        )
    mender = glyphs.Glyphs(made_by_tex=_is_made_by_tex(pdf))
    pages = []
    size = 0
    for number, page in enumerate(pdf):
        with closing(page):
            text_page = page.get_textpage()
            size += text_page.count_chars()
            check_size(name, size)
            layer = TextLayer(text_page)
            pages.append(_Page(layer, mender.mended(layer), number, page.get_bbox()).lines())
    return pages


def _is_made_by_tex(pdf: pypdfium2.PdfDocument) -> bool:
    try:
        return any(TEX.search(pdf.get_metadata_value(key)) for key in ("Creator", "Producer"))
    except UnicodeDecodeError:
        return False


class _Page:
    """Measures the lines of one page."""

    def __init__(self, layer: TextLayer, text: str, number: int, box: tuple[float, ...]) -> None:
        self._layer = layer
        self._text = text
        self._number = number
        self._foot = box[1]
        self._height = max(1, box[3] - box[1])

    def lines(self) -> list[Line]:
        spans = columns.in_reading_order(self._layer, self._text, list(self._spans()))
        return [
            self._with_numbers(start, end) for start, end in spans if self._has_text(start, end)
        ]

    def _spans(self) -> Iterator[Span]:
        for found in LINE.finditer(self._text):
            if text := found[0].strip():
                start = found.end() - len(found[0].lstrip())
                yield start, start + len(text)

    def _has_text(self, start: int, end: int) -> bool:
        return bool(self._text[start:end].replace(glyphs.GONE, "").strip())

    def _with_numbers(self, start: int, end: int) -> Line:
        line = self._measured(start, end)
        text = self._text[start:end]
        for side, pattern in NUMBERS.items():
            if number := pattern.search(text):
                if side == "start":
                    rest = (start + number.end(), end)
                else:
                    rest = (start, start + len(text[: number.start()].rstrip()))
                bare = self._measured(*rest) if self._has_text(*rest) else None
                line.numbered[side] = Numbered(int(number[1]), bare)
        return line

    def _measured(self, start: int, end: int) -> Line:
        text = self._text[start:end]
        first_word = text.split(maxsplit=1)[0]
        first_half = text[: len(text) // 2 + 1].rstrip()
        first = self._layer.bounds(start)
        middle = self._layer.bounds(start + len(first_half) - 1)  # The ends may be a note's mark.
        return Line(
            text=glyphs.finished(text),
            page=self._number,
            left=first.left,
            right=self._layer.bounds(end - 1).right,
            foot=middle.foot,
            size=middle.size,
            first_word_width=self._layer.bounds(start + len(first_word) - 1).right - first.left,
            height=(middle.foot - self._foot) / self._height,
        )
