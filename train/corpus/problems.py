"""Reads PAN's downloads, and sets aside the problems on which choices are made."""

import logging
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from styleseam.errors import StyleseamError
from styleseam.formats import layout
from styleseam.formats.problems import as_seen, find_line_end, read_changes, read_units

log = logging.getLogger(__name__)
HELD_OUT = 0.07
KEY_CHARACTERS = 50  # a unit's opening of this length identifies it
BOILERPLATE = 5  # an opening that more problems than this have says nothing about their source


@dataclass(frozen=True, eq=False)
class Problem:
    """A problem in PAN's format, with its truth: a change (1) or none (0) at each boundary.

    `level` is empty for a problem from a flat folder.
    """

    corpus: str
    level: str
    units: tuple[str, ...]
    changes: tuple[int, ...]


@dataclass(frozen=True)
class Splits:
    """Problems by their use.

    Experts learn from `fit`. The gate, checkpoints and thresholds use `held_out`. `validation` is
    only scored.
    """

    fit: list[Problem]
    held_out: list[Problem]
    validation: list[Problem]


def of_level(problems: Sequence[Problem], level: str, limit: int | None = None) -> list[Problem]:
    """Returns the problems of one level, or the first `limit` of them."""
    return [problem for problem in problems if problem.level == level][:limit]


def read_split(root: Path, split: str) -> list[Problem]:
    """Reads one split of a download. A problem that does not match its truth is left out."""
    entries = layout.find(root, layout.PROBLEMS, split=split)
    for entry in entries:
        if entry.level is None:
            raise StyleseamError(
                f"{entry.path}: not under a folder named {', '.join(layout.LEVELS)}"
            )
    return _read(root, entries, split)


def read_flat(root: Path) -> list[Problem] | None:
    """Reads a folder whose problems have no level. Returns None for any other folder.

    If it has a training split, only that is read.
    """
    split = "train" if layout.find(root, layout.PROBLEMS, split="train") else None
    entries = layout.find(root, layout.PROBLEMS, split=split)
    if not entries or any(entry.level for entry in entries):
        return None
    return _read(root, entries, split)


def _read(root: Path, entries: Sequence[layout.PanFile], split: str | None) -> list[Problem]:
    truths = {entry.solution: entry.path for entry in layout.find(root, layout.TRUTHS, split=split)}
    line_end = find_line_end(entry.path for entry in entries)
    problems = []
    for entry in entries:
        if entry.solution not in truths:
            raise StyleseamError(f"{entry.path}: truth-problem-{entry.id}.json is missing")
        units = tuple(as_seen(unit) for unit in read_units(entry.path, line_end))
        changes = tuple(read_changes(truths[entry.solution]))
        if len(changes) != len(units) - 1 or "" in units:
            log.warning("%s: left out, because its lines do not match its truth", entry.path)
        elif changes:
            problems.append(Problem(root.resolve().name, entry.level or "", units, changes))
    return problems


@dataclass(frozen=True)
class _Edition:
    root: Path
    train: list[Problem]
    validation: list[Problem]


def read_splits(
    data: Path, extras: Sequence[Path], *, limit: int | None, extra_limit: int | None
) -> Splits:
    """Reads the main edition and the extra ones, and holds out some problems of each level.

    The limits count problems a level. The same problems are held out whatever the training seed.

    PAN's editions reuse threads. So an extra edition loses the problems that share text with
    another's validation split, and the problems that are held out are those that share none with
    another edition.
    """
    editions = [
        _Edition(root, read_split(root, "train"), read_split(root, "validation"))
        for root in (data, *extras)
    ]
    splits = Splits(fit=[], held_out=[], validation=[])
    for edition in editions:
        is_main = edition.root is data
        others = [other for other in editions if other is not edition]
        train = edition.train
        if not is_main:
            train = _unshared(train, [problem for other in others for problem in other.validation])
        unshared = set(_unshared(train, [problem for other in others for problem in other.train]))
        for level in layout.LEVELS:
            problems = of_level(train, level, limit if is_main else extra_limit)
            if is_main and len(problems) < 2:
                raise StyleseamError(
                    f"{data}: needs two or more problems with their truths in {level}/train"
                )
            random.Random(0).shuffle(problems)
            problems.sort(key=lambda problem: problem not in unshared)
            count = max(1, round(HELD_OUT * len(problems)))
            splits.held_out.extend(problems[:count])
            splits.fit.extend(problems[count:])
            splits.validation.extend(of_level(edition.validation, level, limit))
    return splits


def _openings(problem: Problem) -> set[str]:
    return {unit[:KEY_CHARACTERS] for unit in problem.units if len(unit) >= KEY_CHARACTERS}


def _unshared(problems: list[Problem], others: list[Problem]) -> list[Problem]:
    """Returns the problems that share no unit with `others`, but for boilerplate."""
    counts = Counter(opening for other in others for opening in _openings(other))
    telling = {opening for opening, count in counts.items() if count <= BOILERPLATE}
    return [problem for problem in problems if telling.isdisjoint(_openings(problem))]
