"""The hard cases, which a script built from writers whom no model has seen.

The strangers in them share the topic.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from benchmarks.bench import Bench
from styleseam.formats.records import read_jsonl
from train.corpus.writers import Writer, by_genre, read_genres

Answer = Callable[[str, list[Sequence[str]]], Sequence[float]]  # scores one genre's pairs
REFERENCE_WRITERS = 25
REFERENCE_PASSAGES = 4  # of each writer


@dataclass(frozen=True)
class Cases:
    """The records of one file of cases. `cases[name]` is that field of every record."""

    records: list[dict[str, Any]]

    @classmethod
    def read(cls, bench: Bench, name: str) -> "Cases":
        path = bench.corpus("genres") / "cases" / f"{name}.jsonl"
        return cls([fields for _, fields in read_jsonl(path, ["genre"])])

    def __getitem__(self, key: str) -> np.ndarray:
        return np.array([record[key] for record in self.records])

    @property
    def genres(self) -> list[str]:
        return sorted(set(self["genre"].tolist()))

    def only(self, genres: Sequence[str]) -> "Cases":
        return Cases([record for record in self.records if record["genre"] in genres])

    def answered(self, answer: Answer) -> np.ndarray:
        """Returns the score of each case's pair."""
        scores = np.zeros(len(self.records))
        for genre in self.genres:
            pairs = [record["pair"] for record in self.only([genre]).records]
            scores[self["genre"] == genre] = answer(genre, pairs)
        return scores

    def by_genre(self, measure: Callable[..., float | None], *columns: np.ndarray) -> np.ndarray:
        """Applies `measure` to each genre's rows of `columns`."""
        values = []
        for genre in self.genres:
            rows = self["genre"] == genre
            values.append(measure(*(column[rows] for column in columns)))
        return np.array(values, float)


def training_writers(bench: Bench) -> dict[str, list[Writer]]:
    """Returns the writers of `genres/train`, by genre."""
    return by_genre(read_genres([bench.corpus("genres") / "train"]))


def unseen_writers(bench: Bench) -> list[Writer]:
    """Returns the writers of `genres/measure`, whom no model has seen."""
    return read_genres([bench.corpus("genres") / "measure"])


def reference(writers: Sequence[Writer]) -> list[tuple[str, str]]:
    """Draws the (author, text) pairs of a reference, which are the same each time."""
    chosen = random.Random(0).sample(writers, min(REFERENCE_WRITERS, len(writers)))
    return [
        (writer.name, passage)
        for writer in chosen
        for passage in writer.passages[:REFERENCE_PASSAGES]
    ]
