"""Reads texts by known authors."""

import re
from collections.abc import Iterator
from pathlib import Path

from styleseam.errors import StyleseamError
from styleseam.formats import layout
from styleseam.formats.documents import read_prose
from styleseam.formats.records import Report, read_records, refuse

VISIBLE = re.compile(r"[^\s\u00ad\u200b\ufeff]")


def read_corpus(source: Path, report: Report = refuse) -> Iterator[tuple[str, str]]:
    """(author, text), from a folder with a subfolder for each author, or from JSON Lines or CSV with those fields."""
    if not source.exists():
        raise StyleseamError(f"{source}: no such file or folder")
    for place, author, text in _files(source, report) if source.is_dir() else _records(source, report):
        if not VISIBLE.search(author) or not VISIBLE.search(text):
            report(StyleseamError(f"{place}: the {'text' if VISIBLE.search(author) else 'author'} is empty"))
        else:
            yield author.strip(), text


def _records(source: Path, report: Report) -> Iterator[tuple[str, str, str]]:
    for place, fields in read_records(source, ["author", "text"], report):
        if type(fields["author"]) in (str, int) and isinstance(fields["text"], str):
            yield place, str(fields["author"]), fields["text"]
        else:
            report(StyleseamError(f"{place}: the author and the text must both be strings"))


def _files(source: Path, report: Report) -> Iterator[tuple[str, str, str]]:
    for path in sorted(layout.walk(source, r"(?!\.|~\$|thumbs\.db$|desktop\.ini$).+")):
        try:
            if path.parent == source:
                raise StyleseamError(f"{path}: not in an author's subfolder, so it has no author")
            yield str(path), path.relative_to(source).parts[0], read_prose(path)
        except StyleseamError as error:
            report(error)
