"""Turns a file into text."""

import math
from pathlib import Path

import charset_normalizer
from charset_normalizer.constant import IANA_SUPPORTED
from charset_normalizer.utils import any_specified_encoding, iana_name

from styleseam.errors import StyleseamError

MAX_TEXT_BYTES = 20_000_000
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# What is declared as Latin-1 is Windows-1252 in practice.
DECLARABLE = set(IANA_SUPPORTED) - {"ascii", "latin_1", *ENCODINGS}


def read_text(path: Path, *, limit: int | None = MAX_TEXT_BYTES) -> str:
    return decode(read_bytes(path, limit=limit), str(path))


def read_bytes(path: Path, *, limit: int | None) -> bytes:
    try:
        with path.open("rb") as file:  # a pipe or a device has no size to ask for
            too_large = limit is not None and path.stat().st_size > limit
            data = b"" if too_large else file.read(-1 if limit is None or path.is_file() else limit + 1)
    except IsADirectoryError as error:
        raise StyleseamError(f"{path}: cannot read a folder here; name the files in it") from error
    except OSError as error:
        raise StyleseamError(f"{path}: cannot read ({error.strerror})") from error
    if limit is not None and (too_large or len(data) > limit):
        raise StyleseamError(f"{path}: larger than the limit of {limit // 1_000_000} MB; split it")
    return data


def decode(data: bytes, name: str, declared: str | None = None) -> str:
    """The text, without a BOM and with its line ends as they are.

    An encoding that the file declares takes the place of Windows-1252, and no more: an editor that saves a file as
    UTF-8 leaves its declaration as it was.
    """
    declared = iana_name(declared or "", strict=False)
    legacy = [declared] if declared in DECLARABLE else []
    # Not `best()`, which takes valid UTF-8 with a row of symbols in it for Windows-1252.
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=ENCODINGS + legacy, threshold=math.inf, preemptive_behaviour=False
    )
    ranks = {"cp1252": 2} | dict.fromkeys(legacy, 1)
    match = min(matches, key=lambda match: min(ranks.get(e, 0) for e in match.could_be_from_charset), default=None)
    if match is None or "\0" in str(match):
        remedy = "save it as UTF-8" + ", without NUL characters" * (match is not None)
        raise StyleseamError(f"{name}: not text in UTF-8, UTF-16 with a BOM, or Windows-1252; {remedy}")
    return str(match)


def decode_markup(data: bytes, name: str) -> str:
    return decode(data, name, any_specified_encoding(data))
