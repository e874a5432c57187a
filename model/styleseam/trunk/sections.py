"""Long documents are read a section at a time, which keeps their cost linear and their memory flat."""

import itertools
from collections.abc import Callable, Iterator, Sequence, Sized
from typing import TypeVar

from styleseam.batching import map_batches

T = TypeVar("T")
Unit = TypeVar("Unit", bound=Sized)
SECTION_UNITS = 160
SECTION_MARGIN = 12  # units of context on each side of the boundaries that a section answers for
BATCH_CHARACTERS = 24_000


def by_section(
    work: Callable[[list[Sequence[Unit]]], Sequence[T]],
    documents: Sequence[Sequence[Unit]],
    size: Callable[[Unit], int] = len,
) -> list[list[tuple[T, slice]]]:
    """For each document of two or more units: each section's result, and which of its boundaries it answers for."""
    parts = [
        (number, *section) for number, units in enumerate(documents) for section in _sections(units)
    ]
    sections = [units for _, units, _ in parts]
    results = map_batches(
        work, sections, size=lambda units: sum(map(size, units)), limit=2 * BATCH_CHARACTERS
    )
    found: list[list[tuple[T, slice]]] = [[] for _ in documents]
    for (number, _, answers), result in zip(parts, results, strict=True):
        found[number].append((result, answers))
    return found


def _sections(units: Sequence[Unit]) -> Iterator[tuple[Sequence[Unit], slice]]:
    boundaries = len(units) - 1
    count = -(-boundaries // SECTION_UNITS)
    for first, last in itertools.pairwise(
        boundaries * number // count for number in range(count + 1)
    ):
        start = max(0, first - SECTION_MARGIN)
        yield units[start : last + 1 + SECTION_MARGIN], slice(first - start, last - start)
