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
    return zipped(
        {
            "word/document.xml": f"<w:document {WORD}><w:body>{body}</w:body></w:document>",
            "word/styles.xml": f"<w:styles {WORD}>{styles}</w:styles>",
            "word/_rels/document.xml.rels": '<Relationships><R Type="a/styles" Target="styles.xml"/></Relationships>',
        }
    )


def odt(body: str, styles: str = "") -> bytes:
    content = f"{styles}<office:body><office:text>{body}</office:text></office:body>"
    return zipped(
        {"content.xml": f"<office:document-content {OFFICE}>{content}</office:document-content>"}
    )


def epub(chapters: Sequence[str], **others: str) -> bytes:
    """The chapters are stored last first."""
    items = "".join(f'<item id="c{i}" href="part%20{i}.xhtml"/>' for i in range(len(chapters)))
    spine = "".join(f'<itemref idref="c{i}"/>' for i in range(len(chapters)))
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="book/content.opf"/></container>',
            "book/content.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
            **{
                f"book/part {i}.xhtml": html(body)
                for i, body in reversed(list(enumerate(chapters)))
            },
            **{f"META-INF/{name}.xml": content for name, content in others.items()},
        }
    )


def html(body: str) -> bytes:
    return f'<!doctype html>\n<html><head><meta charset="utf-8"></head>\n<body>{body}</body></html>\n'.encode()


def tei(body: str, prolog: str = "") -> bytes:
    text = f'<TEI xmlns="http://www.tei-c.org/ns/1.0">\n<text><body>{body}</body></text></TEI>\n'
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{prolog}{text}'.encode()


def rtf(body: str) -> bytes:
    escaped = "".join(each if each.isascii() else f"\\u{ord(each)}?" for each in body)
    return f"{{\\rtf1\\ansi\\ansicpg1252{{\\fonttbl{{\\f0\\fcharset0 Times;}}}}\n{escaped}}}\n".encode()


def mail(text: str) -> EmailMessage:
    message = EmailMessage()
    message["From"], message["To"] = "a@example.org", "b@example.org"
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


WRITERS: dict[str, Callable[[Sequence[str]], bytes]] = {
    ".txt": lambda each: "\n\n".join(
        textwrap.fill(text, break_on_hyphens=False) for text in each
    ).encode(),
    ".md": lambda each: "\n\n".join(each).encode(),
    ".docx": lambda each: docx(_tagged("<w:p><w:r><w:t>{}</w:t></w:r></w:p>", each)),
    ".odt": lambda each: odt(_tagged("<text:p>{}</text:p>", each)),
    ".rtf": lambda each: rtf("\\par\n".join(each)),
    ".pdf": pdf,
    ".html": lambda each: html(_tagged("<p>{}</p>", each)),
    ".epub": lambda each: epub(
        [_tagged("<p>{}</p>", each[at : at + 20]) for at in range(0, len(each), 20)]
    ),
    ".xml": lambda each: tei(_tagged("<p>{}</p>", each)),
    ".eml": lambda each: mail("\n\n".join(each)).as_bytes(),
}
