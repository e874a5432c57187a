"""A document as the segmenter reads it."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.formats.document import Document
from styleseam.formats.units import Unit, paragraphs, sentences


@dataclass(frozen=True)
class Prose:
    """Sentences, and for each whether it opens a paragraph. Boundary i lies between sentences i and i + 1."""

    sentences: tuple[str, ...]
    opens: tuple[bool, ...]

    @classmethod
    def of(cls, document: Document, units: Sequence[Unit]) -> "Prose":
        """From the document's sentences."""
        numbers = np.searchsorted(
            [start for start, _ in paragraphs(document)], [u.start for u in units], "right"
        )
        return cls(
            tuple(unit.text for unit in units), tuple((np.diff(numbers, prepend=-1) > 0).tolist())
        )

    @classmethod
    def of_units(cls, units: Sequence[str]) -> "tuple[Prose, np.ndarray]":
        """From sentences or paragraphs, with the sentence at which each begins. Only paragraphs open one."""
        split = [[unit[start:end] for start, end in sentences(unit)] for unit in units]
        are_paragraphs = sum(len(each) > 1 for each in split) >= 0.3 * len(split)
        opens = tuple(are_paragraphs and not i for each in split for i in range(len(each)))
        return cls(tuple(itertools.chain(*split)), opens), np.cumsum([0, *map(len, split[:-1])])

    def __len__(self) -> int:
        return len(self.sentences)

    def __getitem__(self, part: slice) -> "Prose":
        return Prose(self.sentences[part], self.opens[part])
