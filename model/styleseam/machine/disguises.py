"""Undoes the tricks that hide a machine's text from a detector and not from a reader."""

import functools
import unicodedata
from dataclasses import dataclass

import numpy as np
import regex

from styleseam.formats.document import Document, PassedOver, Span

INVISIBLE = regex.compile(r"[[\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}]--\s]", regex.V1)
ODD_SPACE = regex.compile(r"[[\p{Zs}\u2800]--[ ]]", regex.V1)
# Such a word has a letter that no European language written in Latin letters needs.
ODD_WORD = regex.compile(r"(?<!\p{L})\p{L}*?[\p{L}--[\x00-\u017f]]\p{L}*+", regex.V1)
GREEK_WORD = regex.compile(r"\p{Greek}+")
# Unicode's table has one stand-in for I, l and 1.
LIKE_A_STROKE = {"І": "I", "Ӏ": "I", "Ι": "I", "ӏ": "l"}


@dataclass(frozen=True, eq=False)
class Unmasked:
    """A document as a reader sees it.

    `origins` has each character's offset in the disguised text, and then that text's length.
    """

    document: Document
    origins: np.ndarray

    def to_plain(self, start: int, end: int) -> Span:
        """Moves a span from the disguised text to the plain one."""
        first, last = np.searchsorted(self.origins, [start, end]).tolist()
        return first, last

    def to_disguised(self, start: int, end: int) -> Span:
        """Moves a span from the plain text to the disguised one."""
        return int(self.origins[start]), int(self.origins[end - 1]) + 1


def unmasked(document: Document) -> Unmasked | None:
    """Drops invisible characters, and puts plain spaces and letters in place of their look-alikes.

    Returns None if the document has none of them.
    """
    is_visible = np.ones(len(document.text) + 1, dtype=bool)
    is_visible[[found.start() for found in INVISIBLE.finditer(document.text)]] = False
    text = _with_latin_letters(ODD_SPACE.sub(" ", INVISIBLE.sub("", document.text)))
    if text == document.text:
        return None
    moved = Unmasked(document, np.flatnonzero(is_visible))
    spans: list[tuple[int, int, str | None]] = [
        (*moved.to_plain(start, end), None) for start, end in document.blocks
    ]
    spans += [_moved(span, moved) for span in document.passed_over]
    spans.sort(key=lambda span: span[:2])
    return Unmasked(Document.marked(document.name, text, spans), moved.origins)


def _moved(span: PassedOver, moved: Unmasked) -> tuple[int, int, str]:
    return *moved.to_plain(span.start, span.end), span.reason


def _with_latin_letters(text: str) -> str:
    """Respells the words that only look English. The text keeps its length.

    Greek letters by themselves are a scientist's symbols, unless other words are disguised too.
    """
    disguised = [word for word in set(ODD_WORD.findall(text)) if _respelt(word) != word]
    if all(map(GREEK_WORD.fullmatch, disguised)):
        return text
    return ODD_WORD.sub(lambda word: _respelt(word[0]), text)


def _respelt(word: str) -> str:
    """Returns a word in Latin letters if each of its letters looks like one, or else as it is."""
    latin = "".join(map(_latin_letter, word))
    return word if ODD_WORD.search(latin) else latin


@functools.cache
def _latin_letter(letter: str) -> str:
    if not ODD_WORD.match(letter):
        return letter
    from confusable_homoglyphs.confusables import confusables_data

    look_alikes = [LIKE_A_STROKE.get(letter, ""), unicodedata.normalize("NFKC", letter)]
    look_alikes += [entry["c"] for entry in confusables_data.get(letter, ())]
    for other in look_alikes:
        if len(other) == 1 and other.isascii() and other.isalpha():
            return other
    return letter
