"""How alike in style the text is on the two sides of each boundary."""

import itertools
from collections.abc import Sequence

import numpy as np

from styleseam.style.encoder import Embedding, StyleEncoder
from styleseam.style.scorer import Scorer
from styleseam.style.tokens import tokens

SIDE = 6  # units


def side_logits(encoder: StyleEncoder, scorer: Scorer, units: Sequence[str]) -> np.ndarray:
    """Returns each boundary's log likelihood ratio for one author on both sides, (boundaries,).

    Each side counts as one chunk, because its units are too short to be chunks of their own.
    """
    unit_tokens = [tokens(unit) or ["."] for unit in units]
    edges = np.cumsum([0, *map(len, unit_tokens)])
    sizes = np.diff(edges)
    masked = encoder.masks.apply(list(itertools.chain(*unit_tokens)))
    totals = encoder.totals(masked, edges)

    def embed_side(start: int, end: int) -> Embedding:
        size = sizes[start:end].sum(keepdims=True)
        total = totals[start:end].sum(0, keepdims=True)
        return Embedding.of_chunks(size, total)

    logits = []
    for boundary in range(1, len(units)):
        before = embed_side(max(0, boundary - SIDE), boundary)
        after = embed_side(boundary, boundary + SIDE)
        logits.append(scorer.logit(before, after))
    return np.array(logits)
