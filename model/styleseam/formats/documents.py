"""Reads a document of any kind that the commands accept."""

import re
import sys
from pathlib import Path

from styleseam.errors import StyleseamError
from styleseam.formats.document import Document
from styleseam.formats.text import MAX_TEXT_BYTES, decode, decode_markup, read_bytes

STDIN = Path("-")
# These also hold pictures or attachments.
MAX_BYTES = dict.fromkeys([".docx", ".odt", ".epub", ".pdf"], 200_000_000) | dict.fromkeys([".rtf", ".eml"], 50_000_000)
SIGNATURES = {b"%PDF-": ".pdf", b"PK\x03\x04": ".zip", b"\xd0\xcf\x11\xe0": ".doc", b"{\\rtf": ".rtf"}
SYNONYMS = {".markdown": ".md", ".htm": ".html", ".xhtml": ".html", ".tei": ".xml", ".fodt": ".xml", ".mbox": ".eml"}
ARCHIVES = {".docx": "a Word document", ".odt": "an OpenDocument text", ".epub": "an EPUB"}
OPENINGS = {
    ".html": re.compile(rb"(?i)(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html[\s>])"),
    ".xml": re.compile(rb"(?s)(?:<\?xml\s.{0,2000}?)?<(?:TEI|teiCorpus|office:document)[\s>.]"),
    ".eml": re.compile(rb"(?i)(?:From .*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*+)+?(?:MIME-Version|Message-ID):"),
}


def read_document(path: Path) -> Document:
    """`-` is standard input. The file's first bytes count for more than its name."""
    name, suffix = "standard input" if path == STDIN else str(path), path.suffix.lower()
    if path == STDIN:
        data = sys.stdin.buffer.read(MAX_TEXT_BYTES + 1)
        if len(data) > MAX_TEXT_BYTES:
            raise StyleseamError(f"{name}: larger than the limit of {MAX_TEXT_BYTES // 1_000_000} MB; split it")
    else:
        data = read_bytes(path, limit=MAX_BYTES.get(suffix, MAX_TEXT_BYTES))
    match _kind(data, SYNONYMS.get(suffix, suffix)):
        case ".doc":
            raise StyleseamError(
                f"{name}: an old .doc, a password-protected Word file or an Outlook .msg; save it as .docx or .eml"
            )
        case ".zip":
            return _read_archive(name, data, suffix)
        case ".xml":
            return _read_xml(name, decode_markup(data, name))
        case ".pdf":
            from styleseam.formats.readers.pdf import read_pdf

            return read_pdf(name, data)
        case ".rtf":
            from styleseam.formats.readers.rtf import read_rtf

            return read_rtf(name, data)
        case ".eml":
            from styleseam.formats.readers.mail import read_mail

            return read_mail(name, data)
        case ".html":
            from styleseam.formats.readers.web import read_html

            return read_html(name, decode_markup(data, name))
        case ".md":
            from styleseam.formats.readers.markdown import read_markdown

            return read_markdown(name, decode(data, name))
    return Document.plain(name, decode(data, name))


def _kind(data: bytes, suffix: str) -> str:
    if signed := next((kind for start, kind in SIGNATURES.items() if data.startswith(start)), None):
        return signed
    if suffix in ARCHIVES:
        return ".zip"
    if suffix in (".md", ".html", ".eml", ".pdf"):
        return suffix
    opening = data[:20_000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")  # alike in UTF-8 and UTF-16
    return next((kind for kind, pattern in OPENINGS.items() if pattern.match(opening)), suffix)


def _read_archive(name: str, data: bytes, suffix: str) -> Document:
    from styleseam.formats.readers import epub, markup, opendocument, word

    try:
        archive = markup.Archive(name, data)
        if epub.CONTAINER in archive:
            return epub.read_epub(archive)
        return opendocument.read_odt(archive) if "content.xml" in archive else word.read_docx(archive)
    except markup.DAMAGE as error:
        if suffix not in ARCHIVES:
            raise StyleseamError(f"{name}: a ZIP archive, but not a readable .docx, .odt or EPUB") from error
        cause = f"a damaged {suffix}, or not {ARCHIVES[suffix]}"
        raise StyleseamError(f"{name}: {cause}; open it and save it again") from error


def _read_xml(name: str, text: str) -> Document:
    from styleseam.formats.readers import flow, markup, opendocument, tei, web

    try:
        root = markup.parse_xml(name, text.lstrip())
    except SyntaxError as error:  # lxml's derives from it
        raise StyleseamError(f"{name}: not well-formed XML ({' '.join(error.msg.split())[:200]})") from error
    if flow.tag(root) in tei.ROOTS:
        return tei.read_tei(name, root)
    if flow.tag(root) == "html":
        return web.read_html(name, text)
    if "opendocument" in root.tag:
        return opendocument.read_trees(name, [root])
    raise StyleseamError(f"{name}: XML, but not TEI, XHTML or OpenDocument, so its prose is unknown; save it as .txt")
