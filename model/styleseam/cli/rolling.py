"""`styleseam rolling`."""

from pathlib import Path
from typing import Any

import click

from styleseam.cli.stylometry import (
    SVG_MARK,
    Outputs,
    candidate_feature_options,
    candidates_option,
    csv_mark,
    delta_option,
    given,
    output_options,
)
from styleseam.comparison.settings import LEAST_SAMPLE, WINDOW
from styleseam.console import PATH, Command, threads_option

FILES = {
    "rolling.svg": SVG_MARK,
    "rolling.csv": csv_mark("Start,End,First word,"),
    "stretches.csv": csv_mark("Start,End,First word,"),
}


@click.command(cls=Command)
@click.argument("text", type=PATH)
@candidates_option
@click.option(
    "--window",
    type=click.IntRange(LEAST_SAMPLE),
    metavar="WORDS",
    help=f"The length of a window.  [default: {WINDOW}, or half of a shorter text]",
)
@click.option(
    "--step",
    type=click.IntRange(1),
    metavar="WORDS",
    help="How far each window lies beyond the last.  [default: a tenth of the window]",
)
@delta_option
@candidate_feature_options
@output_options("the plot and the tables")
@threads_option
def rolling(
    text: Path,
    candidates: tuple[Path, ...],
    as_json: bool,
    html: Path | None,
    output: Path | None,
    **options: Any,
) -> None:
    """Show which candidate is nearest along a text, in any language.

    This is rolling Delta. It gives each window's nearest candidate, the runner-up and the margin,
    and says how often it is right about the candidates' own works.
    """
    outputs = Outputs(as_json, html, output, [text, *candidates])
    outputs.require(FILES)

    from styleseam.comparison.rolling import rolling
    from styleseam.report import rolling as report

    result = rolling(text, candidates, **given(options))
    outputs.show(result, report, text.name, report.settings(result))
