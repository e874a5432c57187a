"""Reads texts by known authors."""

import json
import logging
import re
from collections.abc import Iterator
from pathlib import Path

from styleseam.console import listing
from styleseam.errors import StyleseamError
from styleseam.formats import layout
from styleseam.formats.document import Document
from styleseam.formats.documents import read_document
from styleseam.formats.records import Report, read_records, refuse
from styleseam.formats.text import read_text

log = logging.getLogger(__name__)
VISIBLE = re.compile(r"[^\s\u00ad\u200b\ufeff]")
TEXTS = r"(?!\.|~\$|thumbs\.db$|desktop\.ini$).+"
PROBLEM_INFO = "problem-info.json"  # marks one of PAN's attribution problems of 2018-19
STYLO_FOLDERS = (
    "corpus",
    "primary_set",
)  # where the R package stylo keeps known texts, as Author_Title.txt
QUESTIONED = (
    "unknown",
    "secondary_set",
)  # PAN's and stylo's names for the texts whose authors are sought


def read_corpus(source: Path, report: Report = refuse) -> Iterator[tuple[str, Document]]:
    """Yields (author, document), from JSON Lines or CSV with those fields, or from a folder.

    A folder has a subfolder for each author, or files named `Author_Title`.
    """
    if not source.exists():
        raise StyleseamError(f"{source}: no such file or folder")
    for author, document in _files(source, report) if source.is_dir() else _records(source, report):
        if not VISIBLE.search(author):
            report(StyleseamError(f"{document.name}: the author is empty"))
        elif not VISIBLE.search(document.text):
            report(StyleseamError(f"{document.name}: the text is empty"))
        else:
            yield author.strip(), document


def _records(source: Path, report: Report) -> Iterator[tuple[str, Document]]:
    for place, fields in read_records(source, ["author", "text"], report):
        if type(fields["author"]) in (str, int) and isinstance(fields["text"], str):
            try:
                yield str(fields["author"]), Document.plain(place, fields["text"])
            except StyleseamError as error:
                report(error)
        else:
            report(StyleseamError(f"{place}: the author and the text must both be strings"))


def list_files(source: Path, report: Report) -> tuple[list[Path], set[str]]:
    """A folder's texts, and the names, in lower case, that stand in an author's place for questioned ones."""
    paths, questioned = sorted(layout.walk(source, TEXTS, report)), set(QUESTIONED)
    if info := next((path for path in paths if path.name.lower() == PROBLEM_INFO), None):
        if info.parent != source:
            raise StyleseamError(
                f"{source}: each of PAN's problems has its own authors; name one, as {info.parent}"
            )
        questioned.add(_unknown_folder(info))
        paths = [path for path in paths if path.parent != source or path.suffix.lower() != ".json"]
    return paths, questioned


def _files(source: Path, report: Report) -> Iterator[tuple[str, Document]]:
    paths, questioned = list_files(source, report)
    flat, seen = all(path.parent == source for path in paths), set[str]()
    for path in paths:
        try:
            if (author := author_of(path, source, flat=flat)).lower() not in questioned:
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
    if flat and (names := sorted(name for name in seen if name.lower() not in questioned)):
        log.info("Authors, from the files' names: %s", listing(names))


def author_of(path: Path, source: Path, *, flat: bool) -> str:
    """Beside authors' subfolders, a loose file is more likely notes than a text, whatever its name."""
    folders = path.parent.relative_to(source).parts
    if folders and (len(folders) > 1 or folders[0].lower() not in STYLO_FOLDERS):
        return folders[0]
    if not folders and not flat:
        raise StyleseamError(f"{path}: not in an author's subfolder, so it has no author")
    author, _, title = path.stem.partition("_")
    if not author or not title:
        raise StyleseamError(
            f"{path}: has no author; put it in an author's subfolder, or name it Author_Title"
        )
    return author


def _unknown_folder(info: Path) -> str:
    try:
        return str(json.loads(read_text(info))["unknown-folder"]).lower()
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise StyleseamError(f'{info}: needs to be JSON with an "unknown-folder"') from error
