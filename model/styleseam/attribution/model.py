"""What an index copies when it is created, and keeps whatever is shipped later."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from styleseam import model_folder
from styleseam.attribution.discriminant import Discriminant, scores
from styleseam.attribution.features import Features
from styleseam.attribution.fusion import Evidence, Fusion
from styleseam.attribution.profiles import Profiler
from styleseam.model_folder import ModelFolder, merged, nested


@dataclass(frozen=True)
class Ngrams:
    """The part that sees the subject. `fusion` weighs it together with style."""

    features: Features
    ridge: float
    fusion: Fusion


@dataclass(frozen=True)
class Model:
    """`fusion` weighs style alone."""

    profiler: Profiler
    fusion: Fusion
    ngrams: Ngrams | None

    @classmethod
    def read(cls, folder: ModelFolder) -> "Model":
        style, ngrams = folder.part("style"), None
        if found := folder.under("ngrams."):
            ngrams = Ngrams(Features.read(found), float(found["ridge"].item()), Fusion(**folder.under("both.")))
        return cls(Profiler.read(style.config, style.arrays), Fusion(**folder.under("alone.")), ngrams)

    def stored(self) -> model_folder.Stored:
        groups = {"alone": vars(self.fusion)}
        if ngrams := self.ngrams:
            groups |= {
                "ngrams": vars(ngrams.features) | {"ridge": np.array([ngrams.ridge])},
                "both": vars(ngrams.fusion),
            }
        arrays = {f"{group}.{name}": value for group, each in groups.items() for name, value in each.items()}
        return merged(nested("style", *self.profiler.stored()), ({}, arrays))

    def style_only(self) -> "Model":
        return replace(self, ngrams=None)

    def sums(self, names: Sequence[str], stored: Mapping[str, np.ndarray]) -> "Sums":
        return Sums(self, names, stored)

    def answer(self, texts: Sequence[str], stored: Mapping[str, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """(texts, authors) probabilities, if the author is among them; and (texts,), that the author is not."""
        values = None
        if self.ngrams:
            features = self.ngrams.features
            values = scores(np.array([features.vector(text) for text in texts]) - features.centre, stored)
        return self.weigh(np.array([self.profiler.row(text) for text in texts]), stored["profiles"], values)

    def weigh(self, asked: np.ndarray, known: np.ndarray, values: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
        """`answer`, from rows of profiles and the n-grams' scores."""
        fusion = self.ngrams.fusion if self.ngrams else self.fusion
        return fusion.answer(Evidence.of(self.profiler, asked, known, values))


class Sums:
    """What an index knows of its authors, while texts are added."""

    def __init__(self, model: Model, names: Sequence[str], stored: Mapping[str, np.ndarray]) -> None:
        self._model, self._rows = model, dict(zip(names, stored.get("profiles", ()), strict=True))
        self._discriminant = model.ngrams and Discriminant(model.ngrams.features, model.ngrams.ridge, names, stored)

    def add(self, name: str, earlier: int, text: str) -> None:
        """`earlier` is how many texts the author has so far."""
        self._rows[name] = self._model.profiler.row(text) + (self._rows[name] if earlier else 0)
        if self._discriminant:
            self._discriminant.add(name, earlier, self._discriminant.features.vector(text))

    def finish(self, names: Sequence[str]) -> dict[str, np.ndarray]:
        """The arrays to store for these authors. Any others are forgotten."""
        arrays = self._discriminant.finish(names) if self._discriminant else {}
        return arrays | {"profiles": np.array([self._rows[name] for name in names])}
