"""Splits a paragraph into sentences."""

import itertools
import re
from collections.abc import Iterator

import sentencex

from styleseam.formats.document import Span

PIECE = 20_000  # characters that the splitter is given at once
_MARK = r"\[(?:\^[\w-]{1,20}|(?:note )?\d{1,3}(?:[,–-] ?\d{1,3}){0,9}|[a-z]|citation needed)\]|[¹²³⁰⁴-⁹†‡]"
# The last is what a PDF leaves of a raised number.
NOTE_MARK = re.compile(
    rf"(?=[\[\d¹²³⁰⁴-⁹†‡])(?:(?:(?<=[.!?,;:])|(?<=[.!?,][\"'”’)]))(?:{_MARK}){{1,9}}(?!\S)"
    r"|(?<=\w)\[\^[\w-]{1,20}\]|(?<=[a-z]{4}[.!?])\d{1,3}(?=\s[A-Z]|\s?\Z))"
)
# Where the splitter ends a sentence too early: an abbreviation of a citation, before what it counts or names.
CITING = re.compile(
    r"(?<!\w)(?:(?i:vols?|chs?|chaps?|paras?|eqs?|eqns?|figs?|tab|nos|secs?|sect|pts?|bk|ll|vv?|ff?|fol|refs?|app|approx"
    r"|suppl|ser|ed|edn)\. (?:\(?\d|[IVXLC]{2,}\b|[ivxlc]+[.,]|[IVX][.,])|(?:eds?|trans|repr)\. [A-Z])"
)


def without_marks(text: str) -> str:
    """With spaces in place of the marks that point to notes, so that every offset holds."""
    return NOTE_MARK.sub(lambda mark: " " * len(mark[0]), text)


def sentences(paragraph: str) -> Iterator[Span]:
    """The splitter sees single spaces, so that the way in which lines were wrapped cannot move a boundary."""
    paragraph = without_marks(paragraph)
    spaced = " ".join(paragraph.split()).encode("utf-8", "replace").decode()
    words, start, passed = re.finditer(r"\S+", paragraph), 0, 0
    for place in _starts(spaced):
        skipped = spaced.count(" ", passed, place) - bool(passed)
        yield start, (start := next(itertools.islice(words, skipped, None)).start())
        passed = place
    yield start, len(paragraph)


def _starts(spaced: str) -> Iterator[int]:
    at = 0
    while at < len(spaced):
        found = [
            at + each["start_index"]
            for each in sentencex.get_sentence_boundaries("en", spaced[at : at + PIECE])
        ]
        for place in found[1:]:
            if spaced[place - 1] == " ":
                cited = CITING.finditer(spaced, max(0, place - 9), place + 9)
                if not any(each.start() < place < each.end() for each in cited):
                    yield place
        at = found[-1] if len(found) > 1 and at + PIECE < len(spaced) else at + PIECE
