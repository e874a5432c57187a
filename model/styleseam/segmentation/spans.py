"""The features that set every span of a document against the rest."""

from dataclasses import dataclass

import numpy as np

from styleseam.segmentation.pieces import Pieces, likeliest
from styleseam.style.encoder import CHUNK
from styleseam.style.scorer import OWN_VARIANCE, PRIOR_CHUNKS

# A span has up to BAND pieces, or lies between two of the COARSE likeliest cuts.
BAND = 32
COARSE = 48
LEAST_TOKENS = 12  # in a span, and in the rest
LENGTHS = np.log([15, 50, 150, 400, 1500])  # tokens; lengths between are interpolated
SIZES = np.log([30, 120, 400])  # the same for style, by the effective size of the span and the rest


@dataclass(frozen=True)
class Spans:
    """The spans of a document that may be a passage, with their features.

    cuts: (spans, 2), where each starts and ends.
    tokens: (spans, 2), how many come before its start and before its end.
    shape: (spans, features), what makes it likely before it is read.
    style: (spans, features), the evidence of its style.
    edges: (spans, 2, features), the evidence at its two edges.
    """

    cuts: np.ndarray
    tokens: np.ndarray
    shape: np.ndarray
    style: np.ndarray
    edges: np.ndarray

    @classmethod
    def of(cls, pieces: Pieces, centre: np.ndarray, variance: float) -> "Spans":
        """Finds and measures the spans. `centre` and `variance` are the scorer's usual values."""
        before = np.cumsum([0, *pieces.tokens])  # the tokens before each cut
        cuts = _candidates(pieces, before)
        return cls(
            cuts=cuts,
            tokens=before[cuts],
            shape=_shape_features(pieces, before, cuts),
            style=_style_features(pieces, before, cuts, centre, variance),
            edges=_edge_features(pieces, cuts),
        )

    def __len__(self) -> int:
        return len(self.cuts)


def _candidates(pieces: Pieces, before: np.ndarray) -> np.ndarray:
    """Returns the two cuts of each span that may be a passage."""
    cuts = np.arange(len(before))
    is_coarse = pieces.ends | np.isin(cuts, likeliest(pieces.breaks + pieces.opens, COARSE))
    is_ordered = cuts[:, None] < cuts
    is_near = cuts - cuts[:, None] <= BAND
    first, last = np.nonzero(is_ordered & (is_near | (is_coarse[:, None] & is_coarse)))

    ends_so_far = np.cumsum(pieces.ends)
    is_unbroken = ends_so_far[last - 1] == ends_so_far[first]
    total = before[-1]
    inside = before[last] - before[first]
    is_enough = np.minimum(inside, total - inside) >= LEAST_TOKENS
    # Of two parts that make up the document, the smaller is the passage.
    is_larger_head = (first == 0) & (2 * inside >= total)
    is_larger_tail = (last == cuts[-1]) & (2 * inside > total)
    kept = is_unbroken & is_enough & ~is_larger_head & ~is_larger_tail
    return np.column_stack([first, last])[kept]


def _shape_features(pieces: Pieces, before: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    """Describes each span's length, and how its edges meet the paragraphs and the text's ends."""
    inside = np.diff(before[cuts])[:, 0]
    ends = pieces.ends[cuts].sum(1)
    opens = pieces.opens[cuts].sum(1)
    is_whole_paragraphs = (opens + ends == 2) & (opens > 0)
    features = [
        _knot_weights(inside, LENGTHS),
        ends,
        opens,
        is_whole_paragraphs,
        inside / before[-1],
        ends * np.log(len(pieces)),
    ]
    return np.column_stack(features)


def _style_features(
    pieces: Pieces, before: np.ndarray, cuts: np.ndarray, centre: np.ndarray, variance: float
) -> np.ndarray:
    """Takes the scorer's measures for all spans at once, from the products of cumulative sums."""
    total = before[-1]
    mean = pieces.totals.sum(0, dtype=float) / max(1, total)
    centred = pieces.totals - np.outer(pieces.tokens, mean)
    sums = np.cumsum(np.vstack([np.zeros(len(mean)), centred]), axis=0)

    # `square` is the squared length of a span's centred sum. The rest's sum is its negative.
    first, last = cuts.T
    products = sums @ sums.T
    square = products[first, first] + products[last, last] - 2 * products[first, last]
    inside = before[last] - before[first]
    outside = total - inside
    noise = 1 / inside + 1 / outside
    distance = square * noise**2
    apart = np.log(np.maximum(distance / (noise + OWN_VARIANCE / 4) / variance, 0.05))
    within = _within_variance(sums, before, square * noise, variance)

    # The cosine between the embeddings of the span and the rest, as seen from the centre
    shift = mean - centre
    shift_square = shift @ shift
    along_shift = sums @ shift
    lean = along_shift[last] - along_shift[first]
    span_square = shift_square + 2 * lean / inside + square / inside**2
    rest_square = shift_square - 2 * lean / outside + square / outside**2
    lengths = np.sqrt(np.maximum(span_square * rest_square, 1e-12))
    cosine = (span_square + rest_square - distance) / 2 / lengths

    measures = np.column_stack([apart, np.log(within / variance), cosine, np.ones(len(cuts))])
    by_size = _knot_weights(1 / noise, SIZES)[:, :, None] * measures[:, None, :]
    return by_size.reshape(len(cuts), len(SIZES) * measures.shape[1])


def _within_variance(
    sums: np.ndarray, before: np.ndarray, between: np.ndarray, variance: float
) -> np.ndarray:
    """Estimates how much the document's chunks vary, less the scatter `between` span and rest.

    The estimate is shrunk towards the usual `variance`.
    """
    total = before[-1]
    chunk_count = max(1, round(total / CHUNK))
    chunk_cuts = np.unique(np.searchsorted(before, np.linspace(0, total, chunk_count + 1)))
    squares = (np.diff(sums[chunk_cuts], axis=0) ** 2).sum(1)
    scatter = (squares / np.maximum(np.diff(before[chunk_cuts]), 1)).sum()
    freedom = max(0, len(chunk_cuts) - 3)
    residual = np.maximum(scatter - between, 0) if freedom else np.zeros_like(between)
    return (residual + PRIOR_CHUNKS * variance) / (freedom + PRIOR_CHUNKS)


def _edge_features(pieces: Pieces, cuts: np.ndarray) -> np.ndarray:
    """Describes the break at both edges of each span. At an end of the text, all are zero.

    A break means less in a document that is full of them, and a passage in the middle needs two.
    """
    softened = np.logaddexp(0, pieces.breaks)
    other_breaks = np.sort(softened[~pieces.ends])[:-2]
    choppiness = np.log((other_breaks.sum() + 0.3) / (len(other_breaks) + 3))
    is_inner = ~pieces.ends[cuts]
    is_only_edge = ~is_inner[:, ::-1]
    breaks = pieces.breaks[cuts]
    weaker_break = breaks.min(1, keepdims=True) * ~is_only_edge
    break_chances = 1 - np.exp(-softened)
    features = (
        breaks,
        softened[cuts],
        breaks * is_only_edge,
        weaker_break,
        (pieces.strangers * break_chances)[cuts],
        choppiness,
        pieces.opens[cuts],
        is_only_edge,
        1,
    )
    return np.stack(np.broadcast_arrays(*features), axis=2) * is_inner[:, :, None]


def _knot_weights(tokens: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """Divides each length between the two nearest knots, which are logs: (lengths, knots)."""
    return np.stack([np.interp(np.log(tokens), knots, row) for row in np.eye(len(knots))], axis=1)
