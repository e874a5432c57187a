"""Finds the texts to compare. Unlike an index's, each needs a name, and none needs an author."""

import functools
import hashlib
import os
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from styleseam.comparison.settings import MOST_TEXTS
from styleseam.errors import StyleseamError
from styleseam.formats import corpus
from styleseam.formats.arguments import as_document
from styleseam.formats.document import Document
from styleseam.formats.documents import read_document
from styleseam.formats.records import Report, read_records
from styleseam.model.weights import PathLike

Source = PathLike | Iterable[PathLike | tuple[str | None, PathLike]]
TABLES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv")
NAME_FIELDS = ("title", "name", "id")


@dataclass(frozen=True)
class Entry:
    """A text that has not been read yet, so that too many are refused at once. `read` also gives its digest."""

    name: str
    author: str | None
    read: Callable[[], tuple[Document, str]]


def find(source: Source, report: Report) -> list[Entry]:
    """Their names are all different."""
    items = [Path(source)] if isinstance(source, str | os.PathLike) else source
    if hasattr(items, "columns"):  # a DataFrame would give its columns' names
        raise StyleseamError(
            "give a table's rows as (author, text) pairs, as in zip(frame.author, frame.text)"
        )
    if not isinstance(items, Iterable) or isinstance(items, dict | bytes):
        raise StyleseamError(
            "give the path of a corpus, or a list of texts, Paths or (author, text) pairs"
        )
    items, entries = list(items), dict[str, Entry]()
    for number, item in enumerate(items, 1):
        for entry in _entries(item, number, report, alone=len(items) == 1):
            if len(entries) == MOST_TEXTS:
                where = f"{items[0]}: has" if len(items) == 1 else "there are"
                raise StyleseamError(
                    f"{where} more than the limit of {MOST_TEXTS:,} texts; compare a part of them"
                )
            name, copy = entry.name, 1
            while name in entries:
                name = f"{entry.name} ({(copy := copy + 1)})"
            author = unicodedata.normalize("NFC", entry.author or "").strip()
            entries[name] = Entry(
                name, author if corpus.VISIBLE.search(author) else None, entry.read
            )
    return list(entries.values())


def _entries(item: Any, number: int, report: Report, *, alone: bool) -> Iterator[Entry]:
    if isinstance(item, os.PathLike):
        path = Path(item)
        if not path.exists():
            raise StyleseamError(f"{path}: no such file or folder")
        if path.is_dir():
            yield from _files(path, report, alone=alone)
        elif path.suffix.lower() in TABLES:
            yield from _records(path, report)
        elif alone:  # one document is no corpus, but a spreadsheet may save a table as .txt
            try:
                yield from _records(path, report)
            except StyleseamError as error:
                raise StyleseamError(
                    f"{error}; if this is one text, name its folder, or more files"
                ) from error
        else:
            yield Entry(path.name, None, functools.partial(_file, path))
        return
    pair = (None, item) if isinstance(item, str) else item
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise StyleseamError(
            f"item {number}: must be a text, a Path, or an author's name and one of those"
        )
    author, text = pair
    if not isinstance(author, str | None):
        raise StyleseamError(
            f"item {number}: the author must be a string or None, not {type(author).__name__}"
        )
    if isinstance(text, os.PathLike):
        yield Entry(_under(author, Path(text).name), author, functools.partial(_file, Path(text)))
    else:
        name = f"text {number}"
        yield Entry(
            _under(author, name), author, functools.partial(_text, name, as_document(text).text)
        )


def _files(source: Path, report: Report, *, alone: bool) -> Iterator[Entry]:
    paths, questioned = corpus.list_files(source, report)
    folders = {path.relative_to(source).parts[0].lower() for path in paths if path.parent != source}
    for path in paths:
        if path.parent == source and folders & {
            *corpus.STYLO_FOLDERS
        }:  # stylo's own word lists and settings
            continue
        try:
            author = corpus.author_of(path, source, flat=not folders)
        except StyleseamError:
            author = ""
        name, author = (
            path.relative_to(source).as_posix(),
            "" if author.lower() in questioned else author,
        )
        name = name if alone or author else _under(source.resolve().name, name)
        yield Entry(name, author, functools.partial(_file, path))


def _records(source: Path, report: Report) -> Iterator[Entry]:
    for place, fields in read_records(source, ["text"], report):
        author, text = fields.get("author"), fields["text"]
        if not isinstance(text, str) or not (author is None or type(author) in (str, int)):
            report(StyleseamError(f"{place}: the author and the text must both be strings"))
            continue
        author = "" if author is None else str(author)
        names = (
            str(fields[key]).strip() for key in NAME_FIELDS if type(fields.get(key)) in (str, int)
        )
        name = next(filter(None, names), place.rpartition(", ")[2])
        yield Entry(_under(author, name), author, functools.partial(_text, place, text))


def _under(group: str | None, name: str) -> str:
    return f"{group.strip()}/{name}" if group and corpus.VISIBLE.search(group) else name


def _file(path: Path) -> tuple[Document, str]:
    if path.exists() and not path.is_file():  # a pipe would never end
        raise StyleseamError(f"{path}: not a plain file")
    document = read_document(path)
    with path.open("rb") as file:
        return document, hashlib.file_digest(file, "sha256").hexdigest()


def _text(place: str, text: str) -> tuple[Document, str]:
    return Document.plain(place, text), hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()
