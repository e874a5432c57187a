"""`styleseam analyze FOLDER`."""

import json
import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from styleseam import atomic
from styleseam.attribution.index import AuthorIndex
from styleseam.classroom.submissions import read_class
from styleseam.classroom.survey import survey
from styleseam.console import Faults
from styleseam.formats import layout
from styleseam.model.loader import Model
from styleseam.report import classroom, pages, provenance
from styleseam.report.html import render
from styleseam.segmentation.question import Question

log = logging.getLogger(__name__)


def analyze_class(
    folder: Path,
    known: Sequence[Path],
    index: Path | None,
    loading: dict[str, Any],
    asking: dict[str, Any],
    *,
    as_json: bool,
    html: Path | None,
    table: Path | None,
) -> None:
    """`loading` holds the arguments of `ChangeDetector.load`, and `asking` those of `analyze`."""
    if html and table and html.resolve() == table.resolve():
        raise click.UsageError("--html and --output need different files")
    outputs, faults = (
        {path: mark for path, mark in ((html, pages.MARK), (table, classroom.CSV_MARK)) if path},
        Faults(),
    )
    for path, mark in outputs.items():
        atomic.require_output_file(
            path, inputs=filter(None, (index, asking["reference"])), mark=mark
        )
    submissions, unused = read_class(
        folder, known, [*outputs, *_earlier_outputs(folder)], faults.report
    )
    question = Question(index=AuthorIndex(index) if index else None, **asking)
    model = Model.load(**loading)
    result = survey(submissions, unused, model, question, known=bool(known))
    for row in result.rows:
        for warning in row.analysis.warnings if row.analysis else ():
            log.warning("%s: %s", row.submission.path, warning)
    for warning in result.warnings:
        log.warning("%s: %s", folder, warning)
    if table:
        atomic.write_bytes(table, classroom.for_spreadsheet(result).encode())
    if html:
        reports = []
        for file, analysis in ((row.submission, row.analysis) for row in result.rows):
            if analysis and file.text:
                earlier = {"Earlier work": ", ".join(each.name for each in file.earlier) or "none"}
                reports.append(
                    (
                        file.name,
                        analysis,
                        provenance.of_file(file.path, file.text.document) | earlier,
                    )
                )
        record = provenance.of_run(model, asking | {"index": index, "known": [*known]})
        atomic.write_text(html, render(reports, record, (folder.resolve().name, result)))
    click.echo(
        json.dumps(classroom.for_program(result)) if as_json else classroom.for_terminal(result)
    )
    for path in outputs:
        log.info("Wrote %s", path)
    faults.finish()


def _earlier_outputs(folder: Path) -> Iterator[Path]:
    """A report holds everyone's text, so it would head the table. What cannot be read is named later."""
    for path in filter(Path.is_file, layout.walk(folder, r".+\.(?:html?|csv)", lambda _: None)):
        with suppress(OSError), path.open("rb") as file:
            if re.match(pages.MARK, start := file.read(1000)) or re.match(
                classroom.CSV_MARK, start
            ):
                yield path
