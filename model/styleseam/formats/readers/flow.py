"""Turns a tree of markup into paragraphs. A format only says what each of its elements is."""

import html.entities
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from lxml import etree

from styleseam.formats.document import Part

Element = Any
# These two are characters that XML cannot hold.
LOOSE = "\x01"  # white space that may collapse
GLUE = "\x02"  # a place where a word goes on, across any white space


class Role(NamedTuple):
    """Says what an element is.

    One with a `reason` that ends no paragraph is an aside, such as a note in mid-sentence.
    """

    starts: bool = False  # a paragraph
    ends: bool = False
    reason: str | None = None
    text: str | None = None  # stands in place of all that the element holds
    after: str = ""


INLINE = Role()
NOTHING = Role(text="")
LINE_BREAK = Role(text="\n")


def block(reason: str | None = None) -> Role:
    """Makes the role of an element that stands apart from the paragraphs around it."""
    return Role(starts=True, ends=True, reason=reason)


def aside(reason: str) -> Role:
    """Makes the role of an element that is passed over, and cuts no paragraph."""
    return Role(reason=reason)


def tag(element: Element) -> str:
    """Returns an element's name without its namespace, which differs between versions."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def attributes(element: Element | None) -> dict[str, str]:
    """Returns an element's attributes, under their names without a namespace."""
    if element is None:
        return {}
    return {name.rpartition("}")[2]: value for name, value in element.items()}


@dataclass
class Paragraph:
    """Holds a paragraph while it is read. Its asides wait until it ends, to cut no sentence."""

    pieces: list[str] = field(default_factory=list)
    asides: list[Part] = field(default_factory=list)

    def end(self, reason: str | None) -> list[Part]:
        """Returns the paragraph and its asides, and starts afresh."""
        text = re.sub(f"{LOOSE}+", LOOSE, "".join(self.pieces))
        text = re.sub(f"{LOOSE}?(?:{GLUE}|(\n)){LOOSE}?", r"\1", text)
        text = text.replace(LOOSE, " ").strip()
        parts = [(text, reason), *self.asides] if text else self.asides
        self.pieces = []
        self.asides = []
        return parts


def paragraphs(
    root: Element, role_of: Callable[[Element], Role], *, bare_text: bool = True
) -> Iterator[Part]:
    """Yields a tree's paragraphs, each with the reason to pass it over, if there is one.

    The outermost reason holds for all that is inside. Without `bare_text`, only a role's `text`
    is read.
    """
    reading = [Paragraph()]  # the body's paragraph, and then the asides that are open in it
    opened = [(INLINE, INLINE.reason)]  # each open element's role, and the reason that holds in it

    def add(text: str | None) -> None:
        if text and bare_text:
            reading[-1].pieces.append(re.sub(r"[ \t\r\n\f]+", LOOSE, text))

    def end(reason: str | None) -> list[Part]:
        parts = reading[-1].end(reason) if reading[-1].pieces or reading[-1].asides else []
        if len(reading) == 1:
            return parts
        reading[0].asides += parts
        return []

    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if event == "start":
            role = role_of(element) if tag(element) else _entity(element)
            _, outer = opened[-1]
            opened.append((role, outer or role.reason))
            if role.starts:
                yield from end(outer)
            if role.reason and not role.ends:
                reading.append(Paragraph())
            if role.text is None:
                add(element.text)
            else:
                reading[-1].pieces.append(role.text)
                walk.skip_subtree()
        else:
            role, reason = opened.pop()
            if role.ends or role.reason:
                yield from end(reason)
            if role.reason and not role.ends:
                reading.pop()
            if role.after:
                reading[-1].pieces.append(role.after)
            if element is not root:
                add(element.tail)
    yield from end(None)


def _entity(element: Element) -> Role:
    """Expands HTML's names for characters. What a file declares for itself is never expanded."""
    if element.tag is not etree.Entity:
        return NOTHING
    return Role(text=html.entities.html5.get(f"{element.name};", ""))
