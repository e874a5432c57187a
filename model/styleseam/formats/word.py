"""Extracts the body of a .docx, with tracked changes accepted."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml.ns import qn

from styleseam.errors import StyleseamError
from styleseam.formats.document import Document, Part

MAX_UNPACKED_BYTES = 300_000_000
MAX_XML_BYTES = 50_000_000  # parsed, it takes over ten times that
NOT_PROSE = re.compile(r"heading|title|caption|toc|code|preformatted|macro|quote|bibliography", re.IGNORECASE)
LEFT_OUT = [qn(tag) for tag in ("w:txbxContent", "w:del", "w:moveFrom")]


def read_docx(name: str, data: bytes) -> Document:
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()  # zipfile never unpacks more than a part declares
        markup = [part for part in parts if part.filename.endswith((".xml", ".rels"))]
        for what, counted, limit in (("", parts, MAX_UNPACKED_BYTES), (" of XML", markup, MAX_XML_BYTES)):
            if sum(part.file_size for part in counted) > limit:
                raise StyleseamError(f"{name}: unpacks to more than the limit of {limit // 10**6} MB{what}; split it")
        return Document.joined(name, _paragraphs(docx.Document(io.BytesIO(data))))
    except StyleseamError:
        raise
    except Exception as error:  # the errors of zipfile, zlib, lxml and python-docx have no common base
        raise StyleseamError(f"{name}: a damaged .docx, or not a Word document; open it and save it again") from error


def _paragraphs(document: Any) -> Iterator[Part]:
    """Not the library's `Paragraph.text`, which leaves out tracked insertions."""
    styles = {style.style_id: style.name or "" for style in document.styles}
    for paragraph in document.element.body.iter(qn("w:p")):
        runs = [run for run in paragraph.iter(qn("w:r")) if next(run.iterancestors(*LEFT_OUT), None) is None]
        in_table = next(paragraph.iterancestors(qn("w:tbl")), None) is not None
        style = NOT_PROSE.search(styles.get(paragraph.style, ""))
        yield "".join(run.text for run in runs), "table" if in_table else style[0].lower() if style else None
