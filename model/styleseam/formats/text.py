"""Turns a file into text."""

import codecs
import re
from pathlib import Path

from styleseam.errors import StyleseamError

MAX_TEXT_BYTES = 20_000_000
# Offered every encoding that it knows, chardet takes some English texts for EBCDIC or Latin-9.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-32"),
    *("cp1252", "iso8859-1", "mac-roman"),
    *("cp1250", "iso8859-2", "cp1251", "koi8-r", "cp1253", "iso8859-7"),
    *("cp1254", "cp1255", "cp1256"),
    *("gb18030", "big5", "cp932", "euc-jp", "cp949"),
)
DECLARATION = re.compile(
    rb"""<(?:meta\s|\?xml\s)[^<>]{0,200}?(?:charset|encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE
)


def read_text(path: Path, *, limit: int | None = MAX_TEXT_BYTES) -> str:
    """Reads a file as text. A file of more than `limit` bytes is refused."""
    return decode(read_bytes(path, limit=limit), str(path))


def read_bytes(path: Path, *, limit: int | None) -> bytes:
    """Reads a file, a pipe or a device. One of more than `limit` bytes is refused."""
    try:
        with path.open("rb") as file:
            if limit is None:
                return file.read()
            check_bytes(str(path), path.stat().st_size, limit)
            # A pipe or a device has no size to ask for.
            data = file.read() if path.is_file() else file.read(limit + 1)
    except IsADirectoryError as error:
        raise StyleseamError(f"{path}: cannot read a folder here; name the files in it") from error
    except OSError as error:
        raise StyleseamError(f"{path}: cannot read ({error.strerror})") from error
    check_bytes(str(path), len(data), limit)
    return data


def check_bytes(name: str, size: int, limit: int) -> None:
    """Refuses input of more than `limit` bytes."""
    if size > limit:
        raise StyleseamError(f"{name}: larger than the limit of {limit // 1_000_000} MB; split it")


def decode(data: bytes, name: str, declared: str | None = None) -> str:
    """Returns the text, without a BOM and with its line ends as they are.

    Valid UTF-8 comes back exactly as it is, whatever was `declared`, because an editor that saves
    a file as UTF-8 leaves its declaration as it was.
    """
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = _decode_legacy(data, name, _legacy_encoding(declared))
    if "\0" in text:
        raise StyleseamError(f"{name}: not text; save it as UTF-8, without NUL characters")
    return text


def decode_markup(data: bytes, name: str) -> str:
    """Returns the text of HTML or XML, which may declare its encoding."""
    declaration = DECLARATION.search(data, 0, 10_000)
    return decode(data, name, declaration[1].decode() if declaration else None)


def _legacy_encoding(declared: str | None) -> str | None:
    """Returns a declared encoding, unless Python lacks it or the bytes have proved it wrong."""
    try:
        encoding = codecs.lookup(declared or "ascii").name
        b"\xe9".decode(encoding, "replace")  # Python has codecs, such as base64, that give no text
    except (LookupError, ValueError):
        return None
    return None if encoding.startswith(("ascii", "utf")) else encoding


def _decode_legacy(data: bytes, name: str, encoding: str | None) -> str:
    # Imported here, because loading them would slow every start.
    import chardet
    import ftfy

    if encoding is None:
        found = chardet.detect(data, max_bytes=len(data), include_encodings=ENCODINGS)
        if found["encoding"] is None:
            raise StyleseamError(
                f"{name}: not text, but a binary file; save it as .txt, .docx or PDF"
            )
        # A short table with one "£" in it is too little to go by, and is mostly Windows-1252.
        is_sure = found["confidence"] > chardet.MINIMUM_THRESHOLD
        encoding = found["encoding"] if is_sure else "sloppy-windows-1252"
    # One bad byte makes UTF-8 look like another encoding, and ftfy undoes that.
    lines = data.decode(encoding, "replace").split("\n")
    return "\n".join(map(ftfy.fix_encoding, lines))
