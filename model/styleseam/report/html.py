"""The HTML report: one file, which runs nothing and requests nothing."""

from collections.abc import Mapping, Sequence

from styleseam.classroom.survey import Survey
from styleseam.report import classroom, pages, runs, wording
from styleseam.segmentation.analysis import Analysis

TINTS = 6


def render(
    analyses: Sequence[tuple[str, Analysis, Mapping[str, str]]],
    record: Mapping[str, str],
    overview: tuple[str, Survey] | None = None,
) -> str:
    """From each document's name, analysis and record, and the record of the run. A class has a name and a survey."""
    documents = [
        {
            "name": name,
            "analysis": analysis,
            "runs": runs.by_segment(analysis),
            "tints": _tints(analysis),
            "record": {**own, **record},
        }
        for name, analysis, own in analyses
    ]
    title, survey = overview or (", ".join(name for name, *_ in analyses), None)
    words = {"wording": wording, "classroom": classroom, "is_edge": runs.is_edge}
    return pages.render("report.html", title=title, survey=survey, documents=documents, **words)


def _tints(analysis: Analysis) -> dict[str, int]:
    authors = [
        *(segment.author for segment in analysis.segments),
        *(wording.named(w.attribution) for w in analysis.rolling),
    ]
    return {author: number % TINTS for number, author in enumerate(dict.fromkeys(authors))}
