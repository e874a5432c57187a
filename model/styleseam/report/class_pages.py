"""The page of a whole class, and the page of one pupil."""

from collections.abc import Sequence
from pathlib import Path

from styleseam.classroom.survey import Row, Survey
from styleseam.errors import StyleseamError
from styleseam.report import provenance
from styleseam.report.html import render
from styleseam.segmentation.analysis import Analysis


def class_page(survey: Survey) -> str:
    """Returns the page with the class's table, and a report of each submission that was read."""
    return render(_reports(survey.rows), _record(survey), (survey.roll.title, survey))


def pupil_page(survey: Survey, writer: str) -> str:
    """Returns the reports of one pupil's submissions, as a page that can be passed on."""
    reports = _reports([row for row in survey.rows if row.submission.writer == writer])
    if not reports:
        raise StyleseamError(f"{writer}: has no submission that could be read, and so no page")
    return render(reports, _record(survey))


def _reports(rows: Sequence[Row]) -> list[tuple[str, Analysis, dict[str, str]]]:
    reports = []
    for row in rows:
        submission = row.submission
        if row.analysis:
            earlier_names = ", ".join(earlier.name for earlier in submission.earlier)
            facts = {
                "SHA-256 of the file": submission.sha256 or "",
                "Earlier work": earlier_names or "none",
            }
            reports.append((submission.name, row.analysis, facts))
    return reports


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
    return provenance.of_run(survey.model, settings)
