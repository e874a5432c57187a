"""`styleseam contrast`."""

from pathlib import Path
from typing import Any

import click

from styleseam.cli.stylometry import (
    SVG_MARK,
    Outputs,
    csv_mark,
    feature_options,
    given,
    output_options,
)
from styleseam.comparison.settings import LEAST_SAMPLE, MARKERS, MOST_WORDS, ZETA, ZETAS
from styleseam.console import PATH, Command

FILES = {
    "markers.svg": SVG_MARK,
    "samples.svg": SVG_MARK,
    "markers.csv": csv_mark("Feature,Preferred by,"),
    "samples.csv": csv_mark("Text,Set,"),
}


@click.command(cls=Command)
@click.argument("first", metavar="A", type=PATH)
@click.argument("second", metavar="B", type=PATH)
@click.argument("texts", metavar="[QUESTIONED]...", nargs=-1, type=PATH)
@click.option(
    "--zeta",
    type=click.Choice(list(ZETAS), case_sensitive=False),
    default=ZETA,
    show_default=True,
    help="Whose Zeta ranks the markers. Both are reported.",
)
@click.option(
    "--markers",
    type=click.IntRange(1, MOST_WORDS),
    default=MARKERS,
    show_default=True,
    help="The most markers to keep for each set.",
)
@click.option(
    "--sample",
    type=click.IntRange(LEAST_SAMPLE),
    metavar="WORDS",
    help="The length of the samples.  [default: 2000, or less for short texts]",
)
@feature_options(features="words", words="all; a contrast takes no range")
@output_options("the plots and the markers")
def contrast(
    first: Path,
    second: Path,
    texts: tuple[Path, ...],
    as_json: bool,
    html: Path | None,
    output: Path | None,
    **options: Any,
) -> None:
    """Show the words that each of two sets prefers and avoids, in any language.

    This is Craig's and Eder's Zeta. A and B are each a file or a folder of texts. Any QUESTIONED
    files or folders are placed between them.
    """
    outputs = Outputs(as_json, html, output, [first, second, *texts])
    outputs.require(FILES)

    from styleseam.comparison.contrast import contrast
    from styleseam.report import contrast as report

    result = contrast(first, second, texts, **given(options))
    settings = report.settings(result) | {"markers": options["markers"]}
    title = f"{result.first} and {result.second}"
    outputs.show(result, report, title, settings)
