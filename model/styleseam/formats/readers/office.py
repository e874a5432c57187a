"""Walks the XML of a word processor's document, through its tables and text boxes."""

from collections.abc import Iterator
from typing import Protocol

from styleseam.formats.readers import flow
from styleseam.formats.readers.flow import NOTHING, Element, Role, tag
from styleseam.formats.readers.typeset import Box, Indents, TypesetParagraph

PARAGRAPHS = {"p", "h"}
ROWS = {"tr", "table-row"}
CELLS = {"tc", "table-cell"}


class Dialect(Protocol):
    """What the elements of one format mean."""

    bare_text: bool  # Text may stand directly in a paragraph.

    def role(self, element: Element) -> Role: ...

    def indents(self, paragraph: Element) -> Indents: ...

    def is_text_box(self, element: Element) -> bool: ...


def paragraphs(root: Element, dialect: Dialect) -> list[TypesetParagraph]:
    """Returns the paragraphs in order. A text box follows the paragraph that it is anchored in."""
    found: list[TypesetParagraph] = []

    def visit(element: Element, reason: str | None, box: Box | None, row: object) -> None:
        name = tag(element)
        if name in PARAGRAPHS:
            text_boxes: list[Element] = []
            indents = dialect.indents(element)
            for text, own_reason in _parts(element, dialect, text_boxes):
                found.append(TypesetParagraph(text, reason or own_reason, indents, box))
            for text_box in text_boxes:
                visit(text_box, reason or _reason_around(text_box, element, dialect), box, row)
            return
        role = dialect.role(element)
        if not name or role.text is not None:
            return
        reason = reason or role.reason
        if name in ROWS:
            row = object()
        elif name in CELLS and not reason:
            box = Box("table", row)
        elif dialect.is_text_box(element) and not reason:
            box = Box("text box")
        for child in element:
            visit(child, reason, box, row)

    visit(root, None, None, None)
    return found


def _parts(
    paragraph: Element, dialect: Dialect, text_boxes: list[Element]
) -> Iterator[tuple[str, str | None]]:
    """Reads a paragraph and its notes, and adds its text boxes to `text_boxes` unread."""

    def role(element: Element) -> Role:
        if dialect.is_text_box(element):
            text_boxes.append(element)
            return NOTHING
        return dialect.role(element)

    return flow.paragraphs(paragraph, role, bare_text=dialect.bare_text)


def _reason_around(text_box: Element, paragraph: Element, dialect: Dialect) -> str | None:
    """Returns the reason of the note or hidden text, if any, that holds a paragraph's text box."""
    for ancestor in text_box.iterancestors():
        if ancestor is paragraph:
            break
        if reason := dialect.role(ancestor).reason:
            return reason
    return None
