"""The model that an index copies when it is created, and keeps whatever is shipped later."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np

from styleseam.attribution.discriminant import Discriminant, scores
from styleseam.attribution.features import Features
from styleseam.attribution.fusion import Fusion, FusionInputs
from styleseam.attribution.profiles import Profiler
from styleseam.attribution.records import Author, TextRecord
from styleseam.attribution.removal import Removal, without_authors
from styleseam.model.weights import Weights
from styleseam.reliability import ErrorRates

RATES = "rates"  # the setting, in each fusion's section, that says how often it misleads


@dataclass(frozen=True)
class Ngrams:
    """The part that sees the subject. `fusion` weighs it together with style."""

    features: Features
    ridge: float
    fusion: Fusion
    rates: ErrorRates | None = None


@dataclass(frozen=True)
class IndexModel:
    """Measures texts, and weighs them against an index's sums. `fusion` weighs style alone."""

    profiler: Profiler
    fusion: Fusion
    ngrams: Ngrams | None
    style_rates: ErrorRates | None = None

    @classmethod
    def read(cls, weights: Weights) -> "IndexModel":
        """Reads an index's own copy of the model."""
        style = weights.section("style")
        ngrams = None
        if arrays := weights.under("ngrams."):
            ngrams = Ngrams(
                Features.read(arrays),
                float(arrays["ridge"].item()),
                Fusion(**weights.under("both.")),
                ErrorRates.read(weights.section("both").config.get(RATES)),
            )
        return cls(
            Profiler.read(style.config, style.arrays),
            Fusion(**weights.under("alone.")),
            ngrams,
            ErrorRates.read(weights.section("alone").config.get(RATES)),
        )

    def weights(self) -> Weights:
        """Returns the attribution part: all that it has beyond the style part."""
        weights = Weights().with_section("alone", _section(self.fusion, self.style_rates))
        if self.ngrams:
            arrays = vars(self.ngrams.features) | {"ridge": np.array([self.ngrams.ridge])}
            weights = weights.with_arrays("ngrams", arrays)
            weights = weights.with_section("both", _section(self.ngrams.fusion, self.ngrams.rates))
        return weights

    @property
    def features(self) -> Features | None:
        return self.ngrams.features if self.ngrams else None

    @property
    def rates(self) -> ErrorRates | None:
        """How often its answers mislead, if that was measured before the index was made."""
        return self.ngrams.rates if self.ngrams else self.style_rates

    def style_only(self) -> "IndexModel":
        return replace(self, ngrams=None)

    def measure(self, text: str) -> TextRecord:
        """Returns the record of a plain text."""
        frequencies = self.ngrams.features.frequencies(text) if self.ngrams else np.zeros(0)
        return TextRecord(self.profiler.row(text), frequencies)

    def sums(self, names: Sequence[str], stored: Mapping[str, np.ndarray]) -> "Sums":
        return Sums(self, names, stored)

    def remove(
        self, authors: Mapping[str, Author], stored: Mapping[str, np.ndarray], kept: Sequence[str]
    ) -> Removal:
        """Returns the sums of the `kept` authors alone. `stored` holds those of all `authors`."""
        rows = dict(zip(authors, stored["profiles"], strict=True))
        arrays = {"profiles": np.array([rows[name] for name in kept])}
        if not self.ngrams:
            return Removal(arrays, dropped_scatter=False)
        removal = without_authors(self.ngrams.features, self.ngrams.ridge, authors, stored, kept)
        return replace(removal, arrays=removal.arrays | arrays)

    def answer(
        self, texts: Sequence[str], stored: Mapping[str, np.ndarray]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Returns (texts, authors) probabilities, and (texts,) that the author is none of them."""
        ngram_scores = None
        if self.ngrams:
            features = self.ngrams.features
            ngram_scores = scores(
                np.array([features.vector(text) for text in texts]) - features.centre, stored
            )
        asked = np.array([self.profiler.row(text) for text in texts])
        return self.weigh(asked, stored["profiles"], ngram_scores)

    def weigh(
        self, asked: np.ndarray, known: np.ndarray, ngram_scores: np.ndarray | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Answers as `answer` does, from rows of profiles and the n-grams' scores."""
        fusion = self.ngrams.fusion if self.ngrams else self.fusion
        return fusion.answer(FusionInputs.of(self.profiler, asked, known, ngram_scores))


def _section(fusion: Fusion, rates: ErrorRates | None) -> Weights:
    return Weights({RATES: asdict(rates)} if rates else {}, dict(vars(fusion)))


class Sums:
    """An index's sums while texts are added."""

    def __init__(
        self, model: IndexModel, names: Sequence[str], stored: Mapping[str, np.ndarray]
    ) -> None:
        self._profiles = dict(zip(names, stored.get("profiles", ()), strict=True))
        self._discriminant = None
        if model.ngrams:
            self._discriminant = Discriminant(
                model.ngrams.features, model.ngrams.ridge, names, stored
            )

    def add(self, name: str, earlier: int, record: TextRecord) -> None:
        """Takes in a text by an author who has `earlier` texts so far."""
        self._profiles[name] = self._profiles.get(name, 0) + record.profile
        if self._discriminant:
            self._discriminant.add(
                name, earlier, self._discriminant.features.weighted(record.frequencies)
            )

    def finish(self, names: Sequence[str]) -> dict[str, np.ndarray]:
        """Returns the arrays to store."""
        arrays = self._discriminant.finish(names) if self._discriminant else {}
        return arrays | {"profiles": np.array([self._profiles[name] for name in names])}
