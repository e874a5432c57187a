"""Extracts a PDF's text, less its running heads and page numbers."""

import itertools
import re
import threading
from collections import Counter
from contextlib import closing

import pypdfium2

from styleseam.errors import StyleseamError
from styleseam.formats.document import Document, check_size
from styleseam.formats.units import CLOSED, LINE

MAX_PAGES = 2000
LEAST_LETTERS_A_PAGE = 10
PARAGRAPH_GAP = 1.25  # times the usual step from line to line
SOFT_HYPHENS = dict.fromkeys([0x02, 0xFFFE])  # how PDFium marks a word that it has rejoined across lines
_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe


def read_pdf(name: str, data: bytes) -> Document:
    try:
        with _ONE_AT_A_TIME, closing(pypdfium2.PdfDocument(data)) as pdf:
            pages = _pages(name, pdf)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise StyleseamError(f"{name}: the PDF is encrypted; save a copy without the password") from error
        raise StyleseamError(f"{name}: a damaged PDF; open it and save it again") from error
    text = "\n".join(_without_margins(pages))
    if sum(map(str.isalpha, text)) < max(1, LEAST_LETTERS_A_PAGE * (len(pages) - 1)):
        raise StyleseamError(f"{name}: the PDF has no text, so it is probably scanned; run it through OCR first")
    return Document.plain(name, text)


def _pages(name: str, pdf: pypdfium2.PdfDocument) -> list[list[str]]:
    if len(pdf) > MAX_PAGES:
        raise StyleseamError(f"{name}: {len(pdf):,} pages are more than the limit of {MAX_PAGES:,}; split it")
    pages, size = [], 0
    for page in pdf:
        with closing(page):
            pages.append(_lines(page.get_textpage()))
        check_size(name, size := size + sum(map(len, pages[-1])))
    return pages


def _lines(page: pypdfium2.PdfTextPage) -> list[str]:
    """A line that ends a sentence and has extra space below it ends a paragraph, and gets a line end of its own."""
    found = [line for line in LINE.finditer(page.get_text_range()) if line[0].strip()]
    middles = (line.start() + len(line[0].rstrip()) // 2 for line in found)
    places = (pypdfium2.raw.FPDFText_GetCharIndexFromTextIndex(page, middle) for middle in middles)
    heights = [page.get_charbox(max(0, place), loose=True)[1] for place in places]
    steps = [above - below for above, below in itertools.pairwise(heights)]
    downward = sorted(step for step in steps if step > 1) or [0]
    widest = PARAGRAPH_GAP * downward[len(downward) // 4]
    lines = [line[0].translate(SOFT_HYPHENS).rstrip() for line in found]
    ends = [step > widest and bool(CLOSED.search(line[-9:])) for line, step in zip(lines, [*steps, 0], strict=False)]
    return [line + "\n" * end for line, end in zip(lines, ends, strict=True)]


def _without_margins(pages: list[list[str]]) -> list[str]:
    """A short line at the edge of a page is furniture if it is a number, or recurs but for its numbers."""

    def edges(lines: list[str]) -> dict[int, str]:
        places = {0, 1, len(lines) - 2, len(lines) - 1}
        return {i: re.sub(r"\d+", "0", line.strip()) for i, line in enumerate(lines) if i in places}

    seen = Counter(shape for lines in pages for shape in set(edges(lines).values()))
    usual = {"0"} | {shape for shape, n in seen.items() if n >= max(2, len(pages) / 3) and len(shape.split()) <= 12}
    return [
        line
        for lines in pages
        for shapes in [edges(lines)]
        for i, line in enumerate(lines)
        if shapes.get(i) not in usual
    ]
