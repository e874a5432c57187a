"""`styleseam authors` and `styleseam attribute`."""

import itertools
import json
import logging
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from styleseam.console import PATH, Command, Faults, Group, json_option, progress, shown
from styleseam.errors import StyleseamError
from styleseam.formats.cautions import NOT_ENGLISH, is_english
from styleseam.formats.document import Document
from styleseam.formats.documents import read_prose

if TYPE_CHECKING:
    from styleseam import Attribution

log = logging.getLogger(__name__)


@click.group(cls=Group)
def authors() -> None:
    """Keep an index of known authors."""


@authors.command(cls=Command)
@click.argument("index", type=PATH)
@click.argument("source", type=PATH)
@click.option("--model", type=PATH, help="A folder with the features for a new index.  [default: the shipped ones]")
def add(index: Path, source: Path, model: Path | None) -> None:
    """Enrol the texts in SOURCE, and create the file INDEX if need be.

    SOURCE is a folder with a subfolder for each author or with files named Author_Title, or JSON Lines or CSV with
    author and text.
    """
    from styleseam import AuthorIndex
    from styleseam.formats.corpus import read_corpus

    faults, known, read, warned = Faults(), AuthorIndex(index, model=model), 0, set[str]()

    def texts() -> Iterator[tuple[str, str]]:
        nonlocal read
        for pair in progress(read_corpus(source, faults.report), unit="text", delay=2):
            if not Document.plain(str(source), pair[1]).blocks:
                faults.report(StyleseamError(f"{source}: a text by {pair[0]!r} is all quotation or other apparatus"))
                continue
            read += 1
            if source.is_file() and pair[0] not in warned and not is_english(pair[1]):  # a folder's files warn singly
                warned.add(pair[0])
                log.warning("%s: a text by %r %s", source, pair[0], NOT_ENGLISH)
            yield pair

    added = known.add(texts())
    if not read:
        raise StyleseamError(f"{source}: holds no texts with an author")
    total = len(known.authors())
    click.echo(f"New texts: {added:,}. Repeats, skipped: {read - added:,}. Authors in {shown(index)}: {total:,}.")
    faults.finish()


@authors.command("list", cls=Command)
@click.argument("index", type=PATH)
@json_option
def list_(index: Path, as_json: bool) -> None:
    """Show each author's number of texts."""
    from styleseam import AuthorIndex

    for author, texts in AuthorIndex(index).authors().items():
        click.echo(json.dumps({"author": author, "texts": texts}) if as_json else f"{texts:7}  {shown(author)}")


@authors.command(cls=Command)
@click.argument("index", type=PATH)
@click.argument("names", nargs=-1, required=True)
def remove(index: Path, names: tuple[str, ...]) -> None:
    """Take authors out of INDEX. To erase every trace of their texts, build a new index without them."""
    from styleseam import AuthorIndex

    AuthorIndex(index).remove(*names)
    click.echo(f"Removed {shown(', '.join(names))}.")


@click.command(cls=Command)
@click.argument("index", type=PATH)
@click.argument("files", nargs=-1, required=True, type=PATH)
@click.option("--top", type=click.IntRange(1), default=5, show_default=True, help="How many candidates to show.")
@json_option
def attribute(index: Path, files: tuple[Path, ...], top: int, as_json: bool) -> None:
    """Which of the authors in INDEX wrote each of FILES?"""
    from styleseam import AuthorIndex

    faults = Faults()
    documents, copies = itertools.tee(faults.surviving(read_prose, files))
    results = AuthorIndex(index).attribute_many((Document.plain(str(path), text) for path, text in copies), top=top)
    for result, (path, _) in zip(results, documents, strict=True):
        if not result.words:
            log.warning("%s: has no words, so it gives no evidence", path)
        click.echo(json.dumps({"file": str(path), **asdict(result)}) if as_json else describe(path, result))
    if not as_json:
        click.echo("This is evidence, not proof. Few or short texts, or a shared subject, can mislead it.")
    faults.finish()


def describe(path: Path, result: "Attribution") -> str:
    from styleseam.report.wording import percent  # which imports numpy

    if not result.words:
        return f"{shown(path)}: nothing to judge"
    verdict = "fits none of these authors" if result.none_of_them else f"most like {result.candidates[0].author}"
    lines = [
        f"{path}: {verdict}",
        f"  Chance that the author is not in the index: {percent(result.none_probability)}. If they are:",
        *(f"  {percent(candidate.probability):>8}  {candidate.author}" for candidate in result.candidates),
    ]
    return "\n".join(map(shown, lines))
