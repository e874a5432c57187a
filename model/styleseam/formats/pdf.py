"""Extracts a PDF's text, less its running heads and page numbers."""

import re
import threading
from collections import Counter
from contextlib import closing

import pypdfium2

from styleseam.errors import StyleseamError
from styleseam.formats.document import Document, check_size

MAX_PAGES = 2000
LEAST_LETTERS_A_PAGE = 10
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
            text = page.get_textpage().get_text_range().translate(SOFT_HYPHENS)
        check_size(name, size := size + len(text))
        pages.append([line.rstrip() for line in text.splitlines() if line.strip()])
    return pages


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
