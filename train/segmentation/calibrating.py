"""Fits the span model to documents whose authors are known, and chooses its thresholds."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import optimize, special
from sklearn.linear_model import QuantileRegressor

from styleseam.segmentation.pieces import Pieces
from styleseam.segmentation.scan import SpanModel, document_features, overlaps
from styleseam.segmentation.segmenter import Mode, centre, read
from styleseam.segmentation.spans import Spans
from styleseam.segmentation.verdict import LENGTHS, CalibrationRecord
from styleseam.verification.style_verifier import StyleVerifier
from train.splicing.splicer import Splice

FALSE_ALARMS = 0.1  # on untouched documents, at any length
LEAST_THRESHOLD = np.log(2)  # weaker evidence is inconclusive, however seldom it misleads
LOCATING = 0.5  # the weight of finding the right span, against 1 for the right verdict
PENALTY = 1.0
# Against 1 for a guest: few such documents are drawn, and they have only one edge to be found by.
CO_AUTHORS = 3


@dataclass(frozen=True)
class DocumentExample:
    """A spliced document with its candidate spans.

    overlaps: (spans,), how well each span matches a run by another writer than the main one.
    """

    splice: Splice
    pieces: Pieces
    spans: Spans
    overlaps: np.ndarray

    @classmethod
    def of(
        cls, splice: Splice, logits: np.ndarray | None, verifier: StyleVerifier
    ) -> "DocumentExample":
        """Measures a document. `logits` are the boundary expert's, if it has read it."""
        every_boundary = np.ones(len(splice.prose) - 1, dtype=bool)
        reading = read(verifier, splice.prose, logits, every_boundary)[0]
        pieces = Pieces.of(reading, verifier.encoder)
        spans = Spans.of(pieces, centre(verifier, pieces), verifier.scorer.variance)
        guest_runs = _guest_runs(splice, reading.before)
        best_overlaps = overlaps(spans.tokens[:, None], guest_runs).max(1, initial=0)
        return cls(splice, pieces, spans, best_overlaps)

    @property
    def mixed(self) -> bool:
        return any(self.splice.authors)

    @property
    def weight(self) -> float:
        return CO_AUTHORS if self.splice.kind == "half" else 1


def _guest_runs(splice: Splice, tokens_before: np.ndarray) -> np.ndarray:
    """Returns the start and end, in tokens, of each run that is not by whoever wrote the most."""
    first_sentences = [0, *np.flatnonzero(np.diff(splice.authors)) + 1]
    edges = tokens_before[[*first_sentences, -1]]
    authors = np.array(splice.authors)[first_sentences]
    host = np.bincount(authors, np.diff(edges)).argmax()
    return np.column_stack([edges[:-1], edges[1:]])[authors != host]


def fit_mode(examples: Sequence[DocumentExample], *, edges: bool) -> Mode:
    """Fits a span model and its thresholds. With `edges`, it weighs the boundary expert too."""
    examples = [example for example in examples if len(example.spans)]
    model = fit_model(examples, edges=edges)
    logits = np.array([model.scan(example.pieces, example.spans).logit for example in examples])
    tokens = np.array([example.pieces.tokens.sum() for example in examples])
    mixed = np.array([example.mixed for example in examples])
    untouched = np.array([example.splice.kind == "one" for example in examples])
    thresholds = fit_thresholds(logits[untouched], tokens[untouched])
    return Mode(model, CalibrationRecord(logits, tokens, mixed, thresholds))


