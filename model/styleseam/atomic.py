"""Writes that land whole or not at all."""

import os
import re
import secrets
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from styleseam.errors import StyleseamError


@contextmanager
def replacing(path: Path, *, locked: bool = False) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` if the block succeeds.

    A caller who holds a lock on `path` always gets the same scratch path, so a killed run's is cleared by the next.
    """
    scratch = path.with_name(f".{path.name if locked else secrets.token_hex(8)}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        with scratch.open("r+b") as file:
            os.fsync(file.fileno())
        if path.is_file():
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


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode("utf-8"))


@contextmanager
def streaming(path: Path, *, append: bool) -> Iterator[TextIO]:
    """For output of whole lines, which is worth keeping even if the run is killed."""
    try:
        with path.open("a" if append else "w", encoding="utf-8", newline="\n") as file:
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


def require_output_file(path: Path, *, inputs: Iterable[Path], mark: bytes) -> None:
    """A file that holds something is replaced only if its start matches `mark`, as an earlier output's does."""
    if path.is_dir() or (path.exists() and any(each.exists() and path.samefile(each) for each in inputs)):
        raise StyleseamError(f"{path}: is a folder or the input; name a new file for the output")
    if path.is_file():
        with suppress(OSError), path.open("rb") as file:
            if (start := file.read(1000)) and not re.match(mark, start):
                raise StyleseamError(f"{path}: exists, and is not this command's output; name a new file, or delete it")
    require_writable(path.parent)


def _unwritable(path: Path, error: OSError) -> StyleseamError:
    return StyleseamError(f"{path}: cannot write ({error.strerror or error}); choose a writable folder with free space")
