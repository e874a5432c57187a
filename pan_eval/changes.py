"""Scores a folder of style change solutions against a folder of truths."""

import logging
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pan_eval.measures import Score, confusion, score
from styleseam.errors import StyleseamError
from styleseam.formats import editions, layout
from styleseam.formats.problems import read_changes

log = logging.getLogger(__name__)
FLAT = "all"  # the name of the only level, where the data has no levels


@dataclass(frozen=True)
class Evaluation:
    """The score of each level, and the faults that were found.

    A level with a missing or faulty solution has no score, because a score on the rest would
    mislead.
    """

    levels: dict[str, Score | None]
    errors: list[str]

    def measures(self) -> dict[str, float]:
        """Returns the scores under the official scorer's keys."""
        keys = {level: f"task{number}_f1_score" for number, level in enumerate(layout.LEVELS, 1)}
        keys[FLAT] = "f1_score"
        return {keys[level]: result.f1 for level, result in self.levels.items() if result}


def evaluate(predictions: Path, truth: Path, *, split: str | None = None) -> Evaluation:
    """Scores each level of a folder of solutions. By default the ids choose the split."""
    editions.refuse_earlier(truth, split=split)
    solutions = layout.find(predictions, layout.SOLUTIONS)
    truths = layout.find(truth, layout.TRUTHS, split=split or _likeliest_split(truth, solutions))
    if not truths:
        raise StyleseamError(
            f"{truth}: no truth-problem-N.json files; name the folder that holds PAN's truth"
        )
    levels = list(dict.fromkeys(entry.level for entry in truths))
    paths = _solution_paths(solutions, levels)
    # One dataset of 2023, named directly, is scored as data without levels.
    is_lone_dataset = all(entry.folder in layout.DATASETS and not entry.nested for entry in truths)

    result = Evaluation(levels={}, errors=[])
    for level in levels:
        level_truths = [entry for entry in truths if entry.level == level]
        counts = []
        for entry in level_truths:
            try:
                counts.append(_count_outcomes(entry, paths.get((level, entry.id)), predictions))
            except StyleseamError as error:
                result.errors.append(str(error))
        name = level if level and not is_lone_dataset else FLAT
        result.levels[name] = score(counts) if len(counts) == len(level_truths) else None
    return result


def _solution_paths(
    solutions: list[layout.PanFile], levels: list[str | None]
) -> dict[tuple[str | None, str], Path]:
    """Returns each solution's path, by its level and id. A single level needs no folder."""
    if len(levels) == 1 and not any(entry.nested for entry in solutions):
        return {(levels[0], entry.id): entry.path for entry in solutions}
    return {(entry.level, entry.id): entry.path for entry in solutions}


def _count_outcomes(truth: layout.PanFile, solution: Path | None, predictions: Path) -> np.ndarray:
    """Returns the `confusion` of one problem. A missing or faulty solution is an error."""
    if solution is None:
        raise StyleseamError(f"{predictions / truth.solution}: missing")
    expected = read_changes(truth.path)
    given = read_changes(solution)
    if len(given) != len(expected):
        raise StyleseamError(
            f"{solution}: has {len(given)} changes, and its truth has {len(expected)}"
        )
    return confusion(expected, given)


def _likeliest_split(truth: Path, solutions: list[layout.PanFile]) -> str | None:
    """Finds the split whose ids are closest to the solutions', in a download with several."""
    solved = {entry.id for entry in solutions}
    mismatches = {}
    for split in layout.SPLITS:
        ids = {entry.id for entry in layout.find(truth, layout.TRUTHS, split=split)}
        if ids:
            mismatches[split] = len(ids ^ solved)
    if len(mismatches) < 2:
        return None
    best, second = sorted(mismatches, key=lambda split: mismatches[split])[:2]
    if mismatches[best] == mismatches[second]:
        return None
    log.info("scoring against the %s split, whose ids match best; --split chooses another", best)
    return best
