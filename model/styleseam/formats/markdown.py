"""Finds the prose in Markdown."""

import re

from markdown_it import MarkdownIt

from styleseam.formats.document import Document

LINE_END = re.compile(r"\r\n?|\n")  # as the parser counts lines
FRONT_MATTER = re.compile(r"---[ \t]*\r?\n[\w-]+:.*?\n(?:---|\.\.\.)[ \t]*(?=\r?\n|\Z)", re.DOTALL)


def read_markdown(name: str, text: str) -> Document:
    """A block quotation is somebody else's words by its own admission, so it is left out too."""
    starts = [0, *(match.end() for match in LINE_END.finditer(text)), len(text)]
    front = FRONT_MATTER.match(text)
    blocks, quoted = [], 0
    spaced = text.replace("\xa0", " ")  # some keyboards type a no-break space after #
    for token in MarkdownIt().enable("table").disable("inline").parse(spaced):
        if token.tag == "blockquote":
            quoted += token.nesting
        elif token.type == "paragraph_open" and token.map and not quoted:
            start, end = (starts[line] for line in token.map)
            if not front or start >= front.end():
                blocks.append((start, end))
    return Document(name, text, tuple(blocks))
