"""Scores a folder of style change solutions against a folder of truths."""

import logging
from dataclasses import dataclass
from pathlib import Path

from pan_eval.measures import Score, confusion, score
from styleseam.errors import StyleseamError
from styleseam.formats import editions, layout
from styleseam.formats.problems import read_changes

log = logging.getLogger(__name__)
FLAT = "all"


@dataclass(frozen=True)
class Evaluation:
    """A level with a missing or faulty solution has no score, because a score on the rest would mislead."""

    levels: dict[str, Score | None]
    errors: list[str]

    def measures(self) -> dict[str, float]:
        """Under the official scorer's keys."""
        keys = {
            level: f"task{number}_f1_score" for number, level in enumerate(layout.LEVELS, 1)
        } | {FLAT: "f1_score"}
        return {keys[level]: result.f1 for level, result in self.levels.items() if result}


def evaluate(predictions: Path, truth: Path, *, split: str | None = None) -> Evaluation:
    editions.refuse_earlier(truth, split=split)
    solutions = layout.find(predictions, layout.SOLUTIONS)
    truths = layout.find(truth, layout.TRUTHS, split=split or _likeliest_split(truth, solutions))
    if not truths:
        raise StyleseamError(
            f"{truth}: no truth-problem-N.json files; name the folder that holds PAN's truth"
        )
    levels = list(dict.fromkeys(entry.level for entry in truths))
    paths = {(entry.level, entry.id): entry.path for entry in solutions}
    if len(levels) == 1 and not any(
        entry.nested for entry in solutions
    ):  # a single level needs no folder
        paths = {(levels[0], entry.id): entry.path for entry in solutions}
    lone_dataset = all(
        entry.folder in layout.DATASETS and not entry.nested for entry in truths
    )  # 2023's flat layout
    result = Evaluation({}, [])
    for level in levels:
        counts, before = [], len(result.errors)
        for entry in (entry for entry in truths if entry.level == level):
            try:
                path = paths.get((level, entry.id))
                if path is None:
                    raise StyleseamError(f"{predictions / entry.solution}: missing")
                expected, given = read_changes(entry.path), read_changes(path)
                if len(given) != len(expected):
                    raise StyleseamError(
                        f"{path}: has {len(given)} changes, and its truth has {len(expected)}"
                    )
                counts.append(confusion(expected, given))
            except StyleseamError as error:
                result.errors.append(str(error))
        name = level if level and not lone_dataset else FLAT
        result.levels[name] = score(counts) if len(result.errors) == before else None
    return result


def _likeliest_split(truth: Path, solutions: list[layout.Entry]) -> str | None:
    """In a download with several splits, the one whose ids are closest to the solutions'."""
    solved = {entry.id for entry in solutions}
    ids = {
        split: {entry.id for entry in layout.find(truth, layout.TRUTHS, split=split)}
        for split in layout.SPLITS
    }
    ranked = sorted((len(each ^ solved), split) for split, each in ids.items() if each)
    if len(ranked) < 2 or ranked[0][0] == ranked[1][0]:
        return None
    log.info(
        "scoring against the %s split, whose ids match best; --split chooses another", ranked[0][1]
    )
    return ranked[0][1]
