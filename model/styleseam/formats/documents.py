"""Reads a document of any kind that the commands accept."""

import logging
import os
import sys
from pathlib import Path

from styleseam.errors import StyleseamError
from styleseam.formats.cautions import cautions
from styleseam.formats.document import Document
from styleseam.formats.text import MAX_TEXT_BYTES, decode, read_bytes

log = logging.getLogger(__name__)
STDIN = Path("-")
MAX_FILE_BYTES = 200_000_000  # for .docx and PDF, which also hold pictures
SIGNATURES = {b"%PDF-": ".pdf", b"PK\x03\x04": ".docx", b"\xd0\xcf\x11\xe0": ".doc", b"{\\rtf": ".rtf"}


def as_document(source: "str | os.PathLike[str] | Document") -> Document:
    if isinstance(source, str):
        return Document.plain("the text", source)
    if not isinstance(source, Document | os.PathLike):
        raise StyleseamError(f"a text must be a str, or the Path of a file, and not {type(source).__name__}")
    return source if isinstance(source, Document) else read_document(Path(source))


def read_prose(path: Path) -> str:
    """For the commands that judge a file as a whole. They warn as `analyze` does."""
    document = read_document(path)
    for caution in cautions(document):
        log.warning("%s: %s", document.name, caution)
    return document.prose


def read_document(path: Path) -> Document:
    """`-` is standard input. The file's first bytes count for more than its name."""
    name, suffix = "standard input" if path == STDIN else str(path), path.suffix.lower()
    if path == STDIN:
        data = sys.stdin.buffer.read(MAX_TEXT_BYTES + 1)
        if len(data) > MAX_TEXT_BYTES:
            raise StyleseamError(f"{name}: larger than the limit of {MAX_TEXT_BYTES // 1_000_000} MB; split it")
    else:
        data = read_bytes(path, limit=MAX_FILE_BYTES if suffix in (".docx", ".pdf") else MAX_TEXT_BYTES)
    kind = next((kind for start, kind in SIGNATURES.items() if data.startswith(start)), suffix)
    if kind == ".doc":
        raise StyleseamError(f"{name}: an old .doc or a password-protected Word file; save it as a plain .docx")
    if kind in (".rtf", ".html", ".htm"):
        raise StyleseamError(f"{name}: {kind[1:].upper()} cannot be read; save it as .docx or .txt")
    if kind == ".pdf":
        from styleseam.formats.pdf import read_pdf

        return read_pdf(name, data)
    if kind == ".docx":
        from styleseam.formats.word import read_docx

        return read_docx(name, data)
    if kind in (".md", ".markdown"):
        from styleseam.formats.markdown import read_markdown

        return read_markdown(name, decode(data, name))
    return Document.plain(name, decode(data, name))
