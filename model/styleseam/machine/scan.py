"""Weighs a document's scores: as a whole, and passage by passage."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

PASSAGE_WORDS = 140  # A passage of 150 words may have lost a few to quotations.
GROWTH = 1.25  # from one length of passage to the next
HALF_TRUST = 150  # tokens, at which a mean score counts half as much as a very long text's
WHOLE = 0.5  # the prior that a machine which wrote any of a document wrote all of it


@dataclass(frozen=True, eq=False)
class Scored:
    """Sentences, each with a score that is higher for a machine, and with its tokens and words."""

    scores: np.ndarray
    tokens: np.ndarray
    words: np.ndarray

    @classmethod
    def joined(cls, texts: Sequence["Scored"]) -> "Scored":
        """Puts texts end to end."""
        columns = zip(*((text.scores, text.tokens, text.words) for text in texts), strict=True)
        return cls(*map(np.concatenate, columns))

    def plus(self, scores: np.ndarray) -> "Scored":
        """Adds another scorer's scores."""
        return Scored(self.scores + scores, self.tokens, self.words)

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, rows: slice | np.ndarray) -> "Scored":
        return Scored(self.scores[rows], self.tokens[rows], self.words[rows])

    def features(self, spans: np.ndarray) -> np.ndarray:
        """Describes runs of sentences, (spans, 2), by their mean score and length, (spans, 4)."""
        tokens = _sums(self.tokens, spans)
        means = _sums(self.scores * self.tokens, spans) / tokens
        trust = tokens / (tokens + HALF_TRUST)
        return np.stack([means * trust, means, trust, np.ones_like(trust)], axis=1)

    def passages(self) -> np.ndarray:
        """Returns the runs of sentences that are tried, (spans, 2), from each start in turn.

        Their lengths grow by a factor, so their number grows hardly faster than the text.
        """
        before = np.cumsum([0, *self.words])
        spans = [np.array([[0, len(self)]])]
        words = float(PASSAGE_WORDS)
        while words < before[-1]:
            stops = np.searchsorted(before, before[:-1] + words)
            starts = np.flatnonzero(stops <= len(self))
            spans.append(np.column_stack([starts, stops[starts]]))
            words *= GROWTH
        return np.concatenate(spans)


@dataclass(frozen=True)
class Suspect:
    """The sentences from `start` to before `stop`, and the evidence that led to them."""

    start: int
    stop: int
    evidence: float


@dataclass(frozen=True, eq=False)
class SpanScorer:
    """Weights on `Scored.features`, which give the logit that a machine wrote some sentences."""

    weights: np.ndarray

    def whole(self, text: Scored) -> float:
        """Returns the logit that a machine wrote all of a text, and not a person."""
        return float(text.features(np.array([[0, len(text)]]))[0] @ self.weights)

    def evidence(self, text: Scored) -> float:
        """Returns the logit that a machine wrote all or a part of a text, before it is calibrated.

        It is the mean of the passages' ratios. A longer document has more passages, but each
        counts for less, so length alone raises no alarm.
        """
        _, terms = self._terms(text)
        return float(np.logaddexp.reduce(terms))

    def suspects(self, text: Scored) -> Iterator[Suspect]:
        """Yields the likeliest passage again and again, each time without those found so far."""
        spans, terms = self._terms(text)
        gains = text.tokens * (text.scores - self._neutral_score())
        while len(spans):
            start, stop = _best_edges(gains, *spans[terms.argmax()])
            yield Suspect(start, stop, float(np.logaddexp.reduce(terms)))
            gains[start:stop] = -np.abs(gains).sum()
            is_apart = (spans[:, 1] <= start) | (spans[:, 0] >= stop)
            spans = spans[is_apart]
            terms = terms[is_apart]

    def _terms(self, text: Scored) -> tuple[np.ndarray, np.ndarray]:
        """Returns the spans that are tried, and the log of each one's ratio times its prior."""
        spans = text.passages()
        # Short passages are likelier than long ones. The first span is the whole text.
        priors = 1 / _sums(text.words, spans)
        priors *= (1 - WHOLE) / priors.sum()
        priors[0] += WHOLE
        return spans, text.features(spans) @ self.weights + np.log(priors)

    def _neutral_score(self) -> float:
        """Returns the score that speaks neither for a machine nor for a person."""
        slope_by_trust, slope, offset_by_trust, offset = self.weights
        return float(-(offset + offset_by_trust / 2) / (slope + slope_by_trust / 2))


def _best_edges(gains: np.ndarray, start: int, stop: int) -> tuple[int, int]:
    """Returns the run of sentences that gains most, of those that hold a span's best sentence."""
    anchor = start + int(gains[start:stop].argmax())
    before = np.cumsum([0, *gains])
    return int(before[: anchor + 1].argmin()), anchor + 1 + int(before[anchor + 1 :].argmax())


def _sums(values: np.ndarray, spans: np.ndarray) -> np.ndarray:
    before = np.concatenate([[0], np.cumsum(values)])
    return before[spans[:, 1]] - before[spans[:, 0]]
