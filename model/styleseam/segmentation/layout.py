"""Where a document's sentences lie in its text, and between which of them the author may change."""

from dataclasses import dataclass

import numpy as np

from styleseam.formats.document import Document, PassedOver
from styleseam.formats.units import Unit
from styleseam.own_words import OwnWords
from styleseam.segmentation.prose import Prose
from styleseam.stylometry.tokens import count_words

LEAST_GAP = 60  # characters; a few quoted words do not interrupt a text


@dataclass(frozen=True)
class Layout:
    """`units` are sentences, and `words` has the number before each.

    For each boundary: `allowed`, whether the author may change, and `gaps`, whether text was passed over there.
    """

    own: OwnWords
    units: list[Unit]
    passed_over: tuple[PassedOver, ...]
    prose: Prose
    words: np.ndarray
    allowed: np.ndarray
    gaps: np.ndarray

    @classmethod
    def of(cls, own: OwnWords, unit: str) -> "Layout":
        units, passed = own.split("sentence")
        prose = Prose.of(own.document, units)
        starts = [each.start for each in units]
        slight = {each.start for each in own.set_aside if each.end - each.start < LEAST_GAP}
        skipped = [
            each.start for each in passed if each.reason != "note mark" and each.start not in slight
        ]
        gaps = np.isin(np.arange(1, len(units)), np.searchsorted(starts, skipped, "right"))
        allowed = np.array(prose.opens[1:], dtype=bool) | (unit == "sentence")
        words = np.cumsum([0, *map(count_words, prose.sentences)])
        return cls(own, units, passed, prose, words, allowed, gaps)

    @property
    def document(self) -> Document:
        return self.own.document

    def offset(self, sentence: int) -> int:
        """Where a sentence starts, or the text ends."""
        return self.units[sentence].start if sentence < len(self.units) else len(self.document.text)

    def span(self, start: int, stop: int) -> tuple[int, int]:
        """Of a run of sentences, without the white space and the headings that follow it."""
        first, end = self.offset(start), self.offset(stop)
        for each in reversed(self.passed_over):
            if (
                self.offset(stop - 1) < each.start < end
                and not self.document.text[each.end : end].strip()
            ):
                end = each.start
        return first, first + len(self.document.text[first:end].rstrip())

    def text(self, start: int, stop: int) -> str:
        return " ".join(self.prose.sentences[start:stop])
