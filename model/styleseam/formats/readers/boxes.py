"""Tells the cells and text boxes that hold a document's prose from data, labels and sidebars."""

from collections import Counter
from collections.abc import Sequence

from styleseam.formats.document import Part
from styleseam.formats.paragraphs import is_closed
from styleseam.formats.readers.insets import with_quotations
from styleseam.formats.readers.typeset import Box, TypesetParagraph

# The words of prose that a box needs, by how many cells of its row are filled.
MIN_WORDS = {1: 25, 2: 40}
MIN_WORDS_IN_GRID = 100
ESSAY_WORDS = 150
MIN_SHARE = 1 / 3  # of the document's prose
LONG_PARAGRAPH_WORDS = 40  # It is prose even without a closing mark.


def parts(paragraphs: Sequence[TypesetParagraph]) -> list[Part]:
    """Returns a word processor's paragraphs, each with the reason to pass it over, if any."""
    judged = _prose_boxes(paragraphs)
    found = []
    for paragraph in with_quotations(paragraphs):
        if paragraph.box is None or paragraph.box in judged:
            found.append((paragraph.text, paragraph.reason))
        else:
            found.append((paragraph.text, paragraph.box.reason))
    return found


def _prose_boxes(paragraphs: Sequence[TypesetParagraph]) -> set[Box]:
    """Finds the boxes of prose that hold much of the document together, or an essay alone."""
    words = Counter[Box | None]()
    for paragraph in paragraphs:
        words[paragraph.box] += _prose_words(paragraph)
    boxes = [box for box in words if box is not None]
    filled = Counter(box.row for box in boxes)
    prose = {
        box for box in boxes if words[box] >= MIN_WORDS.get(filled[box.row], MIN_WORDS_IN_GRID)
    }
    boxed_words = sum(words[box] for box in prose)
    if boxed_words >= MIN_SHARE * (boxed_words + words[None]):
        return prose
    return {box for box in prose if words[box] >= ESSAY_WORDS and filled[box.row] in MIN_WORDS}


def _prose_words(paragraph: TypesetParagraph) -> int:
    if paragraph.reason:
        return 0
    words = sum(word[0].isalpha() for word in paragraph.text.split())
    return words if words >= LONG_PARAGRAPH_WORDS or is_closed(paragraph.text) else 0
