"""`styleseam analyze`."""

import functools
import itertools
import json
import logging
import shlex
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import click

from styleseam import atomic
from styleseam.cli.runtime import (
    SHARE,
    AnalysisOptions,
    ModelOptions,
    quieten_thread_pools,
    reference_option,
    sensitivity_option,
    with_model_options,
)
from styleseam.console import PATH, Command, Faults, json_option, listing
from styleseam.errors import StyleseamError
from styleseam.formats import layout
from styleseam.formats.corpus import TEXT_FILE_NAMES
from styleseam.formats.document import Document
from styleseam.formats.documents import STDIN, read_document
from styleseam.formats.units import UNITS, check_document
from styleseam.report import pages

log = logging.getLogger(__name__)


@click.command(cls=Command)
@click.argument("files", nargs=-1, required=True, type=PATH)
@click.option(
    "--unit",
    type=click.Choice(UNITS, case_sensitive=False),
    default="sentence",
    show_default=True,
    help="Between which a change may fall.",
)
@sensitivity_option
@click.option(
    "--prior",
    type=SHARE,
    default=0.5,
    show_default=True,
    help="The probability of a second writer before reading.",
)
@click.option(
    "--fast",
    is_flag=True,
    help="Go by style alone, which needs no backbone and finds fewer passages.",
)
@click.option(
    "--known",
    type=PATH,
    multiple=True,
    help="Earlier work by the writer: a file or a folder. For a class, a folder or .zip. "
    "Repeat it for more.",
)
@reference_option
@click.option(
    "--index", type=PATH, help="Name the authors who are in this index, along the text too."
)
@json_option
@click.option("--html", type=PATH, help="Write a report of all FILES to this file.")
@click.option(
    "-o",
    "--output",
    type=PATH,
    help="For a corpus: the file to write, or to go on with. For a class: its table, as CSV.",
)
@click.option(
    "--pages",
    "pupils",
    type=PATH,
    metavar="FOLDER",
    help="For a class: write a page for each pupil here, which names no other pupil.",
)
@click.option(
    "--ray",
    "address",
    is_flag=False,
    flag_value="local",
    metavar="[ADDRESS]",
    help="For a corpus: run on Ray Data, by default on this machine.",
)
@with_model_options
def analyze(
    files: tuple[Path, ...],
    known: tuple[Path, ...],
    index: Path | None,
    as_json: bool,
    html: Path | None,
    output: Path | None,
    pupils: Path | None,
    address: str | None,
    unit: str,
    sensitivity: float,
    prior: float,
    fast: bool,
    reference: Path | None,
    model_options: ModelOptions,
) -> None:
    """Show who wrote which part of each of FILES.

    They are text, Markdown, .docx, .odt, RTF, PDF, HTML, EPUB, TEI or .eml, or - for standard
    input. One .jsonl file with id, text and perhaps known is a corpus, and gets a line of JSON for
    each record. One folder or .zip is a class, and gets a table, with the strongest evidence first.
    """
    quieten_thread_pools()
    options = AnalysisOptions(
        unit=unit, sensitivity=sensitivity, prior=prior, fast=fast, reference=reference
    )
    if any(path.is_dir() or path.suffix.lower() == ".zip" for path in files):
        if len(files) > 1 or address:
            raise click.UsageError("a folder or a .zip goes alone, and without --ray")
        from styleseam.cli.classroom import analyze_class

        analyze_class(
            files[0],
            known,
            index,
            model_options,
            options,
            as_json=as_json,
            html=html,
            table=output,
            pupils=pupils,
        )
        return

    if pupils:
        _require_existing(files)
        raise click.UsageError("--pages is for a class, which is a folder or a .zip")
    is_corpus = any(path.suffix.lower() in (".jsonl", ".ndjson") for path in files)
    if is_corpus and (len(files) > 1 or html):
        raise click.UsageError("a .jsonl corpus goes alone, and without --html")
    if not is_corpus and (output or address):
        _require_existing(files)  # A mistyped folder is the likelier fault.
        raise click.UsageError(
            "--output and --ray are not for single files; to save this, use --html or --json > FILE"
        )
    known_files = [path for source in known for path in _known_files(source)]
    inputs = [path for path in (*files, *known_files, index, reference) if path]
    if html:
        atomic.require_output_file(html, inputs=inputs, mark=pages.MARK)
    elif output:
        atomic.require_output_file(output, inputs=inputs, mark=b"")
    if not is_corpus:
        _analyze_files(
            files, known_files, index, model_options, options, as_json=as_json, html=html
        )
        return

    earlier_work = [read_document(path) for path in known_files]

    from styleseam.cli.cluster import run_on_ray
    from styleseam.cli.corpus import Job, analyze_corpus

    job = Job(model_options, options, index, earlier_work)
    run = functools.partial(run_on_ray, job, address) if address else job.run_here
    analyze_corpus(files[0], output, job, run)


