"""`styleseam authors` and `styleseam attribute`."""

import itertools
import json
import logging
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import click

from styleseam import atomic
from styleseam.console import (
    PATH,
    Command,
    Faults,
    Group,
    json_option,
    progress,
    shown,
    threads_option,
)
from styleseam.errors import StyleseamError
from styleseam.formats.document import Document
from styleseam.formats.documents import read_document

log = logging.getLogger(__name__)
style_option = click.option(
    "--style-only", is_flag=True, help="Leave out the n-grams, which see the subject."
)


@click.group(cls=Group)
def authors() -> None:
    """Keep an index of known authors."""


@authors.command(cls=Command)
@click.argument("index", type=PATH)
@click.argument("source", type=PATH)
@click.option(
    "--model",
    type=PATH,
    help="A folder with the features for a new index.  [default: the shipped ones]",
)
@click.option(
    "--style-only", is_flag=True, help="Create the index without n-grams, which see the subject."
)
@threads_option
def add(
    index: Path, source: Path, model: Path | None, style_only: bool, threads: int | None
) -> None:
    """Enrol the texts in SOURCE, and create the file INDEX if need be.

    SOURCE is a folder with a subfolder for each author or with files named Author_Title, or JSON
    Lines or CSV with author and text.
    """
    from styleseam.attribution.index import AuthorIndex, add_texts

    faults = Faults()
    texts = progress(_read_known(source, faults), unit="text", delay=2)
    tally = add_texts(index, texts, model=model, style_only=style_only)
    if not tally.added and not tally.repeats:
        raise StyleseamError(f"{source}: holds no texts with an author that can be enrolled")
    total = len(AuthorIndex(index).authors())
    counts = f"New texts: {tally.added:,}. Repeats, skipped: {tally.repeats:,}."
    click.echo(f"{counts} Authors in {shown(index)}: {total:,}.")
    faults.finish()


@authors.command(cls=Command)
@click.argument("source", type=PATH)
@click.option(
    "--model", type=PATH, help="A folder with an index's features.  [default: the shipped ones]"
)
@style_option
@json_option
@threads_option
def check(
    source: Path, model: Path | None, style_only: bool, as_json: bool, threads: int | None
) -> None:
    """Can the authors in SOURCE be told apart? Each text is put to an index of all the others.

    SOURCE is as for `add`. It cannot be an index, which keeps no text.
    """
    from styleseam.attribution import check as checking
    from styleseam.attribution import store
    from styleseam.report import attribution as report

    if store.is_index(source):
        raise StyleseamError(
            f"{source}: an index, which keeps no text; name the texts that were enrolled in it"
        )
    faults = Faults()
    result = checking.check(str(source), _read_known(source, faults), model, style_only=style_only)
    click.echo(json.dumps(asdict(result)) if as_json else report.describe_check(result))
    faults.finish()


@authors.command("list", cls=Command)
@click.argument("index", type=PATH)
@json_option
@threads_option
def list_(index: Path, as_json: bool, threads: int | None) -> None:
    """Show each author's number of texts."""
    from styleseam.attribution.index import AuthorIndex

    for author, texts in AuthorIndex(index).authors().items():
        if as_json:
            click.echo(json.dumps({"author": author, "texts": texts}))
        else:
            click.echo(f"{texts:7}  {shown(author)}")


@authors.command(cls=Command)
@click.argument("index", type=PATH)
@click.argument("names", nargs=-1, required=True)
@threads_option
def remove(index: Path, names: tuple[str, ...], threads: int | None) -> None:
    """Take authors out of INDEX, and leave no trace of them in the file."""
    from styleseam.attribution.index import AuthorIndex

    AuthorIndex(index).remove(*names)
    click.echo(f"Removed {shown(', '.join(names))}.")


@click.command(cls=Command)
@click.argument("index", type=PATH)
@click.argument("files", nargs=-1, required=True, type=PATH)
@click.option(
    "--top",
    type=click.IntRange(1),
    default=5,
    show_default=True,
    help="How many candidates to show.",
)
@style_option
@json_option
@click.option("--html", type=PATH, help="Write a report of all FILES to this file.")
@threads_option
def attribute(
    index: Path,
    files: tuple[Path, ...],
    top: int,
    style_only: bool,
    as_json: bool,
    html: Path | None,
    threads: int | None,
) -> None:
    """Which of the authors in INDEX wrote each of FILES?"""
    from styleseam.attribution.index import AuthorIndex
    from styleseam.report import attribution as report
    from styleseam.report import pages

    if html:
        atomic.require_output_file(html, inputs=[index, *files], mark=pages.MARK)
    faults = Faults()
    sections: dict[int, report.Section] = {}

    def read(number: int) -> Document:
        try:
            return read_document(files[number])
        except StyleseamError as error:
            sections[number] = report.Section.failed(files[number], error)
            raise

    to_report, to_judge = itertools.tee(faults.read_each(read, range(len(files))))
    documents = (document for _, document in to_judge)
    results = AuthorIndex(index, style_only=style_only).attribute_many(documents, top=top)
    for result, (number, document) in zip(results, to_report, strict=True):
        path = files[number]
        for warning in result.warnings:
            log.warning("%s: %s", document.name, warning)
        if as_json:
            click.echo(json.dumps({"file": str(path), **asdict(result)}))
        else:
            click.echo(report.describe(path, result))
        if html:
            sections[number] = report.Section.of(path, document, result)
    if not as_json:
        click.echo(report.CAUTION)
    if html and faults.count < len(files):
        settings = {"top": top, "style only": style_only}
        in_order = [sections[number] for number in sorted(sections)]
        atomic.write_text(html, report.page(in_order, index, settings))
        log.info("Wrote %s", html)
    faults.finish()


def _read_known(source: Path, faults: Faults) -> Iterator[tuple[str, Document]]:
    from styleseam.formats.corpus import read_corpus

    return read_corpus(source, faults.report)
