"""The HTML report: one file, which runs nothing and requests nothing."""

from collections.abc import Mapping, Sequence

import jinja2

from styleseam.report import runs, wording
from styleseam.segmentation.analysis import Analysis

TINTS = 6


def render(analyses: Sequence[tuple[str, Analysis, Mapping[str, str]]], record: Mapping[str, str]) -> str:
    """From each document's name, analysis and record, and the record of the run."""
    loader = jinja2.PackageLoader("styleseam.report", ".")
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined)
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
    page = environment.get_template("report.html").render(documents=documents, wording=wording, is_edge=runs.is_edge)
    return page.encode("utf-8", "replace").decode()  # a file's name may not be valid Unicode


def _tints(analysis: Analysis) -> dict[str, int]:
    authors = [
        *(segment.author for segment in analysis.segments),
        *(wording.named(w.attribution) for w in analysis.rolling),
    ]
    return {author: number % TINTS for number, author in enumerate(dict.fromkeys(authors))}
