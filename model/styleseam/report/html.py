"""The HTML report: one file, which runs nothing and requests nothing."""

from collections.abc import Mapping, Sequence

from styleseam.report import advice, fragments, habits, pages, plot, wording
from styleseam.segmentation.analysis import Analysis

TINTS = 6  # for people. The next one is a machine's.
# What `document.html` calls
HELPERS = {
    "wording": wording,
    "advice": advice,
    "habits": habits,
    "plot": plot,
    "is_edge": fragments.is_edge,
}


def render(
    analyses: Sequence[tuple[str, Analysis, Mapping[str, str]]], record: Mapping[str, str]
) -> str:
    """Returns the report on some documents.

    `analyses` has each document's name, analysis and record, and `record` is that of the run.
    """
    documents = [prepared(name, analysis, {**own, **record}) for name, analysis, own in analyses]
    title = ", ".join(name for name, _, _ in analyses)
    return pages.render("report.html", title=title, documents=documents, **HELPERS)


def prepared(name: str, analysis: Analysis, record: Mapping[str, str]) -> dict[str, object]:
    """Returns the `document` that `document.html` shows."""
    return {
        "name": name,
        "analysis": analysis,
        "fragments": fragments.by_segment(analysis),
        "tints": _tints(analysis),
        "record": record,
    }


def _tints(analysis: Analysis) -> dict[str, int]:
    """Numbers the authors' colours, in the order in which the authors appear."""
    authors = [segment.author for segment in analysis.segments]
    authors += [wording.named(window.attribution) for window in analysis.rolling]
    tints = {author: number % TINTS for number, author in enumerate(dict.fromkeys(authors))}
    return tints | {author: TINTS for author in tints if wording.is_machine(author, analysis)}
