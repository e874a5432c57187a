"""Finds the prose in Markdown."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from styleseam.errors import StyleseamError
from styleseam.formats.document import Document, Marked

DEEPEST_LIST = 50
LINE_END = re.compile(r"\r\n?|\n")  # as the parser counts lines
FRONT_MATTER = re.compile(
    r"(?:---[ \t]*[\r\n]+[\w-]+:.*?[\r\n](?:---|\.\.\.)|\+\+\+[\r\n].*?[\r\n]\+\+\+)[ \t]*(?![^\r\n])", re.DOTALL
)
QUOTED_PARAGRAPH = re.compile(r"[> \t]*+(?!#{1,6}\s|```|~~~)\S")
NOTE = re.compile(r"\[\^[^\]\s]{1,40}\]:")
REASONS = {
    "paragraph_open": None,
    "heading_open": "heading",
    "quotation": "quotation",
    "table_open": "table",
    "fence": "code",
    "code_block": "code",
}


def read_markdown(name: str, text: str) -> Document:
    return Document.marked(name, text, _spans(name, text))


def _spans(name: str, text: str) -> Iterator[Marked]:
    at = front.end() if (front := FRONT_MATTER.match(text)) else 0
    yield 0, at, "front matter"
    starts = [at, *(match.end() for match in LINE_END.finditer(text, at)), len(text)]
    parser = MarkdownIt(options_update={"maxNesting": 2 * DEEPEST_LIST + 3}).enable("table").disable("inline")
    parser.block.ruler.at("blockquote", _quotation, {"alt": ["paragraph", "reference", "blockquote", "list"]})
    for token in parser.parse(text[at:].replace("\xa0", " ")):  # some keyboards type a no-break space after #
        if token.type == "list_item_open" and token.level > 2 * DEEPEST_LIST:  # the parser would drop the rest
            raise StyleseamError(f"{name}: has a list nested deeper than the limit of {DEEPEST_LIST} levels")
        if token.type in REASONS and token.map and (start := starts[token.map[0]]) >= at:
            yield at, start, "markup"
            yield start, (at := starts[token.map[1]]), "note" if NOTE.match(text, start) else REASONS[token.type]
    yield at, len(text), "markup"


def _quotation(state: StateBlock, first: int, limit: int, silent: bool) -> bool:
    """Only finds a block quotation's end. The parser's own rule reads far ahead each time, which is quadratic."""

    def content(line: int) -> tuple[int, int]:
        return state.bMarks[line] + state.tShift[line], state.eMarks[line]

    if state.is_code_block(first) or not state.src.startswith(">", *content(first)):
        return False
    if not silent:
        line, enders = first + 1, state.md.block.ruler.getRules("blockquote")
        while line < limit and not state.isEmpty(line):
            if not state.src.startswith(">", *content(line)) and (  # a quoted paragraph may go on without the mark
                not QUOTED_PARAGRAPH.match(state.src, *content(line - 1))
                or any(ends(state, line, limit, True) for ends in enders)
            ):
                break
            line += 1
        state.push("quotation", "", 0).map, state.line = [first, line], line
    return True
