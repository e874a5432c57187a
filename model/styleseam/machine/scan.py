"""Weighs a document's scores: as a whole, and passage by passage."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

PASSAGE_WORDS = 140  # A passage of 150 words may have lost a few to quotations.
REST_WORDS = 100  # without which the rest of a document says too little of its writer
GROWTH = 1.25  # from one length of passage to the next
HALF_TRUST = 150  # tokens, at which a mean score counts half as much as a very long text's
WHOLE = 0.5  # the prior that a machine which wrote any of a document wrote all of it
# Any long text has some faintly machine-like passage. Multiplying the passages' evidence lets it
# fade quickly when it is weak, so that it does not hide what the whole text says.
STEEPNESS = 2.5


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

    def contrasts(self, spans: np.ndarray, is_free: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Describes runs of sentences against the free sentences outside each, (spans, 3).

        The columns are a run's mean score, shrunk if the run is short; the rest's mean score; and
        1. The second array says for each run whether the rest is long enough to go by.
        """

        def outside(values: np.ndarray) -> np.ndarray:
            return values[is_free].sum() - _sums(values, spans)

        shrunk_means = self.features(spans)[:, 0]
        rest_means = outside(self.scores * self.tokens) / np.maximum(outside(self.tokens), 1)
        columns = [shrunk_means, rest_means, np.ones(len(spans))]
        return np.column_stack(columns), outside(self.words) >= REST_WORDS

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
    """Gives the logit that a machine wrote some sentences.

    `weights` are on `Scored.features`, for sentences that are nearly all of their text.
    `passage_weights` are on `Scored.contrasts`, for a passage with other text round it. A careful
    writer is careful throughout, so a passage counts for more if the rest reads like a person's.
    """

    weights: np.ndarray
    passage_weights: np.ndarray

    def whole(self, text: Scored) -> float:
        """Returns the logit that a machine wrote all of a text, and not a person."""
        return float(text.features(np.array([[0, len(text)]]))[0] @ self.weights)

    def evidence(self, text: Scored) -> float:
        """Returns the logit that a machine wrote all or a part of a text, before it is calibrated.

        It is the mean of the passages' ratios. A longer document has more passages, but each
        counts for less, so length alone raises no alarm.
        """
        spans = text.passages()
        is_free = np.ones(len(text), dtype=bool)
        terms = self._terms(text, spans, _log_priors(text, spans), is_free)
        return float(np.logaddexp.reduce(terms))

    def suspects(self, text: Scored) -> Iterator[Suspect]:
        """Yields the likeliest passage again and again, each time without those found so far."""
        spans = text.passages()
        log_priors = _log_priors(text, spans)
        is_free = np.ones(len(text), dtype=bool)
        while len(spans):
            terms = self._terms(text, spans, log_priors, is_free)
            best = terms.argmax()
            gains = text.tokens * (text.scores - self._dividing_score(text, spans[best], is_free))
            gains[~is_free] = -np.abs(gains).sum()
            start, stop = _best_edges(gains, *spans[best])
            yield Suspect(start, stop, float(np.logaddexp.reduce(terms)))
            is_free[start:stop] = False
            is_apart = (spans[:, 1] <= start) | (spans[:, 0] >= stop)
            spans = spans[is_apart]
            log_priors = log_priors[is_apart]

    def _terms(
        self, text: Scored, spans: np.ndarray, log_priors: np.ndarray, is_free: np.ndarray
    ) -> np.ndarray:
        """Returns each span's term in the sum that is the evidence, as a logarithm."""
        contrasts, has_rest = text.contrasts(spans, is_free)
        alone = text.features(spans) @ self.weights
        terms = np.where(has_rest, contrasts @ self.passage_weights, alone) + log_priors
        terms[has_rest] += (STEEPNESS - 1) * np.logaddexp.reduce(terms[has_rest])
        return terms

    def _dividing_score(self, text: Scored, span: np.ndarray, is_free: np.ndarray) -> float:
        """Returns the score above which a sentence belongs with a span, and not with the rest."""
        contrasts, has_rest = text.contrasts(span[None], is_free)
        mean = text.features(span[None])[0, 1]
        rest_mean = contrasts[0, 1]
        neutral = self._neutral_score()
        if has_rest[0] and rest_mean < min(mean, neutral):
            return float(mean + rest_mean) / 2
        return neutral

    def _neutral_score(self) -> float:
        """Returns the score that speaks neither for a machine nor for a person."""
        slope_by_trust, slope, offset_by_trust, offset = self.weights
        return float(-(offset + offset_by_trust / 2) / (slope + slope_by_trust / 2))


def _log_priors(text: Scored, spans: np.ndarray) -> np.ndarray:
    """Makes short passages likelier than long ones. The first span is the whole text."""
    priors = 1 / _sums(text.words, spans)
    priors *= (1 - WHOLE) / priors.sum()
    priors[0] += WHOLE
    return np.log(priors)


def _best_edges(gains: np.ndarray, start: int, stop: int) -> tuple[int, int]:
    """Returns the run of sentences that gains most, of those that hold a span's best sentence."""
    anchor = start + int(gains[start:stop].argmax())
    before = np.cumsum([0, *gains])
    return int(before[: anchor + 1].argmin()), anchor + 1 + int(before[anchor + 1 :].argmax())


def _sums(values: np.ndarray, spans: np.ndarray) -> np.ndarray:
    before = np.concatenate([[0], np.cumsum(values)])
    return before[spans[:, 1]] - before[spans[:, 0]]
