"""Reads texts by known authors."""

import json
import logging
import re
from collections.abc import Iterator
from pathlib import Path

from styleseam.console import listing
from styleseam.errors import StyleseamError
from styleseam.formats import credits, layout
from styleseam.formats.document import Document
from styleseam.formats.documents import read_document
from styleseam.formats.records import Report, read_records, refuse
from styleseam.formats.text import read_text

log = logging.getLogger(__name__)
VISIBLE = re.compile(r"[^\s\u00ad\u200b\ufeff]")
# The names of files that may be texts: not hidden files, Word's lock files or Windows' own.
TEXT_FILE_NAMES = r"(?!\.|~\$|thumbs\.db$|desktop\.ini$).+"
PROBLEM_INFO = "problem-info.json"  # marks one of PAN's attribution problems of 2018-19


def read_corpus(source: Path, report: Report = refuse) -> Iterator[tuple[str, Document]]:
    """Yields (author, document), from JSON Lines or CSV with those fields, or from a folder.

    A folder has a subfolder for each author, or files named `Author_Title`.
    """
    if not source.exists():
        raise StyleseamError(f"{source}: no such file or folder")
    read = _read_folder if source.is_dir() else _read_table
    for author, document in read(source, report):
        if not VISIBLE.search(author):
            report(StyleseamError(f"{document.name}: the author is empty"))
        elif not VISIBLE.search(document.text):
            report(StyleseamError(f"{document.name}: the text is empty"))
        else:
            yield author.strip(), document


def _read_table(source: Path, report: Report) -> Iterator[tuple[str, Document]]:
    for place, fields in read_records(source, ["author", "text"], report):
        author = fields["author"]
        text = fields["text"]
        if type(author) not in (str, int) or not isinstance(text, str):
            report(StyleseamError(f"{place}: the author and the text must both be strings"))
            continue
        try:
            yield str(author), Document.plain(place, text)
        except StyleseamError as error:
            report(error)


def list_files(source: Path, report: Report) -> tuple[list[Path], set[str]]:
    """Returns a folder's texts, and the names that mark a text as questioned.

    Those names are in lower case, and stand where an author's name would.
    """
    paths = sorted(layout.walk(source, TEXT_FILE_NAMES, report))
    questioned = set(credits.QUESTIONED)
    info = next((path for path in paths if path.name.lower() == PROBLEM_INFO), None)
    if info:
        if info.parent != source:
            raise StyleseamError(
                f"{source}: each of PAN's problems has its own authors; name one, as {info.parent}"
            )
        questioned.add(_unknown_folder(info))
        paths = [path for path in paths if path.parent != source or path.suffix.lower() != ".json"]
    return paths, questioned


def _read_folder(source: Path, report: Report) -> Iterator[tuple[str, Document]]:
    paths, questioned = list_files(source, report)
    credited = credits.assign([path.relative_to(source) for path in paths])
    flat = all(path.parent == source for path in paths)
    seen: set[str] = set()
    for path in paths:
        author = credited[path.relative_to(source)].author
        try:
            if author is None:
                raise _no_author(path, is_beside_subfolders=not flat and path.parent == source)
            if author.lower() not in questioned:
                yield author, read_document(path)
            elif author not in seen:
                log.warning(
                    "%s: %s is left out, because it names questioned texts and no author",
                    source,
                    author,
                )
            seen.add(author)
        except StyleseamError as error:
            report(error)
    authors = sorted(name for name in seen if name.lower() not in questioned)
    if flat and authors:
        log.info("Authors, from the files' names: %s", listing(authors))


def _no_author(path: Path, *, is_beside_subfolders: bool) -> StyleseamError:
    if is_beside_subfolders:
        return StyleseamError(f"{path}: not in an author's subfolder, so it has no author")
    return StyleseamError(
        f"{path}: has no author; put it in an author's subfolder, or name it Author_Title"
    )


def _unknown_folder(info: Path) -> str:
    """Reads the name of the folder that holds a PAN problem's questioned texts."""
    try:
        return str(json.loads(read_text(info))["unknown-folder"]).lower()
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise StyleseamError(f'{info}: needs to be JSON with an "unknown-folder"') from error
