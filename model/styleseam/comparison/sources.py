"""The texts to compare. Unlike those of an index, each needs a name, and none needs an author."""

import functools
import hashlib
import os
import unicodedata
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import Any

from styleseam.comparison.frequency_table import is_frequency_table
from styleseam.comparison.settings import MOST_TEXTS
from styleseam.errors import StyleseamError
from styleseam.formats import corpus, credits
from styleseam.formats.arguments import as_document
from styleseam.formats.document import Document
from styleseam.formats.documents import STDIN, read_document
from styleseam.formats.records import Report, read_records
from styleseam.model.weights import PathLike

Source = (
    PathLike
    | Iterable[PathLike | tuple[str | None, PathLike]]
    | Mapping[str, PathLike | Iterable[PathLike]]
)
TABLES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv")
NAME_FIELDS = ("title", "name", "id")
WORK_FIELDS = ("work", "title", "topic")


@dataclass(frozen=True)
class UnreadText:
    """A text that has not been read yet, so that too many can be refused at once.

    The parts of one work, such as a novel's chapters, have the same `work`. `read` returns its
    document and its SHA-256 digest.
    """

    name: str
    author: str | None
    work: str
    read: Callable[[], tuple[Document, str]]


def find(source: Source, report: Report) -> list[UnreadText]:
    """Lists the texts of a corpus, each under a different name."""
    items = items_of(source)
    return _listed(items, report, alone=len(items) == 1)


def find_set(source: Source, name: str, report: Report) -> list[UnreadText]:
    """Lists the texts of a set, whose `name` stands as the author of them all."""
    given = items_of(source)
    for item in given:
        if isinstance(item, os.PathLike) and not Path(item).exists():
            raise StyleseamError(f"{item}: no such file or folder")
    items = [item if _is_table(item) else _by(name, item) for item in given]
    return [replace(entry, author=name) for entry in _listed(items, report, alone=False)]


def find_candidates(source: Source, report: Report, *, may_be_one: bool) -> list[UnreadText]:
    """Lists candidates' texts. A folder or a file that is one of several is a candidate itself.

    So is a single folder that names no authors. If there `may_be_one` candidate, only its
    subfolders name them, because titles such as `Bleak_House` would pass for `Author_Title`.
    """
    items = items_of(source)
    if len(items) == 1 and isinstance(items[0], os.PathLike) and Path(items[0]).is_dir():
        entries = _listed(items, report, alone=True)
        named = [entry for entry in entries if entry.author]
        if any(not may_be_one or "/" in entry.name for entry in named):
            return entries
        return _listed(items, lambda _: None, alone=False, as_authors=True)  # reported just now
    return _listed(items, report, alone=False, as_authors=True)


def _is_table(item: Any) -> bool:
    if not isinstance(item, os.PathLike):
        return False
    return Path(item).suffix.lower() in TABLES or is_frequency_table(item)


def _by(author: str, item: Any) -> Any:
    """Returns an item of a source as a pair with this author."""
    return (
        (author, item[1]) if isinstance(item, tuple | list) and len(item) == 2 else (author, item)
    )


def items_of(source: Source) -> list[Any]:
    """Returns a source as a list of paths, texts and (author, text) pairs."""
    if isinstance(source, str | os.PathLike):
        return [Path(source)]
    if hasattr(source, "columns"):  # a DataFrame would give its columns' names
        raise StyleseamError(
            "give a table's rows as (author, text) pairs, as in zip(frame.author, frame.text)"
        )
    if isinstance(source, Mapping):
        return [(author, text) for author, texts in source.items() for text in several(texts)]
    if not isinstance(source, Iterable) or isinstance(source, bytes):
        raise StyleseamError(
            "give the path of a corpus, or a list of texts, Paths or (author, text) pairs"
        )
    return list(source)


def several(texts: Any) -> Iterable[Any]:
    """Returns the texts, or a list of the one text that was given."""
    return texts if isinstance(texts, Iterable) and not isinstance(texts, str | bytes) else [texts]


def _listed(
    items: Sequence[Any], report: Report, *, alone: bool, as_authors: bool = False
) -> list[UnreadText]:
    entries: dict[str, UnreadText] = {}
    for number, item in enumerate(items, 1):
        for entry in _item_entries(item, number, report, alone=alone, as_author=as_authors):
            if len(entries) == MOST_TEXTS:
                where = f"{items[0]}: has" if alone else "there are"
                raise StyleseamError(
                    f"{where} more than the limit of {MOST_TEXTS:,} texts; compare a part of them"
                )
            name = unused_name(entry.name, entries)
            work = f"{number}/{entry.work}"
            entries[name] = UnreadText(name, _clean_author(entry.author), work, entry.read)
    return list(entries.values())


def unused_name(name: str, taken: Container[str]) -> str:
    """Numbers a name, if another text has it."""
    candidate = name
    copy = 1
    while candidate in taken:
        copy += 1
        candidate = f"{name} ({copy})"
    return candidate


def _clean_author(author: str | None) -> str | None:
    author = unicodedata.normalize("NFC", author or "").strip()
    return author if corpus.VISIBLE.search(author) else None


def _item_entries(
    item: Any, number: int, report: Report, *, alone: bool, as_author: bool
) -> Iterator[UnreadText]:
    """Yields the texts of one item of a source.

    `alone` says that it is the only item, and `as_author` that a path may be one author's.
    """
    if isinstance(item, os.PathLike):
        yield from _path_entries(Path(item), report, alone=alone, as_author=as_author)
    elif isinstance(item, str):
        yield from _pair_entries((None, item), number, report)
    else:
        yield from _pair_entries(item, number, report)


