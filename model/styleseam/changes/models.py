"""What a change detector has read from its model folders. A part is opened only when a question needs it."""

import functools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from styleseam import model_folder
from styleseam.changes.everyday import EVERYDAY, SHUFFLED, EverydayExpert
from styleseam.errors import StyleseamError
from styleseam.model_folder import ModelFolder, PathLike
from styleseam.segmentation.analysis import Analysis
from styleseam.segmentation.question import Case, Question
from styleseam.segmentation.segmenter import Segmenter
from styleseam.threads import map_batches_within
from styleseam.trunk.lazy import LazyEncoder, check_device, lazy_encoder
from styleseam.trunk.sections import BATCH_CHARACTERS

if TYPE_CHECKING:
    from styleseam.changes.experts import Experts

SEGMENTER = "segmenter"
KINDS = ("changes", "segmentation", SHUFFLED)


@dataclass(frozen=True)
class Models:
    """`experts` answer `predict`, and `everyday` answers `analyze`."""

    experts: Callable[[], "Experts"]
    everyday: Callable[[], EverydayExpert | None]
    threads: int | None = None

    @classmethod
    def open(
        cls, model: PathLike | None, *, device: str, threads: int | None, backbone: PathLike | None
    ) -> "Models":
        check_device(device)

        def trunk(folder: ModelFolder) -> LazyEncoder:
            return lazy_encoder(folder.backbone(backbone), device=device, threads=threads)

        def segmenter(folder: ModelFolder) -> Segmenter | None:
            """None if the folder holds none."""
            if SEGMENTER in folder.config:
                folder = folder.part(SEGMENTER)
            elif folder.config["kind"] != "segmentation":
                return None
            return Segmenter.read(folder, trunk(folder))

        def experts(folder: ModelFolder) -> "Experts":
            from styleseam.changes.experts import Experts, ShuffledExpert  # which import torch

            if folder.config["kind"] == "segmentation":
                return Experts(everyday=segmenter(folder))
            if folder.config["kind"] == SHUFFLED:
                return Experts(shuffled=ShuffledExpert.read(folder, trunk(folder)))
            loaded = Experts.load(folder, device=device, threads=threads, backbone=backbone)
            shipped = shipped_shuffled(folder)
            return (
                replace(loaded, shuffled=ShuffledExpert.read(shipped, trunk(shipped)))
                if shipped
                else loaded
            )

        if model is None:
            return cls(
                functools.cache(lambda: experts(model_folder.read(None, *KINDS))),
                functools.cache(lambda: segmenter(model_folder.read(None, "segmentation"))),
                threads,
            )
        folder = model_folder.read(model, *KINDS)
        if found := segmenter(folder):
            return cls(functools.cache(lambda: experts(folder)), lambda: found, threads)
        loaded = experts(folder)
        return cls(lambda: loaded, lambda: loaded.stacked, threads)

    def analyzer(self, question: Question) -> Callable[[Iterable[Case]], Iterator[Analysis]]:
        if not (expert := self.everyday()):
            raise StyleseamError(
                "this model has no everyday expert that can analyze; add one with `python -m train everyday`"
            )
        analyze = expert.analyzer(question)
        return lambda cases: map_batches_within(
            self.threads,
            analyze,
            cases,
            size=lambda case: len(case[0].document.text) + 50,
            limit=BATCH_CHARACTERS,
        )


def shipped_shuffled(detector: ModelFolder) -> ModelFolder | None:
    """The shipped expert for shuffled problems, if the detector's router can choose it and they share a backbone."""
    if f"{EVERYDAY}.router.order" not in detector.arrays:
        return None
    shipped = model_folder.read(None, SHUFFLED)
    return (
        shipped
        if shipped.config["backbone"]["name"] == detector.config["backbone"]["name"]
        else None
    )
