"""Draws problems of PAN 2026's shape, in batches of one length.

That shape is known only from the nine problems of its smoke test, so the draws vary widely around it.
"""

import itertools
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.formats.layout import LEVELS
from train.shuffled.pool import Author, Given, Scene

LINES = {"easy": (15, 100), "medium": (100, 146), "hard": (15, 100)}
SAME_TOPIC = {"easy": 0.1, "medium": 0.5, "hard": 0.9}
RUNS = {(1, 1): 0.22, (2, 4): 0.22, (5, 14): 0.38, (15, 40): 0.18}  # sentences
LEAST_WORDS = (
    0,
    12,
    18,
    18,
    22,
)  # a problem's sentences are this long, where its authors have enough such
ONE_CHANGE = 0.9  # of medium problems
MOST_LINES = 184


@dataclass(frozen=True)
class Problem:
    """rows, authors: (sentences,). Without `returns`, authors who are not neighbours may yet be one."""

    level: str
    rows: np.ndarray
    authors: np.ndarray
    returns: bool = True

    @property
    def changes(self) -> np.ndarray:
        return np.diff(self.authors) != 0


class Drawer:
    """`words` has the length of each sentence of the pool."""

    def __init__(self, authors: Sequence[Author], words: np.ndarray) -> None:
        self._words = words
        self._on_topic: dict[tuple[str, str | None], list[Author]] = defaultdict(list)
        genres = defaultdict(list)
        for author in authors:
            genres[author.genre].append(author)
            for topic in {scene.topic for scene in author.scenes} - {None}:
                self._on_topic[author.genre, topic].append(author)
        self.genres = {genre: members for genre, members in genres.items() if len(members) > 1}

    def batch(self, count: int, rng: random.Random) -> list[Problem]:
        """Each is cut to the length of the shortest, which differs only if an author ran out of sentences."""
        level = rng.choice(LEVELS)
        size = rng.randint(*LINES[level])
        drawn = [self.draw(rng.choice([*self.genres]), level, size, rng) for _ in range(count)]
        size = sorted(len(problem.rows) for problem in drawn)[count // 4]
        return [cropped(problem, size, rng) for problem in drawn if len(problem.rows) >= size]

    def draw(self, genre: str, level: str, size: int, rng: random.Random) -> Problem:
        single = level == "medium" and rng.random() < ONE_CHANGE
        cast = self._cast(
            genre, 2 if single else rng.randint(2, 4), rng.random() < SAME_TOPIC[level], rng
        )
        cut = max(1, round(size * rng.betavariate(3, 3)))
        plan = (
            [0] * min(cut, size - 1) + [1] * max(1, size - cut)
            if single
            else _interleaved(size, len(cast), rng)
        )
        least, spread = rng.choice(LEAST_WORDS), rng.random() < 0.4
        supplies = [
            self._supply(scenes, plan.count(i), least, spread, rng) for i, scenes in enumerate(cast)
        ]
        placed = [(supplies[author].pop(), author) for author in plan if supplies[author]]
        rows, authors = np.array(placed).T
        return Problem(level, rows, authors)

    def _cast(
        self, genre: str, count: int, same_topic: bool, rng: random.Random
    ) -> list[list[Scene]]:
        """Each author's scenes in the order of use, which begins with those of one topic."""
        first = rng.choice(self.genres[genre])
        topic = rng.choice(first.scenes).topic
        fellows = (
            [other for other in self._on_topic[genre, topic] if other is not first]
            if same_topic
            else []
        )
        fellows = fellows or [other for other in self.genres[genre] if other is not first]
        cast = []
        for author in (first, *rng.sample(fellows, min(count - 1, len(fellows)))):
            topics = [scene.topic for scene in author.scenes]
            own = (
                topic if topic in topics and (same_topic or author is first) else rng.choice(topics)
            )
            cast.append(
                sorted(rng.sample(author.scenes, len(topics)), key=lambda scene: scene.topic != own)
            )
        return cast

    def _supply(
        self, scenes: Sequence[Scene], count: int, least: int, spread: bool, rng: random.Random
    ) -> list[int]:
        """From as few scenes as will do or, with `spread`, from three times as much text."""
        rows = [row for scene in scenes for row in scene.rows]
        least = min(least, np.sort(self._words[rows])[::-1][: max(1, count)][-1])
        rows = [row for row in rows if self._words[row] >= least][
            : max(count, 8) * (3 if spread else 1)
        ]
        return rng.sample(rows, min(count, len(rows)))


def _interleaved(size: int, authors: int, rng: random.Random) -> list[int]:
    """Authors come in one by one, and then return. Each problem has its own pace."""
    plan, pace = list[int](), 2 ** rng.uniform(-1, 0.7)
    while len(plan) < size:
        known = len(set(plan))
        earlier = [author for author in range(known) if author != plan[-1]]
        author = (
            known
            if known < authors and (not earlier or rng.random() < 0.6)
            else rng.choice(earlier)
        )
        low, high = rng.choices(list(RUNS), list(RUNS.values()))[0]
        plan += [author] * min(
            size - 1, 1 if high == 1 else max(2, round(pace * rng.randint(low, high)))
        )
    return plan[:size]


def cropped(problem: Problem, size: int, rng: random.Random) -> Problem:
    start = rng.randint(0, len(problem.rows) - size)
    return Problem(
        problem.level, problem.rows[start:][:size], problem.authors[start:][:size], problem.returns
    )


def given_batches(
    given: Sequence[Given], count: int, rng: random.Random
) -> Iterator[list[Problem]]:
    """Downloaded problems of like length, with each run's sentences in a new order."""
    problems = []
    for each in given:
        runs = [rng.sample(run.scenes[0].rows, len(run.scenes[0].rows)) for run in each.runs]
        numbers = np.repeat(np.arange(len(runs)), [len(run) for run in runs])
        problems.append(
            Problem(each.level, np.array([*itertools.chain(*runs)]), numbers, returns=False)
        )
    problems.sort(key=lambda problem: (len(problem.rows), rng.random()))
    for start in range(0, len(problems), count):
        size = min(MOST_LINES, len(problems[start].rows))
        yield [cropped(problem, size, rng) for problem in problems[start : start + count]]
