"""A form that is being filled in. The server keeps it, so that no reload or fault loses a file."""

import copy
import filecmp
import os
import secrets
import shutil
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from styleseam.app import storage
from styleseam.app.forms.parts import Field, Form, Holds
from styleseam.app.limits import MOST_BYTES, MOST_FILES, TABLES, suffix_of
from styleseam.app.orders import Names, Order
from styleseam.classroom.files import is_archive
from styleseam.console import listing
from styleseam.errors import StyleseamError
from styleseam.formats.text import MAX_TEXT_BYTES


@dataclass
class Entry:
    """A file, or a folder of `files`, that was dropped on a field.

    `words` is known for a file that was read as it came, and `members` for a class's .zip.
    """

    name: str
    is_folder: bool
    files: int = 0
    size: int = 0
    words: int | None = None
    members: int | None = None


class Draft:
    """The files, the pasted texts and the settings of one form.

    `values` has each setting, and each field's pasted text. `faults` are by field or setting.
    """

    def __init__(self, form: Form, parent: Path) -> None:
        self.id = secrets.token_hex(6)
        self.form = form
        self.folder = parent / self.id
        self.values = {setting.key: setting.default for setting in form.settings}
        self.names: Names = {}
        self.faults: dict[str, str] = {}
        self.is_example = False
        self._entries: dict[str, dict[str, Entry]] = {field.key: {} for field in form.fields}
        self._lock = threading.RLock()
        for field in form.fields:
            (self.folder / field.key).mkdir(parents=True)

    @property
    def order(self) -> Order:
        """Returns the form as it now is, less its pasted texts."""
        return Order(self.form.key, self.folder, self.values, self.names)

    def entries(self, key: str) -> list[Entry]:
        """Lists what has been dropped on a field."""
        with self._lock:
            return list(self._entries[key].values())

    def fill(self, posted: Mapping[str, str]) -> None:
        """Takes the pasted texts and the settings from a form that was sent."""
        keys = [setting.key for setting in self.form.settings]
        keys += [field.key for field in self.form.fields if field.takes_paste]
        # A browser sends every line end as CRLF.
        self.values = {key: posted.get(key, "").replace("\r\n", "\n") for key in keys}

    def require_room(self, field: Field, name: str, files: int, size: int) -> None:
        """Refuses what would take a field past its limits."""
        entries = self.entries(field.key)
        if files + sum(entry.files for entry in entries) > MOST_FILES:
            raise StyleseamError(f"{name}: would pass the limit of {MOST_FILES:,} files")
        if size + sum(entry.size for entry in entries) > MOST_BYTES:
            raise StyleseamError(f"{name}: would pass the limit of {MOST_BYTES // 10**6:,} MB")

    def keep(self, field: Field, name: str, received: Path, **counts: int) -> None:
        """Moves a file into a field, at the path `name`. `counts` are for its `Entry`.

        In a field for one text, it takes the place of the last.
        """
        top, _, below = name.partition("/")
        size = received.stat().st_size
        target = self.folder / field.key / name
        with self._lock:
            if not field.takes_many:
                for entry in self.entries(field.key):
                    self.remove(field, entry.name)
            self.require_room(field, name, 1, size)
            if target.exists():
                raise StyleseamError(f"{name}: is here already; remove that one, or rename this")
            target.parent.mkdir(parents=True, exist_ok=True)
            received.rename(target)
            entry = self._entries[field.key].setdefault(top, Entry(top, bool(below), **counts))
            entry.files += 1
            entry.size += size
            self.faults.pop(field.key, None)

    def adopt(self, other: "Draft") -> None:
        """Takes a copy of the files in each field that another form has too."""
        with other._lock:
            for key in self._entries.keys() & other._entries.keys():
                _link_all(other.folder / key, self.folder / key)
                self._entries[key] = copy.deepcopy(other._entries[key])

    def remove(self, field: Field, name: str) -> None:
        """Deletes an entry of a field, and forgets the corrections, which may have been of it."""
        with self._lock:
            if self._entries[field.key].pop(name, None):
                storage.remove(self.folder / field.key / name)
                self.names = {}
                self.faults.pop(field.key, None)

    def check(self) -> bool:
        """Says whether the form is ready to run, and otherwise notes its `faults`."""
        faults = {field.key: self._fault_of(field) for field in self.form.fields}
        for setting in self.form.settings:
            faults[setting.key] = setting.fault_of(self.values[setting.key])
        self.faults = {key: fault for key, fault in faults.items() if fault}
        return not self.faults

    def snapshot(self, folder: Path) -> Order:
        """Returns an order with its own copy in `folder`, which later edits do not change."""
        with self._lock:
            _link_all(self.folder, folder)
            for field in self.form.fields:
                if pasted := self._pasted(field):
                    self._write_pasted(field, pasted, folder / field.key)
            settings = {setting.key: self.values[setting.key] for setting in self.form.settings}
            return Order(self.form.key, folder, settings, self.names)

    def title(self) -> str:
        """Names a job by what is in its first field."""
        fields = sorted(self.form.fields, key=lambda field: field.takes_many)
        names = [entry.name for entry in self.entries(fields[0].key)]
        opening = " ".join(self._pasted(fields[0])[:200].split()[:6])[:60]
        return listing(names, 2) or f"{opening}…"

    def _pasted(self, field: Field) -> str:
        text = self.values.get(field.key, "") if field.takes_paste else ""
        return text if text.strip() else ""

    def _write_pasted(self, field: Field, text: str, folder: Path) -> None:
        """Writes a pasted text as a file, under a name that no dropped file has."""
        stem = "Pasted known text" if field.takes_many else "Pasted text"
        while (folder / f"{stem}.txt").exists():
            stem += " again"
        (folder / f"{stem}.txt").write_bytes(text.encode("utf-8", "replace"))

    def _fault_of(self, field: Field) -> str | None:
        names = [entry.name for entry in self.entries(field.key)]
        pasted = self._pasted(field)
        if not names and not pasted:
            return field.missing
        if len(pasted.encode("utf-8", "replace")) > MAX_TEXT_BYTES:
            return f"The pasted text is larger than the limit of {MAX_TEXT_BYTES // 10**6} MB."
        if names and pasted and not field.takes_many:
            return f"There is both {names[0]} and a pasted text. Remove one of them."
        if field.holds is Holds.WRITER:
            return self._several_writers(field)
        if field.holds is Holds.CLASS and field.key == "earlier":
            return self._assignment_itself()
        return _bundle_among(field, names) if len(names) > 1 else None

    def _assignment_itself(self) -> str | None:
        """Refuses one download in both of a class's fields. Platforms name every download alike."""
        handed_in = self.order.source("submissions")
        for path in self.order.entries("earlier"):
            if is_archive(path) and filecmp.cmp(path, handed_in, shallow=False):
                return f"{path.name}: is this assignment itself. Remove it from this box."
        return None

    def _several_writers(self, field: Field) -> str | None:
        """Refuses a folder whose subfolders may be different people's, as the command does."""
        for entry in self.entries(field.key):
            inside = (self.folder / field.key / entry.name).iterdir() if entry.is_folder else ()
            folders = sorted(path.name for path in inside if path.is_dir())
            if len(folders) > 1:
                return (
                    f"{entry.name}: its subfolders ({listing(folders, 3)}) may be different "
                    "writers'. Remove it, and choose this writer's folder or files."
                )
        return None


def _link_all(source: Path, target: Path) -> None:
    """Copies a folder by hard links, which take no time or space. No kept file is ever changed."""
    shutil.copytree(source, target, copy_function=os.link, dirs_exist_ok=True)


def _bundle_among(field: Field, names: list[str]) -> str | None:
    """Refuses a file of many texts where it would be taken for one text among the others."""
    for name in names:
        if field.key == "submissions" and suffix_of(name) == ".zip":
            return (
                f"{name}: a .zip goes alone here, for one assignment is checked at a time. "
                "The others belong under Earlier assignments."
            )
        if field.holds is Holds.CORPUS and suffix_of(name) in TABLES:
            return f"{name}: a table of texts goes alone here. Remove it, or the other files."
    return None
