"""Where a document's sentences lie in its text, and between which of them the author may change."""

from dataclasses import dataclass

import numpy as np

from styleseam.formats.document import Document, PassedOver, overlaid, tidied
from styleseam.formats.units import Unit, split_document
from styleseam.segmentation import quotations
from styleseam.segmentation.prose import Prose
from styleseam.stylometry.tokens import count_words

QUOTATION = "quotation"


@dataclass(frozen=True)
class Layout:
    """`units` are sentences, and `words` has the number before each.

    For each boundary: `allowed`, whether the author may change, and `gaps`, whether text was passed over there.
    """

    document: Document
    units: list[Unit]
    passed_over: tuple[PassedOver, ...]
    prose: Prose
    words: np.ndarray
    allowed: np.ndarray
    gaps: np.ndarray

    @classmethod
    def of(cls, document: Document, unit: str) -> "Layout":
        quoted = list(quotations.find(document))
        units, passed = split_document(document, "sentence", quotations.blanked(document.text, quoted))
        whole = overlaid([(each.start, each.end, each.reason) for each in passed], [(*span, "") for span in quoted])
        passed = tidied(
            document.text, sorted([*(each for each in whole if each[2]), *((*q, QUOTATION) for q in quoted)])
        )
        prose, starts = Prose.of(document, units), [each.start for each in units]
        skipped = [each.start for each in passed if each.reason != "note mark"]
        gaps = np.isin(np.arange(1, len(units)), np.searchsorted(starts, skipped, "right"))
        allowed = np.array(prose.opens[1:], dtype=bool) | (unit == "sentence")
        words = np.cumsum([0, *map(count_words, prose.sentences)])
        return cls(document, units, passed, prose, words, allowed, gaps)

    def offset(self, sentence: int) -> int:
        """Where a sentence starts, or the text ends."""
        return self.units[sentence].start if sentence < len(self.units) else len(self.document.text)

    def span(self, start: int, stop: int) -> tuple[int, int]:
        """Of a run of sentences, without the white space and the headings that follow it."""
        first, end = self.offset(start), self.offset(stop)
        for each in reversed(self.passed_over):
            if self.offset(stop - 1) < each.start < end and not self.document.text[each.end : end].strip():
                end = each.start
        return first, first + len(self.document.text[first:end].rstrip())

    def text(self, start: int, stop: int) -> str:
        return " ".join(self.prose.sentences[start:stop])
