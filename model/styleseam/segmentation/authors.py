"""Assigns the passages that were found to the document's authors."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from styleseam.segmentation.pieces import MaskedDocument
from styleseam.style.encoder import Embedding
from styleseam.verification.style_verifier import StyleVerifier


class AuthorRun(NamedTuple):
    """The sentences from `start` up to `stop`, which are all by the author with this number."""

    start: int
    stop: int
    author: int


def runs(
    passages: Sequence[tuple[int, int]], reading: MaskedDocument, verifier: StyleVerifier
) -> list[AuthorRun]:
    """Returns runs that cover the document, with the authors numbered as they appear."""
    authors = _sentence_authors(passages, reading, verifier)
    changes = (np.flatnonzero(np.diff(authors)) + 1).tolist()
    numbers: dict[int, int] = {}
    found = []
    for start, stop in itertools.pairwise([0, *changes, len(authors)]):
        number = numbers.setdefault(authors[start], len(numbers))
        found.append(AuthorRun(start, stop, number))
    return found


def _sentence_authors(
    passages: Sequence[tuple[int, int]], reading: MaskedDocument, verifier: StyleVerifier
) -> np.ndarray:
    """Returns each sentence's author: 0 for the host, and from 1 up for the guests.

    Each passage goes to the earlier guest whom it most resembles, if the evidence favours one, and
    otherwise to a new guest. The rest of the document is the host's.
    """
    authors = np.zeros(len(reading.before) - 1, dtype=int)
    guests: list[Embedding] = []  # each the sum of that guest's passages so far
    for start, stop in passages:
        passage = verifier.encoder.embed_masked(reading.part(start, stop))
        logits = [verifier.scorer.logit(guest, passage) for guest in guests]
        likeliest = int(np.argmax([*logits, 0]))  # A new guest has even odds.
        if likeliest == len(guests):
            guests.append(passage)
        else:
            guests[likeliest] = guests[likeliest] + passage
        authors[start:stop] = 1 + likeliest
    return authors
