"""What a change detector has read from its model folders. A part is opened only when a question needs it."""

import functools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from styleseam import model_folder
from styleseam.batching import map_batches
from styleseam.changes.everyday import EVERYDAY, EverydayExpert
from styleseam.errors import StyleseamError
from styleseam.model_folder import ModelFolder, PathLike
from styleseam.segmentation.analysis import Analysis
from styleseam.segmentation.question import Case, Question
from styleseam.segmentation.segmenter import Segmenter
from styleseam.trunk.lazy import check_device, lazy_encoder
from styleseam.trunk.sections import BATCH_CHARACTERS

if TYPE_CHECKING:
    from styleseam.changes.experts import Experts

KINDS = ("changes", "segmentation")


@dataclass(frozen=True)
class Models:
    """`experts` answer `predict`, and `everyday` answers `analyze`."""

    experts: Callable[[], "Experts"]
    everyday: Callable[[], EverydayExpert | None]

    @classmethod
    def open(cls, model: PathLike | None, *, device: str, threads: int | None, backbone: PathLike | None) -> "Models":
        check_device(device)

        def segmenter(folder: ModelFolder) -> Segmenter | None:
            """None if the folder holds none."""
            if folder.config["kind"] == "changes":
                if folder.version == 1 or EVERYDAY not in folder.config:
                    return None
                folder = folder.part(EVERYDAY)
            return Segmenter.read(folder, lazy_encoder(folder.backbone(backbone), device=device, threads=threads))

        def experts(folder: ModelFolder, everyday: Segmenter | None = None) -> "Experts":
            from styleseam.changes.experts import Experts  # which imports torch

            everyday = everyday or segmenter(folder)
            return Experts.load(folder, everyday, device=device, threads=threads, backbone=backbone)

        if model is None:
            return cls(
                functools.cache(lambda: experts(model_folder.read(None, "changes"))),
                functools.cache(lambda: segmenter(model_folder.read(None, "segmentation"))),
            )
        folder = model_folder.read(model, *KINDS)
        if found := segmenter(folder):
            return cls(functools.cache(lambda: experts(folder, found)), lambda: found)
        loaded = experts(folder)
        return cls(lambda: loaded, lambda: loaded.everyday)

    def analyzer(self, question: Question) -> Callable[[Iterable[Case]], Iterator[Analysis]]:
        if not (expert := self.everyday()):
            raise StyleseamError("this model has no everyday expert; add one with `python -m train everyday`")
        analyze = expert.analyzer(question)
        return lambda cases: map_batches(
            analyze, cases, size=lambda case: len(case[0].text) + 50, limit=BATCH_CHARACTERS
        )