def fit_thresholds(logits: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    """Fits a threshold for each of LENGTHS to untouched documents, by quantile regression.

    A length that has no documents takes its neighbour's.
    """
    if not len(logits):
        return np.full(len(LENGTHS), LEAST_THRESHOLD)
    # Each feature rises from 0 to 1 between two neighbouring lengths.
    rises = np.triu(np.ones((len(LENGTHS), len(LENGTHS))))[1:]
    features = [np.interp(np.log(tokens), np.log(LENGTHS), rise) for rise in rises]
    regression = QuantileRegressor(quantile=1 - FALSE_ALARMS, alpha=1e-6)
    regression.fit(np.stack(features, axis=1), logits)
    return np.maximum.accumulate(np.maximum(regression.predict(rises.T), LEAST_THRESHOLD))


def fit_model(examples: Sequence[DocumentExample], *, edges: bool) -> SpanModel:
    """Fits the span model both to give the right verdict and to find the right span."""
    objective = _Objective(examples, edges=edges)
    span_weights = objective.shape.shape[1] + objective.evidence.shape[1]
    start = np.concatenate([np.zeros(span_weights), [1, 0, 0, 0]])
    # The spans' pooled evidence, which is the document's first feature, must count for a guest.
    lower = np.full(len(start), -np.inf)
    lower[span_weights] = 0.05
    best = optimize.minimize(
        objective.cost,
        start,
        jac=True,
        method="L-BFGS-B",
        bounds=optimize.Bounds(lower, np.inf),
        options={"maxiter": 200},
    )
    on_shape, on_evidence, on_document = objective.split(best.x)
    style_features = examples[0].spans.style.shape[1]
    on_style, on_edges = np.split(on_evidence / objective.scale, [style_features])
    return SpanModel(on_shape, on_style, on_edges, on_document)


def _balanced_weights(examples: Sequence[DocumentExample]) -> np.ndarray:
    """Gives each genre the same weight, and so too its documents with one writer and with more."""
    totals: dict[tuple[str, bool], float] = defaultdict(float)
    for example in examples:
        totals[example.splice.genre, example.mixed] += example.weight
    weights = []
    for example in examples:
        total = totals[example.splice.genre, example.mixed]
        weights.append(example.weight * len(examples) / len(totals) / total)
    return np.array(weights)


class _Objective:
    """The span model's loss, over the spans of all documents end to end.

    A span's prior comes from its `shape`. Its score adds the `evidence` of its style and edges.
    """

    def __init__(self, examples: Sequence[DocumentExample], *, edges: bool) -> None:
        all_spans = [example.spans for example in examples]
        self.shape = np.concatenate([spans.shape for spans in all_spans], dtype=np.float32)
        evidence = [np.c_[spans.style, spans.edges.sum(1)] for spans in all_spans]
        self.evidence = np.concatenate(evidence, dtype=np.float32)
        if not edges:
            self.evidence[:, all_spans[0].style.shape[1] :] = 0
        self.scale = self.evidence.std(0) + 0.1
        self.evidence /= self.scale
        span_overlaps = np.concatenate([example.overlaps for example in examples])
        self._log_overlaps = np.log(span_overlaps**4 + 1e-6)
        self._sizes = np.array([len(spans) for spans in all_spans])
        self._starts = np.cumsum(self._sizes) - self._sizes
        self._tokens = np.array([example.pieces.tokens.sum() for example in examples])
        mixed = np.array([example.mixed for example in examples])
        self._sign = np.where(mixed, 1.0, -1.0)
        self._verdict_weights = _balanced_weights(examples)
        self._locating_weights = LOCATING * self._verdict_weights * mixed

    def split(self, weights: np.ndarray) -> list[np.ndarray]:
        """Splits the weights into those on the shape, on the evidence and on the document."""
        return np.split(weights, np.cumsum([self.shape.shape[1], self.evidence.shape[1]]))

    def cost(self, weights: np.ndarray) -> tuple[float, np.ndarray]:
        """Returns the loss and its gradient."""
        on_shape, on_evidence, on_document = self.split(weights)
        priors = (self.shape @ on_shape.astype(np.float32)).astype(float)
        scores = priors + self.evidence @ on_evidence.astype(np.float32)
        prior_total, prior_shares = self._softmax(priors)
        score_total, score_shares = self._softmax(scores)
        right_total, right_shares = self._softmax(scores + self._log_overlaps)
        features = document_features(score_total - prior_total, self._tokens)
        margin = self._sign * (features @ on_document)
        verdict_loss = self._verdict_weights @ np.logaddexp(0, -margin)
        locating_loss = self._locating_weights @ (score_total - right_total)
        loss = verdict_loss + locating_loss + PENALTY * weights @ weights / 2

        logit_slope = -self._verdict_weights * self._sign * special.expit(-margin)
        verdict_slope = (logit_slope * on_document[0]).repeat(self._sizes)
        locating_slope = self._locating_weights.repeat(self._sizes) * (score_shares - right_shares)
        score_slope = verdict_slope * score_shares + locating_slope
        prior_slope = score_slope - verdict_slope * prior_shares
        gradients = [
            prior_slope.astype(np.float32) @ self.shape,
            score_slope.astype(np.float32) @ self.evidence,
            logit_slope @ features,
        ]
        return loss, np.concatenate(gradients) + PENALTY * weights

    def _softmax(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Returns each document's log of summed exponentials, and each span's share of the sum."""
        highest = np.maximum.reduceat(scores, self._starts)
        odds = np.exp(scores - highest.repeat(self._sizes))
        sums = np.add.reduceat(odds, self._starts)
        return highest + np.log(sums), odds / sums.repeat(self._sizes)
