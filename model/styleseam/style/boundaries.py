"""How alike in style the text is on the two sides of each boundary."""

import itertools
from collections.abc import Sequence

import numpy as np

from styleseam.style.encoder import Embedding, StyleEncoder
from styleseam.style.scorer import Scorer
from styleseam.style.tokens import tokens

SIDE = 6  # units


def side_logits(encoder: StyleEncoder, scorer: Scorer, units: Sequence[str]) -> np.ndarray:
    """(boundaries,): the log ratio for one author. Each side counts as one chunk, for its units are too short to be."""
    split = [tokens(unit) or ["."] for unit in units]
    edges = np.cumsum([0, *map(len, split)])
    sizes, totals = (
        np.diff(edges),
        encoder.totals(encoder.masks.apply(list(itertools.chain(*split))), edges),
    )

    def side(rows: slice) -> Embedding:
        return Embedding.of_chunks(
            sizes[rows].sum(keepdims=True), totals[rows].sum(0, keepdims=True)
        )

    return np.array(
        [
            scorer.logit(side(slice(max(0, at - SIDE), at)), side(slice(at, at + SIDE)))
            for at in range(1, len(units))
        ]
    )
