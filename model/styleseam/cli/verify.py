"""`styleseam verify`."""

import json
import logging
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from styleseam import atomic
from styleseam.cli.runtime import (
    SHARE,
    ModelOptions,
    quieten_thread_pools,
    reference_option,
    with_model_options,
)
from styleseam.console import PATH, Command, Faults, echo_data, json_option
from styleseam.errors import StyleseamError
from styleseam.formats.document import Document
from styleseam.formats.documents import read_document
from styleseam.report import pages

if TYPE_CHECKING:
    from styleseam.model.loader import Model
    from styleseam.verification.result import Verification

log = logging.getLogger(__name__)


@click.command(cls=Command)
@click.argument("files", nargs=-1, type=PATH)
@click.option(
    "--prior",
    type=SHARE,
    help="The probability of one author before the texts are read.  "
    "[default: 0.5; with --csv, the best for F1-macro]",
)
@reference_option
@json_option
@click.option("--html", type=PATH, help="Write a report to this file.")
@click.option(
    "--csv", "table", type=PATH, help="Label each row of a CSV with ID and TEXT, in place of FILES."
)
@click.option(
    "-o", "--output", type=PATH, help="With --csv, the file to write.  [default: standard output]"
)
@with_model_options
def verify(
    files: tuple[Path, ...],
    prior: float | None,
    reference: Path | None,
    as_json: bool,
    html: Path | None,
    table: Path | None,
    output: Path | None,
    model_options: ModelOptions,
) -> None:
    """Did one author write these texts?

    The last of FILES is the questioned text. Those before it are taken together, as one known
    author's.
    """
    quieten_thread_pools()
    if table and (files or as_json or html):
        raise click.UsageError("--csv goes without FILES, --json and --html")
    if not table and (len(files) < 2 or output):
        raise click.UsageError("give two or more FILES, or --csv (which --output goes with)")
    if table:
        _label(table, output, model_options, prior=prior, reference=reference)
        return

    if html:
        inputs = [*files, reference] if reference else files
        atomic.require_output_file(html, inputs=inputs, mark=pages.MARK)
    documents = [read_document(path) for path in files]

    from styleseam.report.verification import for_terminal
    from styleseam.verifier import verifier_of

    model = model_options.load()
    *known, questioned = documents
    result = verifier_of(model).verify(known, questioned, prior=prior or 0.5, reference=reference)
    for warning in result.warnings:
        log.warning("%s", warning)
    click.echo(json.dumps(asdict(result)) if as_json else for_terminal(result))
    if html:
        _write_page(html, result, files, documents, model, reference)


def _write_page(
    path: Path,
    result: "Verification",
    files: tuple[Path, ...],
    documents: list[Document],
    model: "Model",
    reference: Path | None,
) -> None:
    from styleseam.report import provenance
    from styleseam.report.verification import page

    described = [
        (Path(document.name).name, provenance.of_file(file, document))
        for file, document in zip(files, documents, strict=True)
    ]
    record = provenance.of_run(model, {"prior": result.prior, "reference": reference})
    paths = [*files, reference] if reference else files
    warnings = tuple(pages.unplaced(warning, paths) for warning in result.warnings)
    atomic.write_text(path, page(replace(result, warnings=warnings), described, record))
    log.info("Wrote %s", path)


def _label(
    table: Path,
    output: Path | None,
    model_options: ModelOptions,
    *,
    prior: float | None,
    reference: Path | None,
) -> None:
    """Labels each pair of a CSV table, and writes the labels to `output` or prints them."""
    if not table.is_file():
        raise StyleseamError(f"{table}: no such file")
    if output:
        atomic.require_output_file(output, inputs=[table], mark=rb"ID,LABEL\r?\n")

    from styleseam.cli.answering import as_csv
    from styleseam.verifier import verifier_of

    faults = Faults()
    verifier = verifier_of(model_options.load())
    labels = as_csv(verifier, table, faults, prior=prior, reference=reference)
    if output:
        atomic.write_text(output, labels)
    else:
        echo_data(labels)
    faults.finish()
