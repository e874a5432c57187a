"""Scores a saved model on labelled problems."""

import itertools
from collections.abc import Sequence
from pathlib import Path

from pan_eval.measures import Score, confusion, score
from styleseam.changes.result import Changes
from styleseam.console import progress
from styleseam.detector import ChangeDetector
from train import card
from train.corpus.problems import Problem
from train.parts import CachedModel
from train.workspace import Workspace

UNUSED = "training did not use"


def cached_detector(model: Path | None, space: Workspace) -> ChangeDetector:
    """Opens the detector that users get, with the trunk's states kept on disk."""
    return ChangeDetector(CachedModel(model, space))


def groups(problems: Sequence[Problem]) -> dict[tuple[str, str], list[Problem]]:
    """Groups problems by corpus and level."""
    grouped = itertools.groupby(problems, lambda problem: (problem.corpus, problem.level))
    return {key: list(group) for key, group in grouped}


def answers(
    detector: ChangeDetector, problems: Sequence[Problem], level: str | None
) -> list[Changes]:
    """Answers as `predict.py` does under a folder named `level`, or in a flat one."""
    stream = detector.predict_many((problem.units for problem in problems), hint=level)
    return list(progress(stream, desc="scoring", total=len(problems), unit="doc", leave=False))


def f1(problems: Sequence[Problem], given: Sequence[Changes]) -> Score:
    """Returns the F1-macro of the answers that were `given`, with its interval."""
    answered = zip(problems, given, strict=True)
    return score([confusion(problem.changes, answer.decisions) for problem, answer in answered])


def card_scores(detector: ChangeDetector, validation: Sequence[Problem], use: str = UNUSED) -> str:
    """Returns the card's section on the scores. `use` says what else the split served for."""
    if not validation:
        return "None: the data has no validation split, and training used all the rest."
    rows = []
    for (corpus, level), group in groups(validation).items():
        known = f1(group, answers(detector, group, level)).f1
        unknown = f1(group, answers(detector, group, None)).f1
        rows.append([f"`{corpus}`", level, len(group), f"{known:.3f}", f"{unknown:.3f}"])
    table = card.table(["Corpus", "Level", "Problems", "Level known", "Level unknown"], rows)
    return f"F1-macro on the validation split, which {use}.\n\n{table}"
