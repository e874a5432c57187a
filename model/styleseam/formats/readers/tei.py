"""Reads TEI: the body of each text, as its author wrote it, without what its editors added."""

from styleseam.formats.document import Document
from styleseam.formats.readers import flow
from styleseam.formats.readers.flow import GLUE, INLINE, LOOSE, NOTHING, Element, Role, aside, block, tag
from styleseam.formats.readers.markup import entity_warnings

ROOTS = ("TEI", "TEI.2", "teiCorpus", "teiCorpus.2")
ROLES = {
    **dict.fromkeys(["p", "ab", "lg", "sp", "item", "list", "body", "opener", "closer", "salute"], block()),
    **dict.fromkeys(["head", "trailer", "speaker", "byline", "dateline", "signed", "argument"], block("heading")),
    **dict.fromkeys(["teiHeader", "standOff", "facsimile", "sourceDoc"], block("header")),
    **dict.fromkeys(["front", "titlePage", "castList"], block("front matter")),
    **dict.fromkeys(["del", "gap", "binaryObject", "index"], NOTHING),
    **dict.fromkeys(["eg", "egXML"], block("code")),
    "back": block("back matter"),
    "epigraph": block("quotation"),
    "table": block("table"),
    "listBibl": block("references"),
    "note": aside("note"),
    "fw": aside("page furniture"),
    "figure": aside("caption"),
    "formula": aside("formula"),
    "stage": aside("stage direction"),
    "l": Role(after="\n"),
    "space": Role(text=LOOSE),
}
DIVISIONS = {"notes": "note", "titlepage": "front matter", "contents": "contents", "bibliography": "references"}
# Of two readings, the author's own spelling and abbreviations, but not the printer's errors.
YIELDS_TO = {"sic": "corr", "reg": "orig", "expan": "abbr", "rdg": "lem"}


def read_tei(name: str, root: Element) -> Document:
    return Document.joined(name, flow.paragraphs(root, _role), entity_warnings(root))


def _role(element: Element) -> Role:
    name, parent = tag(element), element.getparent()
    if name.startswith("div"):
        return block(DIVISIONS.get(element.get("type", "").lower()))
    if name in ("lb", "pb", "cb"):
        return Role(text=GLUE if element.get("break") == "no" else LOOSE if name == "lb" else "")
    if name in YIELDS_TO and tag(parent) in ("choice", "app"):
        beside = (each for each in (element.getprevious(), element.getnext()) if each is not None)
        later = name == "rdg" and element.getprevious() is not None
        return NOTHING if later or YIELDS_TO[name] in map(tag, beside) else INLINE
    if name in ("quote", "cit", "label") and (tag(parent).startswith(("div", "body")) or _holds_blocks(element)):
        return block("heading" if name == "label" else "quotation")
    if name in ("w", "pc") and element.get("join") in ("left", "right", "both"):
        left, right = (GLUE * (element.get("join") in (side, "both")) for side in ("left", "right"))
        return Role(text=left + "".join(element.itertext()).strip() + right)
    if name == "ref" and (element.text or "").strip(" \n[]()*†‡0123456789") == "" and not len(element):
        return aside("note")
    return ROLES.get(name, INLINE)


def _holds_blocks(element: Element) -> bool:
    return any(tag(child) in ("p", "l", "lg") for child in element)
