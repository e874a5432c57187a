"""Reads a .docx, transitional or strict, with tracked changes accepted."""

import itertools
from collections.abc import Iterator

from styleseam.formats.document import Document
from styleseam.formats.readers import flow
from styleseam.formats.readers.flow import INLINE, LINE_BREAK, NOTHING, Element, Role, aside, attributes, block, tag
from styleseam.formats.readers.markup import Archive, entity_warnings, linked
from styleseam.formats.readers.styles import inherited, reason_for

ROLES = {
    **dict.fromkeys(["del", "moveFrom", "pPr", "rPr", "sdtPr", "rt"], NOTHING),
    **dict.fromkeys(["br", "cr"], LINE_BREAK),
    **dict.fromkeys(["tab", "ptab"], Role(text="\t")),
    "noBreakHyphen": Role(text="-"),
    "tbl": block("table"),
    "txbxContent": aside("text box"),
    "oMath": aside("formula"),
    **dict.fromkeys(["footnotes", "endnotes"], block("note")),
    **dict.fromkeys(["hdr", "ftr"], block("page furniture")),
    "comments": block("comment"),
}
OTHER_PARTS = ("footnotes", "endnotes", "comments", "header", "footer")


def read_docx(archive: Archive) -> Document:
    main = dict(_links(archive, "")).get("officeDocument", "word/document.xml")
    root, links = archive.xml(main), sorted(set(_links(archive, main)))
    if tag(root) != "document":
        raise ValueError("a spreadsheet or a presentation")
    styles = _Styles([style for kind, path in links if kind == "styles" for style in archive.xml(path)])
    others = (archive.xml(path) for wanted in OTHER_PARTS for kind, path in links if kind == wanted)
    parts = (p for each in itertools.chain([root], others) for p in flow.paragraphs(each, styles.role, bare_text=False))
    embedded = ["has another document embedded in it, which was not read"] * (root.find(".//{*}altChunk") is not None)
    return Document.joined(archive.name, parts, embedded + entity_warnings(root))


def _links(archive: Archive, source: str) -> Iterator[tuple[str, str]]:
    """Each link's kind and target. One that leads outside, or to nothing, is no fault in the text."""
    folder, _, file = source.rpartition("/")
    if (listing := f"{folder}/_rels/{file}.rels".lstrip("/")) in archive:
        for link in archive.xml(listing):
            if link.get("TargetMode") != "External" and (path := linked(source, link.get("Target", ""))) in archive:
                yield link.get("Type", "").rpartition("/")[2], path


def _value(element: Element, path: str) -> str | None:
    """A property that is there without a value is on."""
    found = element.find("{*}" + path.replace("/", "/{*}"))
    return None if found is None else attributes(found).get("val", "on")


class _Styles:
    def __init__(self, elements: list[Element]) -> None:
        styles = {attributes(style).get("styleId", ""): style for style in elements if tag(style) == "style"}
        parents = {key: parent for key, style in styles.items() if (parent := _value(style, "basedOn"))}
        names = {key: _value(style, "name") or key for key, style in styles.items()}
        hidden = {key: _value(style, "rPr/vanish") for key, style in styles.items()}
        lines = {key: [each for each in inherited(key, parents) if each in styles] for key in styles if key}
        self._reasons = {k: next(filter(None, (reason_for(names[s]) for s in v)), None) for k, v in lines.items()}
        self._hidden = {k: next(filter(None, map(hidden.get, v)), None) for k, v in lines.items()}
        self._paragraph = ""  # the style of the one that is being read

    def role(self, element: Element) -> Role:
        name = tag(element)
        if name == "t":
            return Role(text=element.text or "")
        if name == "r":
            by_style = self._hidden.get(_value(element, "rPr/rStyle") or "") or self._hidden.get(self._paragraph)
            return (
                aside("hidden text") if (_value(element, "rPr/vanish") or by_style) in ("on", "1", "true") else INLINE
            )
        if name == "p":
            self._paragraph = style = _value(element, "pPr/pStyle") or ""
            if _value(element, "pPr/rPr/del") or _value(element, "pPr/rPr/moveFrom"):
                return INLINE  # its paragraph mark was deleted, so it runs on into the next
            return Role(ends=True, reason=self._reasons[style] if style in self._reasons else reason_for(style))
        if name == "Fallback":  # the same again, for older programs
            return NOTHING if element.getparent().find("{*}Choice//{*}t") is not None else INLINE
        return ROLES.get(name, INLINE)
