"""Cuts an author's works into samples, and deals whole works into folds for cross-validation."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.comparison.reading import CountedText

MOST_FOLDS = 10
NO_FOLD = -1  # of the works of an author who has none to spare, and so are never left out


@dataclass(frozen=True)
class Sample:
    """A run of words from one work, or from several that are each too short for a sample."""

    words: np.ndarray
    work: str
    fold: int


def work_sizes(texts: Sequence[CountedText]) -> dict[str, int]:
    """Returns the number of words in each work."""
    sizes: dict[str, int] = {}
    for text in texts:
        sizes[text.work] = sizes.get(text.work, 0) + len(text.words)
    return sizes


def deal(texts: Sequence[CountedText], size: int) -> dict[str, int]:
    """Gives each of one author's works a fold, so that every fold has at least `size` words."""
    sizes = work_sizes(texts)
    for count in range(min(MOST_FOLDS, len(sizes)), 1, -1):
        folds, totals = _dealt(sizes, count)
        if min(totals) >= size:
            return folds
    return dict.fromkeys(sizes, NO_FOLD)


def largest_testable(texts: Sequence[CountedText]) -> int:
    """Returns the longest sample that two folds allow, or all the words if they are one work."""
    _, totals = _dealt(work_sizes(texts), 2)
    return min(totals) or max(totals)


def _dealt(sizes: dict[str, int], count: int) -> tuple[dict[str, int], list[int]]:
    """Deals the works, longest first, to the emptiest fold. Returns the folds' sizes too."""
    totals = [0] * count
    folds = {}
    for work in sorted(sizes, key=lambda work: -sizes[work]):
        folds[work] = totals.index(min(totals))
        totals[folds[work]] += sizes[work]
    return folds, totals


def cut(texts: Sequence[CountedText], folds: dict[str, int], size: int) -> list[Sample]:
    """Cuts each work into consecutive samples of `size` words, and drops the remainder.

    The works of a fold that are too short are joined, and cut as one.
    """
    parts: dict[str, list[np.ndarray]] = {}
    for text in texts:
        parts.setdefault(text.work, []).append(text.words)
    samples = []
    short: dict[int, list[np.ndarray]] = {}
    for work, runs in parts.items():
        if sum(map(len, runs)) >= size:
            samples += [Sample(run, work, folds[work]) for run in consecutive(runs, size)]
        else:
            short.setdefault(folds[work], []).extend(runs)
    for fold, runs in short.items():
        joined = enumerate(consecutive(runs, size))
        samples += [Sample(run, f"short works {fold}.{number}", fold) for number, run in joined]
    return samples


def consecutive(runs: Sequence[np.ndarray], size: int) -> list[np.ndarray]:
    """Joins runs of words, and cuts them into as many samples of `size` as they fill."""
    words = runs[0] if len(runs) == 1 else np.concatenate(runs)
    return [words[start : start + size] for start in range(0, len(words) - size + 1, size)]


def thinned(samples: Sequence[Sample], most: int) -> list[Sample]:
    """Keeps about `most` samples, evenly spread, and at least one of each fold."""
    folds = sorted({sample.fold for sample in samples})
    kept = []
    for fold in folds:
        own = [sample for sample in samples if sample.fold == fold]
        count = min(len(own), max(1, most // len(folds)))
        kept += [own[place] for place in np.linspace(0, len(own) - 1, count).round().astype(int)]
    return kept
