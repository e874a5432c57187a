"""Long documents are read by section, which keeps their cost linear and their memory flat."""

import itertools
import math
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
    units: int = SECTION_UNITS,
) -> list[list[tuple[T, slice]]]:
    """Runs `work` on batches of the sections of documents, which each have two units or more.

    A section answers for at most so many `units`. For each document, it returns each section's
    result, with the slice of the section's boundaries that it answers for.
    The rest are only context.
    """
    sections = []
    owners = []
    for number, document in enumerate(documents):
        for section, answered in _sections(document, units):
            sections.append(section)
            owners.append((number, answered))

    def section_size(section: Sequence[Unit]) -> int:
        return sum(map(size, section))

    results = map_batches(work, sections, size=section_size, limit=2 * BATCH_CHARACTERS)
    by_document: list[list[tuple[T, slice]]] = [[] for _ in documents]
    for (number, answered), result in zip(owners, results, strict=True):
        by_document[number].append((result, answered))
    return by_document


def _sections(units: Sequence[Unit], most: int) -> Iterator[tuple[Sequence[Unit], slice]]:
    """Yields sections of equal size with their margins, and the boundaries that each answers."""
    boundaries = len(units) - 1
    count = math.ceil(boundaries / most)
    edges = [boundaries * number // count for number in range(count + 1)]
    for first, last in itertools.pairwise(edges):
        start = max(0, first - SECTION_MARGIN)
        end = last + 1 + SECTION_MARGIN
        yield units[start:end], slice(first - start, last - start)
