"""Groups a document's segments by author."""

from collections.abc import Sequence

from styleseam.frozen.profiles import FrozenProfile
from styleseam.frozen.verifier import FrozenVerifier

MOST_AUTHORS = 26  # past this, a segment joins the likest group, which keeps the cost linear


def group(
    segments: Sequence[FrozenProfile], verifier: FrozenVerifier, threshold: float
) -> list[int]:
    """Returns each segment's author, numbered by first appearance.

    The longest segments go first, because their evidence is best. Each joins the group that it is
    most like, if the log10 likelihood ratio is above `threshold`. Neighbours are never given the
    same author.
    """
    groups: list[FrozenProfile] = []
    authors: dict[int, int] = {}
    longest_first = sorted(range(len(segments)), key=lambda position: -segments[position].words)
    for position in longest_first:
        segment = segments[position]
        neighbours = (authors.get(position - 1), authors.get(position + 1))
        ratios = {
            author: verifier.ratio(segment, profile)
            for author, profile in enumerate(groups)
            if author not in neighbours
        }
        best = max(ratios, key=ratios.__getitem__, default=None)
        if best is not None and (ratios[best] > threshold or len(groups) == MOST_AUTHORS):
            authors[position] = best
            groups[best] = groups[best] + segment
        else:
            authors[position] = len(groups)
            groups.append(segment)
    in_order = [authors[position] for position in range(len(segments))]
    numbers = {author: number for number, author in enumerate(dict.fromkeys(in_order))}
    return [numbers[author] for author in in_order]
