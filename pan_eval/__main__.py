"""The command line of the scorers, `python -m pan_eval`."""

import json
import logging
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

import click

from pan_eval import machine as machine_scorer
from pan_eval import verification as verification_scorer
from pan_eval.changes import evaluate
from pan_eval.measures import Score
from styleseam import atomic
from styleseam.console import PATH, Command, Faults, Group, json_option

log = logging.getLogger("pan_eval")
PROTOTEXT = "evaluation.prototext"
SCORES = "evaluation.json"
SCORES_MARK = rb'\{\s*"roc-auc":'
PROTOTEXT_MARK = rb'(measure\s*\{\s*key: "[^"]*"\s*value: "[^"]*"\s*\}\s*)+\Z'


@click.group(cls=Group)
def main() -> None:
    """Score answers to PAN's tasks."""


predictions_option = click.option(
    "-p", "--predictions", type=PATH, required=True, help="The answers."
)
truth_option = click.option("-t", "--truth", type=PATH, required=True, help="The truth.")
output_option = click.option("-o", "--output", type=PATH, help="A folder for evaluation.prototext.")


def require_output(folder: Path | None) -> None:
    """Checks that the measures can be written to the folder, if one is given."""
    if folder:
        atomic.require_output_file(folder / PROTOTEXT, inputs=[], mark=PROTOTEXT_MARK)


def write_prototext(folder: Path | None, measures: Mapping[str, float]) -> None:
    """Writes the measures to the folder in TIRA's format, if one is given."""
    if folder:
        text = "".join(
            f'measure{{\n  key: "{key}"\n  value: "{value}"\n}}\n'
            for key, value in measures.items()
        )
        atomic.write_text(folder / PROTOTEXT, text)


@main.command(cls=Command)
@predictions_option
@truth_option
@output_option
@json_option
@click.option("--split", help="The split to score against.  [default: the one whose ids match]")
def changes(
    predictions: Path, truth: Path, output: Path | None, as_json: bool, split: str | None
) -> None:
    """F1-macro of style change solutions, for each level."""
    require_output(output)
    result = evaluate(predictions, truth, split=split)
    faults = Faults()
    for error in result.errors:
        faults.report(error)
    write_prototext(output, result.measures())
    if as_json:
        click.echo(json.dumps(asdict(result)))
    else:
        click.echo("level   F1-macro  95% interval     documents  boundaries")
        for level, score in result.levels.items():
            click.echo(f"{level:8}{_format_score(score)}")
    faults.finish()


@main.command(cls=Command)
@predictions_option
@truth_option
@output_option
@json_option
def verification(predictions: Path, truth: Path, output: Path | None, as_json: bool) -> None:
    """PAN's five measures and their mean, F1-macro and Cllr, for JSON Lines, CSV or answers.txt."""
    require_output(output)
    faults = Faults()
    measures, missing = verification_scorer.evaluate(predictions, truth, faults.report)
    _show(measures, missing, output, as_json)
    faults.finish()


@main.command(cls=Command)
@predictions_option
@truth_option
@click.option("-o", "--output", type=PATH, help="A folder for evaluation.json and .prototext.")
@json_option
def machine(predictions: Path, truth: Path, output: Path | None, as_json: bool) -> None:
    """Voight-Kampff's five measures and their mean: a person or a machine?"""
    require_output(output)
    if output:
        atomic.require_output_file(output / SCORES, inputs=[], mark=SCORES_MARK)
    faults = Faults()
    measures, missing = machine_scorer.evaluate(predictions, truth, faults.report)
    if output:
        atomic.write_text(output / SCORES, json.dumps(measures) + "\n")
    _show(measures, missing, output, as_json)
    faults.finish()


def _show(
    measures: Mapping[str, float | None], missing: list[str], output: Path | None, as_json: bool
) -> None:
    """Prints the measures of a task that has one answer for each id, and writes them for TIRA."""
    if missing:
        log.warning("ids without an answer count as 0.5: %d, such as %s", len(missing), missing[0])
    write_prototext(output, {name: value for name, value in measures.items() if value is not None})
    if as_json:
        click.echo(json.dumps(measures))
    else:
        for name, value in measures.items():
            click.echo(f"{name:10}{_format_measure(value)}")


def _format_score(score: Score | None) -> str:
    if score is None:
        return "no score"
    interval = f"{score.low:.4f} - {score.high:.4f}"
    return f"{score.f1:8.4f}  {interval}  {score.documents:9}  {score.boundaries:10}"


def _format_measure(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.3f}"


if __name__ == "__main__":
    main()
