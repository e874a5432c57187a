"""Draws problems of PAN 2026's shape, in batches of one length.

That shape is known only from the nine problems of its smoke test, so the draws vary widely.
"""

import itertools
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.formats.layout import LEVELS
from train.corpus.writers import by_topic
from train.shuffled.pool import Given, Scene, Storyteller
from train.splicing.splicer import weighted_choice

LINES = {"easy": (15, 100), "medium": (100, 146), "hard": (15, 100)}
SAME_TOPIC = {"easy": 0.1, "medium": 0.5, "hard": 0.9}
RUNS = {(1, 1): 0.22, (2, 4): 0.22, (5, 14): 0.38, (15, 40): 0.18}  # sentences
# A problem's sentences are at least this long, where its authors have enough such.
LEAST_WORDS = (0, 12, 18, 18, 22)
SPREAD = 0.4  # the share of problems whose sentences come from more text than they need
ONE_CHANGE = 0.9  # of medium problems
MOST_LINES = 184


@dataclass(frozen=True)
class ShuffledProblem:
    """Sentences of the pool in a problem's order, with the number of each one's author.

    rows, authors: (sentences,). Without `returns`, authors who are not neighbours may yet be one.
    """

    level: str
    rows: np.ndarray
    authors: np.ndarray
    returns: bool = True

    @property
    def changes(self) -> np.ndarray:
        return np.diff(self.authors) != 0


class Shuffler:
    """The source of shuffled problems. `words` has the length of each sentence of the pool."""

    def __init__(self, authors: Sequence[Storyteller], words: np.ndarray) -> None:
        self._words = words
        genres = defaultdict(list)
        for author in authors:
            genres[author.genre].append(author)
        self.genres = {genre: members for genre, members in genres.items() if len(members) > 1}
        self._on_topic = {
            genre: by_topic(author.topics for author in members)
            for genre, members in self.genres.items()
        }

    def batch(self, count: int, rng: random.Random) -> list[ShuffledProblem]:
        """Draws up to `count` problems of one level and length.

        A problem falls short if an author runs out of sentences. So all are cut to the length that
        three quarters of them reach, and the shorter ones are dropped.
        """
        level = rng.choice(LEVELS)
        size = rng.randint(*LINES[level])
        drawn = [self.draw(rng.choice([*self.genres]), level, size, rng) for _ in range(count)]
        size = sorted(len(problem.rows) for problem in drawn)[count // 4]
        return [cropped(problem, size, rng) for problem in drawn if len(problem.rows) >= size]

    def draw(self, genre: str, level: str, size: int, rng: random.Random) -> ShuffledProblem:
        """Draws a problem of up to `size` sentences."""
        one_change = level == "medium" and rng.random() < ONE_CHANGE
        count = 2 if one_change else rng.randint(2, 4)
        same_topic = rng.random() < SAME_TOPIC[level]
        cast = self._cast(genre, count, same_topic, rng)
        cut = max(1, round(size * rng.betavariate(3, 3)))
        if one_change:
            plan = [0] * min(cut, size - 1) + [1] * max(1, size - cut)
        else:
            plan = _interleaved(size, len(cast), rng)
        least_words = rng.choice(LEAST_WORDS)
        spread = rng.random() < SPREAD
        supplies = [
            self._supply(scenes, plan.count(author), least_words, spread, rng)
            for author, scenes in enumerate(cast)
        ]
        placed = [(supplies[author].pop(), author) for author in plan if supplies[author]]
        rows, authors = np.array(placed).T
        return ShuffledProblem(level, rows, authors)

    def _cast(
        self, genre: str, count: int, same_topic: bool, rng: random.Random
    ) -> list[list[Scene]]:
        """Draws authors, and returns each one's scenes in order of use, with one topic's first."""
        members = self.genres[genre]
        first = rng.choice(members)
        topic = rng.choice(first.scenes).topic
        others = []
        if same_topic and topic:
            others = [members[i] for i in self._on_topic[genre][topic] if members[i] is not first]
        if not others:
            others = [author for author in members if author is not first]
        cast = []
        for author in (first, *rng.sample(others, min(count - 1, len(others)))):
            keeps_topic = topic in author.topics and (same_topic or author is first)
            own_topic = topic if keeps_topic else rng.choice(author.topics)
            scenes = rng.sample(author.scenes, len(author.scenes))
            cast.append(sorted(scenes, key=lambda scene: scene.topic != own_topic))
        return cast

    def _supply(
        self,
        scenes: Sequence[Scene],
        count: int,
        least_words: int,
        spread: bool,
        rng: random.Random,
    ) -> list[int]:
        """Draws sentences from as few scenes as will do or, with `spread`, from thrice the text."""
        rows = [row for scene in scenes for row in scene.rows]
        longest = np.sort(self._words[rows])[::-1][: max(1, count)]
        least_words = min(least_words, longest[-1])
        long_enough = [row for row in rows if self._words[row] >= least_words]
        candidates = long_enough[: max(count, 8) * (3 if spread else 1)]
        return rng.sample(candidates, min(count, len(candidates)))


def _interleaved(size: int, authors: int, rng: random.Random) -> list[int]:
    """Draws each sentence's author. Authors come in one by one, and then return."""
    pace = 2 ** rng.uniform(-1, 0.7)
    plan: list[int] = []
    while len(plan) < size:
        entered = len(set(plan))
        earlier = [author for author in range(entered) if author != plan[-1]]
        if entered < authors and (not earlier or rng.random() < 0.6):
            author = entered
        else:
            author = rng.choice(earlier)
        low, high = weighted_choice(RUNS, rng)
        length = 1 if high == 1 else max(2, round(pace * rng.randint(low, high)))
        plan += [author] * min(size - 1, length)
    return plan[:size]


def cropped(problem: ShuffledProblem, size: int, rng: random.Random) -> ShuffledProblem:
    """Draws a stretch of `size` sentences from a problem."""
    start = rng.randint(0, len(problem.rows) - size)
    stretch = slice(start, start + size)
    return ShuffledProblem(
        problem.level, problem.rows[stretch], problem.authors[stretch], problem.returns
    )


def given_batches(
    given: Sequence[Given], count: int, rng: random.Random
) -> Iterator[list[ShuffledProblem]]:
    """Batches downloaded problems of like length, with each run's sentences in a new order."""
    problems = []
    for download in given:
        runs = [rng.sample(run.scenes[0].rows, len(run.scenes[0].rows)) for run in download.runs]
        rows = np.array(list(itertools.chain(*runs)))
        authors = np.repeat(np.arange(len(runs)), [len(run) for run in runs])
        problems.append(ShuffledProblem(download.level, rows, authors, returns=False))
    problems.sort(key=lambda problem: (len(problem.rows), rng.random()))
    for start in range(0, len(problems), count):
        size = min(MOST_LINES, len(problems[start].rows))
        yield [cropped(problem, size, rng) for problem in problems[start : start + count]]
