"""Reads TEI: the body of each text, as its author wrote it, without what its editors added."""

from functools import partial

from styleseam.formats.document import Document
from styleseam.formats.readers import fiction, flow
from styleseam.formats.readers.flow import (
    GLUE,
    INLINE,
    LOOSE,
    NOTHING,
    Element,
    Role,
    aside,
    block,
    tag,
)
from styleseam.formats.readers.markup import entity_warnings

ROOTS = ("TEI", "TEI.2", "teiCorpus", "teiCorpus.2")
ROLES = {
    **dict.fromkeys(
        ["p", "ab", "lg", "sp", "item", "list", "body", "opener", "closer", "salute"], block()
    ),
    **dict.fromkeys(
        ["head", "trailer", "speaker", "byline", "dateline", "signed", "argument"], block("heading")
    ),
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
DIVISIONS = {
    "notes": "note",
    "titlepage": "front matter",
    "contents": "contents",
    "bibliography": "references",
}
# Of two readings, the author's own spelling and abbreviations, but not the printer's errors.
YIELDS_TO = {"sic": "corr", "reg": "orig", "expan": "abbr", "rdg": "lem"}
PARTS_OF_A_LETTER = ("opener", "closer", "salute", "signed", "postscript", "floatingText")
NOTE_MARKS = " \n[]()*†‡0123456789"


def read_tei(name: str, root: Element) -> Document:
    """Reads a TEI text or corpus."""
    role = partial(_role, is_fiction=_is_fiction(root))
    return Document.joined(name, flow.paragraphs(root, role), entity_warnings(root))


def _is_fiction(root: Element) -> bool:
    """Tells whether the header calls the text fiction, or is that of an ELTeC novel."""
    if any("eltec" in str(element.tag) for element in root.iterfind(".//{*}textDesc/*")):
        return True
    subjects = ["".join(element.itertext()) for element in root.iterfind(".//{*}textClass//*")]
    subjects += [element.get("type", "") for element in root.iterfind(".//{*}text")]
    return fiction.is_fiction(subjects)


def _role(element: Element, *, is_fiction: bool) -> Role:
    name = tag(element)
    if name.startswith("div"):
        return block(DIVISIONS.get(element.get("type", "").lower()))
    if name in ("lb", "pb", "cb"):
        if element.get("break") == "no":
            return Role(text=GLUE)
        return Role(text=LOOSE) if name == "lb" else NOTHING
    if name in YIELDS_TO and tag(element.getparent()) in ("choice", "app"):
        return NOTHING if _yields(element) else INLINE
    if name == "label" and _stands_apart(element):
        return block("heading")
    if name in ("quote", "cit") and _stands_apart(element):
        return block() if _is_authors_own(element, is_fiction) else block("quotation")
    if name in ("w", "pc") and element.get("join") in ("left", "right", "both"):
        left = "" if element.get("join") == "right" else GLUE
        right = "" if element.get("join") == "left" else GLUE
        return Role(text=left + "".join(element.itertext()).strip() + right)
    if name == "ref" and not len(element) and not (element.text or "").strip(NOTE_MARKS):
        return aside("note")
    return ROLES.get(name, INLINE)


def _yields(reading: Element) -> bool:
    """Tells whether another reading beside this one is preferred."""
    name = tag(reading)
    if name == "rdg" and reading.getprevious() is not None:
        return True
    neighbours = (reading.getprevious(), reading.getnext())
    return any(
        neighbour is not None and tag(neighbour) == YIELDS_TO[name] for neighbour in neighbours
    )


def _stands_apart(element: Element) -> bool:
    """Tells a block from words inside a paragraph."""
    if tag(element.getparent()).startswith(("div", "body")):
        return True
    return any(tag(child) in ("p", "l", "lg") for child in element)


def _is_authors_own(quote: Element, is_fiction: bool) -> bool:
    """Tells a character's letter from a quotation, which names its source or is verse."""
    children = {tag(child) for child in quote}
    if tag(quote) == "cit" or quote.get("source") or "bibl" in children:
        return False
    if fiction.is_letter(f"{quote.get('type', '')} {quote.get('rend', '')}"):
        return True
    if children.intersection(PARTS_OF_A_LETTER):
        return True
    return is_fiction and not children.intersection(("l", "lg"))
