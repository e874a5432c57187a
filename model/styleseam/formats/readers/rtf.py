"""Reads RTF, with tracked changes accepted.

striprtf decodes the text, but knows no paragraph styles, keeps deleted and hidden words, and drops notes. So the file
is first rewritten, with a marker wherever the kind of text changes, and the decoded text is cut at the markers.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from striprtf.striprtf import rtf_to_text

from styleseam.errors import StyleseamError
from styleseam.formats.document import Document, Part
from styleseam.formats.readers.flow import Paragraph
from styleseam.formats.readers.styles import reason_for
from styleseam.formats.text import decode

DEEPEST = 256
TOKEN = re.compile(r"(?:\\\*\s?)?\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'..|\\.|[{}]|[^\\{}]+", re.DOTALL)
STYLE = re.compile(r"\{\\s(\d+)(?!\d)(?:[^{};]|\{[^{}]*\}){0,2000}?(?<=[ }\n])([^\\{};\n]{1,200});")
MARKER = re.compile("\x01([a-z ]*)([\x02\x03])")  # the text that follows is of this kind; a paragraph of this kind ends
ASIDES = {"footnote": "note", "annotation": "comment", "shptxt": "text box"} | {
    margin + side: "page furniture" for margin in ("header", "footer") for side in ("", "l", "r", "f")
}
UNREAD = {"pict", "objdata", "themedata", "datastore", "fonttbl", "listtext", "sp", "shprslt", "fldinst"}
UNWRAPPED = {"field", "shp", "shpinst"}  # striprtf would add a link's address, and skip a shape's text
PARAGRAPH_ENDS = {"par", "sect", "cell", "nestcell", "\\\n", "\\\r"}


@dataclass(frozen=True)
class _State:
    aside: str = ""
    deleted: bool = False
    hidden: bool = False
    unread: bool = False
    paragraph: str = ""

    @property
    def kind(self) -> str:
        return "deleted" if self.deleted else self.aside or "hidden text" * self.hidden


def read_rtf(name: str, data: bytes) -> Document:
    source = data.decode("latin-1") if b"\0" in data and data.startswith(b"{") else decode(data, name)
    try:
        text = rtf_to_text("".join(_marked(name, source)), errors="replace")
    except (ValueError, TypeError, LookupError, OverflowError) as error:
        raise _damaged(name) from error
    return Document.joined(name, _parts(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")))


def _damaged(name: str) -> StyleseamError:
    return StyleseamError(f"{name}: a damaged RTF file, or one that is cut short; open it and save it again")


def _marked(name: str, source: str) -> Iterator[str]:
    if not source.lstrip().startswith("{\\rtf"):
        raise _damaged(name)
    styles = {number: reason_for(style) or "" for number, style in STYLE.findall(source)}
    stack, state, at, font = list[_State](), _State(), source.index("{"), "0"
    while token := TOKEN.match(source, at):
        at, word, number, before = token.end(), token[1] or token[0] * (token[0][0] in "\\{}"), token[2], state
        if word == "{":
            stack.append(state)
            if len(stack) > DEEPEST:
                raise StyleseamError(f"{name}: nested deeper than the limit of {DEEPEST} levels; save it as .txt")
        elif word == "}":
            if len(stack) == 1:
                yield f"\x01{state.paragraph}\x03}}"
                return
            state = stack.pop()
        elif word:
            state = _changed(state, word, number, styles)
            at += max(0, int(number or 0)) if word == "bin" else 0
            font = number if word == "f" else font
        if word == "fcharset" and before.unread:  # striprtf is slow on a font table that is not of this one shape
            yield f"\\f{font or 0}\\fcharset{number or 0} x;"
        elif word in ("{", "}", "fonttbl"):
            yield token[0]
        elif word in PARAGRAPH_ENDS and not state.unread:
            yield "\\line " if state.kind else f"\x01{state.paragraph}\x03"
        elif word in ASIDES or word in UNWRAPPED or word == "row":
            yield "{}"
        elif not state.unread:
            yield "\\line " if word == "page" else token[0]
        if state.kind != before.kind and not state.unread:
            yield f"{{}}\x01{state.kind}\x02"
    raise _damaged(name)


def _changed(state: _State, word: str, number: str | None, styles: dict[str, str]) -> _State:
    match word:
        case "deleted":
            return replace(state, deleted=number != "0")
        case "v":
            return replace(state, hidden=number != "0")
        case "plain":
            return replace(state, deleted=False, hidden=False)
        case "pard":
            return replace(state, paragraph="")
        case "intbl":
            return replace(state, paragraph="table")
        case "outlinelevel" if number != "9":
            return replace(state, paragraph=state.paragraph or "heading")
        case "s" if state.paragraph != "table":
            return replace(state, paragraph=styles.get(number or "", ""))
    if word in UNREAD:
        return replace(state, unread=True)
    return replace(state, aside=ASIDES[word]) if word in ASIDES else state


def _parts(text: str) -> Iterator[Part]:
    paragraph, kind, at = Paragraph(), "", 0
    for marker in MARKER.finditer(text):
        piece, at = text[at : marker.start()], marker.end()
        if not kind:
            paragraph.pieces.append(piece)
        elif kind != "deleted":
            paragraph.asides.append((piece.strip(), kind))
        if marker[2] == "\x02":
            kind = marker[1]
        else:
            yield from paragraph.end(marker[1] or None)
