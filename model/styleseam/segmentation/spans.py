"""Sets every span of a document against the rest."""

from dataclasses import dataclass

import numpy as np

from styleseam.segmentation.pieces import Pieces, likeliest
from styleseam.style.encoder import CHUNK
from styleseam.style.scorer import OWN_VARIANCE, PRIOR_CHUNKS

BAND, COARSE = 32, 48  # spans have up to BAND pieces, or lie between two of COARSE cuts
LEAST_TOKENS = 12  # in a span, and in the rest
LENGTHS = np.log([15, 50, 150, 400, 1500])  # tokens; lengths between are interpolated
SIZES = np.log([30, 120, 400])


@dataclass(frozen=True)
class Spans:
    """cuts: (spans, 2). tokens: (spans, 2), those before its start and before its end.

    shape: (spans, signs), what makes a span likely before it is read. style: (spans, signs) and edges:
    (spans, 2, signs) are the evidence.
    """

    cuts: np.ndarray
    tokens: np.ndarray
    shape: np.ndarray
    style: np.ndarray
    edges: np.ndarray

    @classmethod
    def of(cls, pieces: Pieces, centre: np.ndarray, variance: float) -> "Spans":
        """`centre` and `variance` are what is usual, as in the scorer."""
        before = np.cumsum([0, *pieces.tokens])
        cuts = _candidates(pieces, before)
        inside = np.diff(before[cuts])[:, 0]
        ends, opens = pieces.ends[cuts].sum(1), pieces.opens[cuts].sum(1)
        aligned = (opens + ends == 2) & (opens > 0)
        shape = np.column_stack(
            [
                _shares(inside, LENGTHS),
                ends,
                opens,
                aligned,
                inside / before[-1],
                ends * np.log(len(pieces)),
            ]
        )
        return cls(
            cuts,
            before[cuts],
            shape,
            _style(pieces, before, cuts, centre, variance),
            _edges(pieces, cuts),
        )

    def __len__(self) -> int:
        return len(self.cuts)


def _candidates(pieces: Pieces, before: np.ndarray) -> np.ndarray:
    at = np.arange(len(before))
    coarse = pieces.ends | np.isin(at, likeliest(pieces.breaks + pieces.opens, COARSE))
    first, last = np.nonzero(
        (at[:, None] < at) & ((at - at[:, None] <= BAND) | (coarse[:, None] & coarse))
    )
    inside, passed = before[last] - before[first], np.cumsum(pieces.ends)
    unbroken = passed[last - 1] == passed[first]
    # Of two parts that make up the document, the smaller is the passage.
    larger = ((first == 0) & (2 * inside >= before[-1])) | (
        (last == at[-1]) & (2 * inside > before[-1])
    )
    enough = np.minimum(inside, before[-1] - inside) >= LEAST_TOKENS
    return np.column_stack([first, last])[unbroken & enough & ~larger]


def _style(
    pieces: Pieces, before: np.ndarray, cuts: np.ndarray, centre: np.ndarray, variance: float
) -> np.ndarray:
    """The scorer's measures for all the spans at once, from the products of cumulative sums."""
    count, mean = before[-1], pieces.totals.sum(0, dtype=float) / max(1, before[-1])
    sums = np.cumsum(
        np.vstack([np.zeros(len(mean)), pieces.totals - np.outer(pieces.tokens, mean)]), 0
    )
    products, along, offset = (
        sums @ sums.T,
        sums @ (mean - centre),
        (mean - centre) @ (mean - centre),
    )
    first, last = cuts.T
    inside = before[last] - before[first]
    outside, square = (
        count - inside,
        products[first, first] + products[last, last] - 2 * products[first, last],
    )
    noise, lean = 1 / inside + 1 / outside, along[last] - along[first]
    distance = square * noise**2

    chunks = np.unique(
        np.searchsorted(before, np.linspace(0, count, max(1, round(count / CHUNK)) + 1))
    )
    scatter = (
        (np.diff(sums[chunks], axis=0) ** 2).sum(1) / np.maximum(np.diff(before[chunks]), 1)
    ).sum()
    freedom = max(0, len(chunks) - 3)
    within = (np.maximum(scatter - square * noise, 0) * (freedom > 0) + PRIOR_CHUNKS * variance) / (
        freedom + PRIOR_CHUNKS
    )

    own, rest = (
        offset + 2 * lean / inside + square / inside**2,
        offset - 2 * lean / outside + square / outside**2,
    )
    cosine = (own + rest - distance) / 2 / np.sqrt(np.maximum(own * rest, 1e-12))
    apart = np.log(np.maximum(distance / (noise + OWN_VARIANCE / 4) / variance, 0.05))
    measures = np.column_stack([apart, np.log(within / variance), cosine, np.ones(len(cuts))])
    return (_shares(1 / noise, SIZES)[:, :, None] * measures[:, None, :]).reshape(
        len(cuts), len(SIZES) * 4
    )


def _edges(pieces: Pieces, cuts: np.ndarray) -> np.ndarray:
    """A break means less in a document that is full of them, and a passage in the middle needs two."""
    softened = np.logaddexp(0, pieces.breaks)
    others = np.sort(softened[~pieces.ends])[:-2]
    choppy = np.log((others.sum() + 0.3) / (len(others) + 3))
    inner, breaks = ~pieces.ends[cuts], pieces.breaks[cuts]
    alone, strangers = ~inner[:, ::-1], (pieces.strangers * (1 - np.exp(-softened)))[cuts]
    weaker = breaks.min(1, keepdims=True) * ~alone
    signs = (
        breaks,
        softened[cuts],
        breaks * alone,
        weaker,
        strangers,
        choppy,
        pieces.opens[cuts],
        alone,
        1,
    )
    return np.stack(np.broadcast_arrays(*signs), axis=2) * inner[:, :, None]


def _shares(tokens: np.ndarray, knots: np.ndarray) -> np.ndarray:
    return np.stack([np.interp(np.log(tokens), knots, row) for row in np.eye(len(knots))], axis=1)
