"""`styleseam analyze FOLDER`."""

import json
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click
from tqdm import tqdm

from styleseam import atomic
from styleseam.classroom.opening import open_class
from styleseam.classroom.progress import OnProgress, Progress
from styleseam.classroom.survey import Survey, survey
from styleseam.cli.runtime import AnalysisOptions, ModelOptions
from styleseam.console import Faults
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
    pupils: Path | None,
) -> None:
    """Prints a class's table, and writes it as pages and as CSV where those are asked for."""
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

    roll = open_class(folder, known, outside=list(outputs))
    pupil_pages = {}
    if pupils:
        file_names = class_pages.page_names(roll.writers)
        pupil_pages = {writer: pupils / name for writer, name in file_names.items()}
    for path in pupil_pages.values():
        atomic.require_output_file(path, inputs=[*inputs, *outputs], mark=pages.MARK)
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
    for writer in dict.fromkeys(row.submission.writer for row in result.rows if row.analysis):
        if writer in pupil_pages:
            atomic.write_text(pupil_pages[writer], class_pages.pupil_page(result, writer))
    if as_json:
        click.echo(json.dumps(classroom.for_program(result)))
    else:
        click.echo(classroom.for_terminal(result))
    for path in filter(None, [*outputs, pupils]):
        log.info("Wrote %s", path)
    faults.finish()


def _log_warnings(folder: Path, result: Survey) -> None:
    for row in result.rows:
        for warning in row.warnings:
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
