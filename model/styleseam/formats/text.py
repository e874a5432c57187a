"""Turns a file into text."""

import math
from pathlib import Path

import charset_normalizer

from styleseam.errors import StyleseamError

MAX_DOCUMENT_BYTES = 20_000_000
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read_text(path: Path, *, limit: int | None = MAX_DOCUMENT_BYTES) -> str:
    """The file's text, without a BOM and with its line ends as they are."""
    try:
        if limit is not None and path.stat().st_size > limit:
            raise StyleseamError(f"{path}: larger than the limit of {limit // 1_000_000} MB; split it")
        data = path.read_bytes()
    except OSError as error:
        raise StyleseamError(f"{path}: cannot read ({error.strerror})") from error
    # Not `best()`, which takes valid UTF-8 with a row of symbols in it for Windows-1252.
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    match = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
    if match is None or "\0" in str(match):
        raise StyleseamError(f"{path}: not text in UTF-8, UTF-16 with a BOM, or Windows-1252; save it as UTF-8")
    return str(match)
