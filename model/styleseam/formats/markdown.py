"""Finds the prose in Markdown."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from styleseam.formats.document import Document, Marked

LINE_END = re.compile(r"\r\n?|\n")  # as the parser counts lines
FRONT_MATTER = re.compile(r"---[ \t]*\r?\n[\w-]+:.*?\n(?:---|\.\.\.)[ \t]*(?=\r?\n|\Z)", re.DOTALL)
REASONS = {
    "paragraph_open": None,
    "heading_open": "heading",
    "blockquote_open": "quotation",
    "table_open": "table",
    "fence": "code",
    "code_block": "code",
}


def read_markdown(name: str, text: str) -> Document:
    return Document.marked(name, text, _spans(text))


def _spans(text: str) -> Iterator[Marked]:
    """A block quotation is somebody else's words by its own admission, so it is left out too."""
    starts = [0, *(match.end() for match in LINE_END.finditer(text)), len(text)]
    at = front.end() if (front := FRONT_MATTER.match(text)) else 0
    yield 0, at, "front matter"
    spaced = text.replace("\xa0", " ")  # some keyboards type a no-break space after #
    for token in MarkdownIt().enable("table").disable("inline").parse(spaced):
        if token.type in REASONS and token.map and starts[token.map[0]] >= at:
            yield at, starts[token.map[0]], "markup"
            yield starts[token.map[0]], (at := starts[token.map[1]]), REASONS[token.type]
    yield at, len(text), "markup"