def _analyze_files(
    files: Sequence[Path],
    known_files: list[Path],
    index: Path | None,
    model_options: ModelOptions,
    options: AnalysisOptions,
    *,
    as_json: bool,
    html: Path | None,
) -> None:
    """Prints the analysis of each file that can be read, and writes one page for them all."""
    earlier_work = [read_document(path) for path in known_files]
    faults = Faults()
    readable = faults.read_each(_read_checked, files)
    first = next(readable, None)
    if not first:  # Bad files are refused before the model loads.
        raise click.exceptions.Exit(1)

    from styleseam.attribution.index import AuthorIndex
    from styleseam.detector import ChangeDetector
    from styleseam.report import provenance
    from styleseam.report.terminal import for_terminal

    to_report, to_analyze = itertools.tee(itertools.chain([first], readable))
    model = model_options.load()
    results = ChangeDetector(model).analyze_many(
        (document for _, document in to_analyze),
        index=AuthorIndex(index) if index else None,
        known=earlier_work,
        **asdict(options),
    )
    reports = []
    paths = [path for path in (*known_files, options.reference) if path]
    for result, (path, document) in zip(results, to_report, strict=True):
        for warning in result.warnings:
            log.warning("%s: %s", document.name, warning)
        if as_json:
            click.echo(json.dumps({"file": str(path), **asdict(result)}))
        else:
            click.echo(for_terminal(document.name, result))
        if html:
            warnings = tuple(pages.unplaced(warning, paths) for warning in result.warnings)
            record = provenance.of_file(path, document)
            reports.append((Path(document.name).name, replace(result, warnings=warnings), record))
    if html:
        from styleseam.report.html import render

        settings = asdict(options) | {"index": index, "known": known_files}
        atomic.write_text(html, render(reports, provenance.of_run(model, settings)))
        log.info("Wrote %s", html)
    faults.finish()


def _read_checked(path: Path) -> Document:
    return check_document(read_document(path), "sentence")


def _require_existing(files: Sequence[Path]) -> None:
    for path in files:
        if path != STDIN and not path.exists():
            raise StyleseamError(f"{path}: no such file or folder")


def _known_files(source: Path) -> list[Path]:
    """Returns the files of one --known, and refuses a folder that may hold several writers'."""
    if not source.is_dir():
        return [source]
    paths = sorted(layout.walk(source, TEXT_FILE_NAMES))
    if not paths:
        raise StyleseamError(f"{source}: holds no files; --known takes earlier work by the writer")
    folders = sorted({path.relative_to(source).parts[0] for path in paths if path.parent != source})
    if len(folders) > 1:
        example = shlex.quote(str(source / folders[0]))
        raise StyleseamError(
            f"{source}: its subfolders ({listing(folders)}) may be different writers'; name one, "
            f"as in --known {example}, and repeat --known for any more by that writer"
        )
    return paths
