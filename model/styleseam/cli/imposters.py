"""`styleseam imposters`."""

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
from styleseam.comparison.settings import LEAST_SAMPLE
from styleseam.console import PATH, Command, threads_option

FILES = {
    "imposters.svg": SVG_MARK,
    "imposters.csv": csv_mark("Author,Score,Verdict,"),
    "known-scores.csv": csv_mark("Test,Score"),
}


@click.command(cls=Command)
@click.argument("text", type=PATH)
@candidates_option
@click.option(
    "--imposters",
    "others",
    type=PATH,
    multiple=True,
    metavar="SOURCE",
    help="Texts by further writers of the same kind, who are not asked about.",
)
@click.option(
    "--sample",
    type=click.IntRange(LEAST_SAMPLE),
    metavar="WORDS",
    help="The length at which texts are compared.  [default: the text's, up to 5000]",
)
@delta_option
@candidate_feature_options
@output_options("the scores")
@threads_option
def imposters(
    text: Path,
    candidates: tuple[Path, ...],
    others: tuple[Path, ...],
    as_json: bool,
    html: Path | None,
    output: Path | None,
    **options: Any,
) -> None:
    """Ask whether a text is by a candidate at all, in any language.

    This is General Imposters. Each candidate is set against the others and the imposters, and gets
    a score and a verdict: yes, no or inconclusive.
    """
    outputs = Outputs(as_json, html, output, [text, *candidates, *others])
    outputs.require(FILES)

    from styleseam.comparison.imposters import imposters
    from styleseam.report import imposters as report

    result = imposters(text, candidates, others, **given(options))
    outputs.show(result, report, text.name, report.settings(result))
