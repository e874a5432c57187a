"""Renames an analysis's authors when another question has been answered."""

from collections.abc import Sequence
from dataclasses import replace

from styleseam.machine.result import MachinePassage
from styleseam.segmentation.analysis import MACHINE_AUTHOR, Analysis, Passage, Segment


def with_machines_named(analysis: Analysis) -> Analysis:
    """Calls each segment and passage a machine's if most of it lies in a machine's passages.

    That name replaces any other, even "known". Segments that had different authors are still told
    apart, as "machine" and "machine 2".
    """
    written = analysis.machine.passages
    if not written:
        return analysis
    names: dict[str, str] = {}
    segments = []
    for segment in analysis.segments:
        name = segment.author
        if _is_mostly_in(segment, written):
            next_name = f"{MACHINE_AUTHOR} {len(names) + 1}" if names else MACHINE_AUTHOR
            name = names.setdefault(segment.author, next_name)
        segments.append(replace(segment, author=name))
    passages = [replace(each, machine=_is_mostly_in(each, written)) for each in analysis.passages]
    authors = len({segment.author for segment in segments})
    authors_range = analysis.authors_range
    if authors_range:
        authors_range = (authors_range[0], max(authors_range[1], authors))
    return replace(
        analysis,
        segments=tuple(segments),
        passages=tuple(passages),
        authors=authors,
        authors_range=authors_range,
    )


def _is_mostly_in(part: Segment | Passage, passages: Sequence[MachinePassage]) -> bool:
    """Says whether the passages cover half of a part, or hold half as many words within it.

    The second test allows for a segment's references and tables, which no passage covers.
    """
    characters = 0
    words = 0.0
    for passage in passages:
        common = max(0, min(part.end, passage.end) - max(part.start, passage.start))
        characters += common
        words += passage.words * common / max(1, passage.end - passage.start)
    return characters > 0 and (2 * characters >= part.end - part.start or 2 * words >= part.words)
