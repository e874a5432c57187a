"""Splits passages into sentences, and cuts excerpts from them.

With `at_paragraphs`, a text is cut only where a paragraph opens, and otherwise at any sentence.
"""

import functools
import itertools
import random

import numpy as np

from styleseam.formats.document import Document
from styleseam.formats.units import split_units
from styleseam.segmentation.prose import Prose
from train.corpus.writers import WriterPassage

PARAGRAPH_SENTENCES = (2, 6)  # in a paragraph that is made up


@functools.lru_cache(20_000)
def split_sentences(text: str) -> Prose:
    document = Document.plain("a passage", text)
    return Prose.of(document, split_units(document, "sentence"))


def read_prose(passage: WriterPassage, at_paragraphs: bool) -> Prose:
    """Splits a passage into sentences.

    With `at_paragraphs`, a passage that has no paragraphs is given some, so that the start of a
    paragraph is no clue to a splice.
    """
    prose = split_sentences(passage.text)
    if not at_paragraphs or any(prose.opens[1:]):
        return prose
    rng = random.Random(len(prose))
    sizes = [rng.randint(*PARAGRAPH_SENTENCES) for _ in prose.sentences]
    starts = set(itertools.accumulate(sizes, initial=0))
    return Prose(prose.sentences, tuple(i in starts for i in range(len(prose))))


def find_cuts(prose: Prose, at_paragraphs: bool) -> list[int]:
    """Lists the sentences before which a text may be cut, with its start and its end."""
    inner = [i for i in range(1, len(prose)) if prose.opens[i] or not at_paragraphs]
    return [0, *inner, len(prose)]


def draw_start(cuts: list[int], sentences: int, rng: random.Random) -> int:
    """Draws a cut that has so many sentences after it. A text that is too short starts at 0."""
    return rng.choice([cut for cut in cuts if cut + sentences <= cuts[-1]] or [0])


def draw_resumption(cuts: list[int], at: int, rng: random.Random) -> int:
    """Draws where a host goes on after a guest, who adds to the text `at` or replaces a little."""
    following = [cut for cut in cuts if cut >= at]
    return rng.choice([at, *following[:3]])


def excerpt(passage: WriterPassage, words: float, at_paragraphs: bool, rng: random.Random) -> Prose:
    """Draws the text from one cut to the cut that is nearest to so many words later."""
    prose = read_prose(passage, at_paragraphs)
    cuts = find_cuts(prose, at_paragraphs)
    sentence_words = [len(sentence.split()) for sentence in prose.sentences]
    words_before = np.cumsum([0, *sentence_words])[cuts]
    later_starts = np.flatnonzero(words_before[1:-1] + words <= words_before[-1]) + 1
    first = rng.choice([0, *later_starts])
    lengths = words_before[first + 1 :] - words_before[first]
    last = first + 1 + np.abs(lengths - words).argmin()
    return prose[cuts[first] : cuts[last]]
