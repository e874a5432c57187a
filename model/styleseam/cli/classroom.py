"""`styleseam analyze FOLDER`."""

import json
import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import click

from styleseam import atomic
from styleseam.classroom.submissions import read_class
from styleseam.classroom.survey import Survey, survey
from styleseam.cli.runtime import AnalysisOptions, ModelOptions
from styleseam.console import Faults
from styleseam.formats import layout
from styleseam.model.loader import Model
from styleseam.report import classroom, pages, provenance
from styleseam.report.html import render

log = logging.getLogger(__name__)


def analyze_class(
    folder: Path,
    known: Sequence[Path],
    index: Path | None,
    model_options: ModelOptions,
    options: AnalysisOptions,
    *,
    as_json: bool,
    html: Path | None,
    table: Path | None,
) -> None:
    """Prints a class's table, and writes it as a page and as CSV where those are asked for."""
    if html and table and html.resolve() == table.resolve():
        raise click.UsageError("--html and --output need different files")
    outputs = {}
    if html:
        outputs[html] = pages.MARK
    if table:
        outputs[table] = classroom.CSV_MARK
    inputs = [path for path in (index, options.reference) if path]
    for path, mark in outputs.items():
        atomic.require_output_file(path, inputs=inputs, mark=mark)

    faults = Faults()
    ignored = [*outputs, *_earlier_outputs(folder)]
    submissions, unused_names = read_class(folder, known, ignored, faults.report)
    question = options.question(index)
    model = model_options.load()
    result = survey(submissions, unused_names, model, question, known=bool(known))

    _log_warnings(folder, result)
    if table:
        atomic.write_bytes(table, classroom.for_spreadsheet(result).encode())
    if html:
        settings = asdict(options) | {"index": index, "known": list(known)}
        atomic.write_text(html, _page(folder, result, model, settings))
    if as_json:
        click.echo(json.dumps(classroom.for_program(result)))
    else:
        click.echo(classroom.for_terminal(result))
    for path in outputs:
        log.info("Wrote %s", path)
    faults.finish()


def _log_warnings(folder: Path, result: Survey) -> None:
    for row in result.rows:
        if row.analysis:
            for warning in row.analysis.warnings:
                log.warning("%s: %s", row.submission.path, warning)
    for warning in result.warnings:
        log.warning("%s: %s", folder, warning)


def _page(folder: Path, result: Survey, model: Model, settings: dict[str, object]) -> str:
    """Returns the page with the class's table, and a report of each analysed submission."""
    reports = []
    for row in result.rows:
        submission = row.submission
        if row.analysis and submission.text:
            earlier_names = ", ".join(earlier.name for earlier in submission.earlier)
            facts = provenance.of_file(submission.path, submission.text.document)
            facts = facts | {"Earlier work": earlier_names or "none"}
            reports.append((submission.name, row.analysis, facts))
    record = provenance.of_run(model, settings)
    return render(reports, record, (folder.resolve().name, result))


def _earlier_outputs(folder: Path) -> Iterator[Path]:
    """Yields the pages and tables that earlier runs left in the class's folder.

    A report holds everyone's text, so as a submission it would head the table. What cannot be read
    is passed over here, and named when the class is read.
    """
    for path in layout.walk(folder, r".+\.(?:html?|csv)", lambda _: None):
        if not path.is_file():
            continue
        with suppress(OSError), path.open("rb") as file:
            start = file.read(1000)
            if re.match(pages.MARK, start) or re.match(classroom.CSV_MARK, start):
                yield path
