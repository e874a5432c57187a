"""Reads a document of any kind that the commands accept.

Each reader is imported when it is first needed, so that a command starts quickly.
"""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

from styleseam.errors import StyleseamError
from styleseam.formats.document import Document
from styleseam.formats.text import MAX_TEXT_BYTES, check_bytes, decode, decode_markup, read_bytes

STDIN = Path("-")
# These also hold pictures or attachments.
MAX_BYTES = {
    **dict.fromkeys([".docx", ".odt", ".epub", ".pdf"], 200_000_000),
    **dict.fromkeys([".rtf", ".eml"], 50_000_000),
}
SIGNATURES = {
    b"%PDF-": ".pdf",
    b"PK\x03\x04": ".zip",
    b"\xd0\xcf\x11\xe0": ".doc",
    b"{\\rtf": ".rtf",
    b"\xffWPC": ".wpd",
}
SYNONYMS = {
    ".markdown": ".md",
    ".htm": ".html",
    ".xhtml": ".html",
    ".tei": ".xml",
    ".fodt": ".xml",
    ".mbox": ".eml",
    ".latex": ".tex",
    ".ltx": ".tex",
}
ARCHIVES = {".docx": "a Word document", ".odt": "an OpenDocument text", ".epub": "an EPUB"}
OPENINGS = {
    ".html": re.compile(
        rb"(?is)(?:<\?xml[^>]*>\s*)?(?:<!--.{0,2000}?-->\s*)?<(?:!doctype html|html[\s>])"
    ),
    ".xml": re.compile(rb"(?s)(?:<\?xml\s.{0,2000}?)?<(?:TEI|teiCorpus|office:document)[\s>.]"),
    ".eml": re.compile(
        rb"(?i)(?:From .*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*+)+?(?:MIME-Version|Message-ID):"
    ),
    ".tex": re.compile(rb"(?:%[^\r\n]*+\s*+)*+\\documentclass\b"),
    ".gdoc": re.compile(rb'(?s)\{.{0,400}"doc_id":'),
}
# Formats that are not read, and what to call them.
UNREAD = {
    ".pages": "an Apple Pages document",
    ".key": "an Apple Keynote presentation",
    ".numbers": "an Apple Numbers spreadsheet",
    ".gdoc": "only a link to a Google Docs document",
    ".gslides": "only a link to a Google Slides presentation",
    ".gsheet": "only a link to a Google Sheets spreadsheet",
    ".wps": "a Microsoft Works or WPS Office document",
    ".wpd": "a WordPerfect document",
    ".pptx": "a PowerPoint presentation",
    ".xlsx": "an Excel spreadsheet",
}


def read_document(path: Path) -> Document:
    """Reads a file, or standard input for `-`. Its first bytes count for more than its name."""
    suffix = path.suffix.lower()
    if path == STDIN:
        name = "standard input"
        data = sys.stdin.buffer.read(MAX_TEXT_BYTES + 1)
        check_bytes(name, len(data), MAX_TEXT_BYTES)
    else:
        name = str(path)
        if suffix in UNREAD and _is_package_or_large(path):
            raise _unread(name, UNREAD[suffix])
        data = read_bytes(path, limit=byte_limit(suffix))
    return parse_document(name, data, suffix)


def byte_limit(suffix: str) -> int:
    """Returns the size of the largest file with this lower-case suffix that is read."""
    return MAX_BYTES.get(suffix, MAX_TEXT_BYTES)


def parse_document(name: str, data: bytes, suffix: str) -> Document:
    """Reads a file's content. `suffix` is that of its name, in lower case."""
    match kind := _kind(data, SYNONYMS.get(suffix, suffix)):
        case _ if kind in UNREAD:
            raise _unread(name, UNREAD[kind])
        case ".doc":
            raise StyleseamError(
                f"{name}: an old .doc, a password-protected Word file or an Outlook .msg; "
                "save it as .docx or .eml"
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
        case ".tex":
            from styleseam.formats.readers.latex import read_latex

            return read_latex(name, decode(data, name))
    return Document.plain(name, decode(data, name))


def _is_package_or_large(path: Path) -> bool:
    """Tells whether a file is too large to look into, or a folder, as Apple's programs may save."""
    try:
        return path.is_dir() or path.stat().st_size > MAX_TEXT_BYTES
    except OSError:
        return False


def _unread(name: str, what: str) -> StyleseamError:
    return StyleseamError(f"{name}: {what}; export it as Word (.docx) or PDF")


def _kind(data: bytes, suffix: str) -> str:
    """Returns the usual suffix of the format that the file is in."""
    for signature, kind in SIGNATURES.items():
        if data.startswith(signature):
            return suffix if kind == ".doc" and suffix in UNREAD else kind
    if suffix in ARCHIVES:
        return ".zip"
    if suffix in (".md", ".html", ".eml", ".pdf"):
        return suffix
    # Without NULs and a BOM, an opening looks alike in UTF-8 and UTF-16.
    opening = data[:20_000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return next((kind for kind, pattern in OPENINGS.items() if pattern.match(opening)), suffix)


def _read_archive(name: str, data: bytes, suffix: str) -> Document:
    from styleseam.formats.readers import epub, markup, opendocument, word

    try:
        archive = markup.Archive(name, data)
        if epub.CONTAINER in archive:
            return epub.read_epub(archive)
        if "content.xml" in archive:
            return opendocument.read_odt(archive)
        if what := _unread_archive(archive, suffix):
            raise _unread(name, what)
        return word.read_docx(archive)
    except markup.DAMAGE as error:
        if suffix in UNREAD:
            raise _unread(name, UNREAD[suffix]) from error
        if suffix not in ARCHIVES:
            raise StyleseamError(
                f"{name}: a ZIP archive, but not a readable .docx, .odt or EPUB"
            ) from error
        cause = f"a damaged {suffix}, or not {ARCHIVES[suffix]}"
        raise StyleseamError(f"{name}: {cause}; open it and save it again") from error


def _unread_archive(parts: Iterable[str], suffix: str) -> str | None:
    """Names an archive of a format that is not read, by its parts. Pupils rename Pages files."""
    for part in parts:
        if part.endswith(("index/document.iwa", ".pages/index.zip")):
            return UNREAD.get(suffix, "an Apple Pages, Keynote or Numbers document")
        if part == "ppt/presentation.xml":
            return UNREAD[".pptx"]
        if part == "xl/workbook.xml":
            return UNREAD[".xlsx"]
    return None


def _read_xml(name: str, text: str) -> Document:
    from styleseam.formats.readers import flow, markup, opendocument, tei, web

    try:
        root = markup.parse_xml(name, text.lstrip())
    except SyntaxError as error:  # lxml's derives from it
        cause = " ".join(error.msg.split())[:200]
        raise StyleseamError(f"{name}: not well-formed XML ({cause})") from error
    if flow.tag(root) in tei.ROOTS:
        return tei.read_tei(name, root)
    if flow.tag(root) == "html":
        return web.read_html(name, text)
    if "opendocument" in root.tag:
        return opendocument.read_trees(name, [root])
    raise StyleseamError(
        f"{name}: XML, but not TEI, XHTML or OpenDocument, so its prose is unknown; save it as .txt"
    )
