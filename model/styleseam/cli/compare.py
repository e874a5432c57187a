"""`styleseam compare`."""

from pathlib import Path
from typing import Any

import click

from styleseam.cli.runtime import quieten_thread_pools
from styleseam.cli.stylometry import (
    SVG_MARK,
    Outputs,
    csv_mark,
    feature_options,
    given,
    output_options,
)
from styleseam.comparison.settings import DISTANCE, DISTANCES, LEAST_SAMPLE, WORDS
from styleseam.console import PATH, Command, threads_option

FILES = {
    "map.svg": SVG_MARK,
    "tree.svg": SVG_MARK,
    "consensus.svg": SVG_MARK,
    "map.csv": csv_mark("Text,Author,Words,X,"),
    "tree.csv": csv_mark("Cluster,Left,"),
    "consensus.csv": csv_mark("Group,Support,"),
    "distances.csv": csv_mark("Text,"),
    "frequencies.csv": csv_mark("Text,"),
    "frequencies-for-stylo.txt": b"# styleseam",
}


@click.command(cls=Command)
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True, type=PATH)
@click.option(
    "--distance",
    type=click.Choice(list(DISTANCES), case_sensitive=False),
    default=DISTANCE,
    show_default=True,
    help="Cosine Delta, Burrows's Delta, Eder's Delta or min-max, for any language; "
    "or the style encoder, for English only.",
)
@feature_options(features="words", words=f"{WORDS}; a range adds a consensus tree")
@click.option(
    "--sample",
    type=click.IntRange(LEAST_SAMPLE),
    metavar="WORDS",
    help="Cut each text into samples of this length.  [default: whole texts]",
)
@output_options("the map and the trees")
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
    as_json: bool,
    html: Path | None,
    output: Path | None,
    model_folder: Path | None,
    **options: Any,
) -> None:
    """Show which texts are alike: their distances, a tree and a map.

    SOURCE is a folder of texts, with or without a subfolder for each author or names like
    Author_Title; JSON Lines or CSV with text and perhaps author and title; or stylo's table of
    frequencies. Further ones may also be single texts, whose author is sought.
    """
    quieten_thread_pools()
    outputs = Outputs(as_json, html, output, sources)
    outputs.require(FILES)

    from styleseam.comparison import comparing
    from styleseam.model.loader import Model
    from styleseam.report import comparison as report

    model = Model.load(model_folder) if model_folder or distance == "style" else None
    result = comparing.compare(sources, distance=distance, model=model, **given(options))
    title = ", ".join(source.resolve().name for source in sources)
    outputs.show(result, report, title, report.settings(result), model)
