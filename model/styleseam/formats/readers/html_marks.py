"""Says what each element of an HTML page claims to be, by its tag, its labels and its shape."""

import itertools
import re

from styleseam.formats.readers import fiction
from styleseam.formats.readers.flow import Element

DELETED = "deleted"
FURNITURE = "page furniture"
# A table with so many characters in one cell lays out a page, and holds no data.
LONG_CELL = 200
LONG_CELL_UNDER_HEADER = 1000
HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
BY_TAG = {
    "heading": "title h1 h2 h3 h4 h5 h6 hgroup summary",
    "quotation": "blockquote",
    FURNITURE: "nav header footer aside menu dialog button textarea noscript",
    "caption": "figcaption",
    "formula": "math",
}
# Whole words of class, id, role and epub:type, as the standards, Gutenberg, wikis, word processors
# and mail programs use them.
BY_LABEL = {
    "note": (
        "footnote footnotes endnote endnotes rearnote rearnotes noteref fnanchor sidenote "
        "transnote tnote msofootnotetext msofootnotereference msoendnotetext msoendnotereference "
        "sdfootnote sdfootnoteanc sdendnote"
    ),
    FURNITURE: (
        "pagenum pageno pagebreak navigation banner contentinfo complementary navbar navbox "
        "sidebar footer breadcrumb breadcrumbs mw-editsection headerlink"
    ),
    "contents": "toc loi landmarks page-list",
    "references": "bibliography references reflist",
    "licence": "pg-boilerplate copyright-page",
    "front matter": "titlepage halftitlepage imprint",
    "back matter": "colophon",
    "caption": "caption",
    "comment": "msocomtxt msocommenttext msocommentreference msocomanchor",
    "quotation": "epigraph gmail_quote yahoo_quoted moz-cite-prefix protonmail_quote",
    "signature": "gmail_signature moz-signature applemailsignature",
}
TAGS = {word: reason for reason, words in BY_TAG.items() for word in words.split()}
LABELS = {word: reason for reason, words in BY_LABEL.items() for word in words.split()}
# Google Docs marks a comment or a footnote only by the link back to its place.
BACK_LINKS = {"#cmnt_ref": "comment", "#ftnt_ref": "note"}

LABEL_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
REPLY_WORD = re.compile(
    r"comments?|comment(?:s?list|box|form|s?area)|replies|disqus|kommentare?|commentaires?"
    r"|comentarios?|reacties"
)
PLAIN_REPLIES = re.compile(
    r"(?:user|reader|post)?[-_]?comments?[-_]?(?:list|area|section|thread|box|body|text|item|\d+)?"
    r"|replies|disqus_thread",
    re.IGNORECASE,
)
# With one of these, a label tells of a post's state or subject, as in "has-comments".
STATE_WORDS = {
    "has",
    "with",
    "and",
    "no",
    "is",
    "open",
    "closed",
    "enabled",
    "disabled",
    "allow",
    "show",
    "on",
    "off",
}
STATE_WORDS |= {"tag", "category", "section", "tone", "type", "format"}
REPLY_HOLDERS = {
    "div",
    "section",
    "article",
    "aside",
    "details",
    "form",
    "ol",
    "ul",
    "li",
    "dl",
    "table",
    "tr",
    "td",
}


def reason_for(element: Element) -> str | None:
    """Returns the reason that an element gives to pass it over, if it gives one."""
    if element.get("struck") is not None:
        return DELETED
    if element.get("hidden") is not None or HIDDEN.search(element.get("style", "")):
        return "hidden text"
    for word in _labels(element).lower().split():
        if reason := LABELS.get(word.removeprefix("doc-")):
            return reason
    if element.tag == "blockquote" and fiction.is_letter(_labels(element)):
        return None
    return _reason_by_shape(element) or TAGS.get(element.tag)


def names_replies(element: Element) -> bool:
    """Tells whether an element's labels speak of readers' comments."""
    if element.tag not in REPLY_HOLDERS:
        return False
    for label in (
        f"{element.get('class', '')} {element.get('id', '')} {element.get('itemprop', '')}".split()
    ):
        words = [word.lower() for word in LABEL_WORD.findall(label)]
        if len(words) <= 4 and any(map(REPLY_WORD.fullmatch, words)) and not _tells_state(words):
            return True
    return False


def is_plainly_replies(element: Element) -> bool:
    """Tells a label such as "comment-list" from one that merely contains the word."""
    labels = f"{element.get('class', '')} {element.get('id', '')}".split()
    return any(PLAIN_REPLIES.fullmatch(label) for label in labels)


def _tells_state(words: list[str]) -> bool:
    if words[-1] == "section":  # "comment-section" holds comments, and "section-comment" opinions
        words = words[:-1]
    return not STATE_WORDS.isdisjoint(words)


def _labels(element: Element) -> str:
    names = ["role", "epub-type"]
    if element.tag not in ("html", "body"):  # their classes tell what the page has, not what it is
        names.append("class")
    if element.tag == "div":
        names.append("id")
    return " ".join(element.get(name, "") for name in names)


def _reason_by_shape(element: Element) -> str | None:
    if element.tag == "table":
        return "table" if _holds_data(element) else None
    if len(element) == 0:
        return None
    child = element[0]
    has_one_child = len(element) == 1
    if has_one_child and {element.tag, child.tag} == {"sup", "a"} and not element.text:
        return "note"
    if has_one_child and element.tag == "li" and child.get("href"):
        has_words = (element.text or "").strip() or (child.tail or "").strip()
        return None if has_words else FURNITURE
    if element.tag == "div" and child.tag == "p" and len(child):
        return BACK_LINKS.get(child[0].get("href", "").rstrip("0123456789"))
    return None


def _holds_data(table: Element) -> bool:
    if table.get("role") == "presentation":
        return False
    limit = LONG_CELL_UNDER_HEADER if table.xpath("thead|tbody/tr[1]/th") else LONG_CELL
    for cell in table.xpath("tbody/tr/td"):
        if sum(len(text.strip()) for text in itertools.islice(cell.itertext(), 500)) >= limit:
            return False
    return True
