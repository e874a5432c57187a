"""Scores a saved model on labelled documents."""

import itertools
from collections.abc import Sequence
from pathlib import Path

from pan_eval.measures import Score, confusion, score
from styleseam import ChangeDetector, Changes, model_folder
from styleseam.changes.experts import Experts
from styleseam.changes.models import Models
from styleseam.console import progress
from train.changes.data import Document
from train.workspace import Workspace


def cached_detector(model: Path | None, space: Workspace) -> ChangeDetector:
    """The model that users get, with the encoder's states kept on disk for the next question about a document."""
    folder = model_folder.read(model, "changes")
    return detector(Experts.read(folder, lambda adaptations: space.states(folder.backbone(None), adaptations)))


def detector(experts: Experts) -> ChangeDetector:
    return ChangeDetector(Models(lambda: experts, lambda: experts.everyday))


def groups(documents: Sequence[Document]) -> dict[tuple[str, str], list[Document]]:
    """By corpus and level."""
    return {key: list(group) for key, group in itertools.groupby(documents, lambda d: (d.corpus, d.level))}


def answers(detector: ChangeDetector, documents: Sequence[Document], level: str | None) -> list[Changes]:
    """As `predict.py` answers under a folder named `level`."""
    stream = detector.predict_many((document.units for document in documents), hint=level)
    return list(progress(stream, desc="scoring", total=len(documents), unit="doc", leave=False))


def f1(documents: Sequence[Document], given: Sequence[Changes]) -> Score:
    return score([confusion(d.changes, each.decisions) for d, each in zip(documents, given, strict=True)])
