"""Gives a document's authors their names, and follows an index's answer along the text."""

import itertools
import string
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from styleseam.formats.document import Document
from styleseam.segmentation.analysis import KNOWN, Window
from styleseam.segmentation.layout import Layout

if TYPE_CHECKING:
    from styleseam import AuthorIndex

STEP_WORDS, MOST_WINDOWS, CANDIDATES = 100, 200, 3


def names(texts: Sequence[str], index: "AuthorIndex | None", known: int | None = None) -> list[str]:
    """From all that each author wrote. A name goes to the author whom it fits best, unless that is the `known` one.

    The others get letters, which are never a name in the index.
    """
    named = {} if known is None else {known: KNOWN}
    answers = index.attribute_many(map(_as_is, texts), top=1) if index else []
    fits = [
        (i, answer.candidates[0]) for i, answer in enumerate(answers) if not answer.none_of_them
    ]
    for i, candidate in sorted(fits, key=lambda fit: -fit[1].probability):
        if i != known and candidate.author not in named.values() and candidate.probability > 0.5:
            named[i] = candidate.author
    taken = index.authors() if index else {}
    labels = (letter * times for times in itertools.count(1) for letter in string.ascii_uppercase)
    letters = (label for label in labels if label not in taken)
    return [named.get(i) or next(letters) for i in range(len(texts))]


def rolling(index: "AuthorIndex", layout: Layout) -> tuple[Window, ...]:
    """Steps of about STEP_WORDS, each read together with the step before and the step after."""
    words, last = layout.words, len(layout.units)
    count = int(np.clip(words[-1] // STEP_WORDS, 1, MOST_WINDOWS))
    edges = [
        *np.unique(
            np.minimum(np.searchsorted(words, words[-1] * np.arange(count) / count), last - 1)
        ),
        last,
    ]
    read = (
        layout.text(edges[max(0, i - 1)], edges[min(i + 2, len(edges) - 1)])
        for i in range(len(edges) - 1)
    )
    answers, spans = (
        index.attribute_many(map(_as_is, read), top=CANDIDATES),
        itertools.pairwise(map(layout.offset, edges)),
    )
    return tuple(Window(*span, answer) for span, answer in zip(spans, answers, strict=True))


def _as_is(text: str) -> Document:
    return Document("a part of the text", text, ((0, len(text)),))
