"""The one folder that holds a run's uploads and results, and that goes when the run ends."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from styleseam import atomic
from styleseam.errors import StyleseamError

PREFIX = "styleseam-app-"
# This subfolder is made only once its parent is locked, so a run that is starting is never swept.
CONTENT = "files"


@contextmanager
def private_folder() -> Iterator[Path]:
    """Yields a new folder that only this user can read, and removes it afterwards.

    It first removes the folders of runs that were killed.
    """
    for left in Path(tempfile.gettempdir()).glob(f"{PREFIX}*"):
        with suppress(OSError, StyleseamError):  # It is in use, or is another user's.
            _sweep(left)
    folder = Path(tempfile.mkdtemp(prefix=PREFIX))
    try:
        with atomic.locked_folder(folder):
            (folder / CONTENT).mkdir()
            yield folder / CONTENT
    finally:
        remove(folder)


def remove(path: Path) -> None:
    """Deletes a file, or a folder and all that it holds, if it is there."""
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def _sweep(folder: Path) -> None:
    """Removes a run's folder, unless the run still holds its lock."""
    is_own = not hasattr(os, "getuid") or folder.lstat().st_uid == os.getuid()
    if is_own and not folder.is_symlink() and (folder / CONTENT).is_dir():
        with atomic.locked_folder(folder):
            remove(folder / CONTENT)
        folder.rmdir()
