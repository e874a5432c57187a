"""What a job is to be done on: a form's files, laid out as the library takes them."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from styleseam.app.forms import FORMS
from styleseam.app.limits import BUNDLES, suffix_of
from styleseam.classroom.opening import open_class
from styleseam.classroom.roll import Roll
from styleseam.formats import corpus, credits, layout
from styleseam.formats.records import refuse

PAGE = "report.html"  # Every job leaves the first two of these files.
DATA = "result.json"
TABLE = "table.csv"
PUPILS = "pupils.zip"
WHOLE_FORM = ""  # the key of a fault that belongs to no one field
# For each field, the writer whom the user has named for a file. An empty name leaves the file out.
Names = dict[str, dict[str, str]]


@dataclass(frozen=True)
class Order:
    """A form as it was filled in. `folder` has a subfolder with each field's files."""

    form: str
    folder: Path
    values: Mapping[str, str] = field(default_factory=dict)
    names: Names = field(default_factory=dict)

    @classmethod
    def read(cls, fields: Mapping[str, Any]) -> Self:
        """Makes an order from its JSON."""
        return cls(**{**fields, "folder": Path(fields["folder"])})

    def entries(self, key: str) -> list[Path]:
        """Lists the files and folders that were dropped on a field."""
        return sorted((self.folder / key).glob("*"))

    def files(self, key: str) -> list[Path]:
        """Lists a field's files, with those in its folders."""
        return sorted(layout.walk(self.folder / key, corpus.TEXT_FILE_NAMES))

    def source(self, key: str) -> Path:
        """Returns a field as one path: the folder, .zip or table in it, or else its own folder."""
        match self.entries(key):
            case [only] if only.is_dir() or suffix_of(only.name) in BUNDLES:
                return only
        return self.folder / key

    def roll(self) -> Roll:
        """Opens the class, with the user's corrections."""
        earlier = [self.source("earlier")] if self.entries("earlier") else []
        roll = open_class(self.source("submissions"), earlier)
        for key, works in (("submissions", roll.submissions), ("earlier", roll.earlier)):
            names = self.names.get(key, {})
            for work in works:
                if work.file.name in names:
                    roll = roll.assign(work, names[work.file.name] or None)
        return roll

    def authors(self, key: str) -> dict[str, str]:
        """Returns the author of each file below a field's source, or "" if it has none."""
        source = self.source(key)
        paths, questioned = corpus.list_files(source, refuse)
        credited = credits.assign([path.relative_to(source) for path in paths])
        named = self.names.get(key, {})
        authors = {}
        for path, credit in sorted(credited.items()):
            guess = (credit.author or "").strip()
            if guess.lower() in questioned:
                guess = ""
            authors[path.as_posix()] = named.get(path.as_posix(), guess)
        return authors

    def field_of(self, message: str) -> str:
        """Returns the key of the field whose file starts a message, or else WHOLE_FORM."""
        for key in self._keys():
            names = (f"{entry.name}:" for entry in self.entries(key))
            if message.startswith((str(self.folder / key), *names)):
                return key
        return WHOLE_FORM

    def unplaced(self, message: str) -> str:
        """Returns a message with each file named as the user dropped it."""
        for key in self._keys():
            folder = self.folder / key
            message = message.replace(f"{folder}{os.sep}", "").replace(f"{folder}: ", "")
        return message.replace(f"{self.folder}{os.sep}", "")

    def _keys(self) -> list[str]:
        return [each.key for each in FORMS[self.form].fields]
