"""Reads a questioned text, and the candidates' texts that it is to be set against."""

import functools
import os
from collections.abc import Collection, Sequence
from pathlib import Path

from styleseam.comparison import reading, sources
from styleseam.comparison.reading import CountedText, Notes, ReadText
from styleseam.comparison.sources import UnreadText
from styleseam.comparison.words import Vocabulary
from styleseam.errors import StyleseamError
from styleseam.formats import corpus
from styleseam.formats.arguments import Text, as_document
from styleseam.formats.records import refuse


def read(text: Text, name: str = "the text") -> ReadText:
    """Reads a `str`, which gets this `name`, or a file. Any fault is an error."""
    if isinstance(text, os.PathLike):
        name = Path(text).name
        reader = functools.partial(sources.read_file, Path(text))
    else:
        reader = functools.partial(sources.read_string, name, as_document(text).text)
    questioned = reading.read_text(UnreadText(name, None, name, reader))
    if not questioned.own.counted.any():
        raise StyleseamError(f"{questioned.own.name}: {questioned.own.why_empty}")
    return questioned


def read_all(text: Text, name: str) -> list[ReadText]:
    """Does the same, and takes a folder for all the files in it."""
    if not isinstance(text, os.PathLike) or not Path(text).is_dir():
        return [read(text, name)]
    paths, _ = corpus.list_files(Path(text), refuse)
    if not paths:
        raise StyleseamError(f"{text}: has no texts")
    return [read(path) for path in paths]


def with_authors(entries: list[UnreadText], notes: Notes) -> list[UnreadText]:
    """Keeps the texts that have an author, and warns of the others."""
    nameless = [entry.name for entry in entries if not entry.author]
    notes.warn_of(nameless, "is left out, because it has no author")
    return [entry for entry in entries if entry.author]


def require_rivals(authors: Collection[str | None]) -> None:
    """Refuses a choice among fewer than two candidates."""
    if not authors:
        raise StyleseamError(
            "there is no candidate's text with an author; give each author a subfolder, or name "
            "the files Author_Title"
        )
    if len(authors) == 1:
        (only,) = authors
        raise StyleseamError(
            f"{only} is the only candidate, and would be nearest whoever wrote the text; "
            "add texts by other authors"
        )


def remaining(candidates: set[str], known: Sequence[CountedText], notes: Notes) -> set[str]:
    """Returns the candidates who have a text left, and warns of the others.

    It refuses to go on without a candidate, or without a second writer.
    """
    writers = {str(text.author) for text in known}
    lost = sorted(candidates - writers)
    if lost and (len(writers) < 2 or candidates.isdisjoint(writers)):
        raise StyleseamError(
            f"the candidate {lost[0]} has no text left, once unreadable files, repeats and copies "
            "of the questioned text are left out, so too few candidates remain; add a text"
        )
    require_rivals(writers)
    notes.warn_of(lost, "has no text left, and so is no candidate")
    return candidates & writers


def read_known(
    entries: Sequence[UnreadText], asked: Sequence[ReadText], vocabulary: Vocabulary, notes: Notes
) -> list[CountedText]:
    """Reads known texts, less what they share with the questioned texts and with each other."""
    texts = reading.apart_from(reading.read_texts(entries, notes), asked, notes)
    texts = reading.without_shared(reading.without_repeats(texts, notes))
    return [text for text, _ in reading.count_texts(texts, vocabulary, notes)]
