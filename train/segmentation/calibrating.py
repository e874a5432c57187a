"""Fits the span model to documents whose authors are known, and chooses its thresholds."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import optimize, special
from sklearn.linear_model import QuantileRegressor

from styleseam.segmentation.pieces import Pieces
from styleseam.segmentation.scan import SpanModel, document_signs, overlaps
from styleseam.segmentation.segmenter import Mode, centre, read
from styleseam.segmentation.spans import Spans
from styleseam.segmentation.verdict import LENGTHS, Record
from styleseam.verification.hybrid import Hybrid
from train.splicing.splicer import Splice

FALSE_ALARMS = 0.1  # on untouched documents, at any length
LEAST_THRESHOLD = np.log(2)  # weaker evidence is inconclusive, however seldom it misleads
LOCATING = 0.5  # the weight of finding the right span, against 1 for the right verdict
PENALTY = 1.0
CO_AUTHORS = 3  # against 1 for a guest: few such documents are drawn, and they have only one edge to be found by


@dataclass(frozen=True)
class Example:
    """fits: (spans,), how well each span matches a run by another writer."""

    splice: Splice
    pieces: Pieces
    spans: Spans
    fits: np.ndarray

    @classmethod
    def of(cls, splice: Splice, logits: np.ndarray | None, verifier: Hybrid) -> "Example":
        reading = read(verifier, splice.prose, logits, np.ones(len(splice.prose) - 1, dtype=bool))[
            0
        ]
        pieces = Pieces.of(reading, verifier.encoder)
        spans = Spans.of(pieces, centre(verifier, pieces), verifier.scorer.variance)
        firsts = [0, *np.flatnonzero(np.diff(splice.authors)) + 1]
        edges, authors = reading.before[[*firsts, -1]], np.array(splice.authors)[firsts]
        host = np.bincount(authors, np.diff(edges)).argmax()
        runs = np.column_stack([edges[:-1], edges[1:]])[authors != host]
        return cls(splice, pieces, spans, overlaps(spans.tokens[:, None], runs).max(1, initial=0))

    @property
    def mixed(self) -> bool:
        return any(self.splice.authors)

    @property
    def weight(self) -> float:
        return CO_AUTHORS if self.splice.kind == "half" else 1


def fit_mode(examples: Sequence[Example], *, edges: bool) -> Mode:
    examples = [example for example in examples if len(example.spans)]
    model = fit_model(examples, edges=edges)
    logits = np.array([model.scan(example.pieces, example.spans).logit for example in examples])
    tokens, mixed = (
        np.array([e.pieces.tokens.sum() for e in examples]),
        np.array([e.mixed for e in examples]),
    )
    untouched = np.array([example.splice.kind == "one" for example in examples])
    return Mode(
        model, Record(logits, tokens, mixed, fit_thresholds(logits[untouched], tokens[untouched]))
    )


def fit_thresholds(logits: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    """From untouched documents, by quantile regression. A length that has none takes its neighbour's."""
    if not len(logits):
        return np.full(len(LENGTHS), LEAST_THRESHOLD)
    rises = np.triu(np.ones((len(LENGTHS), len(LENGTHS))))[1:]
    signs = np.stack([np.interp(np.log(tokens), np.log(LENGTHS), rise) for rise in rises], axis=1)
    line = QuantileRegressor(quantile=1 - FALSE_ALARMS, alpha=1e-6).fit(signs, logits)
    return np.maximum.accumulate(np.maximum(line.predict(rises.T), LEAST_THRESHOLD))


def fit_model(examples: Sequence[Example], *, edges: bool) -> SpanModel:
    """Each genre weighs the same, and so do documents with one writer and with more."""
    shape = np.concatenate([e.spans.shape for e in examples], dtype=np.float32)
    signs = np.concatenate(
        [np.c_[e.spans.style, edges * e.spans.edges.sum(1)] for e in examples], dtype=np.float32
    )
    sizes, mixed = np.array([len(e.spans) for e in examples]), np.array([e.mixed for e in examples])
    fits = np.log(np.concatenate([e.fits for e in examples]) ** 4 + 1e-6)
    tokens, counts = (
        np.array([e.pieces.tokens.sum() for e in examples]),
        defaultdict[tuple[str, bool], float](float),
    )
    for example in examples:
        counts[example.splice.genre, example.mixed] += example.weight
    weights = np.array(
        [e.weight * len(examples) / len(counts) / counts[e.splice.genre, e.mixed] for e in examples]
    )
    starts, sign, scale = np.cumsum(sizes) - sizes, np.where(mixed, 1.0, -1.0), signs.std(0) + 0.1
    signs /= scale

    def pooled(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each document's log of summed exponentials, and each span's share."""
        top = np.maximum.reduceat(scores, starts)
        odds = np.exp(scores - top.repeat(sizes))
        sums = np.add.reduceat(odds, starts)
        return top + np.log(sums), odds / sums.repeat(sizes)

    def split(flat: np.ndarray) -> list[np.ndarray]:
        return np.split(flat, np.cumsum([shape.shape[1], signs.shape[1]]))

    def cost(flat: np.ndarray) -> tuple[float, np.ndarray]:
        on_shape, on_signs, on_document = split(flat)
        prior = (shape @ on_shape.astype(np.float32)).astype(float)
        scores = prior + signs @ on_signs.astype(np.float32)
        (before, by_prior), (after, by_score), (right, by_fit) = map(
            pooled, (prior, scores, scores + fits)
        )
        document = document_signs(after - before, tokens)
        margin, locating = sign * (document @ on_document), LOCATING * weights * mixed
        value = (
            weights @ np.logaddexp(0, -margin)
            + locating @ (after - right)
            + PENALTY * flat @ flat / 2
        )
        slope = -weights * sign * special.expit(-margin)
        on_verdict = (slope * on_document[0]).repeat(sizes)
        by_span = on_verdict * by_score + locating.repeat(sizes) * (by_score - by_fit)
        parts = [
            (by_span - on_verdict * by_prior).astype(np.float32) @ shape,
            by_span.astype(np.float32) @ signs,
        ]
        return value, np.concatenate([*parts, slope @ document]) + PENALTY * flat

    start = np.concatenate([np.zeros(shape.shape[1] + signs.shape[1]), [1, 0, 0, 0]])
    bounds = [(0.05 if first else None, None) for first in start]
    best = optimize.minimize(
        cost, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": 200}
    )
    on_shape, on_signs, on_document = split(best.x)
    on_style, on_edges = np.split(on_signs / scale, [examples[0].spans.style.shape[1]])
    return SpanModel(on_shape, on_style, on_edges, on_document)
