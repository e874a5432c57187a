"""Sets new weights for `predict` against the model that they started from."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from pan_eval.measures import confusion, f1_macro
from styleseam.model.weights import Weights
from train import parts
from train.changes import scoring
from train.corpus.problems import Problem
from train.tuning.contest import Contest
from train.workspace import Workspace


def contest(
    start: Path | None,
    candidate: Mapping[str, Weights],
    problems: Sequence[Problem],
    space: Workspace,
) -> Contest:
    """Scores both models on `problems`, as they answer in `predict`."""
    folder = space.file("candidate", start, space.output, sorted(candidate)).parent
    parts.write(folder, candidate)
    before = _confusions(start, problems, space)
    after = _confusions(folder, problems, space)
    return Contest.of(before, after, f1_macro)


def _confusions(model: Path | None, problems: Sequence[Problem], space: Workspace) -> np.ndarray:
    detector = scoring.cached_detector(model, space)
    rows = []
    for (_, level), group in scoring.groups(problems).items():
        answers = scoring.answers(detector, group, level or None)
        for problem, answer in zip(group, answers, strict=True):
            rows.append(confusion(problem.changes, answer.decisions))
    return np.array(rows)
