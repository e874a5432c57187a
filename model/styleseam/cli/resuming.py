"""Lets an interrupted run go on where it stopped, and never with another job's results."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from styleseam import atomic
from styleseam.errors import StyleseamError


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def stamps(paths: Iterable[Path]) -> list[tuple[str, int, int] | None]:
    """Changes when any of the files does."""

    def stamp(path: Path) -> tuple[str, int, int] | None:
        with suppress(OSError):  # whoever reads the file will report it
            status = path.stat()
            return str(path), status.st_size, status.st_mtime_ns
        return None

    return list(map(stamp, paths))


def whole_lines(path: Path) -> Iterator[bytes]:
    """An output's lines so far. Once all have been read, a last one that was cut short is removed from the file."""
    try:
        with suppress(FileNotFoundError), path.open("r+b") as file:
            for line in iter(file.readline, b""):
                if line.endswith(b"\n") or not b'{"id": '.startswith(line[:7]):  # what is not ours is left alone
                    yield line
                else:
                    file.truncate(file.tell() - len(line))
    except OSError as error:
        raise StyleseamError(f"{path}: cannot open ({error.strerror}); name a writable file") from error


class Unfinished:
    """A marker that lies in the output folder while a job runs. Files newer than it are that job's."""

    def __init__(self, folder: Path, job: str) -> None:
        self._marker, content = folder / ".styleseam-unfinished", json.dumps({"job": job}).encode()
        if not self._marker.is_file() or self._marker.read_bytes() != content:
            atomic.write_bytes(self._marker, content)
            self._since = None
        else:
            self._since = self._marker.stat().st_mtime_ns

    def has_written(self, path: Path) -> bool:
        return self._since is not None and path.is_file() and path.stat().st_mtime_ns >= self._since

    def finish(self) -> None:
        self._marker.unlink(missing_ok=True)
