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
LONG = 2_000  # words, from which a text may hold long stretches by several hands
EXCERPT_WORDS = 500
MOST_EXCERPTS = 30
MIXED = 0.2  # the share of an author's excerpts that must name others, for a name to be withheld
ABOUT_LONG_TEXTS = (
    "is long, and this analysis looks for inserted passages, so it may miss a change of hands "
    "between long stretches; to follow candidates along it, use `styleseam rolling`"
)


def names(texts: Sequence[str], index: "AuthorIndex | None", known: int | None = None) -> list[str]:
    """Names each author of a document. `texts` has all that each one wrote.

    A name in the index goes to the author whom it fits best, unless that is the `known` one, or
    much of their text is likest someone else's. The others get letters, which are never a name in
    the index.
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
        is_free = author != known and name not in named.values()
        is_likely = fits[author].probability > 0.5
        if index and is_free and is_likely and not _is_mixed(texts[author], name, index):
            named[author] = name
    unused = letters(taken=index.authors() if index else ())
    return [named.get(author) or next(unused) for author in range(len(texts))]


def _is_mixed(text: str, name: str, index: "AuthorIndex") -> bool:
    """Says whether several excerpts of a long text name someone else.

    An index names one author for a whole text, even for one that is half another's.
    """
    words = text.split()
    if len(words) < LONG:
        return False
    count = min(MOST_EXCERPTS, len(words) // EXCERPT_WORDS)
    starts = np.linspace(0, len(words) - EXCERPT_WORDS, count).astype(int)
    excerpts = (" ".join(words[start : start + EXCERPT_WORDS]) for start in starts)
    answers = index.attribute_many(map(_as_document, excerpts), top=1)
    firsts = [answer.candidates[0] for answer in answers if not answer.none_of_them]
    others = sum(first.author != name and first.probability > 0.5 for first in firsts)
    return others >= max(2, MIXED * count)


def about_length(index: "AuthorIndex | None", layout: Layout) -> list[str]:
    """Points someone who follows known authors through a long text to the command for that."""
    return [ABOUT_LONG_TEXTS] if index and layout.words[-1] >= LONG else []


def is_letter(author: str) -> bool:
    """Says whether an author's label is one that `letters` yields."""
    return len(set(author)) == 1 and author[0] in string.ascii_uppercase


def letters(taken: Container[str]) -> Iterator[str]:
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
