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
NO_LOCKS = (errno.ENOLCK, errno.EOPNOTSUPP)
MARK_BYTES = 1000  # how much of a file's start is matched against the mark of an earlier output


@contextmanager
def locked(path: Path, *, wait: bool) -> Iterator[None]:
    """Admits one writer at a time to `path`, by any of its links.

    A second writer waits, or is refused. A killed one leaves no lock behind.
    """
    real_path = Path(os.path.realpath(path))
    with _holding(_beside(real_path, "lock"), path, wait=wait):
        yield


@contextmanager
def locked_folder(folder: Path) -> Iterator[None]:
    """Refuses a second run that writes to `folder`.

    The lock lies inside the folder, because its parent may be read-only.
    """
    with _holding(folder / ".styleseam.lock", folder, wait=False):
        yield


@contextmanager
def _holding(lock_file: Path, target: Path, *, wait: bool) -> Iterator[None]:
    import filelock

    lock = filelock.FileLock(lock_file, blocking=wait)
    try:
        lock_file.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout:
        raise StyleseamError(
            f"{target}: another run is writing this; wait for it, or name another output"
        ) from None
    except OSError as error:
        # A network folder without locks still gets its output.
        if error.errno not in NO_LOCKS:
            raise _unwritable(target, error) from error
    try:
        yield
    finally:
        # The file is deleted while it is held. A waiter who gets a deleted file tries again.
        with suppress(OSError):
            lock_file.unlink()
        lock.release()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields an empty scratch file that takes the place of `path` if the block succeeds.

    The scratch file is as private as `path`. A path always gets the same one, so what a killed run
    leaves is cleared by the next.
    """
    scratch = _beside(path, "part")
    with _holding(_beside(path, "part.lock"), path, wait=True):
        try:
            _require_plain_file(path)
            scratch.unlink(missing_ok=True)
            scratch.touch(_scratch_mode(path), exist_ok=False)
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
    """Writes a file whole or not at all."""
    with replacing(path) as scratch:
        scratch.write_bytes(data)


def write_by(path: Path, save: Callable[[Path], None]) -> None:
    """Writes a file whole or not at all, through a library's `save`.

    Such a library may make a temporary file of its own. So it saves into a scratch folder, which
    the next run can find and clear.
    """
    folder = _beside(path, "parts")
    with replacing(path) as scratch:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(0o700)
        try:
            saved = folder / "new"
            save(saved)
            shutil.copymode(scratch, saved)
            saved.replace(scratch)
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def write_text(path: Path, text: str) -> None:
    """Writes a file in UTF-8, whole or not at all."""
    write_bytes(path, text.encode("utf-8"))


@contextmanager
def streaming(path: Path, *, keep: int) -> Iterator[TextIO]:
    """Opens a file for lines that are worth keeping even if the run is killed.

    The lines follow the file's first `keep` bytes.
    """
    try:
        with path.open("a", encoding="utf-8", newline="\n") as file:
            if file.tell() > keep:
                file.truncate(keep)
            yield file
    except OSError as error:
        raise _unwritable(path, error) from error


def require_writable(folder: Path) -> None:
    """Creates `folder`, so that a long job fails at its start and not at its end."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise _unwritable(folder, error) from error


def require_creatable(folder: Path) -> None:
    """Checks that `folder` could be created and written to, without creating it."""
    ancestors = (folder, *folder.absolute().parents)
    nearest = next(filter(os.path.lexists, ancestors))
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise _unwritable(folder, error) from error


def require_output_file(path: Path, *, inputs: Iterable[Path], mark: bytes) -> None:
    """Checks that an output can be written to `path`, and that nothing would be lost by it.

    A file that holds something may be replaced only if its start matches the pattern `mark`, as an
    earlier output's does.
    """
    try:
        if path.is_dir() or _is_among(path, inputs):
            raise StyleseamError(
                f"{path}: is a folder or the input; name a new file for the output"
            )
        _require_plain_file(path)
        start = _read_start(path)
    except OSError as error:
        raise _unwritable(path, error) from error
    if start and not re.match(mark, start):
        raise StyleseamError(
            f"{path}: exists, and is not this command's output; name a new file, or delete it"
        )
    require_writable(path.parent)


def _is_among(path: Path, others: Iterable[Path]) -> bool:
    existing = filter(os.path.exists, others)
    return path.exists() and any(path.samefile(other) for other in existing)


def _read_start(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MARK_BYTES)
    except (FileNotFoundError, NotADirectoryError):
        return b""


def _require_plain_file(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise StyleseamError(
            f"{path}: is a folder, a device or a pipe; name a plain file for the output"
        )


def _scratch_mode(path: Path) -> int:
    """Returns the read and write permissions of `path`, with both granted to the owner."""
    if not path.exists():
        return 0o666
    return (path.stat().st_mode & 0o666) | 0o600


def _beside(path: Path, ending: str) -> Path:
    """Returns the hidden path beside `path` that has this ending."""
    name = path.name
    encoded = os.fsencode(name)
    if len(encoded) > LONGEST_NAME:
        name = hashlib.sha256(encoded).hexdigest()
    return path.parent / f".{name}.{ending}"


def _unwritable(path: Path, error: OSError) -> StyleseamError:
    if error.errno == errno.ENAMETOOLONG:
        remedy = "a shorter name"
    else:
        remedy = "a writable folder with free space"
    return StyleseamError(f"{path}: cannot write ({error.strerror or error}); choose {remedy}")
