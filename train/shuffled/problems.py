"""Draws problems of PAN 2026's shape, in batches of one length.

That shape is known only from the nine problems of its smoke test, so the draws vary widely.

| Shape  | Order                                                                                |
|--------|--------------------------------------------------------------------------------------|
| easy   | The author's nearest unused sentence or, at a change, another author's unlike one    |
| medium | One author's block and then another's, each only weakly chained                      |
| hard   | The nearest unused sentence, whoever wrote it                                        |
| loose  | Runs by a few authors in random order, in case another edition does not chain at all |
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from train.shuffled.pool import Given, Storyteller
from train.splicing.splicer import weighted_choice

LOOSE = "loose"
SHAPES = {"easy": 0.14, "medium": 0.24, "hard": 0.54, LOOSE: 0.08}
LINES = {"easy": (12, 115), "medium": (50, 150), "hard": (25, 115), LOOSE: (12, 100)}
AUTHORS = {"easy": (2, 3, 4), "medium": (2,), "hard": (2, 3, 4, 4, 4, 4, 5), LOOSE: (2, 3, 4)}
SAME_FANDOM = {"easy": 0.15, "medium": 0.6, "hard": 0.8, LOOSE: 0.5}
LOOSE_RUNS = {(1, 1): 0.15, (2, 4): 0.2, (5, 14): 0.35, (15, 50): 0.3}  # sentences
EASY_RUN = (4, 35)  # sentences
EASY_STRETCH = (1, 12)  # changes in a row
# The share of changes that a hard problem may have. The real ones have 27%.
HARD_CHANGES = (0.08, 0.45)
ATTEMPTS = 6
LEAST_SENTENCES = 30  # that an author needs, to take part in problems
MOST_SENTENCES = 220  # that an author brings to one problem
BATCH_PAIRS = 60_000
BATCH_PROBLEMS = (4, 16)


@dataclass(frozen=True)
class Chaining:
    """The settings from which each problem's are drawn.

    nearest: the next sentence is any one of so many nearest.
    weakly: the same, in a medium problem.
    unlike: at an easy change, it is any one of this share of the least alike.
    dimensions: the share of an encoder's that are used, which makes it a somewhat other encoder.
    """

    nearest: Sequence[int] = (1, 1, 1, 1, 2, 4)
    weakly: Sequence[int] = (2, 5, 12, 30, 80, 1000)
    unlike: Sequence[float] = (0, 0, 0.05, 0.2, 0.45, 0.7)
    dimensions: Sequence[float] = (1, 1, 0.5, 0.25)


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

    def opening(self, size: int) -> "ShuffledProblem":
        """Returns the first `size` sentences."""
        return ShuffledProblem(self.level, self.rows[:size], self.authors[:size], self.returns)


class _Chain:
    """A problem that is being built, one unused sentence at a time."""

    def __init__(self, cast: Sequence[np.ndarray], vectors: np.ndarray, rng: random.Random) -> None:
        self._rows = np.concatenate(cast)
        self._vectors = vectors
        self._rng = rng
        self._is_unused = np.ones(len(self._rows), dtype=bool)
        self._order: list[int] = []
        self.authors = np.repeat(np.arange(len(cast)), [len(rows) for rows in cast])

    def __len__(self) -> int:
        return len(self._order)

    @property
    def last_author(self) -> int:
        return int(self.authors[self._order[-1]]) if self._order else -1

    def add(self, allowed: np.ndarray, among: int, *, unlike: bool = False) -> bool:
        """Adds one of the `among` allowed sentences that are most like the last, or most unlike.

        Returns whether there was one.
        """
        candidates = np.flatnonzero(allowed & self._is_unused)
        if not len(candidates):
            return False
        if self._order and among < len(candidates):
            cosines = (self._vectors @ self._vectors[self._order[-1]])[candidates]
            ranked = np.argpartition(cosines if unlike else -cosines, among)
            candidates = candidates[ranked[:among]]
        self._order.append(int(self._rng.choice(candidates.tolist())))
        self._is_unused[self._order[-1]] = False
        return True

    def add_run(self, author: int, length: int, among: int) -> None:
        for _ in range(length):
            self.add(self.authors == author, among)

    def problem(self, level: str, size: int) -> ShuffledProblem:
        order = self._order[:size]
        return ShuffledProblem(level, self._rows[order], self.authors[order])


class Shuffler:
    """The source of shuffled problems.

    Each of `encodings` has a unit vector for every sentence of the pool, by another encoder.
    """

    def __init__(
        self,
        authors: Sequence[Storyteller],
        encodings: Sequence[np.ndarray],
        chaining: Chaining | None = None,
    ) -> None:
        self._encodings = encodings
        self._chaining = chaining or Chaining()
        genres = defaultdict(list)
        for author in authors:
            if len(author.rows) >= LEAST_SENTENCES:
                genres[author.genre].append(author)
        self.genres = {genre: members for genre, members in genres.items() if len(members) > 1}
        # A small genre is drawn more often than its size alone would have it.
        self._genre_weights = {
            genre: sum(len(author.rows) for author in members) ** 0.5
            for genre, members in self.genres.items()
        }

    def batch(self, rng: random.Random) -> list[ShuffledProblem]:
        """Draws problems of one shape and length.

        A problem falls short if its authors run out of sentences. So all are cut to the length that
        three quarters of them reach, and the shorter ones are dropped.
        """
        shape = weighted_choice(SHAPES, rng)
        size = rng.randint(*LINES[shape])
        count = batch_size(size)
        drawn = [self.draw(shape, size, rng) for _ in range(count)]
        size = sorted(len(problem.rows) for problem in drawn)[count // 4]
        return [problem.opening(size) for problem in drawn if len(problem.rows) >= size]

    def draw(self, shape: str, size: int, rng: random.Random) -> ShuffledProblem:
        """Draws a problem of up to `size` sentences."""
        build = {"easy": self._easy, "medium": self._medium, "hard": self._hard, LOOSE: self._loose}
        fewest, most = HARD_CHANGES
        for _ in range(ATTEMPTS):
            cast = [_supply(author, rng) for author in self._cast(shape, rng)]
            chain = _Chain(cast, self._vectors(np.concatenate(cast), rng), rng)
            build[shape](chain, size, rng)
            problem = chain.problem(shape, size)
            share = problem.changes.mean()
            if share > 0 and (shape != "hard" or fewest <= share <= most):
                break
        return problem

    def _cast(self, shape: str, rng: random.Random) -> list[Storyteller]:
        """Draws the authors of a problem. Those who have more sentences are likelier."""
        members = self.genres[weighted_choice(self._genre_weights, rng)]
        waits = {author: rng.expovariate(len(author.rows)) for author in members}
        first, *others = sorted(members, key=waits.__getitem__)
        fellows = [author for author in others if author.fandom == first.fandom]
        if fellows and rng.random() < SAME_FANDOM[shape]:
            others = fellows
        return [first, *others[: rng.choice(AUTHORS[shape]) - 1]]

    def _vectors(self, rows: np.ndarray, rng: random.Random) -> np.ndarray:
        vectors = rng.choice(self._encodings)[rows]
        width = round(rng.choice(self._chaining.dimensions) * vectors.shape[1])
        start = rng.randint(0, vectors.shape[1] - width)
        part = vectors[:, start : start + width]
        return part / np.linalg.norm(part, axis=1, keepdims=True)

    def _easy(self, chain: _Chain, size: int, rng: random.Random) -> None:
        nearest = rng.choice(self._chaining.nearest)
        unlike_share = rng.choice(self._chaining.unlike)
        chain.add_run(0, 1, nearest)
        while len(chain) < size:
            for _ in range(rng.randint(*EASY_STRETCH)):
                others = chain.authors != chain.last_author
                if not chain.add(others, max(1, round(unlike_share * others.sum())), unlike=True):
                    return
            chain.add_run(chain.last_author, rng.randint(*EASY_RUN), nearest)

    def _medium(self, chain: _Chain, size: int, rng: random.Random) -> None:
        weakly = rng.choice(self._chaining.weakly)
        first_supply, second_supply = np.bincount(chain.authors)
        first = max(1, round(size * rng.betavariate(4, 4)), size - second_supply)
        chain.add_run(0, min(first, first_supply, size - 1), weakly)
        chain.add_run(1, 1, rng.choice([weakly, len(chain.authors)]))
        chain.add_run(1, size - len(chain), weakly)

    def _hard(self, chain: _Chain, size: int, rng: random.Random) -> None:
        nearest = rng.choice(self._chaining.nearest)
        anyone = np.ones(len(chain.authors), dtype=bool)
        for _ in range(size):
            chain.add(anyone, nearest)

    def _loose(self, chain: _Chain, size: int, rng: random.Random) -> None:
        while len(chain) < size:
            if not chain.add(chain.authors != chain.last_author, len(chain.authors)):
                return
            length = rng.randint(*weighted_choice(LOOSE_RUNS, rng))
            chain.add_run(chain.last_author, min(length, size // 2) - 1, len(chain.authors))


def batch_size(lines: int) -> int:
    """Returns how many problems of this length make a batch. The cost goes by their pairs."""
    return int(np.clip(BATCH_PAIRS // lines**2, *BATCH_PROBLEMS))


def _supply(author: Storyteller, rng: random.Random) -> np.ndarray:
    """Draws the run of an author's sentences that one problem may use."""
    rows = author.rows
    start = rng.randint(0, max(0, len(rows) - MOST_SENTENCES))
    return rows[start : start + MOST_SENTENCES]


def as_given(download: Given) -> ShuffledProblem:
    """Returns a downloaded problem in its own order, which is a part of what there is to learn."""
    lengths = [len(run.rows) for run in download.runs]
    rows = np.concatenate([run.rows for run in download.runs])
    authors = np.repeat(np.arange(len(lengths)), lengths)
    return ShuffledProblem(download.level, rows, authors, returns=False)


def given_batches(given: Sequence[Given], most_lines: int) -> Iterator[list[ShuffledProblem]]:
    """Batches downloaded problems of one level and of like length, each cut to the shortest."""
    by_level = defaultdict(list)
    for download in given:
        by_level[download.level].append(as_given(download))
    for problems in by_level.values():
        problems.sort(key=lambda problem: len(problem.rows))
        while problems:
            size = min(most_lines, len(problems[0].rows))
            count = batch_size(size)
            yield [problem.opening(size) for problem in problems[:count]]
            problems = problems[count:]
