"""Reads HTML, be it a page, a chapter of an EPUB or the body of a mail."""

import re

from styleseam.formats.document import Document, Part
from styleseam.formats.readers import flow, html_body
from styleseam.formats.readers.flow import LINE_BREAK, NOTHING, Element, Role, block
from styleseam.formats.readers.html_body import Reasons
from styleseam.formats.readers.html_marks import DELETED, reason_for
from styleseam.formats.readers.html_tree import parse_html

SIGNS_OF_CODE = re.compile(r"[{}<>=\[\]\\|$#+]|\w[(_.]\w")
BLOCK = re.compile(
    r"address|article|aside|blockquote|body|caption|center|d[dlt]|details|dialog|div|fieldset"
    r"|figcaption|figure|footer|form|h[1-6r]|header|hgroup|li|main|menu|nav|[ou]l|p|pre"
    r"|section|summary|t[dhr]|table|title"
)
LETTER_SHARE = 0.9  # a quotation that is so much of a chapter is the chapter
NOT_A_LETTER = re.compile(r"epigraph|verse|poem|song", re.IGNORECASE)


def read_html(name: str, text: str) -> Document:
    """Reads a web page: what a browser shows of it, less its surroundings and readers' replies."""
    root = parse_html(name, text)
    reasons = _reasons(root)
    html_body.settle(root, reasons)
    return Document.joined(name, _paragraphs(root, reasons))


def chapter_paragraphs(name: str, text: str, *, is_fiction: bool) -> list[Part]:
    """Reads a chapter of a book. What a novel sets off as a quotation is a character's letter."""
    root = parse_html(name, text)
    reasons = _reasons(root)
    whole = _length(root)
    for quotation in root.xpath("//blockquote[not(ancestor::blockquote)]"):
        if reasons.get(quotation) != "quotation" or not _may_be_letter(quotation):
            continue
        if is_fiction or _length(quotation) >= max(LETTER_SHARE * whole, 5 * html_body.LEAST_PROSE):
            del reasons[quotation]
    return _paragraphs(root, reasons)


def mail_paragraphs(name: str, text: str) -> list[Part]:
    """Reads the body of a mail. Every table is taken for layout, as it mostly is in mail."""
    root = parse_html(name, text)
    reasons = {element: reason for element, reason in _reasons(root).items() if reason != "table"}
    return _paragraphs(root, reasons)


def _reasons(root: Element) -> Reasons:
    return {element: reason for element in root.iter() if (reason := reason_for(element))}


def _length(element: Element) -> int:
    return sum(len(text.strip()) for text in element.itertext())


def _may_be_letter(quotation: Element) -> bool:
    """Tells whether a block quotation is prose that names no source."""
    labels = f"{quotation.get('class', '')} {quotation.get('epub-type', '')}"
    return not NOT_A_LETTER.search(labels) and quotation.find("cite") is None


def _paragraphs(root: Element, reasons: Reasons) -> list[Part]:
    def role(element: Element) -> Role:
        reason = reasons.get(element)
        if reason == DELETED:
            return NOTHING
        if element.tag == "br":
            return LINE_BREAK
        if element.tag == "pre":
            return _preformatted(element, reason)
        return block(reason) if BLOCK.fullmatch(element.tag) else Role(reason=reason)

    return list(flow.paragraphs(root, role))


def _preformatted(element: Element, reason: str | None) -> Role:
    """Keeps the lines of a <pre>, which may hold code or a plain text."""
    for line_break in element.iter("br"):
        line_break.text = "\n"
    text = "".join(element.itertext())
    is_code = element.find("code") is not None or 10 * len(SIGNS_OF_CODE.findall(text)) > len(
        text.split()
    )
    if is_code and not reason:
        reason = "code"
    return Role(starts=True, ends=True, reason=reason, text=text)
