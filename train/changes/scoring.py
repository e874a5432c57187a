"""Scores a saved model on labelled documents."""

import itertools
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from pan_eval.measures import Score, confusion, score
from styleseam import ChangeDetector, Changes, model_folder
from styleseam.changes.judges import EnsembleJudge, Judgement
from train.changes.data import Document
from train.states import StateCache
from train.workspace import Workspace


class CachedJudge:
    """The judge that users get, with the trunk's states kept on disk for the next question about a document."""

    def __init__(self, judge: EnsembleJudge, work: Path) -> None:
        self.inner, self.levels, self.cache = judge, judge.levels, StateCache(work, judge.encoder)

    @classmethod
    def load(cls, model: Path | None, space: Workspace) -> "CachedJudge":
        with model_folder.opened(model, "changes") as folder:
            return cls(
                EnsembleJudge.load(folder, device=space.device.type, threads=space.threads, backbone=None), space.work
            )

    def judge(self, sections: Sequence[Sequence[str]], level: str | None) -> list[Judgement]:
        windows = [self.inner.encoder.windower.windows(units) for units in sections]
        self.cache.fill(windows, quiet=True)
        return self.inner.judge_encoded(sections, [self.cache.read(each) for each in windows], level)


def groups(documents: Sequence[Document]) -> dict[tuple[str, str], list[Document]]:
    """By corpus and level."""
    return {key: list(group) for key, group in itertools.groupby(documents, lambda d: (d.corpus, d.level))}


def answers(detector: ChangeDetector, documents: Sequence[Document], level: str | None) -> list[Changes]:
    stream = detector.predict_many((document.units for document in documents), level=level)
    return list(tqdm(stream, desc="scoring", total=len(documents), unit="doc", mininterval=5, leave=False))


def f1(documents: Sequence[Document], given: Sequence[Changes]) -> Score:
    return score([confusion(d.changes, each.decisions) for d, each in zip(documents, given, strict=True)])
