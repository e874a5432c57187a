"""Writes paragraphs as a file of each kind that styleseam reads."""

import io
import textwrap
import zipfile
from collections.abc import Callable, Mapping, Sequence
from email.message import EmailMessage
from html import escape

from fpdf import FPDF

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
OFFICE = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "text", "style", "table")
)


def zipped(parts: Mapping[str, str | bytes]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def docx(body: str, styles: str = "") -> bytes:
    links = '<Relationships><R Type="a/styles" Target="styles.xml"/></Relationships>'
    return zipped(
        {
            "word/document.xml": f"<w:document {WORD}><w:body>{body}</w:body></w:document>",
            "word/styles.xml": f"<w:styles {WORD}>{styles}</w:styles>",
            "word/_rels/document.xml.rels": links,
        }
    )


def odt(body: str, styles: str = "") -> bytes:
    content = f"{styles}<office:body><office:text>{body}</office:text></office:body>"
    return zipped(
        {"content.xml": f"<office:document-content {OFFICE}>{content}</office:document-content>"}
    )


def epub(chapters: Sequence[str], **others: str) -> bytes:
    """Writes a book whose chapters are stored last first. `others` go into META-INF."""
    items = "".join(f'<item id="c{i}" href="part%20{i}.xhtml"/>' for i in range(len(chapters)))
    spine = "".join(f'<itemref idref="c{i}"/>' for i in range(len(chapters)))
    container = '<container><rootfile full-path="book/content.opf"/></container>'
    package = f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>"
    parts: dict[str, str | bytes] = {
        "META-INF/container.xml": container,
        "book/content.opf": package,
    }
    for number in reversed(range(len(chapters))):
        parts[f"book/part {number}.xhtml"] = html(chapters[number])
    for name, content in others.items():
        parts[f"META-INF/{name}.xml"] = content
    return zipped(parts)


def html(body: str) -> bytes:
    head = '<head><meta charset="utf-8"></head>'
    return f"<!doctype html>\n<html>{head}\n<body>{body}</body></html>\n".encode()


def tei(body: str, prolog: str = "") -> bytes:
    text = f'<TEI xmlns="http://www.tei-c.org/ns/1.0">\n<text><body>{body}</body></text></TEI>\n'
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{prolog}{text}'.encode()


def rtf(body: str) -> bytes:
    escaped = "".join(char if char.isascii() else f"\\u{ord(char)}?" for char in body)
    header = r"\rtf1\ansi\ansicpg1252{\fonttbl{\f0\fcharset0 Times;}}"
    return f"{{{header}\n{escaped}}}\n".encode()


def mail(text: str) -> EmailMessage:
    message = EmailMessage()
    message["From"] = "a@example.org"
    message["To"] = "b@example.org"
    message.set_content(text, cte="quoted-printable")
    return message


def pdf(paragraphs: Sequence[str]) -> bytes:
    file = FPDF()
    file.core_fonts_encoding = "cp1252"
    file.set_font("times", size=11)
    file.add_page()
    for paragraph in paragraphs:
        for line in textwrap.wrap(paragraph, 95, break_on_hyphens=False):
            file.cell(0, 5, line, new_x="LMARGIN", new_y="NEXT")
        file.ln(3)
    return bytes(file.output())


def _tagged(template: str, paragraphs: Sequence[str]) -> str:
    return "\n".join(template.format(escape(paragraph, quote=False)) for paragraph in paragraphs)


def _wrapped_text(paragraphs: Sequence[str]) -> bytes:
    wrapped = [textwrap.fill(paragraph, break_on_hyphens=False) for paragraph in paragraphs]
    return "\n\n".join(wrapped).encode()


def _book(paragraphs: Sequence[str]) -> bytes:
    """Writes an EPUB with 20 paragraphs in each chapter."""
    chapters = [paragraphs[start : start + 20] for start in range(0, len(paragraphs), 20)]
    return epub([_tagged("<p>{}</p>", chapter) for chapter in chapters])


WRITERS: dict[str, Callable[[Sequence[str]], bytes]] = {
    ".txt": _wrapped_text,
    ".md": lambda paragraphs: "\n\n".join(paragraphs).encode(),
    ".docx": lambda paragraphs: docx(_tagged("<w:p><w:r><w:t>{}</w:t></w:r></w:p>", paragraphs)),
    ".odt": lambda paragraphs: odt(_tagged("<text:p>{}</text:p>", paragraphs)),
    ".rtf": lambda paragraphs: rtf("\\par\n".join(paragraphs)),
    ".pdf": pdf,
    ".html": lambda paragraphs: html(_tagged("<p>{}</p>", paragraphs)),
    ".epub": _book,
    ".xml": lambda paragraphs: tei(_tagged("<p>{}</p>", paragraphs)),
    ".eml": lambda paragraphs: mail("\n\n".join(paragraphs)).as_bytes(),
}
