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
    r"(?:---[ \t]*[\r\n]+[\w-]+:.*?[\r\n](?:---|\.\.\.)"
    r"|\+\+\+[\r\n].*?[\r\n]\+\+\+)[ \t]*(?![^\r\n])",
    re.DOTALL,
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
    """Reads Markdown. The document's text is the source, so offsets hold in the file."""
    return Document.marked(name, text, _spans(name, text))


def _spans(name: str, text: str) -> Iterator[Marked]:
    front_matter = FRONT_MATTER.match(text)
    covered = front_matter.end() if front_matter else 0
    yield 0, covered, "front matter"

    line_starts = [covered, *(match.end() for match in LINE_END.finditer(text, covered)), len(text)]
    source = text[covered:].replace("\xa0", " ")  # some keyboards type a no-break space after #
    for token in _parser().parse(source):
        if token.type == "list_item_open" and token.level > 2 * DEEPEST_LIST:
            # The parser would drop the rest.
            raise StyleseamError(
                f"{name}: has a list nested deeper than the limit of {DEEPEST_LIST} levels"
            )
        if token.type not in REASONS or not token.map:
            continue
        start, end = (line_starts[line] for line in token.map)
        if start >= covered:
            yield covered, start, "markup"
            yield start, end, "note" if NOTE.match(text, start) else REASONS[token.type]
            covered = end
    yield covered, len(text), "markup"


def _parser() -> MarkdownIt:
    """Makes a parser that finds blocks, and does not look inside them."""
    parser = MarkdownIt(options_update={"maxNesting": 2 * DEEPEST_LIST + 3})
    parser.enable("table").disable("inline")
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    parser.block.ruler.at("blockquote", _quotation, {"alt": interrupts})
    return parser


def _quotation(state: StateBlock, first: int, limit: int, silent: bool) -> bool:
    """Finds a block quotation's end. The parser's own rule reads far ahead, which is quadratic."""

    def content(line: int) -> tuple[int, int]:
        return state.bMarks[line] + state.tShift[line], state.eMarks[line]

    def is_marked(line: int) -> bool:
        return state.src.startswith(">", *content(line))

    def continues_paragraph(line: int) -> bool:
        if not QUOTED_PARAGRAPH.match(state.src, *content(line - 1)):
            return False
        return not any(
            ends(state, line, limit, True) for ends in state.md.block.ruler.getRules("blockquote")
        )

    if state.is_code_block(first) or not is_marked(first):
        return False
    if silent:
        return True
    line = first + 1
    while (
        line < limit and not state.isEmpty(line) and (is_marked(line) or continues_paragraph(line))
    ):
        line += 1
    token = state.push("quotation", "", 0)
    token.map = [first, line]
    state.line = line
    return True
