"""Reads HTML, be it a page, a chapter of an EPUB or the body of a mail."""

import itertools
import re
from collections.abc import Iterator

from styleseam.formats.document import Document, Part
from styleseam.formats.readers import flow
from styleseam.formats.readers.flow import INLINE, LINE_BREAK, NOTHING, Element, Role, block
from styleseam.formats.readers.markup import parse_html

LONG_TEXT = 200  # characters; a table with so much in one run lays out a page, and holds no data
SIGNS_OF_CODE = re.compile(r"[{}<>=\[\]\\|$#+]|\w[(_.]\w")
HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
UNSEEN = {"script", "style", "template", "svg", "iframe", "select", "rt", "rp", "xml", "annotation"}
BLOCK = re.compile(
    r"address|article|aside|blockquote|body|caption|center|d[dlt]|details|dialog|div|fieldset|figcaption|figure|footer"
    r"|form|h[1-6r]|header|hgroup|li|main|menu|nav|[ou]l|p|pre|section|summary|t[dhr]|table|title"
)
BY_TAG = {
    "heading": "title h1 h2 h3 h4 h5 h6 hgroup summary",
    "quotation": "blockquote",
    "page furniture": "nav header footer aside menu dialog button textarea noscript",
    "caption": "figcaption",
    "formula": "math",
}
# Whole words of class, id, role and epub:type, as the standards, Gutenberg, wikis and mail programs use them.
BY_LABEL = {
    "note": "footnote footnotes endnote endnotes rearnote rearnotes noteref fnanchor sidenote transnote tnote",
    "page furniture": "pagenum pageno pagebreak navigation banner contentinfo complementary navbar navbox sidebar "
    "footer breadcrumb breadcrumbs mw-editsection headerlink",
    "contents": "toc loi landmarks page-list",
    "references": "bibliography references reflist",
    "licence": "pg-boilerplate copyright-page",
    "front matter": "titlepage halftitlepage imprint",
    "back matter": "colophon",
    "caption": "caption",
    "comment": "comments",
    "quotation": "epigraph gmail_quote yahoo_quoted moz-cite-prefix protonmail_quote",
    "signature": "gmail_signature moz-signature applemailsignature",
}
TAGS, LABELS = ({word: why for why, words in table.items() for word in words.split()} for table in (BY_TAG, BY_LABEL))


def read_html(name: str, text: str) -> Document:
    return Document.joined(name, html_paragraphs(name, text))


def html_paragraphs(name: str, text: str, *, tables: bool = True) -> Iterator[Part]:
    """Without `tables`, every table is taken for layout, as it mostly is in mail."""
    # Browsers show what follows the closing tags, and the parser would drop it.
    root = parse_html(name, re.sub(r"</(?:body|html)\s*>", "", text, flags=re.IGNORECASE))
    mains = root.xpath("//*[self::main or @role='main']")
    around = set(mains[0].iterancestors()) if len(mains) == 1 else set()

    def role(element: Element) -> Role:
        kind = element.tag
        if kind in UNSEEN:
            return NOTHING
        if kind == "br":
            return LINE_BREAK
        reason = None if element in around else _reason(element, tables)
        if element.getparent() in around and element not in around and element is not mains[0]:
            reason = reason or "page furniture"
        if kind == "pre":
            for each in element.iter("br"):
                each.text = "\n"
            inside = "".join(element.itertext())
            is_code = element.find("code") is not None or 10 * len(SIGNS_OF_CODE.findall(inside)) > len(inside.split())
            return Role(True, True, reason or ("code" if is_code else None), re.sub(r"\r\n?", "\n", inside))
        return block(reason) if BLOCK.fullmatch(kind) else Role(reason=reason) if reason else INLINE

    return flow.paragraphs(root, role)


def _reason(element: Element, tables: bool) -> str | None:
    kind, get = element.tag, element.get
    if get("hidden") is not None or HIDDEN.search(get("style", "")):
        return "hidden text"
    labels = f"{get('role', '')} {get('epub:type', '')}"
    if kind not in ("html", "body"):  # whose classes tell what the page has, and not what it is
        labels += f" {get('class', '')} {get('id', '') * (kind == 'div')}"
    if found := next(filter(None, (LABELS.get(word.removeprefix("doc-")) for word in labels.lower().split())), None):
        return found
    if kind == "table" and tables and get("role") != "presentation":
        longest = max((len(text.strip()) for text in itertools.islice(element.itertext(), 500)), default=0)
        return "table" if longest < LONG_TEXT or element.xpath("thead|tr[1]/th|tbody/tr[1]/th") else None
    if kind in ("sup", "a") and len(element) == 1 and {kind, element[0].tag} == {"sup", "a"} and not element.text:
        return "note"
    if kind == "li" and len(element) == 1 and element[0].get("href"):
        return None if (element.text or "").strip() or (element[0].tail or "").strip() else "page furniture"
    return TAGS.get(kind)
