"""A document as the segmenter reads it."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.formats.document import Document
from styleseam.formats.paragraphs import paragraphs
from styleseam.formats.sentences import sentences
from styleseam.formats.units import Unit

PARAGRAPH_SHARE = 0.3  # units are paragraphs if this share of them have several sentences


@dataclass(frozen=True)
class Prose:
    """Sentences, and for each whether it opens a paragraph.

    Boundary i lies between sentences i and i + 1.
    """

    sentences: tuple[str, ...]
    opens: tuple[bool, ...]

    @classmethod
    def of(cls, document: Document, units: Sequence[Unit]) -> "Prose":
        """Makes prose of a document's sentences, which are the `units`."""
        paragraph_starts = [start for start, _ in paragraphs(document)]
        sentence_starts = [unit.start for unit in units]
        paragraph_numbers = np.searchsorted(paragraph_starts, sentence_starts, "right")
        opens = np.diff(paragraph_numbers, prepend=-1) > 0
        return cls(tuple(unit.text for unit in units), tuple(opens.tolist()))

    @classmethod
    def of_units(cls, units: Sequence[str]) -> "tuple[Prose, np.ndarray]":
        """Makes prose of sentences or paragraphs. Units that are sentences open no paragraph.

        Also returns the sentence at which each unit begins.
        """
        split = [[unit[start:end] for start, end in sentences(unit)] for unit in units]
        sizes = [len(unit_sentences) for unit_sentences in split]
        are_paragraphs = sum(size > 1 for size in sizes) >= PARAGRAPH_SHARE * len(units)
        opens = []
        for size in sizes:
            opens += [are_paragraphs and place == 0 for place in range(size)]
        prose = cls(tuple(itertools.chain(*split)), tuple(opens))
        return prose, np.cumsum([0, *sizes[:-1]])

    def __len__(self) -> int:
        return len(self.sentences)

    def __getitem__(self, part: slice) -> "Prose":
        return Prose(self.sentences[part], self.opens[part])
