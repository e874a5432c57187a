"""Reads an .odt, or the same as one XML file (.fodt), with tracked changes accepted."""

import re
from collections.abc import Iterator

from styleseam.errors import StyleseamError
from styleseam.formats.document import Document
from styleseam.formats.readers import boxes, office
from styleseam.formats.readers.flow import (
    INLINE,
    LINE_BREAK,
    NOTHING,
    Element,
    Role,
    aside,
    attributes,
    block,
    tag,
)
from styleseam.formats.readers.markup import Archive, entity_warnings
from styleseam.formats.readers.styles import first, inherited, points, reason_for
from styleseam.formats.readers.typeset import Box, Indents, TypesetParagraph

MANIFEST = "META-INF/manifest.xml"
ROLES = {
    **dict.fromkeys(
        ["tracked-changes", "binary-data", "note-citation", "number", "ruby-text", "forms"], NOTHING
    ),
    **dict.fromkeys(["creator", "creator-initials"], NOTHING),  # of a comment
    **dict.fromkeys(
        ["table-of-content", "alphabetical-index", "illustration-index", "table-index"],
        block("contents"),
    ),
    **dict.fromkeys(["hidden-text", "hidden-paragraph"], aside("hidden text")),
    "h": block("heading"),
    "bibliography": block("references"),
    "master-styles": block("page furniture"),
    "note": aside("note"),
    "annotation": aside("comment"),
    "line-break": LINE_BREAK,
    "tab": Role(text="\t"),
    "s": Role(text=" "),
}
# Every shape and frame is in one of these namespaces, whatever its name.
DRAWINGS = (
    "{urn:oasis:names:tc:opendocument:xmlns:drawing:",
    "{urn:oasis:names:tc:opendocument:xmlns:dr3d:",
)
ESCAPED_CHARACTER = re.compile(r"_[0-9a-f]{2}_")  # in the name of a style


def read_odt(archive: Archive) -> Document:
    """Reads a zipped OpenDocument text."""
    if MANIFEST in archive and archive.xml(MANIFEST).find(".//{*}encryption-data") is not None:
        raise StyleseamError(
            f"{archive.name}: the document is encrypted; save a copy without the password"
        )
    shared = [archive.xml("styles.xml")] if "styles.xml" in archive else []
    return read_trees(archive.name, [*shared, archive.xml("content.xml")])


def read_trees(name: str, roots: list[Element]) -> Document:
    """Reads the body, which is in the last of `roots`, and then the headers and footers."""
    body = roots[-1].find("{*}body/{*}text")
    if body is None:
        raise StyleseamError(
            f"{name}: an OpenDocument file, but not a text; save it as .odt or .txt"
        )
    dialect = _OpenDocument(roots)
    paragraphs = office.paragraphs(body, dialect)
    paragraphs += _form_answers(body)
    for root in roots:
        for margins in root.iterfind("{*}master-styles"):
            paragraphs += office.paragraphs(margins, dialect)
    return Document.joined(name, boxes.parts(paragraphs), entity_warnings(body))


def _form_answers(body: Element) -> Iterator[TypesetParagraph]:
    """Yields what was typed into a form's text areas, which is stored apart from the text."""
    for area in body.iterfind("{*}forms//{*}textarea"):
        box = Box("text box")
        for line in attributes(area).get("current-value", "").splitlines():
            if line.strip():
                yield TypesetParagraph(line.strip(), box=box)


class _OpenDocument:
    """What the elements of an OpenDocument text mean, under its styles."""

    bare_text = True

    def __init__(self, roots: list[Element]) -> None:
        styles = {
            attributes(style).get("name", ""): style
            for root in roots
            for style in root.iter("{*}style")
        }
        self._parents = {}
        self._properties = {}
        for key, style in styles.items():
            if parent := attributes(style).get("parent-style-name"):
                self._parents[key] = parent
            of_text = attributes(style.find("{*}text-properties"))
            self._properties[key] = of_text | attributes(style.find("{*}paragraph-properties"))

    def role(self, element: Element) -> Role:
        name = tag(element)
        if name == "date":
            return NOTHING if tag(element.getparent()) == "annotation" else INLINE
        if name not in ("p", "span", "section"):
            return ROLES.get(name, INLINE)
        lineage = self._lineage(element)
        if (attributes(element).get("display") or self._property(lineage, "display")) == "none":
            return aside("hidden text") if name == "span" else block("hidden text")
        if name != "p":
            return INLINE
        return block(first(reason_for(ESCAPED_CHARACTER.sub(" ", style)) for style in lineage))

    def indents(self, paragraph: Element) -> Indents:
        lineage = self._lineage(paragraph)
        hangs = points(self._property(lineage, "text-indent")) < 0
        return Indents(
            left=points(self._property(lineage, "margin-left")),
            right=points(self._property(lineage, "margin-right")),
            in_list=hangs or tag(paragraph.getparent()) == "list-item",
        )

    def is_text_box(self, element: Element) -> bool:
        return isinstance(element.tag, str) and element.tag.startswith(DRAWINGS)

    def _lineage(self, element: Element) -> list[str]:
        return inherited(attributes(element).get("style-name", ""), self._parents)

    def _property(self, lineage: list[str], name: str) -> str:
        return first(self._properties.get(style, {}).get(name) for style in lineage) or ""
