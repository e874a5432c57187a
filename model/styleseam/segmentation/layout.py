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
    """A document's sentences, and the boundaries between them.

    `units` are the sentences, and `words` has the number of words before each. For each boundary,
    `allowed` says whether the author may change there, and `gaps` whether text was passed over.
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
        """Lays out a document whose author may change at each `unit`: a sentence or paragraph."""
        units, passed_over = own.split("sentence")
        prose = Prose.of(own.document, units)
        opens_paragraph = np.array(prose.opens[1:], dtype=bool)
        return cls(
            own=own,
            units=units,
            passed_over=passed_over,
            prose=prose,
            words=np.cumsum([0, *map(count_words, prose.sentences)]),
            allowed=opens_paragraph | (unit == "sentence"),
            gaps=_gaps(own, units, passed_over),
        )

    @property
    def document(self) -> Document:
        return self.own.document

    def offset(self, sentence: int) -> int:
        """Returns where a sentence starts or, after the last one, where the text ends."""
        return self.units[sentence].start if sentence < len(self.units) else len(self.document.text)

    def span(self, start: int, stop: int) -> tuple[int, int]:
        """Returns the offsets of a run of sentences, less the space and headings that follow it."""
        text = self.document.text
        first = self.offset(start)
        last_sentence = self.offset(stop - 1)
        end = self.offset(stop)
        for skipped in reversed(self.passed_over):
            if last_sentence < skipped.start < end and not text[skipped.end : end].strip():
                end = skipped.start
        return first, first + len(text[first:end].rstrip())

    def text(self, start: int, stop: int) -> str:
        """Returns the prose of a run of sentences."""
        return " ".join(self.prose.sentences[start:stop])


def _gaps(own: OwnWords, units: list[Unit], passed_over: tuple[PassedOver, ...]) -> np.ndarray:
    """Says, for each boundary, whether something that was passed over interrupts the text there."""
    slight = {span.start for span in own.set_aside if span.end - span.start < LEAST_GAP}
    interruptions = [
        span.start
        for span in passed_over
        if span.reason != "note mark" and span.start not in slight
    ]
    next_sentences = np.searchsorted([unit.start for unit in units], interruptions, "right")
    return np.isin(np.arange(1, len(units)), next_sentences)
