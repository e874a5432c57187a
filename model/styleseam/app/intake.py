"""Takes in a dropped file, or says at once what is wrong with it."""

import re
import shutil
import tempfile
import threading
from pathlib import Path, PurePosixPath
from typing import IO

from werkzeug.security import safe_join

from styleseam.app.drafts import Draft
from styleseam.app.forms.parts import Example, Field, Holds
from styleseam.app.limits import TABLES, file_limit, suffix_of
from styleseam.app.worker import CRASHED, Worker, WorkError
from styleseam.classroom.files import File, Reader
from styleseam.console import shown
from styleseam.errors import StyleseamError
from styleseam.formats.corpus import TEXT_FILE_NAMES
from styleseam.formats.records import refuse
from styleseam.formats.text import check_bytes

EXAMPLES = Path(__file__).parent / "examples"
OTHER_ARCHIVES = (".7z", ".gz", ".rar", ".tar", ".tgz")


class Intake:
    """Puts files into drafts.

    A loose file is read as it comes, by a worker of its own, so that it need not wait for a job.
    The files of a folder or a .zip are read by the job, whose page names those that cannot be.
    """

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._reader: Worker | None = None
        self._reading = threading.Lock()

    def receive(self, draft: Draft, field: Field, name: str, stream: IO[bytes], size: int) -> None:
        """Adds a file of `size` bytes to a field. `name` is its path, if it came in a folder."""
        _check_name(name, field)
        if _is_hidden(name):
            if "/" in name:
                return
            raise StyleseamError(f"{name}: a hidden or temporary file, and not a text")
        check_bytes(name, size, file_limit(name))
        draft.require_room(field, name, 1, size)
        try:
            with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
                received = Path(folder, PurePosixPath(name).name)
                with received.open("wb") as file:
                    shutil.copyfileobj(stream, file)
                self._take(draft, field, name, received)
        except OSError as error:
            raise StyleseamError(f"{name}: cannot be kept here ({error.strerror})") from error
        except StyleseamError as error:
            raise StyleseamError(str(error).replace(str(received), name)) from error

    def add_example(self, draft: Draft, example: Example) -> None:
        """Fills a draft with an example's files, as if the user had dropped them."""
        draft.is_example = True
        draft.values |= example.values
        for field in draft.form.fields:
            for source in (EXAMPLES / name for name in example.files.get(field.key, ())):
                for path in sorted(source.rglob("*.txt")) if source.is_dir() else [source]:
                    name = path.relative_to(source.parent).as_posix()
                    with path.open("rb") as file:
                        self.receive(draft, field, name, file, path.stat().st_size)

    def stop(self) -> None:
        """Ends the worker."""
        if self._reader:
            self._reader.stop()

    def _take(self, draft: Draft, field: Field, name: str, received: Path) -> None:
        suffix = suffix_of(name)
        if "/" in name:
            draft.keep(field, name, received)
        elif not received.stat().st_size:
            raise StyleseamError(f"{name}: is empty")
        elif suffix in OTHER_ARCHIVES:
            raise StyleseamError(f"{name}: only .zip archives are opened; unpack this one first")
        elif suffix == ".zip":
            _take_archive(draft, field, name, received)
        elif suffix in TABLES and field.holds is Holds.CORPUS:
            draft.keep(field, name, received)
        else:
            draft.keep(field, name, received, words=self._count_words(received))

    def _count_words(self, path: Path) -> int:
        with self._reading:
            if not self._reader or not self._reader.is_usable:
                self._reader = Worker()
            try:
                words = self._reader.ask({"task": "count", "path": path})
            except WorkError as error:
                if str(error).startswith(str(path)):
                    raise
                cause = "could not be read" if str(error) == CRASHED else error
                raise StyleseamError(f"{path}: {cause}") from error
        if not words:
            raise StyleseamError(f"{path}: has no text")
        return int(words)


def _take_archive(draft: Draft, field: Field, name: str, archive: Path) -> None:
    """Keeps a class's .zip as it is, for the library reads that. Any other becomes a folder."""
    if not field.takes_many:
        raise StyleseamError(
            f"{name}: a .zip, and this takes one text; for many essays, use Check a class"
        )
    with Reader() as reader:
        files = reader.files(archive, refuse)
        if not files:
            raise StyleseamError(f"{name}: holds no files")
        if field.holds is not Holds.CLASS:
            _unpack(draft, field, archive, reader, files)
            return
    draft.keep(field, name, archive, members=len(files))


def _unpack(draft: Draft, field: Field, archive: Path, reader: Reader, files: list[File]) -> None:
    """Adds an archive's files as a folder of the same name, all of them or none."""
    folder = archive.stem
    draft.require_room(field, archive.name, len(files), 0)
    if any(entry.name == folder for entry in draft.entries(field.key)):
        raise StyleseamError(f"{archive.name}: is here already; remove that one, or rename this")
    unpacked = archive.with_name("unpacked")
    try:
        for file, path in zip(files, _unwrapped([file.name for file in files]), strict=True):
            _check_name(f"{folder}/{path}", field)
            unpacked.write_bytes(reader.read(file))
            draft.keep(field, f"{folder}/{path}", unpacked)
    except (OSError, StyleseamError):
        draft.remove(field, folder)
        raise


def _unwrapped(paths: list[str]) -> list[str]:
    """Drops a folder in which all the paths lie, as zipping a folder adds one."""
    tops = {path.partition("/")[0] for path in paths}
    if len(tops) == 1 and all("/" in path for path in paths):
        return [path.partition("/")[2] for path in paths]
    return paths


def _check_name(name: str, field: Field) -> None:
    parts = name.split("/")
    if "\0" in name or {"", ".", ".."} & set(parts) or not safe_join("field", name):
        raise StyleseamError(f"{shown(name)}: not a name that a file can have here; rename it")
    if len(parts) > 1 and not field.takes_many:
        raise StyleseamError(f"{parts[0]}: a folder, and this takes one text")


def _is_hidden(name: str) -> bool:
    """Tells the files that a system or Word leaves in a folder, which the library passes over."""
    *folders, last = name.split("/")
    if any(folder.startswith(".") or folder == "__MACOSX" for folder in folders):
        return True
    return not re.fullmatch(TEXT_FILE_NAMES, last, re.IGNORECASE | re.DOTALL)
