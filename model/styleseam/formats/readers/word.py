"""Reads a .docx, transitional or strict, with tracked changes accepted."""

from collections.abc import Iterable, Iterator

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
from styleseam.formats.readers.markup import Archive, entity_warnings, linked
from styleseam.formats.readers.styles import first, inherited, points, reason_for
from styleseam.formats.readers.typeset import Indents

ROLES = {
    **dict.fromkeys(["del", "moveFrom", "pPr", "rPr", "sdtPr", "tblPr", "tcPr", "rt"], NOTHING),
    **dict.fromkeys(["br", "cr"], LINE_BREAK),
    **dict.fromkeys(["tab", "ptab"], Role(text="\t")),
    "noBreakHyphen": Role(text="-"),
    "oMath": aside("formula"),
    **dict.fromkeys(["footnotes", "endnotes"], block("note")),
    **dict.fromkeys(["hdr", "ftr"], block("page furniture")),
    "comments": block("comment"),
}
OTHER_PARTS = ("footnotes", "endnotes", "comments", "header", "footer")
ON = ("on", "1", "true")
STRICT_SIDES = {"start": "left", "end": "right"}


def read_docx(archive: Archive) -> Document:
    """Reads the body, and after it the notes, comments, headers and footers."""
    main = dict(_links(archive, "")).get("officeDocument", "word/document.xml")
    root = archive.xml(main)
    if tag(root) != "document":
        raise ValueError("a spreadsheet or a presentation")
    links = sorted(set(_links(archive, main)))
    dialect = _Word(
        style for kind, path in links if kind == "styles" for style in archive.xml(path)
    )
    paragraphs = office.paragraphs(_with_deleted_marks_joined(root), dialect)
    for wanted in OTHER_PARTS:
        for kind, path in links:
            if kind == wanted:
                paragraphs += office.paragraphs(
                    _with_deleted_marks_joined(archive.xml(path)), dialect
                )
    warnings = []
    if root.find(".//{*}altChunk") is not None:
        warnings.append("has another document embedded in it, which was not read")
    return Document.joined(archive.name, boxes.parts(paragraphs), warnings + entity_warnings(root))


def _links(archive: Archive, source: str) -> Iterator[tuple[str, str]]:
    """Yields the kind and target of each link from a part to another part that is there."""
    folder, _, file = source.rpartition("/")
    listing = f"{folder}/_rels/{file}.rels".lstrip("/")
    if listing not in archive:
        return
    for link in archive.xml(listing):
        path = linked(source, link.get("Target", ""))
        if link.get("TargetMode") != "External" and path in archive:
            yield link.get("Type", "").rpartition("/")[2], path


def _with_deleted_marks_joined(root: Element) -> Element:
    """Moves the content of each paragraph whose mark was deleted into the next paragraph."""
    carried: dict[Element, list[Element]] = {}
    marks = root.iterfind(".//{*}p/{*}pPr/{*}rPr/*")
    paragraphs = (
        mark.getparent().getparent().getparent()
        for mark in marks
        if tag(mark) in ("del", "moveFrom")
    )
    for paragraph in dict.fromkeys(paragraphs):
        following = next(paragraph.itersiblings("{*}p"), None)
        if following is not None:
            carried[following] = carried.pop(paragraph, [])
            carried[following] += [child for child in paragraph if tag(child) != "pPr"]
    for paragraph, content in carried.items():
        paragraph[:0] = content
    return root


def _child(element: Element, path: str) -> Element | None:
    for name in path.split("/"):
        element = next(element.iterchildren("{*}" + name), None)
        if element is None:
            break
    return element


def _value(element: Element, path: str) -> str | None:
    """Returns the value of a property. One that is there without a value is on."""
    found = _child(element, path)
    return None if found is None else attributes(found).get("val", "on")


def _indentation(element: Element) -> dict[str, str]:
    """Returns the indents and the list that a paragraph or a style sets for itself."""
    given = {
        STRICT_SIDES.get(side, side): length
        for side, length in attributes(_child(element, "pPr/ind")).items()
    }
    if "firstLine" in given:
        given.setdefault("hanging", "0")
    if number := _value(element, "pPr/numPr/numId"):
        given["list"] = number
    return given


class _Word:
    """What the elements of a .docx mean, under its styles."""

    bare_text = False

    def __init__(self, elements: Iterable[Element]) -> None:
        styles = {
            attributes(style).get("styleId", ""): style
            for style in elements
            if tag(style) == "style"
        }
        parents = {
            key: parent for key, style in styles.items() if (parent := _value(style, "basedOn"))
        }
        names = {key: _value(style, "name") or key for key, style in styles.items()}
        hidden = {key: _value(style, "rPr/vanish") for key, style in styles.items()}
        indentation = {key: _indentation(style) for key, style in styles.items()}
        self._reasons: dict[str, str | None] = {}
        self._hidden: dict[str, str | None] = {}
        self._indentation: dict[str, dict[str, str]] = {}
        for key in filter(None, styles):
            lineage = [ancestor for ancestor in inherited(key, parents) if ancestor in styles]
            self._reasons[key] = first(reason_for(names[ancestor]) for ancestor in lineage)
            self._hidden[key] = first(hidden[ancestor] for ancestor in lineage)
            self._indentation[key] = {}
            for ancestor in reversed(lineage):
                self._indentation[key] |= indentation[ancestor]
            # Word gives this style to an item's further paragraphs too, which have no number.
            if names[key].lower().startswith("list"):
                self._indentation[key]["list"] = "on"
            if (
                attributes(styles[key]).get("default") in ON
                and attributes(styles[key]).get("type") == "paragraph"
            ):
                self._indentation[""] = self._indentation[key]
        self._paragraph_style = ""  # of the paragraph that is being read

    def role(self, element: Element) -> Role:
        name = tag(element)
        if name == "t":
            return Role(text=element.text or "")
        if name == "r":
            return aside("hidden text") if self._is_hidden(element) else INLINE
        if name == "p":
            style = _value(element, "pPr/pStyle") or ""
            self._paragraph_style = style
            return block(self._reasons[style] if style in self._reasons else reason_for(style))
        if name == "sdt" and _value(element, "sdtPr/showingPlcHdr") in ON:
            return NOTHING  # A form's control that was left empty shows the form's own prompt.
        if name == "Fallback":  # It says the same again, for older programs.
            return NOTHING if element.getparent().find("{*}Choice//{*}t") is not None else INLINE
        return ROLES.get(name, INLINE)

    def indents(self, paragraph: Element) -> Indents:
        style = _value(paragraph, "pPr/pStyle") or ""
        given = self._indentation.get(style, {}) | _indentation(paragraph)
        return Indents(
            left=points(given.get("left", "")),
            right=points(given.get("right", "")),
            in_list=given.get("list", "0") != "0" or points(given.get("hanging", "")) > 0,
        )

    def is_text_box(self, element: Element) -> bool:
        return tag(element) == "txbxContent"

    def _is_hidden(self, run: Element) -> bool:
        by_style = self._hidden.get(_value(run, "rPr/rStyle") or "") or self._hidden.get(
            self._paragraph_style
        )
        return (_value(run, "rPr/vanish") or by_style) in ON
