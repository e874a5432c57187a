"""Groups a document's segments by author."""

from collections.abc import Sequence

from styleseam.frozen.hybrid import Hybrid
from styleseam.frozen.profiles import Profile

MOST_AUTHORS = 26  # past this, a segment joins the likest group, which keeps the cost linear


def group(segments: Sequence[Profile], verifier: Hybrid, threshold: float) -> list[int]:
    """Each segment's author, numbered by first appearance. Neighbours are never given the same one.

    The longest segments go first, because their evidence is best. Each joins the group that it is most like, if the
    log10 likelihood ratio is above `threshold`.
    """
    groups: list[Profile] = []
    authors: dict[int, int] = {}
    for i in sorted(range(len(segments)), key=lambda i: -segments[i].words):
        neighbours = (authors.get(i - 1), authors.get(i + 1))
        ratios = {
            n: verifier.ratio(segments[i], each)
            for n, each in enumerate(groups)
            if n not in neighbours
        }
        best = max(ratios, key=ratios.__getitem__, default=None)
        if best is not None and (ratios[best] > threshold or len(groups) == MOST_AUTHORS):
            authors[i], groups[best] = best, groups[best] + segments[i]
        else:
            authors[i] = len(groups)
            groups.append(segments[i])
    numbers: dict[int, int] = {}
    return [numbers.setdefault(authors[i], len(numbers)) for i in range(len(segments))]
