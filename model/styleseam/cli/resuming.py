"""Lets an interrupted run go on where it stopped, and never with another job's results."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from styleseam import atomic
from styleseam.errors import StyleseamError


def digest(*parts: object) -> str:
    """Returns a short digest of how the parts print."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def stamps(paths: Iterable[Path]) -> list[tuple[str, int, int] | None]:
    """Returns each file's path, size and time of change, which differ once it has changed."""

    def stamp(path: Path) -> tuple[str, int, int] | None:
        with suppress(OSError):  # Whoever reads the file will report it.
            status = path.stat()
            return str(path), status.st_size, status.st_mtime_ns
        return None

    return list(map(stamp, paths))


def files(source: Path | None) -> list[Path]:
    """Returns a file itself, or everything under a folder."""
    if source is None:
        return []
    return sorted(source.rglob("*")) if source.is_dir() else [source]


def lines(path: Path) -> Iterator[bytes]:
    """Yields an output's lines so far. A last one without its line end was cut short."""
    try:
        with suppress(FileNotFoundError), path.open("rb") as file:
            yield from file
    except OSError as error:
        raise StyleseamError(f"{path}: cannot read ({error.strerror}); name a new file") from error


class Unfinished:
    """A marker that lies in the output folder while a job runs. Files newer than it are that job's.

    `found` holds the results for this input that lie there already. Those of other jobs are deleted
    at once, so that none can pass for this job's if it fails.
    """

    def __init__(self, folder: Path, job: Callable[[], str], found: Sequence[Path]) -> None:
        self._marker = folder / ".styleseam-unfinished"
        self._since: int | None = None
        earlier = self._marker.read_bytes() if self._marker.is_file() else None
        if earlier is None:
            self._delete_stale(found)  # This comes first, because the digest reads the model.
        content = json.dumps({"job": job()}).encode()
        if earlier == content:
            self._since = self._marker.stat().st_mtime_ns
        self._delete_stale(found)
        if earlier != content:
            atomic.write_bytes(self._marker, content)

    def _delete_stale(self, found: Sequence[Path]) -> None:
        for path in found:
            if not self.has_written(path):
                path.unlink(missing_ok=True)

    def has_written(self, path: Path) -> bool:
        """Says whether an interrupted run of this job wrote the file."""
        with suppress(OSError):
            return (
                self._since is not None
                and path.is_file()
                and path.stat().st_mtime_ns >= self._since
            )
        return False

    def finish(self) -> None:
        self._marker.unlink(missing_ok=True)


@contextmanager
def running(folder: Path, job: Callable[[], str], found: Iterable[Path]) -> Iterator[Unfinished]:
    """Holds `folder` against other runs, while the job with the digest `job()` writes there.

    The job counts as finished only if the block ends without an error.
    """
    with atomic.locked_folder(folder):
        run = Unfinished(folder, job, list(found))
        yield run
        run.finish()
