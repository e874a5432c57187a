"""The calibrated model that turns all spans' evidence into a likelihood ratio and a best span."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax, logsumexp, softmax

from styleseam.segmentation.pieces import Pieces
from styleseam.segmentation.spans import Spans

LARGEST = np.log(1000)  # a few thousand documents cannot support a larger ratio
CONTENDERS = 200  # the likeliest spans, among which the best is chosen


@dataclass(frozen=True)
class Scan:
    """What was found in a document, or in what is left of one.

    `logit` is the natural log of the ratio for a second writer. The best span lies between `cuts`.
    `moved` is what its style and each of its edges added to its score, beyond an average span's.
    chances: (cuts,), that a passage begins or ends at each, supposing that there is one.
    """

    pieces: Pieces
    logit: float
    cuts: tuple[int, int]
    moved: tuple[float, float, float]
    chances: np.ndarray

    @property
    def sentences(self) -> tuple[int, int]:
        """The best span's first sentence, and the one after its last."""
        first, last = self.cuts
        return int(self.pieces.sentences[first, 0]), int(self.pieces.sentences[last - 1, 1])


@dataclass(frozen=True)
class SpanModel:
    """Weights on the features of `Spans` and, in `document`, on those of `document_features`.

    The evidence is the mean of the spans' ratios, each weighted by how likely its shape is. A
    longer document has more spans, but each counts for less, so length alone raises no alarm.
    """

    shape: np.ndarray
    style: np.ndarray
    edges: np.ndarray
    document: np.ndarray

    def scans(self, pieces: Pieces, centre: np.ndarray, variance: float) -> Iterator[Scan]:
        """Scans a document again and again, each time without the best spans found so far."""
        spans = Spans.of(pieces, centre, variance)
        while len(spans):
            scan = self.scan(pieces, spans)
            yield scan
            pieces = pieces.without(*scan.cuts)
            spans = Spans.of(pieces, centre, variance)

    def scan(self, pieces: Pieces, spans: Spans) -> Scan:
        """Weighs the evidence of all the spans, and picks the best one."""
        log_prior = log_softmax(spans.shape @ self.shape)
        # (spans, 3): from the style, the first edge and the last edge
        evidence = np.c_[spans.style @ self.style, spans.edges @ self.edges]
        scores = log_prior + evidence.sum(1)
        logit = document_features(logsumexp(scores), pieces.tokens.sum()) @ self.document
        chances = softmax(scores)
        best = _best_span(spans, chances)
        average_evidence = np.exp(log_prior) @ evidence
        moved = (evidence[best] - average_evidence) * self.document[0]
        return Scan(
            pieces=pieces,
            logit=float(LARGEST * np.tanh(logit / LARGEST)),
            cuts=tuple(spans.cuts[best]),
            moved=tuple(moved),
            chances=np.bincount(spans.cuts.ravel(), chances.repeat(2), len(pieces) + 1),
        )


def _best_span(spans: Spans, chances: np.ndarray) -> int:
    """Picks the span that is expected to overlap the true passage most."""
    contenders = np.argsort(-chances, kind="stable")[:CONTENDERS]
    ranges = spans.tokens[contenders]
    expected_overlaps = overlaps(ranges[:, None], ranges) @ chances[contenders]
    return int(contenders[expected_overlaps.argmax()])


def document_features(evidence: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    """Returns a document's features, (..., 4). Only the first depends on what was written."""
    length = np.log(np.clip(tokens, 60, 6000) / 1000)
    return np.stack([evidence, length, np.maximum(length, 0), np.ones_like(length)], axis=-1)


def overlaps(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Returns the intersection over union of (..., 2) ranges."""
    common = np.minimum(first[..., 1], second[..., 1]) - np.maximum(first[..., 0], second[..., 0])
    union = np.maximum(first[..., 1], second[..., 1]) - np.minimum(first[..., 0], second[..., 0])
    return np.maximum(common, 0) / union
