"""Tells a story, whose quoted speech is its writer's own, from a text that quotes other people."""

import re
import string
from collections import Counter
from collections.abc import Sequence

from styleseam.formats.document import Span, overlay
from styleseam.own_words.language import english_share

NARRATION = "he she his her him himself herself had was were"
SCENE = """
    eyes eye voice head face hand hands arm arms shoulder lips smile smiled smiles looked looks
    looking turned turns sat stood seemed knew felt moment door room suddenly softly quietly slowly
    asked asks replied answered cried whispered whispers muttered murmured exclaimed laughed laughs
    sighed sighs nodded nods shook shrugged grinned glanced stared went came away into back down
    again little
"""
EXPOSITION = """
    is are has have also because can will people example who by that according however such these
"""

# These are the weights of a logistic regression on whole texts and excerpts of the training
# genres, with fiction and fan fiction on one side. Words outside the marks count by their share,
# in percent.
WORD_WEIGHTS = (
    dict.fromkeys(NARRATION.split(), 0.31)
    | dict.fromkeys(SCENE.split(), 0.78)
    | dict.fromkeys(EXPOSITION.split(), -0.52)
)
NUMBER_WEIGHT = -2.14
# Speeches count by the share of them that address someone, and the share that open a sentence.
ADDRESS_WEIGHT = 3.1
TURN_WEIGHT = 8.48
BIAS = -1.83
# A share is taken as if there were so many more, which keeps it small in a very short text.
EXTRA_WORDS = 20
EXTRA_SPEECHES = 2

MARKS = str.maketrans(dict.fromkeys(string.punctuation + "‘’–—…", " "))
ADDRESS = re.compile(r"[?!]|\b[Yy]ou\b")
SENTENCE_END = re.compile(r"""[.!?"”’'—-]\s+\Z""")
LONGEST_SPEECH = 60  # words; a longer span says nothing of the kind of text that holds it
LEAST_ENGLISH = 0.04
FOREIGN_SPEECHES = 3


def is_story(text: str, paragraphs: Sequence[Span], quoted: Sequence[Span]) -> bool:
    """Judges a text by its `quoted` spans, and by the prose outside them."""
    speeches = [span for span in quoted if len(text[slice(*span)].split()) < LONGEST_SPEECH]
    openings = {start for start, _ in paragraphs}
    addresses = sum(bool(ADDRESS.search(text, start, end)) for start, end in speeches)
    turns = sum(start in openings or _follows_sentence(text, start) for start, _ in speeches)
    if english_share(text[paragraphs[0][0] :]) < LEAST_ENGLISH:
        # The words are no guide in another language, but the form of a dialogue is the same.
        return addresses + turns >= min(FOREIGN_SPEECHES, len(quoted) / 2)
    by_speeches = (ADDRESS_WEIGHT * addresses + TURN_WEIGHT * turns) / (
        len(quoted) + EXTRA_SPEECHES
    )
    return _by_words(_outside(text, paragraphs, quoted)) + by_speeches + BIAS > 0


def _follows_sentence(text: str, start: int) -> bool:
    return bool(SENTENCE_END.search(text, max(0, start - 6), start))


def _outside(text: str, paragraphs: Sequence[Span], quoted: Sequence[Span]) -> str:
    prose = [(start, end, None) for start, end in paragraphs]
    pieces = overlay(prose, [(start, end, "quoted") for start, end in quoted])
    return " ".join(text[start:end] for start, end, reason in pieces if not reason)


def _by_words(narration: str) -> float:
    counts = Counter(narration.lower().translate(MARKS).split())
    total = sum(weight * counts.get(word, 0) for word, weight in WORD_WEIGHTS.items())
    total += NUMBER_WEIGHT * sum(counts[word] for word in filter(str.isdigit, counts))
    return 100 * total / (counts.total() + EXTRA_WORDS)
