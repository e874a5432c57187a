"""Draws the simulated cases that an index's probabilities are learned from.

No text is made by joining passages. Such a text is more typical of its writer than a real one of
its length, and a fusion that learns from it refuses real long texts too often.
"""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from train.corpus.writers import Writer

CROPS = (15, 30, 60, 120)  # words
CROPPED = 0.3  # the share of line-ups whose questions are only the start of a text
# Each size of index, and how often it is drawn.
AUTHORS = {2: 5, 3: 6, 5: 5, 8: 5, 15: 2, 40: 0.7, 100: 0.25, 400: 0.1}
MOST_TEXTS = (1, 2, 4, 12, 60, 60)  # limits on an author's known texts, of which one is drawn
RICH = 0.15  # the share of line-ups that are large, with all the texts of the most prolific writers
UNEQUAL = 0.7  # the share of the other line-ups in which some authors have fewer texts
REDUCED = 0.7  # the share of such a line-up's authors who do
OTHER_TOPICS = 0.5  # the share of line-ups whose known texts avoid the asked text's topic


@dataclass(frozen=True)
class Lineup:
    """One simulated index, and the texts that it is asked about.

    `known` has each author's texts. `truth` has the place there of each asked text's author, or -1
    for a stranger.
    """

    known: list[list[str]]
    asked: list[str]
    truth: list[int]


def draw(writers: Sequence[Writer], count: int, rng: random.Random) -> Iterator[Lineup]:
    """Draws line-ups from three or more writers of one genre, with two passages or more each."""
    sizes = [size for size in AUTHORS if size < len(writers)]
    for _ in range(count):
        # Prolific writers are scarce, and only they show what many texts are worth.
        rich = rng.random() < RICH
        weights = [AUTHORS[size] * size if rich else AUTHORS[size] for size in sizes]
        size = rng.choices(sizes, weights)[0]
        bias = 4 if rich else rng.choice([0, 2])
        # This order is a sample without replacement, which favours those with many passages.
        ordered = sorted(writers, key=lambda writer: rng.expovariate(len(writer.passages) ** bias))
        strangers = math.ceil(size / 2)
        chosen = ordered[: size + strangers]
        rng.shuffle(chosen)
        yield _lineup(chosen, size, rich, rng)


def _lineup(writers: list[Writer], size: int, rich: bool, rng: random.Random) -> Lineup:
    """Asks about one text by each writer, and enrols other texts by the first `size` of them."""
    most_texts = max(MOST_TEXTS) if rich else rng.choice(MOST_TEXTS)
    unequal = not rich and rng.random() < UNEQUAL
    other_topics = rng.random() < OTHER_TOPICS
    cropped = rng.random() < CROPPED
    lineup = Lineup(known=[], asked=[], truth=[])
    for number, writer in enumerate(writers):
        asked, *rest = rng.sample(range(len(writer.passages)), len(writer.passages))
        text = writer.passages[asked]
        lineup.asked.append(_opening(text) if cropped else text)
        if number >= size:
            lineup.truth.append(-1)
            continue
        lineup.truth.append(number)
        if other_topics:
            rest = [place for place in rest if writer.topic(place) != writer.topic(asked)] or rest
        count = min(most_texts, len(rest))
        if unequal and rng.random() < REDUCED:
            count = int((count + 1) ** rng.random())
        lineup.known.append([writer.passages[place] for place in rest[:count]])
    return lineup


def _opening(text: str) -> str:
    """Crops a text to a length that the text itself decides, so that its features can be cached."""
    words = CROPS[len(text) % len(CROPS)]
    return " ".join(text.split()[:words])
