"""What any verifier's model is asked, and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from styleseam.own_words import OwnWords
from styleseam.stylometry.habits import Habit
from styleseam.stylometry.tokens import count_words

Texts = tuple[Sequence[str], Sequence[str]]


@dataclass(frozen=True)
class Sides:
    """Two sides, once what they share has been set aside. `texts` and `words` are what is left."""

    first: Sequence[OwnWords]
    second: Sequence[OwnWords]
    texts: Texts
    words: tuple[int, int]

    @classmethod
    def of(
        cls, first: Sequence[OwnWords], second: Sequence[OwnWords], questioned: str | None = None
    ) -> "Sides":
        """Gathers each side's distinct texts, and counts their words.

        `questioned` is the second side's prose, from a caller that has left more of it out.
        """
        first_texts = _distinct(first)
        second_texts = _distinct(second) if questioned is None else [questioned]
        first_words = sum(map(count_words, first_texts))
        second_words = sum(map(count_words, second_texts))
        return cls(first, second, (first_texts, second_texts), (first_words, second_words))

    @property
    def both(self) -> list[OwnWords]:
        return [*self.first, *self.second]


@dataclass(frozen=True)
class Evidence:
    """A model's likelihood ratio for one author, with the habits that bear on it."""

    log10_ratio: float
    shared: tuple[Habit, ...] = ()
    differing: tuple[Habit, ...] = ()
    warnings: tuple[str, ...] = ()
    reference_writers: int = 0
    misleading_rate: float | None = None


class Comparator(Protocol):
    """A model that weighs pairs of sides."""

    def compare(self, pairs: Sequence[Sides]) -> list[Evidence]:
        """Weighs pairs whose sides each have one or more texts, and at least one word."""


def _distinct(side: Sequence[OwnWords]) -> list[str]:
    """Returns a side's texts sorted and once each: neither order nor a repeat is evidence."""
    return sorted({text.prose for text in side if text.prose.strip()})
