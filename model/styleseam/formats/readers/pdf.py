"""Reads a PDF's text layer, and finds its paragraphs again from where the lines lie."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing

import pypdfium2

from styleseam.errors import StyleseamError
from styleseam.formats.document import Document, check_size
from styleseam.formats.readers import margins, reflow
from styleseam.formats.readers.reflow import Line

MAX_PAGES = 2000
LEAST_LETTERS_A_PAGE = 10
HYPHENS = str.maketrans("\x02\ufffe", "--")  # PDFium puts one of these for a hyphen and the line end after it
LINE = re.compile(r"[^\r\n\f\u2028\u2029\x02\ufffe]+[\x02\ufffe]?")
NUMBERS = (re.compile(r"\A(\d{1,5})(?:\s+|\Z)"), re.compile(r"(?:\s|\A)(\d{1,5})\Z"))
_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe


def read_pdf(name: str, data: bytes) -> Document:
    """Notes and page furniture follow the body, so that they cut no sentence in two."""
    try:
        with _ONE_AT_A_TIME, closing(pypdfium2.PdfDocument(data)) as pdf:
            pages = _pages(name, pdf)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise StyleseamError(f"{name}: the PDF is encrypted; save a copy without the password") from error
        raise StyleseamError(f"{name}: a damaged PDF; open it and save it again") from error
    unnumbered = margins.without_line_numbers(pages)
    body, asides = margins.set_aside(unnumbered or pages)
    letters = sum(sum(map(str.isalpha, line.text)) for line in body)
    if letters < max(1, LEAST_LETTERS_A_PAGE * (len(pages) - 1)):
        raise StyleseamError(f"{name}: the PDF has no text, so it is probably scanned; run it through OCR first")
    empty = sum(not lines for lines in pages)
    warnings = ["has line numbers, which were left out"] * bool(unnumbered)
    warnings += [f"has no text on {empty} of its {len(pages)} pages, which may be scanned"] * bool(empty)
    parts = [(text, "contents" if reflow.LEADER.search(text[-30:]) else None) for text in reflow.paragraphs(body)]
    return Document.joined(name, [*parts, *asides], warnings)


def _pages(name: str, pdf: pypdfium2.PdfDocument) -> list[list[Line]]:
    if len(pdf) > MAX_PAGES:
        raise StyleseamError(f"{name}: {len(pdf):,} pages are more than the limit of {MAX_PAGES:,}; split it")
    pages, size = [], 0
    for number, page in enumerate(pdf):
        with closing(page):
            layer = page.get_textpage()
            check_size(name, size := size + layer.count_chars())
            pages.append(list(_lines(layer, number, page.get_bbox())))
    return pages


def _lines(layer: pypdfium2.PdfTextPage, page: int, bounds: tuple[float, ...]) -> Iterator[Line]:
    def measured(text: str, start: int) -> Line:
        def box(index: int) -> tuple[float, ...]:
            place = pypdfium2.raw.FPDFText_GetCharIndexFromTextIndex(layer, start + _length(text[:index]))
            return layer.get_charbox(max(0, place), loose=True)

        word, middle = len(text.split(maxsplit=1)[0]), len(text[: len(text) // 2 + 1].rstrip()) - 1
        left, right, (_, foot, _, head) = box(0)[0], box(len(text) - 1)[2], box(middle)
        height = (foot - bounds[1]) / max(1, bounds[3] - bounds[1])
        return Line(text.translate(HYPHENS), page, left, right, foot, head - foot, box(word - 1)[2] - left, height)

    whole, at, start = layer.get_text_range(), 0, 0
    for found in LINE.finditer(whole):
        if text := found[0].strip():
            first = found.end() - len(found[0].lstrip())
            start, at = start + _length(whole[at:first]), first
            line = measured(text, start)
            for side, pattern in enumerate(NUMBERS):
                if number := pattern.search(text):
                    rest = text[number.end() :] or text[: number.start()].rstrip()
                    bare = measured(rest, start + number.end() * (side == 0)) if rest else None
                    line.numbered[side] = int(number[1]), bare
            yield line


def _length(text: str) -> int:
    """As PDFium counts."""
    return len(text.encode("utf-16-le")) // 2
