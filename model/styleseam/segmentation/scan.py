"""The one calibrated model: from every span's evidence to a likelihood ratio for the document, and a best span."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax, logsumexp, softmax

from styleseam.segmentation.pieces import Pieces
from styleseam.segmentation.spans import Spans

LARGEST = np.log(1000)  # a few thousand documents cannot support a larger ratio
CONTENDERS = 200


@dataclass(frozen=True)
class Scan:
    """Of a document, or of what is left of one. `logit` is the natural log of the ratio for a second writer.

    The best span lies between `cuts`. `moved` is what its style and each of its edges added to its score, beyond an
    average span's. chances: (cuts,), that a passage begins or ends at each, supposing that there is one.
    """

    pieces: Pieces
    logit: float
    cuts: tuple[int, int]
    moved: tuple[float, float, float]
    chances: np.ndarray

    @property
    def sentences(self) -> tuple[int, int]:
        return int(self.pieces.sentences[self.cuts[0], 0]), int(
            self.pieces.sentences[self.cuts[1] - 1, 1]
        )


@dataclass(frozen=True)
class SpanModel:
    """Weights on the signs of `Spans`, and `document` on `document_signs`.

    The evidence is the mean of the spans' ratios, each weighted by how likely its shape is. A longer document has more
    spans, but each counts for less, so length alone raises no alarm.
    """

    shape: np.ndarray
    style: np.ndarray
    edges: np.ndarray
    document: np.ndarray

    def scans(self, pieces: Pieces, centre: np.ndarray, variance: float) -> Iterator[Scan]:
        """Each sets aside the best spans of those before it."""
        while len(spans := Spans.of(pieces, centre, variance)):
            yield (scan := self.scan(pieces, spans))
            pieces = pieces.without(*scan.cuts)

    def scan(self, pieces: Pieces, spans: Spans) -> Scan:
        prior, parts = (
            log_softmax(spans.shape @ self.shape),
            np.c_[spans.style @ self.style, spans.edges @ self.edges],
        )
        scores = prior + parts.sum(1)
        logit = document_signs(logsumexp(scores), pieces.tokens.sum()) @ self.document
        chances = softmax(scores)
        top = np.argsort(-chances, kind="stable")[:CONTENDERS]
        best = top[(overlaps(spans.tokens[top, None], spans.tokens[top]) @ chances[top]).argmax()]
        moved = (parts[best] - np.exp(prior) @ parts) * self.document[0]
        at_cuts = np.bincount(spans.cuts.ravel(), chances.repeat(2), len(pieces) + 1)
        return Scan(
            pieces,
            float(LARGEST * np.tanh(logit / LARGEST)),
            tuple(spans.cuts[best]),
            tuple(moved),
            at_cuts,
        )


def document_signs(evidence: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    """(..., 4), of which only the first depends on what was written."""
    length = np.log(np.clip(tokens, 60, 6000) / 1000)
    return np.stack([evidence, length, np.maximum(length, 0), np.ones_like(length)], axis=-1)


def overlaps(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Intersection over union, of (..., 2) ranges."""
    common = np.minimum(a[..., 1], b[..., 1]) - np.maximum(a[..., 0], b[..., 0])
    return np.maximum(common, 0) / (
        np.maximum(a[..., 1], b[..., 1]) - np.minimum(a[..., 0], b[..., 0])
    )
