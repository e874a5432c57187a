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
from styleseam.cli.runtime import (
    SHARE,
    model_options,
    quieten_thread_pools,
    reference_option,
    sensitivity_option,
)
from styleseam.console import PATH, Command, Faults, json_option, listing
from styleseam.errors import StyleseamError
from styleseam.formats import layout
from styleseam.formats.corpus import TEXTS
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
    help="Earlier work by the writer: a file or a folder. For a class, a folder by names. Repeat it for more.",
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
    known: tuple[Path, ...],
    index: Path | None,
    as_json: bool,
    html: Path | None,
    output: Path | None,
    address: str | None,
    **loading: Any,
) -> None:
    """Show who wrote which part of each of FILES.

    They are text, Markdown, .docx, .odt, RTF, PDF, HTML, EPUB, TEI or .eml, or - for standard input. One .jsonl file
    with id, text and perhaps known is a corpus, and gets a line of JSON for each record. One folder is a class, and
    gets a table, with the strongest evidence first.
    """
    quieten_thread_pools()
    asking = {
        name: loading.pop(name) for name in ("unit", "sensitivity", "prior", "fast", "reference")
    }
    if any(path.is_dir() for path in files):
        if len(files) > 1 or address:
            raise click.UsageError("a folder goes alone, and without --ray")
        from styleseam.cli.classroom import analyze_class

        analyze_class(
            files[0], known, index, loading, asking, as_json=as_json, html=html, table=output
        )
        return
    is_corpus = any(path.suffix.lower() in (".jsonl", ".ndjson") for path in files)
    if is_corpus and (len(files) > 1 or html):
        raise click.UsageError("a .jsonl corpus goes alone, and without --html")
    if not is_corpus and (output or address):
        if missing := next((path for path in files if path != STDIN and not path.exists()), None):
            raise StyleseamError(f"{missing}: no such file or folder")
        raise click.UsageError(
            "--output and --ray are not for single files; to save this, use --html or --json > FILE"
        )
    earlier = [path for source in known for path in _known_files(source)]
    if target := html or output:
        inputs = [*files, *earlier, *filter(None, (index, asking["reference"]))]
        atomic.require_output_file(target, inputs=inputs, mark=pages.MARK if html else b"")
    written = [read_document(path) for path in earlier]
    if is_corpus:
        from styleseam.cli.cluster import run_on_ray
        from styleseam.cli.corpus import Job, analyze_corpus

        job = Job(loading, asking, index, written)
        analyze_corpus(
            files[0],
            output,
            job,
            functools.partial(run_on_ray, job, address) if address else job.run_here,
        )
        return

    faults = Faults()

    def read(path: Path) -> Document:
        return check_document(read_document(path), "sentence")

    readable = faults.surviving(read, files)
    if not (first := next(readable, None)):  # bad files are refused before the model loads
        raise click.exceptions.Exit(1)
    from styleseam.attribution.index import AuthorIndex
    from styleseam.detector import ChangeDetector
    from styleseam.model.loader import Model
    from styleseam.report import provenance, wording

    documents, copies = itertools.tee(itertools.chain([first], readable))
    model = Model.load(**loading)
    results = ChangeDetector(model).analyze_many(
        (document for _, document in copies),
        index=AuthorIndex(index) if index else None,
        known=written,
        **asking,
    )
    reported = []
    for result, (path, document) in zip(results, documents, strict=True):
        for warning in result.warnings:
            log.warning("%s: %s", document.name, warning)
        fields = {"file": str(path), **asdict(result)} if as_json else None
        click.echo(json.dumps(fields) if fields else wording.for_terminal(document.name, result))
        reported += (
            [(Path(document.name).name, result, provenance.of_file(path, document))] if html else []
        )
    if html:
        from styleseam.report.html import render

        atomic.write_text(
            html,
            render(reported, provenance.of_run(model, asking | {"index": index, "known": earlier})),
        )
        log.info("Wrote %s", html)
    faults.finish()


def _known_files(source: Path) -> list[Path]:
    if not source.is_dir():
        return [source]
    if not (paths := sorted(layout.walk(source, TEXTS))):
        raise StyleseamError(f"{source}: holds no files; --known takes earlier work by the writer")
    folders = sorted({path.relative_to(source).parts[0] for path in paths if path.parent != source})
    if len(folders) > 1:
        raise StyleseamError(
            f"{source}: its subfolders ({listing(folders)}) may be different writers'; name one, as in "
            f"--known {source / folders[0]}, and repeat --known for any more by that writer"
        )
    return paths
