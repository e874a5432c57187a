"""A document cut wherever a passage may begin or end, with what is known of each piece and each cut."""

from dataclasses import dataclass

import numpy as np

from styleseam.style.encoder import StyleEncoder
from styleseam.style.masks import Masked

MOST_CUTS = 1500


@dataclass(frozen=True)
class Reading:
    """A document's masked tokens. before: (sentences + 1,), how many come before each sentence.

    The rest have a row for each boundary. `allowed` says where the author may change. logits: (boundaries, 2), from
    the boundary expert, or None.
    """

    masked: Masked
    before: np.ndarray
    opens: np.ndarray
    allowed: np.ndarray
    logits: np.ndarray | None

    def part(self, start: int, stop: int) -> Masked:
        """Of a run of sentences."""
        first, last = self.before[start], self.before[stop]
        return Masked(self.masked.shapes[first : last + 2], self.masked.places[first:last])


@dataclass(frozen=True)
class Pieces:
    """Piece i lies between cuts i and i + 1. sentences: (pieces, 2), its first and the one after its last.

    totals: (pieces, size), the sums of its tokens' vectors. For each cut, `ends` says whether the text stops there,
    `breaks` is the logit that another text begins, and `strangers` the logit that such a text is another writer's.
    """

    sentences: np.ndarray
    tokens: np.ndarray
    totals: np.ndarray
    ends: np.ndarray
    opens: np.ndarray
    breaks: np.ndarray
    strangers: np.ndarray

    @classmethod
    def of(cls, reading: Reading, encoder: StyleEncoder) -> "Pieces":
        logits = np.zeros((len(reading.opens), 2)) if reading.logits is None else reading.logits
        breaks, allowed = np.logaddexp(*logits.T), np.flatnonzero(reading.allowed)
        at = allowed[likeliest(breaks[allowed] + reading.opens[allowed], MOST_CUTS)]
        cuts = np.array([0, *at + 1, len(reading.before) - 1])
        edges = reading.before[cuts]
        known = (
            np.pad(each[at], 1) for each in (reading.opens, breaks, logits[:, 1] - logits[:, 0])
        )
        ends = np.pad(np.zeros(len(at), dtype=bool), 1, constant_values=True)
        totals = encoder.totals(reading.masked, edges)
        return cls(np.column_stack([cuts[:-1], cuts[1:]]), np.diff(edges), totals, ends, *known)

    def __len__(self) -> int:
        return len(self.tokens)

    def without(self, first: int, last: int) -> "Pieces":
        """Less the pieces between two cuts, which become one end."""
        sentences, tokens, totals = (
            np.delete(each, slice(first, last), 0)
            for each in (self.sentences, self.tokens, self.totals)
        )
        ends, opens, breaks, strangers = (
            np.concatenate(
                [each[:first], np.full(1, each is self.ends, each.dtype), each[last + 1 :]]
            )
            for each in (self.ends, self.opens, self.breaks, self.strangers)
        )
        return Pieces(sentences, tokens, totals, ends, opens, breaks, strangers)


def likeliest(scores: np.ndarray, count: int) -> np.ndarray:
    """The places of at most `count` scores: the highest in each of as many equal parts."""
    if len(scores) <= count:
        return np.arange(len(scores))
    return np.array(
        [part[scores[part].argmax()] for part in np.array_split(np.arange(len(scores)), count)]
    )
