"""The HTML report: one file, which runs nothing and requests nothing."""

from collections.abc import Mapping, Sequence

from styleseam.classroom.survey import Survey
from styleseam.report import advice, classroom, fragments, habits, pages, plot, wording
from styleseam.segmentation.analysis import Analysis

TINTS = 6  # for people. The next one is a machine's.


def render(
    analyses: Sequence[tuple[str, Analysis, Mapping[str, str]]],
    record: Mapping[str, str],
    overview: tuple[str, Survey] | None = None,
) -> str:
    """Returns the report on some documents.

    `analyses` has each document's name, analysis and record, and `record` is that of the run. For a
    class, `overview` has its name and its survey.
    """
    documents = [
        {
            "name": name,
            "analysis": analysis,
            "fragments": fragments.by_segment(analysis),
            "tints": _tints(analysis),
            "record": {**document_record, **record},
        }
        for name, analysis, document_record in analyses
    ]
    survey = None
    if overview:
        title, survey = overview
    else:
        title = ", ".join(name for name, _, _ in analyses)
    return pages.render(
        "report.html",
        title=title,
        survey=survey,
        documents=documents,
        wording=wording,
        advice=advice,
        habits=habits,
        plot=plot,
        classroom=classroom,
        is_edge=fragments.is_edge,
    )


def _tints(analysis: Analysis) -> dict[str, int]:
    """Numbers the authors' colours, in the order in which the authors appear."""
    authors = [segment.author for segment in analysis.segments]
    authors += [wording.named(window.attribution) for window in analysis.rolling]
    tints = {author: number % TINTS for number, author in enumerate(dict.fromkeys(authors))}
    return tints | {author: TINTS for author in tints if wording.is_machine(author, analysis)}
