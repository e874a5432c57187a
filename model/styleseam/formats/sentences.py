"""Splits a paragraph into sentences."""

import itertools
import re
from collections.abc import Iterator

import sentencex

from styleseam.formats.document import Span

CHUNK = 20_000  # characters that the splitter is given at once
CITING_REACH = 9  # characters on either side of a boundary in which `CITING` is looked for
_MARK = (
    r"\[(?:\^[\w-]{1,20}|(?:note )?\d{1,3}(?:[,–-] ?\d{1,3}){0,9}|[a-z]|citation needed)\]"
    r"|[¹²³⁰⁴-⁹†‡]"
)
# A mark that points to a note. The last alternative is what a PDF leaves of a raised number.
NOTE_MARK = re.compile(
    rf"(?=[\[\d¹²³⁰⁴-⁹†‡])(?:(?:(?<=[.!?,;:])|(?<=[.!?,][\"'”’)]))(?:{_MARK}){{1,9}}(?!\S)"
    r"|(?<=\w)\[\^[\w-]{1,20}\]|(?<=[a-z]{4}[.!?])\d{1,3}(?=\s[A-Z]|\s?\Z))"
)
# A citation's abbreviation and what it counts or names. The splitter ends a sentence between them.
CITING = re.compile(
    r"(?<!\w)(?:(?i:vols?|chs?|chaps?|paras?|eqs?|eqns?|figs?|tab|nos|secs?"
    r"|sect|pts?|bk|ll|vv?|ff?|fol|refs?|app|approx|suppl|ser|ed|edn)\. "
    r"(?:\(?\d|[IVXLC]{2,}\b|[ivxlc]+[.,]|[IVX][.,])|(?:eds?|trans|repr)\. [A-Z])"
)


def without_marks(text: str) -> str:
    """Puts spaces in place of the marks that point to notes, so that every offset holds."""
    return NOTE_MARK.sub(lambda mark: " " * len(mark[0]), text)


def sentences(paragraph: str) -> Iterator[Span]:
    """Yields the span of each sentence. Together they cover the paragraph.

    The splitter sees single spaces, so that the way in which lines were wrapped cannot move a
    boundary. Its boundaries are then carried back to the paragraph by counting words.
    """
    paragraph = without_marks(paragraph)
    spaced = " ".join(paragraph.split()).encode("utf-8", "replace").decode()
    words = re.finditer(r"\S+", paragraph)
    start = 0
    spaced_start = 0
    for spaced_end in _boundaries(spaced):
        words_to_skip = spaced.count(" ", spaced_start, spaced_end)
        if spaced_start:  # this sentence's first word was taken to end the sentence before
            words_to_skip -= 1
        next_first_word = next(itertools.islice(words, words_to_skip, None))
        end = next_first_word.start()
        yield start, end
        start = end
        spaced_start = spaced_end
    yield start, len(paragraph)


def _boundaries(spaced: str) -> Iterator[int]:
    """Yields where each sentence but the first starts, in a text with single spaces."""
    chunk_start = 0
    while chunk_start < len(spaced):
        chunk_end = chunk_start + CHUNK
        found = sentencex.get_sentence_boundaries("en", spaced[chunk_start:chunk_end])
        starts = [chunk_start + sentence["start_index"] for sentence in found]
        for start in starts[1:]:
            if spaced[start - 1] == " " and not _is_inside_citation(spaced, start):
                yield start
        # The chunk's end may cut its last sentence, so the next chunk starts with that sentence.
        is_cut = len(starts) > 1 and chunk_end < len(spaced)
        chunk_start = starts[-1] if is_cut else chunk_end


def _is_inside_citation(spaced: str, boundary: int) -> bool:
    citations = CITING.finditer(spaced, max(0, boundary - CITING_REACH), boundary + CITING_REACH)
    return any(citation.start() < boundary < citation.end() for citation in citations)
