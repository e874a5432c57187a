"""Draws the simulated cases that an index's probabilities are learned from.

No text is made by joining passages. Such a text is more typical of its writer than a real one of its length, and a
fusion that learns from it refuses real long texts too often.
"""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from train.corpus.writers import Writer

CROPS = (15, 30, 60, 120)  # words
CROPPED = 0.3  # the share of line-ups whose questions are only the start of a text
AUTHORS = {2: 5, 3: 6, 5: 5, 8: 5, 15: 2, 40: 0.7, 100: 0.25, 400: 0.1}  # each size of index, and how often it is drawn
MOST_TEXTS = (1, 2, 4, 12, 60, 60)
RICH = 0.15  # the share of line-ups that are large, and have all the texts of the most prolific writers


@dataclass(frozen=True)
class Lineup:
    """`known` has each author's texts. `truth` is the place there of each asked text's author, or -1 for a stranger."""

    known: list[list[str]]
    asked: list[str]
    truth: list[int]


def draw(writers: Sequence[Writer], count: int, rng: random.Random) -> Iterator[Lineup]:
    """From three or more writers of one genre, with two passages or more each."""
    sizes = [size for size in AUTHORS if size < len(writers)]
    for _ in range(count):
        # Prolific writers are scarce, and only they show what many texts are worth.
        rich = rng.random() < RICH
        size = rng.choices(sizes, [AUTHORS[size] * (size if rich else 1) for size in sizes])[0]
        bias = 4 if rich else rng.choice([0, 2])
        chosen = sorted(writers, key=lambda writer: rng.expovariate(len(writer.passages) ** bias))
        chosen = chosen[: size + math.ceil(size / 2)]
        rng.shuffle(chosen)
        yield _lineup(chosen, size, rich, rng)


def _lineup(chosen: list[Writer], size: int, rich: bool, rng: random.Random) -> Lineup:
    most, unequal = (max(MOST_TEXTS), False) if rich else (rng.choice(MOST_TEXTS), rng.random() < 0.7)
    other_topics, cropped, lineup = rng.random() < 0.5, rng.random() < CROPPED, Lineup([], [], [])
    for number, writer in enumerate(chosen):
        asked, *free = rng.sample(range(len(writer.passages)), len(writer.passages))
        text = writer.passages[asked]
        lineup.asked.append(" ".join(text.split()[: CROPS[len(text) % len(CROPS)]]) if cropped else text)
        lineup.truth.append(number if number < size else -1)
        if number < size:
            if other_topics:
                free = [i for i in free if writer.topic(i) != writer.topic(asked)] or free
            count = min(most, len(free))
            count = int((count + 1) ** rng.random()) if unequal and rng.random() < 0.7 else count
            lineup.known.append([writer.passages[i] for i in free[:count]])
    return lineup
