"""From the passages that were found to the document's authors."""

import functools
import itertools
import operator
from collections.abc import Sequence

import numpy as np

from styleseam.segmentation.pieces import Reading
from styleseam.style.encoder import Embedding
from styleseam.verification.hybrid import Hybrid

Run = tuple[int, int, int]  # the first sentence, the one after the last, and the author's number


def runs(passages: Sequence[tuple[int, int]], reading: Reading, verifier: Hybrid) -> list[Run]:
    """They cover the document, and number the authors as they appear.

    Each passage goes to the earlier guest whom it most resembles, if the evidence favours one. The rest is the host's.
    """
    authors, guests = np.zeros(len(reading.before) - 1, dtype=int), list[list[Embedding]]()
    for start, stop in passages:
        own = verifier.encoder.embed_masked(reading.part(start, stop))
        logits = [
            verifier.scorer.logit(functools.reduce(operator.add, guest), own) for guest in guests
        ]
        guest = int(np.argmax([*logits, 0]))
        guests += [[]] * (guest == len(guests))
        guests[guest].append(own)
        authors[start:stop] = 1 + guest
    edges, numbers = (
        [0, *(np.flatnonzero(np.diff(authors)) + 1).tolist(), len(authors)],
        dict[int, int](),
    )
    return [
        (a, b, numbers.setdefault(authors[a], len(numbers))) for a, b in itertools.pairwise(edges)
    ]
