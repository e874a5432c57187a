"""`python -m pan_eval`."""

import json
import logging
from collections.abc import Callable, Mapping
from dataclasses import asdict
from pathlib import Path

import click

from pan_eval import verification as verification_scorer
from pan_eval.changes import evaluate
from styleseam import atomic
from styleseam.console import PATH, Command, Faults, Group, json_option

PROTOTEXT = "evaluation.prototext"
PROTOTEXT_MARK = rb'(measure\s*\{\s*key: "[^"]*"\s*value: "[^"]*"\s*\}\s*)+\Z'


@click.group(cls=Group)
def main() -> None:
    """Score answers to PAN's tasks."""


def scorer_options(command: Callable[..., None]) -> Callable[..., None]:
    command = json_option(command)
    command = click.option("-o", "--output", type=PATH, help="A folder for evaluation.prototext.")(
        command
    )
    command = click.option("-t", "--truth", type=PATH, required=True, help="The truth.")(command)
    return click.option("-p", "--predictions", type=PATH, required=True, help="The answers.")(
        command
    )


def require_output(folder: Path | None) -> None:
    if folder:
        atomic.require_output_file(folder / PROTOTEXT, inputs=[], mark=PROTOTEXT_MARK)


def write_prototext(folder: Path | None, measures: Mapping[str, float]) -> None:
    if folder:
        text = "".join(
            f'measure{{\n  key: "{key}"\n  value: "{value}"\n}}\n'
            for key, value in measures.items()
        )
        atomic.write_text(folder / PROTOTEXT, text)


@main.command(cls=Command)
@scorer_options
@click.option("--split", help="The split to score against.  [default: the one whose ids match]")
def changes(
    predictions: Path, truth: Path, output: Path | None, as_json: bool, split: str | None
) -> None:
    """F1-macro of style change solutions, for each level."""
    require_output(output)
    result, faults = evaluate(predictions, truth, split=split), Faults()
    for error in result.errors:
        faults.report(error)
    write_prototext(output, result.measures())
    if as_json:
        click.echo(json.dumps(asdict(result)))
    else:
        click.echo("level   F1-macro  95% interval     documents  boundaries")
        for level, s in result.levels.items():
            row = (
                f"{s.f1:8.4f}  {s.low:.4f} - {s.high:.4f}  {s.documents:9}  {s.boundaries:10}"
                if s
                else "no score"
            )
            click.echo(f"{level:8}{row}")
    faults.finish()


@main.command(cls=Command)
@scorer_options
def verification(predictions: Path, truth: Path, output: Path | None, as_json: bool) -> None:
    """PAN's five measures and their mean, F1-macro and Cllr, for JSON Lines, CSV or answers.txt."""
    require_output(output)
    faults = Faults()
    measures, missing = verification_scorer.evaluate(predictions, truth, faults.report)
    if missing:
        logging.getLogger("pan_eval").warning(
            "%d ids have no answer and count as 0.5, such as %s", len(missing), missing[0]
        )
    write_prototext(output, {name: value for name, value in measures.items() if value is not None})
    rows = (
        f"{name:10}{'undefined' if value is None else f'{value:.3f}'}"
        for name, value in measures.items()
    )
    click.echo(json.dumps(measures) if as_json else "\n".join(rows))
    faults.finish()


if __name__ == "__main__":
    main()
