"""Scores a saved model on labelled documents."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pan_eval.measures import Score, confusion, score
from styleseam import ChangeDetector, Changes, model_folder
from styleseam.changes.detector import for_folder
from styleseam.changes.everyday import EverydayExpert
from styleseam.changes.experts import Experts
from styleseam.changes.models import Models, shipped_shuffled
from styleseam.changes.shuffled.expert import ShuffledExpert
from styleseam.console import progress
from styleseam.model_folder import ModelFolder
from train import card
from train.corpus.problems import Document
from train.workspace import Workspace


def cached_detector(model: Path | None, space: Workspace) -> ChangeDetector:
    """The model that users get, with the encoder's states kept on disk for the next question about a document."""
    return cached(model_folder.read(model, "changes"), space)


def cached(folder: ModelFolder, space: Workspace) -> ChangeDetector:
    experts = Experts.read(
        folder, lambda adaptations: space.states(folder.backbone(None), adaptations)
    )
    if shipped := shipped_shuffled(folder):
        cache = space.states(shipped.backbone(None))
        experts = replace(experts, shuffled=ShuffledExpert.read(shipped, lambda: cache))
    return detector(experts)


def detector(experts: Experts, analyzing: EverydayExpert | None = None) -> ChangeDetector:
    return ChangeDetector(Models(lambda: experts, lambda: analyzing))


def groups(documents: Sequence[Document]) -> dict[tuple[str, str], list[Document]]:
    """By corpus and level."""
    return {
        key: list(group)
        for key, group in itertools.groupby(documents, lambda d: (d.corpus, d.level))
    }


def answers(
    detector: ChangeDetector, documents: Sequence[Document], level: str | None
) -> list[Changes]:
    """As `predict.py` answers under a folder named `level`."""
    detector = (
        detector if level else for_folder(detector, documents, lambda document: document.units)
    )
    stream = detector.predict_many((document.units for document in documents), hint=level)
    return list(progress(stream, desc="scoring", total=len(documents), unit="doc", leave=False))


def f1(documents: Sequence[Document], given: Sequence[Changes]) -> Score:
    return score(
        [confusion(d.changes, each.decisions) for d, each in zip(documents, given, strict=True)]
    )


def card_scores(detector: ChangeDetector, validation: Sequence[Document]) -> str:
    if not validation:
        return "The data has no validation split, so there is nothing to score on that training did not use."
    rows = [
        [
            f"`{corpus}`",
            level,
            len(group),
            *(f"{f1(group, answers(detector, group, x)).f1:.3f}" for x in (level, None)),
        ]
        for (corpus, level), group in groups(validation).items()
    ]
    header = ["Corpus", "Level", "Problems", "Level known", "Level unknown"]
    return "F1-macro on the validation split, which training did not use.\n\n" + card.table(
        header, rows
    )
