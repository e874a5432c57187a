"""`styleseam analyze`."""

import functools
import itertools
import json
import logging
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from styleseam import atomic
from styleseam.cli.runtime import model_options, quieten_thread_pools, sensitivity_option
from styleseam.console import PATH, Command, Faults, json_option
from styleseam.formats.document import Document
from styleseam.formats.documents import read_document
from styleseam.formats.units import UNITS, check_document

log = logging.getLogger(__name__)
REPORT = rb'(?s).*<meta name="generator" content="styleseam">'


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
@click.option("--index", type=PATH, help="Name the authors who are in this index.")
@json_option
@click.option("--html", type=PATH, help="Write a report of all FILES to this file.")
@click.option("-o", "--output", type=PATH, help="For a corpus: the file to write, or to go on with.")
@click.option(
    "--ray",
    "address",
    is_flag=False,
    flag_value="local",
    metavar="[ADDRESS]",
    help="For a corpus: run on Ray Data, by default on this machine.",
)
@model_options
def analyze(
    files: tuple[Path, ...],
    unit: str,
    sensitivity: float,
    index: Path | None,
    as_json: bool,
    html: Path | None,
    output: Path | None,
    address: str | None,
    **loading: Any,
) -> None:
    """Show who wrote which part of each of FILES.

    They are text, Markdown, .docx, .odt, RTF, PDF, HTML, EPUB, TEI or .eml, or - for standard input. One .jsonl file
    with id and text is a corpus, and gets a line of JSON for each record.
    """
    quieten_thread_pools()
    is_corpus = any(path.suffix.lower() in (".jsonl", ".ndjson") for path in files)
    if is_corpus and (len(files) > 1 or html):
        raise click.UsageError("a .jsonl corpus goes alone, and without --html")
    if not is_corpus and (output or address):
        raise click.UsageError("--output and --ray are for a .jsonl corpus; to save this, use --html or --json > FILE")
    if target := html or output:
        atomic.require_output_file(target, inputs=[*files, *([index] if index else [])], mark=REPORT if html else b"")
    if is_corpus:
        from styleseam.cli.cluster import run_on_ray
        from styleseam.cli.corpus import Job, analyze_corpus

        job = Job(loading, unit, sensitivity, index)
        analyze_corpus(files[0], output, job, functools.partial(run_on_ray, job, address) if address else job.run_here)
        return

    faults = Faults()

    def read(path: Path) -> Document:
        return check_document(read_document(path), unit)

    readable = faults.surviving(read, files)
    if not (first := next(readable, None)):  # bad files are refused before the model loads
        raise click.exceptions.Exit(1)
    from styleseam import AuthorIndex, ChangeDetector
    from styleseam.report import wording

    documents, copies = itertools.tee(itertools.chain([first], readable))
    results = ChangeDetector.load(**loading).analyze_many(
        (document for _, document in copies),
        unit=unit,
        sensitivity=sensitivity,
        index=AuthorIndex(index) if index else None,
    )
    reported = []
    for result, (path, document) in zip(results, documents, strict=True):
        for warning in result.warnings:
            log.warning("%s: %s", document.name, warning)
        fields = {"file": str(path), **asdict(result)} if as_json else None
        click.echo(json.dumps(fields) if fields else wording.for_terminal(document.name, result))
        reported += [(Path(document.name).name, result)] * bool(html)
    if html:
        from styleseam.report.html import render

        atomic.write_text(html, render(reported))
        log.info("Wrote %s", html)
    faults.finish()
