"""The texts to compare. Unlike those of an index, each needs a name, and none needs an author."""

import functools
import hashlib
import os
import unicodedata
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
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
class UnreadText:
    """A text that has not been read yet, so that too many can be refused at once.

    `read` returns its document and its SHA-256 digest.
    """

    name: str
    author: str | None
    read: Callable[[], tuple[Document, str]]


def find(source: Source, report: Report) -> list[UnreadText]:
    """Lists the texts of a source, each under a different name."""
    items = [Path(source)] if isinstance(source, str | os.PathLike) else source
    if hasattr(items, "columns"):  # a DataFrame would give its columns' names
        raise StyleseamError(
            "give a table's rows as (author, text) pairs, as in zip(frame.author, frame.text)"
        )
    if not isinstance(items, Iterable) or isinstance(items, dict | bytes):
        raise StyleseamError(
            "give the path of a corpus, or a list of texts, Paths or (author, text) pairs"
        )
    items = list(items)
    alone = len(items) == 1
    entries: dict[str, UnreadText] = {}
    for number, item in enumerate(items, 1):
        for entry in _item_entries(item, number, report, alone=alone):
            if len(entries) == MOST_TEXTS:
                where = f"{items[0]}: has" if alone else "there are"
                raise StyleseamError(
                    f"{where} more than the limit of {MOST_TEXTS:,} texts; compare a part of them"
                )
            name = _unused_name(entry.name, entries)
            entries[name] = UnreadText(name, _clean_author(entry.author), entry.read)
    return list(entries.values())


def _unused_name(name: str, taken: Container[str]) -> str:
    candidate = name
    copy = 1
    while candidate in taken:
        copy += 1
        candidate = f"{name} ({copy})"
    return candidate


def _clean_author(author: str | None) -> str | None:
    author = unicodedata.normalize("NFC", author or "").strip()
    return author if corpus.VISIBLE.search(author) else None


def _item_entries(item: Any, number: int, report: Report, *, alone: bool) -> Iterator[UnreadText]:
    """Yields the texts of one item of a source. `alone` says that it is the only item."""
    if isinstance(item, os.PathLike):
        yield from _path_entries(Path(item), report, alone=alone)
    elif isinstance(item, str):
        yield _pair_entry((None, item), number)
    else:
        yield _pair_entry(item, number)


def _path_entries(path: Path, report: Report, *, alone: bool) -> Iterator[UnreadText]:
    if not path.exists():
        raise StyleseamError(f"{path}: no such file or folder")
    if path.is_dir():
        yield from _folder_entries(path, report, alone=alone)
    elif path.suffix.lower() in TABLES:
        yield from _table_entries(path, report)
    elif alone:  # one document is no corpus, but a spreadsheet may save a table as .txt
        try:
            yield from _table_entries(path, report)
        except StyleseamError as error:
            raise StyleseamError(
                f"{error}; if this is one text, name its folder, or more files"
            ) from error
    else:
        yield UnreadText(path.name, None, functools.partial(_read_file, path))


def _pair_entry(pair: Any, number: int) -> UnreadText:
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
        name = Path(text).name
        read = functools.partial(_read_file, Path(text))
    else:
        name = f"text {number}"
        read = functools.partial(_read_text, name, as_document(text).text)
    return UnreadText(_prefixed(author, name), author, read)


def _folder_entries(folder: Path, report: Report, *, alone: bool) -> Iterator[UnreadText]:
    paths, questioned = corpus.list_files(folder, report)
    subfolders = {
        path.relative_to(folder).parts[0].lower() for path in paths if path.parent != folder
    }
    is_stylo = not subfolders.isdisjoint(corpus.STYLO_FOLDERS)
    for path in paths:
        if is_stylo and path.parent == folder:  # stylo's own word lists and settings
            continue
        try:
            author = corpus.author_of(path, folder, flat=not subfolders)
        except StyleseamError:
            author = ""
        if author.lower() in questioned:
            author = ""
        name = path.relative_to(folder).as_posix()
        if not alone and not author:
            name = _prefixed(folder.resolve().name, name)
        yield UnreadText(name, author, functools.partial(_read_file, path))


def _table_entries(table: Path, report: Report) -> Iterator[UnreadText]:
    for place, fields in read_records(table, ["text"], report):
        author = fields.get("author")
        text = fields["text"]
        if not isinstance(text, str) or not (author is None or type(author) in (str, int)):
            report(StyleseamError(f"{place}: the author and the text must both be strings"))
            continue
        author = "" if author is None else str(author)
        name = _prefixed(author, _record_name(fields, place))
        yield UnreadText(name, author, functools.partial(_read_text, place, text))


def _record_name(fields: Mapping[str, Any], place: str) -> str:
    """Names a record by the first of NAME_FIELDS that it has, or else by its place in the file."""
    for key in NAME_FIELDS:
        value = fields.get(key)
        if type(value) in (str, int) and str(value).strip():
            return str(value).strip()
    return place.rpartition(", ")[2]


def _prefixed(group: str | None, name: str) -> str:
    """Puts an author's or a folder's name, if there is one, before a text's."""
    if group and corpus.VISIBLE.search(group):
        return f"{group.strip()}/{name}"
    return name


def _read_file(path: Path) -> tuple[Document, str]:
    if path.exists() and not path.is_file():  # a pipe would never end
        raise StyleseamError(f"{path}: not a plain file")
    document = read_document(path)
    with path.open("rb") as file:
        return document, hashlib.file_digest(file, "sha256").hexdigest()


def _read_text(place: str, text: str) -> tuple[Document, str]:
    digest = hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()
    return Document.plain(place, text), digest
