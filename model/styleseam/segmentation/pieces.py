"""A document cut wherever a passage may begin or end, and what is known of its pieces and cuts."""

from dataclasses import dataclass

import numpy as np

from styleseam.style.encoder import StyleEncoder
from styleseam.style.masks import Masked

MOST_CUTS = 1500


@dataclass(frozen=True)
class MaskedDocument:
    """A document's masked tokens, and what is known of its boundaries.

    before: (sentences + 1,), how many tokens come before each sentence.
    opens: (boundaries,), whether a paragraph opens there.
    allowed: (boundaries,), whether the author may change there.
    logits: (boundaries, 2), from the boundary expert, or None.
    """

    masked: Masked
    before: np.ndarray
    opens: np.ndarray
    allowed: np.ndarray
    logits: np.ndarray | None

    def part(self, start: int, stop: int) -> Masked:
        """Returns the tokens of a run of sentences."""
        first = self.before[start]
        last = self.before[stop]
        return Masked(self.masked.shapes[first : last + 2], self.masked.places[first:last])


@dataclass(frozen=True)
class Pieces:
    """The pieces of a document. Piece i lies between cuts i and i + 1.

    sentences: (pieces, 2), its first sentence and the one after its last.
    tokens: (pieces,), how many it has.
    totals: (pieces, size), the sum of its tokens' vectors.
    ends: (cuts,), whether the text stops there.
    opens: (cuts,), whether a paragraph opens there.
    breaks: (cuts,), the logit that another text begins there.
    strangers: (cuts,), the logit that such a text is another writer's.
    """

    sentences: np.ndarray
    tokens: np.ndarray
    totals: np.ndarray
    ends: np.ndarray
    opens: np.ndarray
    breaks: np.ndarray
    strangers: np.ndarray

    @classmethod
    def of(cls, reading: MaskedDocument, encoder: StyleEncoder) -> "Pieces":
        """Cuts a document at its two ends, and at up to MOST_CUTS of the allowed boundaries."""
        logits = np.zeros((len(reading.opens), 2)) if reading.logits is None else reading.logits
        same_writer, other_writer = logits.T
        breaks = np.logaddexp(same_writer, other_writer)
        strangers = other_writer - same_writer
        allowed = np.flatnonzero(reading.allowed)
        chosen = allowed[likeliest(breaks[allowed] + reading.opens[allowed], MOST_CUTS)]
        cuts = np.array([0, *(chosen + 1), len(reading.before) - 1])
        tokens_before = reading.before[cuts]
        return cls(
            sentences=np.column_stack([cuts[:-1], cuts[1:]]),
            tokens=np.diff(tokens_before),
            totals=encoder.totals(reading.masked, tokens_before),
            ends=np.pad(np.zeros(len(chosen), dtype=bool), 1, constant_values=True),
            opens=np.pad(reading.opens[chosen], 1),
            breaks=np.pad(breaks[chosen], 1),
            strangers=np.pad(strangers[chosen], 1),
        )

    def __len__(self) -> int:
        return len(self.tokens)

    def without(self, first: int, last: int) -> "Pieces":
        """Removes the pieces between two cuts. The cuts become one, at which the text stops."""

        def merged(values: np.ndarray, at_new_cut: float) -> np.ndarray:
            new_cut = np.full(1, at_new_cut, values.dtype)
            return np.concatenate([values[:first], new_cut, values[last + 1 :]])

        removed = slice(first, last)
        return Pieces(
            sentences=np.delete(self.sentences, removed, axis=0),
            tokens=np.delete(self.tokens, removed, axis=0),
            totals=np.delete(self.totals, removed, axis=0),
            ends=merged(self.ends, True),
            opens=merged(self.opens, False),
            breaks=merged(self.breaks, 0),
            strangers=merged(self.strangers, 0),
        )


def likeliest(scores: np.ndarray, count: int) -> np.ndarray:
    """Returns the places of at most `count` scores: the highest in each of as many equal parts."""
    places = np.arange(len(scores))
    if len(scores) <= count:
        return places
    return np.array([part[scores[part].argmax()] for part in np.array_split(places, count)])
