"""`styleseam verify`."""

import json
import logging
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from styleseam import atomic
from styleseam.cli.runtime import SHARE, model_options, quieten_thread_pools, reference_option
from styleseam.console import PATH, Command, Faults, echo_data, json_option
from styleseam.errors import StyleseamError
from styleseam.formats.documents import read_document

if TYPE_CHECKING:
    from styleseam import Verification

log = logging.getLogger(__name__)


@click.command(cls=Command)
@click.argument("files", nargs=-1, type=PATH)
@click.option(
    "--prior",
    type=SHARE,
    help="The probability of one author before the texts are read.  [default: 0.5; with --csv, the best for F1-macro]",
)
@reference_option
@json_option
@click.option("--csv", "table", type=PATH, help="Label each row of a CSV with ID and TEXT, in place of FILES.")
@click.option("-o", "--output", type=PATH, help="With --csv, the file to write.  [default: standard output]")
@model_options
def verify(
    files: tuple[Path, ...],
    prior: float | None,
    reference: Path | None,
    as_json: bool,
    table: Path | None,
    output: Path | None,
    **loading: Any,
) -> None:
    """Did one author write these texts?

    The last of FILES is the questioned text. Those before it are taken together, as one known author's.
    """
    quieten_thread_pools()
    if table and (files or as_json):
        raise click.UsageError("--csv goes without FILES and without --json")
    if not table and (len(files) < 2 or output):
        raise click.UsageError("give two or more FILES, or --csv (which --output goes with)")
    if table:
        _label(table, output, loading, prior=prior, reference=reference)
        return

    documents = [read_document(path) for path in files]

    from styleseam import Verifier

    result = Verifier.load(**loading).verify(documents[:-1], documents[-1], prior=prior or 0.5, reference=reference)
    for warning in result.warnings:
        log.warning("%s", warning)
    click.echo(json.dumps(asdict(result)) if as_json else describe(result))


def _label(table: Path, output: Path | None, loading: dict[str, Any], **question: Any) -> None:
    if not table.is_file():
        raise StyleseamError(f"{table}: no such file")
    if output:
        atomic.require_output_file(output, inputs=[table], mark=rb"ID,LABEL\r?\n")

    from styleseam import Verifier
    from styleseam.cli.answering import as_csv

    faults = Faults()
    labels = as_csv(Verifier.load(**loading), table, faults, **question)
    if output:
        atomic.write_text(output, labels)
    else:
        echo_data(labels)
    faults.finish()


def describe(result: "Verification") -> str:
    ratio = result.log10_likelihood_ratio
    favoured, other = ("one author", "two") if ratio > 0 else ("different authors", "one")
    if result.strength == "inconclusive":
        lines = ["Inconclusive: these texts say little either way."]
    else:
        lines = [f"{result.strength.capitalize()} evidence for {favoured}."]
        lines += [f"Such texts are about {10 ** abs(ratio):.0f} times as likely from {favoured} as from {other}."]
    lines += [
        f"Probability of one author: {result.probability:.1%}, from a prior of {result.prior:.1%}.",
        f"log10 likelihood ratio: {ratio:+.2f}. Words: {result.words[0]:,} known, {result.words[1]:,} questioned.",
        f"Reference: {result.reference_writers:,} other writers."
        if result.reference_writers
        else "Reference: none. Other writers of the same kind (--reference) make the answer surer.",
    ]
    for title, habits in (("Both favour", result.shared_habits), ("They differ on", result.differing_habits)):
        if habits:
            lines += ["", f"{title + ' (per 1,000 tokens)':36}{'known':>8}{'questioned':>12}{'usual':>8}"]
            lines += [f"  {habit.name:34}{habit.first:8.1f}{habit.second:12.1f}{habit.usual:8.1f}" for habit in habits]
    return "\n".join(
        [*lines, "", "This is evidence, not proof. A change of genre or subject, or editing, can mislead it."]
    )
