"""Problems of PAN 2026's shape, drawn from writers whom training did not see."""

import random

import numpy as np

from benchmarks.bench import Bench
from styleseam.changes.everyday import SHUFFLED
from styleseam.formats.layout import LEVELS
from train.card import table
from train.changes import scoring
from train.corpus.problems import Document
from train.corpus.writers import Writer, by_genre, read_genres, read_writers
from train.shuffled.pool import Pool
from train.shuffled.problems import LINES, Drawer

PROBLEMS = 40  # a level
WORDS = 300_000


def scores(bench: Bench) -> str:
    genres = {
        "fan fiction": by_genre(read_genres([bench.corpus("genres") / "measure"]))["fanfiction"],
        "fiction": by_genre(read_writers([bench.corpus("writers")]).held_out)["fiction"],
    }
    detector = scoring.cached_detector(None, bench.space)
    rows = []
    for name, writers in genres.items():
        levels = problems(writers)
        for title, known in ((f"{name}, level known", True), ("… in a flat folder", False)):
            groups = [levels[level] for level in LEVELS]
            answers = [
                scoring.answers(detector, group, group[0].level if known else None)
                for group in groups
            ]
            f1 = [scoring.f1(*each).f1 for each in zip(groups, answers, strict=True)]
            routed = np.mean([SHUFFLED in answer.experts for each in answers for answer in each])
            rows.append([title, *(f"{x:.3f}" for x in (*f1, np.mean(f1))), f"{routed:.0%}"])
    return table(
        [f"F1-macro, {PROBLEMS} problems a level", *LEVELS, "Mean", "Sent to `shuffled`"], rows
    )


def problems(writers: list[Writer]) -> dict[str, list[Document]]:
    pool, rng, genre = Pool.of(writers, [], WORDS), random.Random(0), writers[0].genre
    drawer = Drawer(pool.authors, np.array([len(sentence.split()) for sentence in pool.sentences]))

    def problem(level: str) -> Document:
        drawn = drawer.draw(genre, level, rng.randint(*LINES[level]), rng)
        return Document(
            genre,
            level,
            tuple(pool.sentences[row] for row in drawn.rows),
            tuple(map(int, drawn.changes)),
        )

    return {level: [problem(level) for _ in range(PROBLEMS)] for level in LEVELS}
