"""The hard cases: a script built them from writers whom no model has seen, and strangers in them share the topic."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from benchmarks.bench import Bench
from styleseam.formats.records import read_jsonl
from train.corpus.writers import Writer, by_genre, read_genres

REFERENCE_WRITERS = 25


@dataclass(frozen=True)
class Cases:
    records: list[dict[str, Any]]

    @classmethod
    def read(cls, bench: Bench, name: str) -> "Cases":
        return cls(
            [
                fields
                for _, fields in read_jsonl(
                    bench.corpus("genres") / "cases" / f"{name}.jsonl", ["genre"]
                )
            ]
        )

    def __getitem__(self, key: str) -> np.ndarray:
        return np.array([record[key] for record in self.records])

    @property
    def genres(self) -> list[str]:
        return sorted(set(self["genre"].tolist()))

    def only(self, genres: Sequence[str]) -> "Cases":
        return Cases([record for record in self.records if record["genre"] in genres])

    def answered(self, answer: Callable[[str, list[Sequence[str]]], Sequence[float]]) -> np.ndarray:
        """From a function of a genre and its pairs."""
        values = np.zeros(len(self.records))
        for genre in self.genres:
            values[self["genre"] == genre] = answer(
                genre, [record["pair"] for record in self.only([genre]).records]
            )
        return values

    def by_genre(self, measure: Callable[..., float | None], *columns: np.ndarray) -> np.ndarray:
        return np.array(
            [measure(*(each[self["genre"] == genre] for each in columns)) for genre in self.genres],
            float,
        )


def training_writers(bench: Bench) -> dict[str, list[Writer]]:
    return by_genre(read_genres([bench.corpus("genres") / "train"]))


def reference(writers: Sequence[Writer]) -> list[tuple[str, str]]:
    chosen = random.Random(0).sample(writers, min(REFERENCE_WRITERS, len(writers)))
    return [(writer.name, passage) for writer in chosen for passage in writer.passages[:4]]
