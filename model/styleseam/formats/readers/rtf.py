"""Reads RTF, with tracked changes accepted.

striprtf's tables say which groups hold no text, and which control words are characters. Its own
reader is not used: it knows no styles or indents, keeps deleted words, and loses track of fonts.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from striprtf.striprtf import destinations, specialchars

from styleseam.errors import StyleseamError
from styleseam.formats.document import Document
from styleseam.formats.readers import boxes, charsets
from styleseam.formats.readers.charsets import Font
from styleseam.formats.readers.styles import reason_for
from styleseam.formats.readers.typeset import Box, Indents, TypesetParagraph
from styleseam.formats.text import decode

MAX_DEPTH = 256
TWIPS_A_POINT = 20
TOKEN = re.compile(
    r"(?P<optional>\\\*\s?)?\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?"
    r"|(?P<bytes>(?:\\'[0-9a-fA-F]{2})++)"
    r"|\\(?P<symbol>.)"
    r"|(?P<brace>[{}])"
    r"|(?P<text>[^\\{}\r\n]+)"
    r"|[\r\n]+",
    re.DOTALL,
)
STYLE = re.compile(r"\{\\s(\d+)(?!\d)(?:[^{};]|\{[^{}]*\}){0,2000}?(?<=[ }\n])([^\\{};\n]{1,200});")
ASIDES = {
    "footnote": "note",
    "annotation": "comment",
    **{
        margin + side: "page furniture"
        for margin in ("header", "footer")
        for side in ("", "l", "r", "f")
    },
}
TEXT_BOXES = {"shptxt", "dptxbxtext"}
# These groups hold text, or a group that does.
WRAPPERS = {"field", "fldrslt", "shp", "shpgrp", "shpinst", "do", "nesttableprops"}
UNREAD = (destinations | {"listtext", "nonesttables"}) - WRAPPERS - TEXT_BOXES - ASIDES.keys()
CHARACTERS = specialchars | {"page": "\n", "column": "\n"}


class _Format(NamedTuple):
    """The properties of a paragraph, which `\\pard` resets. Lengths are in twips."""

    reason: str | None = None
    table_depth: int = 0
    left: int = 0
    right: int = 0
    first_line: int = 0
    in_list: bool = False


@dataclass
class _Story:
    """Text that runs on by itself: the body, a note, a header or a text box."""

    reason: str | None = None
    box: Box | None = None
    paragraphs: list[TypesetParagraph] = field(default_factory=list)
    cells: dict[int, Box] = field(default_factory=dict)  # The open cell at each depth of tables.
    # These belong to the open paragraph. Its asides follow it, so that they cut no sentence.
    shown: list[str] = field(default_factory=list)
    hidden: list[str] = field(default_factory=list)
    asides: list[TypesetParagraph] = field(default_factory=list)

    def end_paragraph(self, form: _Format) -> None:
        box = self.box
        if form.table_depth and not self.reason:
            box = self.cells.setdefault(form.table_depth, Box("table"))
        in_list = form.in_list or form.first_line < 0
        indents = Indents(form.left / TWIPS_A_POINT, form.right / TWIPS_A_POINT, in_list)
        if text := _joined(self.shown):
            self.paragraphs.append(TypesetParagraph(text, self.reason or form.reason, indents, box))
        self.paragraphs += self.asides
        if text := _joined(self.hidden):
            self.paragraphs.append(TypesetParagraph(text, self.reason or "hidden text", box=box))
        self.shown = []
        self.hidden = []
        self.asides = []

    def end_cell(self, form: _Format) -> None:
        self.end_paragraph(form)
        if cell := self.cells.get(form.table_depth):
            self.cells[form.table_depth] = Box("table", cell.row)


@dataclass
class _Group:
    """The state that a closing brace restores."""

    story: _Story
    form: _Format = field(default_factory=_Format)
    font: int | None = None  # None is the document's default font.
    fallback_length: int = 1  # This many characters follow `\u`, for readers without Unicode.
    deleted: bool = False
    hidden: bool = False
    unread: bool = False
    in_font_table: bool = False


def read_rtf(name: str, data: bytes) -> Document:
    """Reads an RTF file, also one that a text editor has saved again as Unicode."""
    is_bytes = data.lstrip().startswith(b"{\\") and not _is_utf8(data)
    source = data.decode("latin-1") if is_bytes else decode(data, name)
    if not source.lstrip().startswith("{\\rtf"):
        raise _damaged(name)
    return Document.joined(name, boxes.parts(_Reader(name, source, is_bytes).read()))


def _is_utf8(data: bytes) -> bool:
    """Tells whether there are characters beyond ASCII, all of them in UTF-8."""
    if data.isascii() or b"\\bin" in data or b"\0" in data:
        return False
    return "\ufffd" not in data.decode("utf-8", "replace")


def _damaged(name: str) -> StyleseamError:
    return StyleseamError(
        f"{name}: a damaged RTF file, or one that is cut short; open it and save it again"
    )


def _joined(pieces: list[str]) -> str:
    """Joins the pieces of a paragraph, and the two halves in which RTF writes an emoji."""
    return "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip()


def _tokens(source: str) -> Iterator[re.Match[str]]:
    """Yields the tokens, without the binary data that follows `\\bin`."""
    at = source.index("{")
    while token := TOKEN.match(source, at):
        at = token.end()
        if token["word"] == "bin":
            at += max(0, int(token["number"] or 0))
        yield token


class _Reader:
    """Reads one file, token by token."""

    def __init__(self, name: str, source: str, is_bytes: bool) -> None:
        self._name = name
        self._source = source
        self._is_bytes = is_bytes  # Each character of the source stands for one byte of the file.
        self._styles = {
            int(number[:10]): reason_for(style) for number, style in STYLE.findall(source)
        }
        self._group = _Group(_Story())
        self._outer: list[_Group] = []
        self._codec = charsets.DEFAULT
        self._fonts: dict[int | None, Font] = {}
        self._default_font = 0
        self._undecoded = bytearray()  # One character may take two bytes, in two tokens.
        self._to_skip = 0

    def read(self) -> list[TypesetParagraph]:
        """Returns the paragraphs, each followed by its notes and text boxes."""
        for token in _tokens(self._source):
            if token["brace"] == "}" and len(self._outer) == 1:
                self._decode()
                self._group.story.end_paragraph(self._group.form)
                return self._group.story.paragraphs
            if token["brace"]:
                self._brace(token["brace"])
            elif self._group.unread:
                continue
            elif token["word"]:
                number = None if token["number"] is None else int(token["number"])
                self._word(token["word"], number, optional=bool(token["optional"]))
            elif token["bytes"]:
                self._bytes(bytes.fromhex(token["bytes"].replace("\\'", "")))
            elif token["symbol"]:
                self._symbol(token["symbol"])
            elif token["text"]:
                self._text(token["text"])
        raise _damaged(self._name)

    def _brace(self, brace: str) -> None:
        self._decode()
        self._to_skip = 0
        if brace == "{":
            self._outer.append(self._group)
            self._group = _Group(**vars(self._group))
            if len(self._outer) > MAX_DEPTH:
                limit = f"the limit of {MAX_DEPTH} levels"
                raise StyleseamError(f"{self._name}: nested deeper than {limit}; save it as .txt")
            return
        closed = self._group
        self._group = self._outer.pop()
        if closed.story is not self._group.story:
            closed.story.end_paragraph(closed.form)
            self._group.story.asides += closed.story.paragraphs

    def _symbol(self, symbol: str) -> None:
        if symbol in "\\{}":
            self._text(symbol)
        elif symbol in "\r\n":
            self._word("par")
        elif symbol == "*":
            self._group.unread = True
        else:
            self._word(symbol)

    def _text(self, text: str) -> None:
        if self._is_bytes or text.isascii():
            self._bytes(text.replace("\0", "").encode("latin-1"))
        else:
            self._decode()
            self._add(text[self._to_skip :])
            self._to_skip = 0

    def _bytes(self, data: bytes) -> None:
        self._undecoded += data[self._to_skip :]
        self._to_skip = max(0, self._to_skip - len(data))

    def _decode(self) -> None:
        """Adds the bytes that have been read, in the encoding of the present font."""
        if not self._undecoded:
            return
        font = self._font()
        if self._group.in_font_table:
            font.name = font.name or self._undecoded.decode("latin-1").strip()
        else:
            self._add(font.decode(self._undecoded, self._codec))
        self._undecoded.clear()

    def _font(self) -> Font:
        number = self._default_font if self._group.font is None else self._group.font
        if number not in self._fonts:
            self._fonts[number] = Font()
        return self._fonts[number]

    def _add(self, text: str) -> None:
        group = self._group
        if not group.deleted and not group.in_font_table:
            pieces = group.story.hidden if group.hidden else group.story.shown
            pieces.append(text)

    def _word(self, word: str, number: int | None = None, *, optional: bool = False) -> None:
        self._decode()
        self._to_skip = 0
        group = self._group
        if word == "fonttbl":
            group.in_font_table = True
        elif word in ASIDES or word in TEXT_BOXES:
            self._open_story(word)
        elif word in UNREAD or (optional and word not in WRAPPERS):
            group.unread = True
        elif word in ("par", "sect", "cell", "nestcell", "row", "nestrow"):
            self._end(word)
        elif word in CHARACTERS:
            self._add(CHARACTERS[word])
        elif word == "u":
            if number is not None:
                self._add(chr(number % 0x10000 if number < 0 else min(number, 0x10FFFF)))
            self._to_skip = group.fallback_length
        else:
            self._set_encoding(word, number or 0)
            self._set_character_format(word, number)
            group.form = self._changed_form(group.form, word, number or 0)

    def _open_story(self, word: str) -> None:
        group = self._group
        if len(self._outer) == 1 or group.story is not self._outer[-1].story:
            return  # A story needs a group of its own, whose end hands its text on.
        reason = group.story.reason or ASIDES.get(word)
        group.story = _Story(reason, None if reason else Box("text box"))
        group.form = _Format()

    def _end(self, word: str) -> None:
        """Ends a paragraph, a cell or a row."""
        group = self._group
        depth = max(2, group.form.table_depth) if word.startswith("nest") else 1
        if word.endswith("row"):
            group.story.cells.pop(depth, None)
        elif word.endswith("cell"):
            group.story.end_cell(group.form._replace(table_depth=depth))
        elif group.deleted or group.hidden:
            self._add("\n")
        else:
            group.story.end_paragraph(group.form)

    def _set_encoding(self, word: str, number: int) -> None:
        if word in charsets.DOCUMENT_CHARSETS:
            self._codec = charsets.DOCUMENT_CHARSETS[word]
        elif word == "ansicpg":
            self._codec = charsets.codec_for(number) or self._codec
        elif word == "deff":
            self._default_font = number
        elif word == "fcharset":
            font = self._font()
            font.charset = number
            font.codec = font.codec or charsets.codec_for(charsets.CODE_PAGES.get(number))
        elif word == "cpg" and self._group.in_font_table:
            font = self._font()
            font.codec = charsets.codec_for(number) or font.codec

    def _set_character_format(self, word: str, number: int | None) -> None:
        group = self._group
        match word:
            case "f":
                group.font = number
            case "uc":
                group.fallback_length = max(0, number or 0)
            case "deleted":
                group.deleted = number != 0
            case "v":
                group.hidden = number != 0
            case "plain":
                group.font = None
                group.deleted = False
                group.hidden = False

    def _changed_form(self, form: _Format, word: str, number: int) -> _Format:
        match word:
            case "pard":
                return _Format()
            case "intbl":
                return form._replace(table_depth=max(1, form.table_depth))
            case "itap":
                return form._replace(table_depth=number)
            case "outlinelevel" if number != 9:
                return form._replace(reason=form.reason or "heading")
            case "s":
                return form._replace(reason=self._styles.get(number))
            case "li":
                return form._replace(left=number)
            case "ri":
                return form._replace(right=number)
            case "fi":
                return form._replace(first_line=number)
            case "ls":
                return form._replace(in_list=number != 0)
        return form
