"""Turns a tree of markup into paragraphs. A format only says what each of its elements is."""

import html.entities
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from lxml import etree

from styleseam.formats.document import Part

Element = Any
# Characters that XML cannot hold: white space that may collapse, and a place where a word goes on across it.
LOOSE, GLUE = "\x01", "\x02"


class Role(NamedTuple):
    """What an element is. One with a `reason` that ends no paragraph is an aside, such as a note in mid-sentence."""

    starts: bool = False  # a paragraph
    ends: bool = False
    reason: str | None = None
    text: str | None = None  # stands in place of all that the element holds
    after: str = ""


INLINE, NOTHING, LINE_BREAK = Role(), Role(text=""), Role(text="\n")


def block(reason: str | None = None) -> Role:
    return Role(True, True, reason)


def aside(reason: str) -> Role:
    return Role(reason=reason)


def tag(element: Element) -> str:
    """Without its namespace, which differs between versions of one format."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def attributes(element: Element | None) -> dict[str, str]:
    return {} if element is None else {name.rpartition("}")[2]: value for name, value in element.items()}


@dataclass
class Paragraph:
    """One that is being read. Its asides wait until it ends, so that they cut no sentence in two."""

    pieces: list[str] = field(default_factory=list)
    asides: list[Part] = field(default_factory=list)

    def end(self, reason: str | None) -> list[Part]:
        text = re.sub(f"{LOOSE}+", LOOSE, "".join(self.pieces))
        text = re.sub(f"{LOOSE}?(?:{GLUE}|(\n)){LOOSE}?", r"\1", text).replace(LOOSE, " ").strip()
        parts = [(text, reason)] * bool(text) + self.asides
        self.pieces, self.asides = [], []
        return parts


def paragraphs(root: Element, role_of: Callable[[Element], Role], *, bare_text: bool = True) -> Iterator[Part]:
    """The outermost reason holds for all that is inside. Without `bare_text`, only a role's `text` is read."""
    reading, opened = [Paragraph()], [(INLINE, INLINE.reason)]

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
            role, outer = role_of(element) if tag(element) else _entity(element), opened[-1][1]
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
            reading[-1].pieces += [role.after] * bool(role.after)
            add(None if element is root else element.tail)
    yield from end(None)


def _entity(element: Element) -> Role:
    """HTML's names for characters are known. What a file declares for itself is never expanded."""
    return Role(text=html.entities.html5.get(f"{element.name};", "")) if element.tag is etree.Entity else NOTHING