def _path_entries(
    path: Path, report: Report, *, alone: bool, as_author: bool
) -> Iterator[UnreadText]:
    if not path.exists():
        raise StyleseamError(f"{path}: no such file or folder")
    if path.is_dir():
        yield from _folder_entries(path, report, alone=alone, as_author=as_author)
    elif is_frequency_table(path):
        raise StyleseamError(
            f"{path}: is a table of frequencies, which only `compare` takes, and by itself"
        )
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
        author = (credits.author_in_name(path) or path.stem) if as_author else None
        if author and author.lower() in credits.QUESTIONED:
            author = None
        yield UnreadText(path.name, author, path.name, functools.partial(read_file, path))


def _pair_entries(pair: Any, number: int, report: Report) -> Iterator[UnreadText]:
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise StyleseamError(
            f"item {number}: must be a text, a Path, or an author's name and one of those"
        )
    author, text = pair
    if not isinstance(author, str | None):
        raise StyleseamError(
            f"item {number}: the author must be a string or None, not {type(author).__name__}"
        )
    if not isinstance(text, os.PathLike):
        name = f"text {number}"
        read = functools.partial(read_string, name, as_document(text).text)
        yield UnreadText(_prefixed(author, name), author, name, read)
        return
    folder = Path(text)
    if folder.is_dir():
        paths = [file.relative_to(folder) for file in corpus.list_files(folder, report)[0]]
    else:
        paths = [Path(folder.name)]
        folder = folder.parent
    works = credits.whole_works([path.parts[0] for path in paths], [author] * len(paths))
    for path, work in zip(paths, works, strict=True):
        read = functools.partial(read_file, folder / path)
        yield UnreadText(_prefixed(author, path.as_posix()), author, work, read)


def _folder_entries(
    folder: Path, report: Report, *, alone: bool, as_author: bool
) -> Iterator[UnreadText]:
    files, questioned = corpus.list_files(folder, report)
    paths: list[PurePath] = [file.relative_to(folder) for file in files]
    own_name = folder.resolve().name
    credited = _credits(paths, own_name, alone=alone, as_author=as_author)
    is_stylo = any(path.parts[0].lower() in credits.STYLO_FOLDERS for path in paths)
    works = credits.whole_works(
        [credited[path].work.as_posix() for path in paths],
        [credited[path].author for path in paths],
    )
    for path, work in zip(paths, works, strict=True):
        credit = credited[path]
        if is_stylo and len(path.parts) == 1 and not credit.author:
            continue  # stylo's own word lists and settings
        author = None if (credit.author or "").lower() in questioned else credit.author
        name = path.as_posix()
        if not alone and author in (None, own_name):
            name = _prefixed(own_name, name)
        read = functools.partial(read_file, folder / path)
        yield UnreadText(name, author, work, read)


def _credits(
    paths: Sequence[PurePath], own_name: str, *, alone: bool, as_author: bool
) -> dict[PurePath, credits.Credit]:
    """Credits the files of a folder that is called `own_name`."""
    if as_author:
        from_above = credits.assign([own_name / path for path in paths])
        return {path: from_above[own_name / path] for path in paths}
    credited = credits.assign(paths)
    # An unpacked archive has one folder around everything, and one author is no corpus.
    depth = 0
    while alone and len(credits.authors(credited)) < 2 and _share_a_folder(paths, depth):
        depth += 1
        deeper = credits.assign(paths, depth)
        if len(credits.authors(deeper)) > 1:
            credited = deeper
    return credited


def _share_a_folder(paths: Sequence[PurePath], depth: int) -> bool:
    """Says whether all the files that lie deeper than `depth` folders are in one more folder."""
    names = {path.parts[depth] if len(path.parts) > depth + 1 else None for path in paths}
    return len(names) == 1 and None not in names


def _table_entries(table: Path, report: Report) -> Iterator[UnreadText]:
    for place, fields in read_records(table, ["text"], report):
        author = fields.get("author")
        text = fields["text"]
        if not isinstance(text, str) or not (author is None or type(author) in (str, int)):
            report(StyleseamError(f"{place}: the author and the text must both be strings"))
            continue
        author = "" if author is None else str(author)
        line = place.rpartition(", ")[2]
        name = _prefixed(author, _first_field(fields, NAME_FIELDS) or line)
        work = _prefixed(author, _first_field(fields, WORK_FIELDS) or line)
        yield UnreadText(name, author, work, functools.partial(read_string, place, text))


def _first_field(fields: Mapping[str, Any], keys: Sequence[str]) -> str | None:
    """Returns the value of the first of `keys` that a record has filled in."""
    for key in keys:
        value = fields.get(key)
        if type(value) in (str, int) and str(value).strip():
            return str(value).strip()
    return None


def _prefixed(group: str | None, name: str) -> str:
    """Puts an author's or a folder's name, if there is one, before a text's."""
    if group and corpus.VISIBLE.search(group):
        return f"{group.strip()}/{name}"
    return name


def read_file(path: Path) -> tuple[Document, str]:
    """Returns the document in a file, and the file's digest."""
    if path.exists() and not path.is_file():  # a pipe would never end
        raise StyleseamError(f"{path}: not a plain file")
    document = read_document(path)
    if path == STDIN:  # it cannot be read again
        return document, _digest(document.text)
    with path.open("rb") as file:
        return document, hashlib.file_digest(file, "sha256").hexdigest()


def read_string(place: str, text: str) -> tuple[Document, str]:
    """Returns a text as a document, and its digest."""
    return Document.plain(place, text), _digest(text)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()
