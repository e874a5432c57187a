"""The jobs of `analyze`, `verify` and `attribute`, with those commands' default options."""

import io
import zipfile
from collections.abc import Iterator
from dataclasses import asdict, replace

from styleseam.app.orders import PUPILS, TABLE, Order
from styleseam.app.work import reporting
from styleseam.app.work.answer import Answer, read
from styleseam.attribution.index import AuthorIndex
from styleseam.classroom.progress import OnProgress, Progress, tracked
from styleseam.classroom.survey import Survey, survey
from styleseam.detector import ChangeDetector
from styleseam.errors import StyleseamError
from styleseam.formats.corpus import VISIBLE, read_corpus
from styleseam.formats.document import Document
from styleseam.formats.documents import read_document
from styleseam.formats.records import Report
from styleseam.formats.spreadsheet import as_csv
from styleseam.model.loader import Model
from styleseam.model.weights import SEGMENTATION
from styleseam.report import attribution, class_pages, classroom, html, provenance, verification
from styleseam.segmentation.question import Question
from styleseam.verifier import verifier_of

SHOWN_CANDIDATES = 5


def check_document(order: Order, model: Model, on_progress: OnProgress) -> Answer:
    """Analyses one document, against any earlier work."""
    (path,) = order.files("text")
    earlier = order.files("earlier")
    document = read(path)
    known = [read(each) for each in tracked(earlier, "Reading", len(earlier), on_progress)]
    question = _question(order, model)
    on_progress(Progress("Analysing", 0, 0))
    result = ChangeDetector(model).analyze(document, fast=question.fast, known=known)
    record = provenance.of_run(model, asdict(question) | {"known": earlier})
    page = html.render([(path.name, result, provenance.of_file(path, document))], record)
    return Answer(page, {"file": path.name, **asdict(result)})


def check_class(order: Order, model: Model, on_progress: OnProgress) -> Answer:
    """Analyses every submission of a class, as the user has matched them."""
    result = survey(order.roll(), model, _question(order, model), on_progress)
    pupils = _pupils_pages(result, on_progress)
    on_progress(Progress("Writing the class's page", 0, 0))
    return Answer(
        class_pages.class_page(result),
        classroom.for_program(result),
        {TABLE: classroom.for_spreadsheet(result), PUPILS: pupils},
    )


def check_pair(order: Order, model: Model, on_progress: OnProgress) -> Answer:
    """Weighs a text against one writer's."""
    paths = [*order.files("known"), *order.files("text")]
    documents = [read(path) for path in tracked(paths, "Reading", len(paths), on_progress)]
    *known, questioned = documents
    on_progress(Progress("Comparing", 0, 0))
    reference = order.source("reference") if order.entries("reference") else None
    result = verifier_of(model).verify(known, questioned, reference=reference)
    result = replace(result, warnings=tuple(map(order.unplaced, result.warnings)))
    described = [
        (path.name, provenance.of_file(path, document))
        for path, document in zip(paths, documents, strict=True)
    ]
    record = provenance.of_run(model, {"prior": result.prior, "reference": reference})
    return Answer(verification.page(result, described, record), asdict(result))


def attribute(order: Order, model: Model, on_progress: OnProgress) -> Answer:
    """Enrols the known texts in an index that lasts as long as the job, and asks it about one."""
    (path,) = order.files("text")
    index_path = order.folder / "temporary index"
    index = AuthorIndex(index_path, model=model.path)
    faults: list[StyleseamError] = []
    with reporting.warnings() as warnings:
        index.add(_known_texts(order, faults.append, on_progress))
    notes = (*map(str, faults), *warnings)
    if not index_path.exists() or len(index.authors()) < 2:
        cause = "fewer than two authors have a text that can be used"
        raise StyleseamError("; ".join([f"{order.folder / 'known'}: {cause}", *notes[:3]]))

    on_progress(Progress("Comparing", 0, 0))
    document = read(path)
    (result,) = index.attribute_many([document], top=SHOWN_CANDIDATES)
    section = attribution.Section.of(path, document, result)
    page = attribution.page([section], index_path, {"top": SHOWN_CANDIDATES, "style only": False})
    tables = {}
    if not result.not_judged:
        header = ["Author", "Probability, if it is one of them", "Chance that it is none of them"]
        rows = [
            [candidate.author, candidate.probability, result.none_probability]
            for candidate in result.candidates
        ]
        tables[TABLE] = as_csv(header, rows)
    return Answer(page, {"file": path.name, **asdict(result)}, tables, notes)


def _question(order: Order, model: Model) -> Question:
    """Returns what to ask of each document, once the backbone is here if that needs it.

    Fetched now, it fails before a class is read, and a cancelled download clears up after itself.
    """
    question = Question(fast=bool(order.values["fast"]))
    if not question.fast:
        model.backbone(model.part(SEGMENTATION)).folder()
    return question


def _pupils_pages(result: Survey, on_progress: OnProgress) -> bytes:
    """Returns a ZIP archive of the pages that `--pages` writes."""
    names = class_pages.page_names(result.roll.writers)
    writers = sorted({row.submission.writer for row in result.rows if row.analysis})
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for writer in tracked(writers, "Writing the pupils' pages", len(writers), on_progress):
            archive.writestr(names[writer], class_pages.pupil_page(result, writer))
    return buffer.getvalue()


def _known_texts(
    order: Order, report: Report, on_progress: OnProgress
) -> Iterator[tuple[str, Document]]:
    """Yields the texts of a table, or else the files under the names that the user gave them."""
    source = order.source("known")
    if not source.is_dir():
        on_progress(Progress("Reading", 0, 0))
        yield from read_corpus(source, report)
        return
    named = [(name, author) for name, author in order.authors("known").items() if author]
    for name, author in tracked(named, "Reading", len(named), on_progress):
        try:
            document = read_document(source / name)
        except StyleseamError as error:
            report(error)
            continue
        if VISIBLE.search(document.text):
            yield author, document
        else:
            report(StyleseamError(f"{document.name}: the text is empty"))
