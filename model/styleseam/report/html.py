"""The HTML report: one file, which runs nothing and requests nothing."""

import re
from collections.abc import Sequence

import jinja2

from styleseam.changes.analysis import Analysis
from styleseam.formats.document import Document
from styleseam.formats.units import paragraphs
from styleseam.report import wording


def render(analyses: Sequence[tuple[str, Analysis]]) -> str:
    """From each document's name and analysis."""
    loader = jinja2.PackageLoader("styleseam.report", ".")
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined)
    documents = [
        {
            "name": name,
            "analysis": analysis,
            "text": _unwrapped(analysis.text),
            "styles": {author: n % 6 for n, author in enumerate(dict.fromkeys(s.author for s in analysis.segments))},
            "changes": {boundary.offset: boundary for boundary in analysis.boundaries if boundary.change},
        }
        for name, analysis in analyses
    ]
    page = environment.get_template("report.html").render(documents=documents, wording=wording)
    return page.encode("utf-8", "replace").decode()  # a file's name may not be valid Unicode


def _unwrapped(text: str) -> str:
    """Line ends inside a paragraph become a space, so that it fits a phone. Every offset stays where it is."""
    parts, at = [], 0
    for start, end in paragraphs(Document.plain("the text", text)):
        parts += [text[at:start], re.sub(r"\s+", lambda gap: " ".ljust(len(gap[0]), "\0"), text[start:end])]
        at = end
    return "".join([*parts, text[at:]])
