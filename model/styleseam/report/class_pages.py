"""The page of a whole class, and the page of one pupil.

A submission's report is the same in both. It names no other pupil, so that it can be passed on.
"""

import base64
import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from markupsafe import Markup

from styleseam.classroom import names
from styleseam.classroom.rows import Row
from styleseam.classroom.survey import Survey
from styleseam.errors import StyleseamError
from styleseam.finding import COPY
from styleseam.formats.document import Span
from styleseam.report import class_words, html, pages, provenance
from styleseam.segmentation.analysis import KNOWN, MACHINE_AUTHOR, Analysis
from styleseam.segmentation.naming import is_letter, letters

ANOTHER_PUPIL = "another pupil's text"
CONTEXT = 80  # characters that are shown on each side of a shared passage
MOST_COPIES = 100  # that are shown side by side
LONGEST_FILE_NAME = 60  # characters


def class_page(survey: Survey) -> str:
    """Returns the teacher's page, which holds every pupil's page too."""
    record = _record(survey)
    reports = {
        row.submission.name: _report(row, survey, record) for row in survey.rows if row.analysis
    }
    by_writer = defaultdict(list)
    for row in survey.rows:
        if row.analysis:
            by_writer[row.submission.writer].append(row)
    saved = {}
    for writer, rows in by_writer.items():
        if survey.question.index:
            page = pupil_page(survey, writer)
        else:
            page = _alone(
                writer, {row.submission.name: reports[row.submission.name] for row in rows}
            )
        saved[writer] = base64.b64encode(page.encode()).decode()
    return pages.render(
        "classroom.html",
        survey=survey,
        record=record,
        reports=reports,
        saved=saved,
        file_names=page_names(survey.roll.writers),
        words=class_words,
        anchor=_anchor,
        in_context=_in_context,
        most_copies=MOST_COPIES,
    )


def pupil_page(survey: Survey, writer: str) -> str:
    """Returns the reports on one pupil's submissions, as a page that can be passed on."""
    record = _record(survey)
    reports = {}
    for row in survey.rows:
        if row.analysis and row.submission.writer == writer:
            if survey.question.index:
                row = replace(row, analysis=_without_names(row.analysis, writer))
            reports[row.submission.name] = _report(row, survey, record)
    if not reports:
        raise StyleseamError(f"{writer}: has no submission that could be read, and so no page")
    return _alone(writer, reports)


def page_names(writers: Iterable[str]) -> dict[str, str]:
    """Returns a file name for each pupil's page, which any system allows and no other pupil has."""
    file_names = {}
    taken = set()
    for writer in sorted(writers):
        stem = re.sub(r"[^\w -]+", "_", writer)[:LONGEST_FILE_NAME].strip()
        name = f"{stem} report.html"
        if name.casefold() in taken:
            name = f"{stem} report {_anchor(writer)}.html"
        taken.add(name.casefold())
        file_names[writer] = name
    return file_names


def _alone(writer: str, reports: dict[str, Markup]) -> str:
    return pages.render(
        "pupil.html", writer=writer, reports=reports, anchor=_anchor, title=class_words.title
    )


def _report(row: Row, survey: Survey, record: dict[str, str]) -> Markup:
    """Returns the report on one submission."""
    assert row.analysis
    submission = row.submission
    facts = {
        "SHA-256 of the file": submission.sha256 or "",
        "Earlier work": ", ".join(work.name for work in submission.earlier) or "none",
    }
    # The author that a file names may be another pupil.
    dates = class_words.facts(replace(submission.properties, author=None, last_saved_by=None))
    if dates:
        facts["The file's own dates, which are no evidence"] = dates
    findings = [
        replace(finding, subject=ANOTHER_PUPIL) if finding.question == COPY else finding
        for finding in row.findings
    ]
    report = pages.render(
        "submission.html",
        id=_anchor(submission.name),
        document=html.prepared(submission.name, row.analysis, facts | record),
        row=row,
        findings=findings,
        about_reference=class_words.pupils_reference(row, survey),
        shared=_merged([span for copy in row.copies for span in copy.first_spans]),
        **html.HELPERS,
    )
    return Markup(report)


def _without_names(analysis: Analysis, writer: str) -> Analysis:
    """Gives letters to the authors whom an index named, for they may be other pupils."""
    authors = dict.fromkeys(segment.author for segment in analysis.segments)
    unused = letters(taken=authors)
    renamed = {}
    for author in authors:
        is_nameless = is_letter(author) or re.fullmatch(rf"{KNOWN}|{MACHINE_AUTHOR}( \d+)?", author)
        is_own = names.split(author) == names.split(writer)
        renamed[author] = author if is_nameless or is_own else next(unused)
    segments = [replace(each, author=renamed[each.author]) for each in analysis.segments]
    return replace(analysis, segments=tuple(segments), rolling=())


def _merged(spans: Sequence[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            start, earlier_end = merged.pop()
            end = max(end, earlier_end)
        merged.append((start, end))
    return merged


def _in_context(text: str, span: Span) -> tuple[str, str, str]:
    """Returns the whole words before a passage, the passage, and those after it."""
    start, end = span
    before = text[max(0, start - CONTEXT) : start]
    after = text[end : end + CONTEXT]
    if start > CONTEXT:
        before = "… " + before.partition(" ")[2]
    if end + CONTEXT < len(text):
        after = after.rpartition(" ")[0] + " …"
    return before, text[start:end], after


def _anchor(name: str) -> str:
    """Returns an id for a name. A number would tell the pupil their place in the ranking."""
    return "s" + hashlib.sha256(name.encode("utf-8", "surrogatepass")).hexdigest()[:10]


def _record(survey: Survey) -> dict[str, str]:
    question = survey.question
    reference = question.reference
    settings = {
        "unit": question.unit,
        "sensitivity": question.sensitivity,
        "prior": question.prior,
        "fast": question.fast,
        "reference": reference if isinstance(reference, Path) else reference is not None,
        "index": question.index is not None,
    }
    if survey.is_own_reference:
        settings["reference"] = "the class"
    return provenance.of_run(survey.model, settings, survey.made)
