"""Recalibrates a format-1 verifier, which stays in format 1."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.console import progress
from styleseam.format1.fusion import Fusion, design
from styleseam.format1.hybrid import Hybrid
from styleseam.formats.pairs import Pair
from styleseam.model_folder import ModelFolder
from train.style.calibrating import Measured, fit_weights
from train.verifier.fusing import Fitted
from train.workspace import Workspace


@dataclass(frozen=True)
class FormatOne:
    folder: ModelFolder
    hybrid: Hybrid

    @classmethod
    def open(cls, folder: ModelFolder, space: Workspace) -> "FormatOne":
        return cls(
            folder,
            Hybrid.load(folder, device=space.device.type, threads=space.threads, backbone=None),
        )

    def measure(self, pairs: Sequence[tuple[Pair, bool]]) -> Measured:
        profiler = self.hybrid.profiler
        sides = (
            profiler.read(self.hybrid.encoder, pair.texts)
            for pair, _ in progress(pairs, unit="pair")
        )
        likeness, words = zip(
            *((profiler.likeness(a, b), (a.words, b.words)) for a, b in sides), strict=True
        )
        return Measured(
            np.array(likeness),
            np.array(words),
            np.array([s for _, s in pairs]),
            np.ones(len(pairs)),
        )

    def fit(self, labelled: Measured | None) -> Fitted:
        fusion = self.hybrid.fusion
        if labelled:
            fusion = Fusion(
                fit_weights(
                    design(labelled.measures, labelled.tokens), labelled.balanced(), fusion.weights
                )
            )
        config = {name: value for name, value in self.folder.config.items() if name != "threshold"}
        stored = config, self.folder.arrays | {"fusion": fusion.weights}
        return Fitted(
            lambda each: fusion.log10_ratios(each.measures, each.tokens), lambda: stored, version=1
        )
