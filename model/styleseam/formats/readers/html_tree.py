"""Parses HTML as a browser does, into the kind of tree that `flow` reads."""

import re

from lxml import etree
from selectolax.lexbor import LexborHTMLParser, LexborNode

from styleseam.errors import StyleseamError
from styleseam.formats.readers.flow import Element
from styleseam.formats.readers.markup import QUIET, TOO_MUCH

DEEPEST = 2048  # libxml2's limit too
UNSEEN = {
    *("script", "style", "template", "svg", "iframe", "select", "datalist", "rt", "rp", "xml"),
    *("annotation", "annotation-xml", "noembed", "noframes", "audio", "video", "canvas"),
}
ATTRIBUTES = {
    "class": "class",
    "id": "id",
    "role": "role",
    "style": "style",
    "href": "href",
    "hidden": "hidden",
}
ATTRIBUTES |= {"itemprop": "itemprop", "epub:type": "epub-type"}  # lxml allows no colon in a name
NAME = re.compile(r"[a-z][a-z0-9]*")
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# XHTML's `<title/>` and `<script/>` are empty. In HTML they would swallow the page.
SELF_CLOSING = re.compile(r"<(?!br\b)([a-z][\w:-]*+)((?:\s[^<>]*)?)/>", re.IGNORECASE)
CLOSING_PAGE = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
STRUCK_CLASS = re.compile(r"(?:^|\})\s*+\.([\w-]++)\s*+\{(?=[^{}]*line-through)")
STRIKING_TAGS = ("del", "s", "strike")


def parse_html(name: str, text: str) -> Element:
    """Returns the page's elements and text, without comments, scripts and what is never shown.

    What is struck out, by a tag or by the page's style sheet, gets the attribute `struck`.
    """
    text = SELF_CLOSING.sub(r"<\1\2></\1>", text)
    data = CLOSING_PAGE.sub("", text).encode("utf-8", "replace")
    _check_depth(name, data)
    page = LexborHTMLParser(data)
    root = _copy(name, page.root) if page.root else etree.Element("html")

    struck_classes = {
        label for sheet in page.css("style") for label in STRUCK_CLASS.findall(sheet.text())
    }
    striking_tags = {tag for tag in STRIKING_TAGS if _is_always_closed(tag, text)}
    for element in root.iter():
        is_styled = "line-through" in element.get("style", "")
        has_class = not struck_classes.isdisjoint(element.get("class", "").split())
        if element.tag in striking_tags or is_styled or has_class:
            element.set("struck", "")
    return root


def _is_always_closed(tag: str, text: str) -> bool:
    """Tells whether a tag can be trusted. One left open runs through the rest of the page."""
    opened = len(re.findall(rf"<{tag}[\s>]", text, re.IGNORECASE))
    return opened <= len(re.findall(rf"</{tag}[\s>]", text, re.IGNORECASE))


def _check_depth(name: str, data: bytes) -> None:
    """Refuses deep nesting in linear time. The HTML5 algorithm is quadratic in the depth."""
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, **QUIET)
    etree.fromstring(data, parser)
    if parser.error_log.filter_types(TOO_MUCH):
        raise _too_deep(name)


def _too_deep(name: str) -> StyleseamError:
    return StyleseamError(
        f"{name}: nested deeper than the limit of {DEEPEST:,} levels; save it as .txt"
    )


def _copy(name: str, source: LexborNode) -> Element:
    builder = etree.TreeBuilder()
    builder.start("html", {})
    opened = [("html", source.iter(include_text=True))]
    while opened:
        tag, children = opened[-1]
        node = next(children, None)
        if node is None:
            builder.end(tag)
            opened.pop()
        elif node.is_text_node:
            builder.data(NOT_IN_XML.sub(" ", node.text_content or ""))
        elif node.is_element_node and node.tag not in UNSEEN:
            if len(opened) > DEEPEST:
                raise _too_deep(name)
            tag = node.tag if node.tag and NAME.fullmatch(node.tag) else "span"
            builder.start(tag, _attributes(node))
            opened.append((tag, node.iter(include_text=True)))
    return builder.close()


def _attributes(node: LexborNode) -> dict[str, str]:
    return {
        ATTRIBUTES[key]: NOT_IN_XML.sub(" ", value or "")
        for key, value in node.attributes.items()
        if key in ATTRIBUTES
    }
