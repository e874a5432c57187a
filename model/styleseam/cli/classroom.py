"""`styleseam analyze FOLDER`."""

import json
import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import click
from tqdm import tqdm

from styleseam import atomic
from styleseam.classroom.opening import open_class
from styleseam.classroom.progress import OnProgress, Progress
from styleseam.classroom.survey import Survey, survey
from styleseam.cli.runtime import AnalysisOptions, ModelOptions
from styleseam.console import Faults
from styleseam.formats import layout
from styleseam.report import class_pages, classroom, pages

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
    inputs = [path for path in (folder, *known, index, options.reference) if path]
    for path, mark in outputs.items():
        atomic.require_output_file(path, inputs=inputs, mark=mark)

    roll = open_class(folder, known, outside=[*outputs, *_earlier_outputs(folder)])
    with _progress_bar() as on_progress:
        result = survey(roll, model_options.load(), options.question(index), on_progress)

    faults = Faults()
    for fault in result.faults:
        faults.report(fault)
    _log_warnings(folder, result)
    if table:
        atomic.write_bytes(table, classroom.for_spreadsheet(result).encode())
    if html:
        atomic.write_text(html, class_pages.class_page(result))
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
                log.warning("%s: %s", row.submission.file.location, warning)
    for warning in result.warnings:
        log.warning("%s: %s", folder, warning)


@contextmanager
def _progress_bar() -> Iterator[OnProgress]:
    """Shows each stage's progress on stderr, if that is a terminal."""
    with tqdm(mininterval=0.2, disable=None, leave=False, unit="file") as bar:

        def show(progress: Progress) -> None:
            if not progress.done:
                bar.set_description(progress.stage, refresh=False)
                bar.reset(progress.total)
            bar.update(progress.done - bar.n)

        yield show


def _earlier_outputs(folder: Path) -> Iterator[Path]:
    """Yields the pages and tables that earlier runs left in the class's folder.

    A report holds everyone's text, so as a submission it would head the table. What cannot be read
    is passed over here, and named when the class is read.
    """
    if not folder.is_dir():
        return
    for path in layout.walk(folder, r".+\.(?:html?|csv)", lambda _: None):
        if not path.is_file():
            continue
        with suppress(OSError), path.open("rb") as file:
            start = file.read(1000)
            if re.match(pages.MARK, start) or re.match(classroom.CSV_MARK, start):
                yield path
