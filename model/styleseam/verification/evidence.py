"""What any verifier's model is asked, and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from styleseam.stylometry.habits import Habit

Sides = tuple[Sequence[str], Sequence[str]]


@dataclass(frozen=True)
class Evidence:
    log10_ratio: float
    shared: tuple[Habit, ...] = ()
    differing: tuple[Habit, ...] = ()
    warnings: tuple[str, ...] = ()
    reference_writers: int = 0


class Comparator(Protocol):
    def compare(self, pairs: Sequence[Sides]) -> list[Evidence]:
        """Each side has one or more texts, and at least one word."""
