"""Reads an .odt, or the same as one XML file (.fodt), with tracked changes accepted."""

import re

from styleseam.errors import StyleseamError
from styleseam.formats.document import Document
from styleseam.formats.readers import flow
from styleseam.formats.readers.flow import INLINE, LINE_BREAK, NOTHING, Element, Role, aside, attributes, block, tag
from styleseam.formats.readers.markup import Archive, entity_warnings
from styleseam.formats.readers.styles import inherited, reason_for

MANIFEST = "META-INF/manifest.xml"
ROLES = {
    **dict.fromkeys(["tracked-changes", "binary-data", "note-citation", "number", "ruby-text", "forms"], NOTHING),
    **dict.fromkeys(["creator", "creator-initials", "date"], NOTHING),  # of a comment
    **dict.fromkeys(["table-of-content", "alphabetical-index", "illustration-index", "table-index"], block("contents")),
    **dict.fromkeys(["frame", "custom-shape"], aside("text box")),
    **dict.fromkeys(["hidden-text", "hidden-paragraph"], aside("hidden text")),
    "h": block("heading"),
    "table": block("table"),
    "bibliography": block("references"),
    "master-styles": block("page furniture"),
    "note": aside("note"),
    "annotation": aside("comment"),
    "line-break": LINE_BREAK,
    "tab": Role(text="\t"),
    "s": Role(text=" "),
}


def read_odt(archive: Archive) -> Document:
    if MANIFEST in archive and archive.xml(MANIFEST).find(".//{*}encryption-data") is not None:
        raise StyleseamError(f"{archive.name}: the document is encrypted; save a copy without the password")
    shared = [archive.xml("styles.xml")] if "styles.xml" in archive else []
    return read_trees(archive.name, [*shared, archive.xml("content.xml")])


def read_trees(name: str, roots: list[Element]) -> Document:
    """The body is in the last."""
    if (body := roots[-1].find("{*}body/{*}text")) is None:
        raise StyleseamError(f"{name}: an OpenDocument file, but not a text; save it as .odt or .txt")
    styles = {attributes(style).get("name", ""): style for root in roots for style in root.iter("{*}style")}
    parents = {key: parent for key, style in styles.items() if (parent := attributes(style).get("parent-style-name"))}
    shown = {key: attributes(style.find("{*}text-properties")).get("display") for key, style in styles.items()}

    def role(element: Element) -> Role:
        kind, given = tag(element), attributes(element)
        if kind == "date" and tag(element.getparent()) != "annotation":
            return INLINE
        if kind not in ("p", "span", "section"):
            return ROLES.get(kind, INLINE)
        line = inherited(given.get("style-name", ""), parents)
        if (given.get("display") or next(filter(None, map(shown.get, line)), None)) == "none":
            return aside("hidden text") if kind == "span" else block("hidden text")
        reasons = (reason_for(re.sub(r"_[0-9a-f]{2}_", " ", style)) for style in line)
        return block(next(filter(None, reasons), None)) if kind == "p" else INLINE

    margins = [each for root in roots for each in root.iterfind("{*}master-styles")]
    parts = (part for each in [body, *margins] for part in flow.paragraphs(each, role))
    return Document.joined(name, parts, entity_warnings(body))
