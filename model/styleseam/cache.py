"""Files that only save time. One that is missing or damaged is made again."""

import functools
import logging
import os
import zlib
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

import platformdirs

from styleseam import atomic
from styleseam.errors import StyleseamError

log = logging.getLogger(__name__)
CHUNK_BYTES = 1 << 18


def folder() -> Path:
    """Returns the folder that `STYLESEAM_CACHE` names, or else the user's cache folder."""
    return Path(os.environ.get("STYLESEAM_CACHE") or platformdirs.user_cache_dir("styleseam"))


def fetch(path: Path, build: Callable[[], bytes]) -> Path | bytes:
    """Returns `path` if it matches the checksum beside it, or else the bytes that `build` makes.

    Those bytes are kept at `path` for the next start.
    """
    if _is_whole(path):
        return path
    with ExitStack() as stack:
        with suppress(StyleseamError):  # the write below will say so
            stack.enter_context(atomic.locked(path, wait=True))
        if _is_whole(path):  # another process built it meanwhile
            return path
        data = build()
        try:
            atomic.write_bytes(path, data)
            atomic.write_text(path.with_suffix(".crc32"), str(zlib.crc32(data)))
        except StyleseamError:
            _warn_unwritable(path.parent)
        return data


def _is_whole(path: Path) -> bool:
    """Tells whether a file matches its checksum.

    That is a CRC-32, because it covers some 200 MB at every start, and only has to catch accidents.
    """
    with suppress(OSError, ValueError), path.open("rb") as file:
        expected = int(path.with_suffix(".crc32").read_bytes())
        found = 0
        while chunk := file.read(CHUNK_BYTES):
            found = zlib.crc32(chunk, found)
        return found == expected
    return False


@functools.cache
def _warn_unwritable(cache_folder: Path) -> None:
    log.warning(
        "%s is not writable, so every start is slow; set STYLESEAM_CACHE to a folder", cache_folder
    )
