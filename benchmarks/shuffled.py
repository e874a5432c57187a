"""Problems of PAN 2026's shape, drawn from writers whom training did not see."""

import random

import numpy as np

from benchmarks.bench import Bench
from benchmarks.cases import unseen_writers
from styleseam import ChangeDetector
from styleseam.changes.names import SHUFFLED
from styleseam.formats.layout import LEVELS
from train.card import table
from train.changes import scoring
from train.corpus.problems import Problem
from train.corpus.writers import Writer, by_genre, read_writers
from train.shuffled.pool import Pool
from train.shuffled.problems import LINES, Shuffler

PROBLEMS = 40  # of each level
WORDS = 300_000


def scores(bench: Bench) -> str:
    """Tabulates F1-macro with the level known and in a flat folder, and how problems are routed."""
    genres = {
        "fan fiction": by_genre(unseen_writers(bench))["fanfiction"],
        "fiction": by_genre(read_writers([bench.corpus("writers")]).held_out)["fiction"],
    }
    detector = scoring.cached_detector(None, bench.space)
    rows = []
    for name, writers in genres.items():
        levels = problems(writers)
        rows.append([f"{name}, level known", *_cells(detector, levels, known=True)])
        rows.append(["… in a flat folder", *_cells(detector, levels, known=False)])
    header = [f"F1-macro, {PROBLEMS} problems a level", *LEVELS, "Mean", "Sent to `shuffled`"]
    return table(header, rows)


def problems(writers: list[Writer]) -> dict[str, list[Problem]]:
    """Draws the problems of each level from the writers of one genre."""
    genre = writers[0].genre
    pool = Pool.of(writers, [], WORDS)
    drawer = Shuffler(
        pool.authors, np.array([len(sentence.split()) for sentence in pool.sentences])
    )
    rng = random.Random(0)

    def problem(level: str) -> Problem:
        drawn = drawer.draw(genre, level, rng.randint(*LINES[level]), rng)
        units = tuple(pool.sentences[row] for row in drawn.rows)
        return Problem(genre, level, units, tuple(map(int, drawn.changes)))

    return {level: [problem(level) for _ in range(PROBLEMS)] for level in LEVELS}


def _cells(detector: ChangeDetector, levels: dict[str, list[Problem]], *, known: bool) -> list[str]:
    f1 = []
    routed = []
    for level, group in levels.items():
        answers = scoring.answers(detector, group, level if known else None)
        f1.append(scoring.f1(group, answers).f1)
        routed += [SHUFFLED in answer.experts for answer in answers]
    return [*(f"{score:.3f}" for score in f1), f"{np.mean(f1):.3f}", f"{np.mean(routed):.0%}"]
