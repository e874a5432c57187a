"""`styleseam compare`."""

import dataclasses
import json
import logging
import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from styleseam import atomic
from styleseam.cli.runtime import quieten_thread_pools
from styleseam.comparison.settings import DISTANCE, DISTANCES, MOST_WORDS, WORDS
from styleseam.console import PATH, Command, json_option, threads_option
from styleseam.errors import StyleseamError
from styleseam.report import pages

if TYPE_CHECKING:
    from styleseam.comparison.result import Comparison
    from styleseam.model.loader import Model

log = logging.getLogger(__name__)
# Each mark matches the start of a file that we wrote.
SVG_MARK = rb"<!-- styleseam -->"
CSV_MARK = rb"(?:\xef\xbb\xbf)?Text,"
FILES = {
    "tree.svg": SVG_MARK,
    "map.svg": SVG_MARK,
    "distances.csv": CSV_MARK,
    "frequencies.csv": CSV_MARK,
}


@click.command(cls=Command)
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True, type=PATH)
@click.option(
    "--distance",
    type=click.Choice(list(DISTANCES), case_sensitive=False),
    default=DISTANCE,
    show_default=True,
    help="Cosine Delta or Burrows's Delta, for any language with spaces; "
    "or the style encoder, for English only.",
)
@click.option(
    "--words",
    type=click.IntRange(2, MOST_WORDS),
    default=WORDS,
    show_default=True,
    help="How many of the most frequent words Delta counts.",
)
@click.option(
    "--culling",
    type=click.IntRange(0, 100),
    default=0,
    show_default=True,
    metavar="PERCENT",
    help="Count only the words that occur in at least this share of the texts.",
)
@json_option
@click.option("--html", type=PATH, help="Write a page with the map and the tree to this file.")
@click.option("-o", "--output", type=PATH, metavar="FOLDER", help=f"Write {', '.join(FILES)} here.")
@click.option(
    "--model",
    "model_folder",
    type=PATH,
    help="For the style encoder: a verifier's folder.  [default: the shipped model]",
)
@threads_option
def compare(
    sources: tuple[Path, ...],
    distance: str,
    words: int,
    culling: int,
    as_json: bool,
    html: Path | None,
    output: Path | None,
    model_folder: Path | None,
    threads: int | None,
) -> None:
    """Show which texts are alike: their distances, a tree and a map.

    SOURCE is a folder of texts, with or without a subfolder for each author or names like
    Author_Title; or JSON Lines or CSV with text and perhaps author and title. Further ones may also
    be single texts, whose author is sought.
    """
    quieten_thread_pools()
    if html:
        _require_output(html, pages.MARK, sources)
    if output:
        for name, mark in FILES.items():
            _require_output(output / name, mark, sources)

    from styleseam.comparison import comparing
    from styleseam.model.loader import Model
    from styleseam.report.comparison import for_terminal

    model = Model.load(model_folder) if model_folder or distance == "style" else None
    result = comparing.compare(
        sources, distance=distance, words=words, culling=culling, model=model, threads=threads
    )
    for warning in result.warnings:
        log.warning("%s", warning)
    if html or output:
        from styleseam.comparison import figures

        drawn = figures.both(result)
        if html:
            settings: dict[str, object] = {"distance": distance}
            if distance != "style":
                settings |= {"words": words, "culling": culling}
            _write_page(html, result, drawn, sources, model, settings)
        if output:
            _write_files(output, result, drawn)
    click.echo(json.dumps(result, default=vars) if as_json else for_terminal(result))
    if result.left_out:
        raise click.exceptions.Exit(1)


def _require_output(path: Path, mark: bytes, sources: tuple[Path, ...]) -> None:
    """Refuses an output that lies in a source, or that would replace a file of the user's."""
    for source in sources:
        if source.is_dir() and Path(os.path.realpath(path)).is_relative_to(source.resolve()):
            raise StyleseamError(
                f"{path}: lies in {source}, and would be read as a text next time; put it outside"
            )
    atomic.require_output_file(path, inputs=sources, mark=mark)


def _write_page(
    path: Path,
    result: "Comparison",
    drawn: dict[str, str],
    sources: tuple[Path, ...],
    model: "Model | None",
    settings: dict[str, object],
) -> None:
    from styleseam.report import provenance
    from styleseam.report.comparison import page

    record = provenance.of_run(model, settings)
    left_out = tuple(pages.unplaced(fault, sources) for fault in result.left_out)
    result = dataclasses.replace(result, left_out=left_out)
    title = ", ".join(source.resolve().name for source in sources)
    atomic.write_text(path, page(result, title, drawn, record))
    log.info("Wrote %s", path)


def _write_files(folder: Path, result: "Comparison", drawn: dict[str, str]) -> None:
    from styleseam.comparison import tables

    contents = (drawn["tree"], drawn["map"], tables.distances(result), tables.frequencies(result))
    for name, content in zip(FILES, contents, strict=True):
        atomic.write_text(folder / name, content)
    log.info("Wrote %s in %s", ", ".join(FILES), folder)
