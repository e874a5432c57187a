"""Lists and reads the files of a folder or a ZIP archive. An archive is never unpacked to disk."""

import re
import zipfile
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Self

from styleseam.errors import StyleseamError
from styleseam.formats import layout
from styleseam.formats.corpus import TEXT_FILE_NAMES
from styleseam.formats.documents import byte_limit
from styleseam.formats.records import Report
from styleseam.formats.text import check_bytes, read_bytes

MOST_ARCHIVE_BYTES = 2_000_000_000  # packed, and unpacked too
MOST_ARCHIVE_ENTRIES = 30_000  # with folders, and with what macOS adds for each file
# zipfile cannot bound what the other methods unpack to.
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
ENCRYPTED = 0x1  # Both are flags of an archive's entry.
UTF8_NAME = 0x800
LEAVES_ARCHIVE = re.compile(r"\A/|\A[A-Za-z]:/|(?:\A|/)\.\.(?:/|\Z)")


@dataclass(frozen=True)
class File:
    """A file on disk at `path`, or the `member` of the archive at `path`.

    `name` is its path below the folder or the archive that the user gave.
    """

    name: str
    path: Path
    member: str | None = None

    @property
    def location(self) -> str:
        """Says where the file is, for a message."""
        return f"{self.path}/{self.member}" if self.member else str(self.path)

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()


def is_archive(path: Path) -> bool:
    """Says whether a path is named as a ZIP archive. A .docx is one too, but is not named so."""
    return path.suffix.lower() == ".zip" and not path.is_dir()


class Reader:
    """Reads files, and keeps each archive open until it is closed itself."""

    def __init__(self) -> None:
        self._stack = ExitStack()
        self._archives: dict[Path, tuple[zipfile.ZipFile, dict[str, zipfile.ZipInfo]]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def files(self, source: Path, report: Report, outside: Sequence[Path] = ()) -> list[File]:
        """Lists a folder or an archive, less hidden files and whatever lies in `outside`."""
        if is_archive(source):
            _, members = self._open(source)
            return [File(name, source, name) for name in sorted(members) if _is_visible(name)]
        if source.is_file():
            raise StyleseamError(f"{source}: not a folder or a .zip; a class's work is in either")
        excluded = [path.resolve() for path in outside]
        excluded = [path for path in excluded if not source.resolve().is_relative_to(path)]
        files = []
        for path in sorted(layout.walk(source, TEXT_FILE_NAMES, report)):
            name = path.relative_to(source).as_posix()
            resolved = path.resolve()
            if _is_visible(name) and not any(map(resolved.is_relative_to, excluded)):
                files.append(File(name, path))
        return files

    def read(self, file: File) -> bytes:
        """Returns a file's content, unless it is larger than its format's limit."""
        from styleseam.formats.readers.markup import DAMAGE

        limit = byte_limit(file.suffix)
        if file.member is None:
            if file.path.exists() and not file.path.is_file():  # A pipe would wait for ever.
                raise StyleseamError(f"{file.location}: not a plain file")
            return read_bytes(file.path, limit=limit)
        archive, members = self._open(file.path)
        if file.member not in members:
            raise StyleseamError(f"{file.location}: is no longer in the archive")
        member = members[file.member]
        check_bytes(file.location, member.file_size, limit)
        if member.compress_type not in METHODS:
            raise StyleseamError(
                f"{file.location}: is packed by a rare method; unpack the archive first"
            )
        try:
            with archive.open(member) as stream:
                return stream.read(member.file_size)
        except DAMAGE as error:
            raise StyleseamError(
                f"{file.location}: is damaged in the archive; download that again"
            ) from error

    def start(self, file: File, size: int) -> bytes:
        """Returns a file's first bytes, or none if it cannot be read."""
        from styleseam.formats.readers.markup import DAMAGE

        with suppress(*DAMAGE):
            if file.member is not None:
                archive, members = self._open(file.path)
                if members[file.member].compress_type in METHODS:
                    with archive.open(members[file.member]) as member:
                        return member.read(size)
            elif file.path.is_file():
                with file.path.open("rb") as stream:
                    return stream.read(size)
        return b""

    def _open(self, path: Path) -> tuple[zipfile.ZipFile, dict[str, zipfile.ZipInfo]]:
        if path not in self._archives:
            try:
                check_bytes(str(path), path.stat().st_size, MOST_ARCHIVE_BYTES)
                archive = self._stack.enter_context(zipfile.ZipFile(path))
            except OSError as error:
                raise StyleseamError(f"{path}: cannot read ({error.strerror})") from error
            except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
                raise StyleseamError(
                    f"{path}: not a ZIP archive, or a damaged one; download it again"
                ) from error
            self._archives[path] = (archive, _members(path, archive))
        return self._archives[path]


def _members(path: Path, archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """Returns an archive's files by name. An archive that is too large or unsafe is refused."""
    entries = archive.infolist()
    if len(entries) > MOST_ARCHIVE_ENTRIES:
        raise StyleseamError(
            f"{path}: has {len(entries):,} entries, and the limit is {MOST_ARCHIVE_ENTRIES:,}; "
            "split it"
        )
    if sum(entry.file_size for entry in entries) > MOST_ARCHIVE_BYTES:
        raise StyleseamError(
            f"{path}: unpacks to more than the limit of {MOST_ARCHIVE_BYTES // 10**6} MB; split it"
        )
    members = {}
    for entry in entries:
        name = _name(entry)
        if LEAVES_ARCHIVE.search(name):
            raise StyleseamError(f"{path}: has a path that leaves the archive ({name})")
        if entry.flag_bits & ENCRYPTED:
            raise StyleseamError(f"{path}: has a password; unpack it, and give the folder")
        if not name or name.endswith("/"):
            continue
        name = PurePosixPath(name).as_posix()
        if name in members:
            raise StyleseamError(f"{path}: has two files named {name}; unpack it, and rename one")
        members[name] = entry
    return members


def _name(entry: zipfile.ZipInfo) -> str:
    """Returns an entry's path. macOS writes it in UTF-8, and does not set the flag that says so."""
    name = entry.filename
    if not entry.flag_bits & UTF8_NAME:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


def _is_visible(name: str) -> bool:
    *folders, last = name.split("/")
    if any(folder.startswith(".") or folder == "__MACOSX" for folder in folders):
        return False
    return bool(re.fullmatch(TEXT_FILE_NAMES, last, re.IGNORECASE))
