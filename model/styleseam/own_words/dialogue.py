"""Tells a story, whose quoted speech is its writer's own, from a text that quotes other people."""

import re
import string
from collections import Counter
from collections.abc import Sequence

from styleseam.formats.document import Span
from styleseam.own_words.language import english_share

NARRATION = "he she his her him himself herself had was were"
SCENE = """
    eyes eye voice head face hand hands arm arms shoulder lips smile smiled smiles looked looks
    looking turned turns sat stood seemed knew felt moment door room suddenly softly quietly slowly
    asked asks replied answered cried whispered whispers muttered murmured exclaimed laughed laughs
    sighed sighs nodded nods shook shrugged grinned glanced stared went came away into back down
    again little
"""
EXPOSITION = (
    "is are has have also because can will people example who by that according however such these"
)

# These are the weights of a logistic regression on the training genres, with fiction and fan
# fiction on one side. Words outside the marks count by their share of all such words, in percent.
WORD_WEIGHTS = (
    dict.fromkeys(NARRATION.split(), 0.32)
    | dict.fromkeys(SCENE.split(), 0.8)
    | dict.fromkeys(EXPOSITION.split(), -0.49)
)
NUMBER_WEIGHT = -1.94
# Speeches count by the share of them that address someone, and the share that open a paragraph.
ADDRESS_WEIGHT = 3.1
TURN_WEIGHT = 10.5
BIAS = -2.65

MARKS = str.maketrans(dict.fromkeys(string.punctuation + "‘’–—…", " "))
ADDRESS = re.compile(r"[?!]|\b[Yy]ou\b")
LONGEST_SPEECH = 60  # words; a longer span says nothing of the kind of text that holds it
FOREIGN_SPEECHES = 3
LEAST_ENGLISH = 0.04


def is_story(text: str, paragraphs: Sequence[Span], quoted: Sequence[Span], outside: str) -> bool:
    """Judges a text by its `quoted` spans, and by the prose `outside` them."""
    speeches = [
        (start, end) for start, end in quoted if len(text[start:end].split()) < LONGEST_SPEECH
    ]
    openings = {start for start, _ in paragraphs}
    addresses = sum(bool(ADDRESS.search(text, start, end)) for start, end in speeches)
    turns = sum(start in openings for start, _ in speeches)
    if english_share(text[paragraphs[0][0] :]) < LEAST_ENGLISH:
        # The words are no guide in another language, but the form of a dialogue is the same.
        return addresses + turns >= min(FOREIGN_SPEECHES, len(quoted) / 2)
    counts = Counter(outside.lower().translate(MARKS).split())
    word_total = sum(
        WORD_WEIGHTS[word] * counts[word] for word in WORD_WEIGHTS.keys() & counts.keys()
    )
    word_total += NUMBER_WEIGHT * sum(counts[word] for word in filter(str.isdigit, counts))
    speech_total = ADDRESS_WEIGHT * addresses + TURN_WEIGHT * turns
    return 100 * word_total / (counts.total() + 20) + speech_total / (len(quoted) + 2) + BIAS > 0
