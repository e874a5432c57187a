"""Gives a document's authors their names, and follows an index's answer along the text."""

import itertools
import string
from collections.abc import Container, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from styleseam.formats.document import Document
from styleseam.segmentation.analysis import KNOWN, Window
from styleseam.segmentation.layout import Layout

if TYPE_CHECKING:
    from styleseam.attribution.index import AuthorIndex

STEP_WORDS = 100
MOST_WINDOWS = 200
CANDIDATES = 3  # authors in each window's answer


def names(texts: Sequence[str], index: "AuthorIndex | None", known: int | None = None) -> list[str]:
    """Names each author of a document. `texts` has all that each one wrote.

    A name in the index goes to the author whom it fits best, unless that is the `known` one. The
    others get letters, which are never a name in the index.
    """
    named = {} if known is None else {known: KNOWN}
    answers = index.attribute_many(map(_as_document, texts), top=1) if index else []
    fits = {
        author: answer.candidates[0]
        for author, answer in enumerate(answers)
        if not answer.none_of_them
    }
    for author in sorted(fits, key=lambda author: -fits[author].probability):
        name = fits[author].author
        if author != known and name not in named.values() and fits[author].probability > 0.5:
            named[author] = name
    letters = _letters(taken=index.authors() if index else ())
    return [named.get(author) or next(letters) for author in range(len(texts))]


def _letters(taken: Container[str]) -> Iterator[str]:
    """Yields A to Z, then AA to ZZ and so on, less those that are taken."""
    for length in itertools.count(1):
        for letter in string.ascii_uppercase:
            label = letter * length
            if label not in taken:
                yield label


def rolling(index: "AuthorIndex", layout: Layout) -> tuple[Window, ...]:
    """Attributes each step of about STEP_WORDS, read together with the steps on either side."""
    edges = _step_edges(layout)
    steps = len(edges) - 1
    texts = (
        layout.text(edges[max(0, step - 1)], edges[min(step + 2, steps)]) for step in range(steps)
    )
    answers = index.attribute_many(map(_as_document, texts), top=CANDIDATES)
    spans = itertools.pairwise(map(layout.offset, edges))
    return tuple(Window(*span, answer) for span, answer in zip(spans, answers, strict=True))


def _step_edges(layout: Layout) -> list[int]:
    """Returns the first sentence of each step, and then the number of sentences."""
    total_words = layout.words[-1]
    sentence_count = len(layout.units)
    steps = int(np.clip(total_words // STEP_WORDS, 1, MOST_WINDOWS))
    starts = np.searchsorted(layout.words, total_words * np.arange(steps) / steps)
    starts = np.minimum(starts, sentence_count - 1)
    return [*np.unique(starts), sentence_count]


def _as_document(text: str) -> Document:
    """Wraps prose that has been chosen already, so that it is read as it is."""
    return Document("a part of the text", text, ((0, len(text)),))
