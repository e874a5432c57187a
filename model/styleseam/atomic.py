"""Writes that land whole or not at all."""

import errno
import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from styleseam.errors import StyleseamError

LONGEST_NAME = 200  # in bytes; with our endings, it still fits a file system's 255


@contextmanager
def locked(path: Path, *, wait: bool) -> Iterator[None]:
    """One writer at a time for `path`, by any of its links. A second waits, or is refused. A killed one holds none."""
    with _holding(_beside(Path(os.path.realpath(path)), "lock"), path, wait=wait):
        yield


@contextmanager
def locked_folder(folder: Path) -> Iterator[None]:
    """A second run that writes to `folder` is refused. The lock lies inside, for the parent may be read-only."""
    with _holding(folder / ".styleseam.lock", folder, wait=False):
        yield


@contextmanager
def _holding(file: Path, target: Path, *, wait: bool) -> Iterator[None]:
    import filelock

    lock = filelock.FileLock(file, blocking=wait)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout:
        raise StyleseamError(
            f"{target}: another run is writing this; wait for it, or name another output"
        ) from None
    except OSError as error:
        if error.errno not in (
            errno.ENOLCK,
            errno.EOPNOTSUPP,
        ):  # a network folder without locks still gets its output
            raise _unwritable(target, error) from error
    try:
        yield
    finally:
        with suppress(
            OSError
        ):  # while it is held: filelock makes a waiter who gets a deleted file try again
            file.unlink()
        lock.release()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield an empty scratch file, as private as `path`, that takes its place if the block succeeds.

    A path always gets the same scratch file, so what a killed run leaves is cleared by the next.
    """
    scratch = _beside(path, "part")
    with _holding(_beside(path, "part.lock"), path, wait=True):
        try:
            _require_plain_file(path)
            scratch.unlink(missing_ok=True)
            scratch.touch(
                path.stat().st_mode & 0o666 | 0o600 if path.exists() else 0o666, exist_ok=False
            )
            yield scratch
            with scratch.open("r+b") as file:
                os.fsync(file.fileno())
            if path.exists():
                shutil.copymode(path, scratch)
            scratch.replace(path)
        except OSError as error:
            raise _unwritable(path, error) from error
        finally:
            with suppress(OSError):
                scratch.unlink()


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(data)


def write_by(path: Path, save: Callable[[Path], None]) -> None:
    """For a library that makes a temporary file of its own. It gets a folder, which the next run can find and clear."""
    folder = _beside(path, "parts")
    with replacing(path) as scratch:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(0o700)
        try:
            save(saved := folder / "new")
            shutil.copymode(scratch, saved)
            saved.replace(scratch)
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode("utf-8"))


@contextmanager
def streaming(path: Path, *, keep: int) -> Iterator[TextIO]:
    """For lines that are worth keeping even if the run is killed. They follow the file's first `keep` bytes."""
    try:
        with path.open("a", encoding="utf-8", newline="\n") as file:
            if file.tell() > keep:
                file.truncate(keep)
            yield file
    except OSError as error:
        raise _unwritable(path, error) from error


def require_writable(folder: Path) -> None:
    """Create `folder`, so that a long job fails at its start and not at its end."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise _unwritable(folder, error) from error


def require_creatable(folder: Path) -> None:
    """Check that `folder` could be created and written to, without creating it."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise _unwritable(folder, error) from error


def require_output_file(path: Path, *, inputs: Iterable[Path], mark: bytes) -> None:
    """A file that holds something is replaced only if its start matches `mark`, as an earlier output's does."""
    try:
        if path.is_dir() or (
            path.exists() and any(map(path.samefile, filter(os.path.exists, inputs)))
        ):
            raise StyleseamError(
                f"{path}: is a folder or the input; name a new file for the output"
            )
        _require_plain_file(path)
        with suppress(FileNotFoundError, NotADirectoryError), path.open("rb") as file:
            if (start := file.read(1000)) and not re.match(mark, start):
                raise StyleseamError(
                    f"{path}: exists, and is not this command's output; name a new file, or delete it"
                )
    except OSError as error:
        raise _unwritable(path, error) from error
    require_writable(path.parent)


def _require_plain_file(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise StyleseamError(
            f"{path}: is a folder, a device or a pipe; name a plain file for the output"
        )


def _beside(path: Path, ending: str) -> Path:
    name = os.fsencode(path.name)
    return (
        path.parent
        / f".{path.name if len(name) <= LONGEST_NAME else hashlib.sha256(name).hexdigest()}.{ending}"
    )


def _unwritable(path: Path, error: OSError) -> StyleseamError:
    remedy = (
        "a shorter name"
        if error.errno == errno.ENAMETOOLONG
        else "a writable folder with free space"
    )
    return StyleseamError(f"{path}: cannot write ({error.strerror or error}); choose {remedy}")
