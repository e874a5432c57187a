"""Turns a class's scores into likelihood ratios, and says how often those mislead."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np

from styleseam.model.weights import Weights
from styleseam.reliability import WEAKEST, ErrorRates, at_size, discounted
from styleseam.style.calibration import log10_ratios

LEAST_PUPILS = 10  # with a submission and earlier work, for a class to be its own reference
TOKENS = (60, 2500)  # beyond these, a side's length makes no more difference
# The upper quartile of a class is honest even if many of its essays are not.
LEVEL_QUANTILE = 0.75
HIGHEST_SCORE = 6.0  # A higher one comes of a shared subject, and says no more of the writer.
# The share of honest essays that are nothing like their writer's earlier work, as when the kind of
# task is new or a file has the wrong name. It keeps the evidence against a pupil within 100 to 1.
OUT_OF_CHARACTER = 0.01


def length_terms(lengths: np.ndarray) -> np.ndarray:
    """Returns what a score is predicted from, given the tokens of each pair's two sides."""
    return np.column_stack([np.ones(len(lengths)), np.log(np.clip(lengths, *TOKENS))])


def level(scores: np.ndarray, usual: np.ndarray) -> float:
    """Says how distinct this class's writers are, beside the `usual` scores at their lengths."""
    return float(np.quantile(np.clip(scores, 0, HIGHEST_SCORE) / usual, LEVEL_QUANTILE))


def ratio_terms(scores: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """Returns the terms of the log ratio between two normal curves, at `expected` and at 0."""
    return np.column_stack([scores * expected, scores, expected**2, expected])


@dataclass(frozen=True)
class Fusion:
    """Weighs a score against the one that an honest pupil would be expected to have.

    by_length: the log of the usual score, from `length_terms`.
    by_level: the factor on that, as a constant and a slope in the class's `level`.
    by_score: the natural log of the ratio, from `ratio_terms`.
    """

    by_length: np.ndarray
    by_level: np.ndarray
    by_score: np.ndarray

    def expected(self, scores: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """Returns the score that each submission of one class should have, if it is honest."""
        usual = np.exp(length_terms(lengths) @ self.by_length)
        constant, slope = self.by_level
        return usual * (constant + slope * level(scores, usual))

    def log10_ratios(
        self, scores: np.ndarray, expected: np.ndarray, lengths: np.ndarray
    ) -> np.ndarray:
        """Returns the evidence for each submission's being by the writer of the earlier work."""
        logits = ratio_terms(scores, expected) @ self.by_score
        logits = np.logaddexp(logits + math.log1p(-OUT_OF_CHARACTER), math.log(OUT_OF_CHARACTER))
        return log10_ratios(logits, lengths)


@dataclass(frozen=True)
class Weighed:
    """The evidence that a submission is by the writer of the earlier work.

    `false_alarm_rate` is how often an honest one, in such a class, gets 2 to 1 against it.
    """

    log10_ratio: float
    misleading_rate: float | None
    false_alarm_rate: float


@dataclass(frozen=True)
class ClassCalibration:
    """The model's `classroom` part, which was measured on classes of training writers.

    rates: how often the ratios misled. Their `sizes` are expected scores.
    bars: for each of those, the log10 ratio against a pupil that counts as 2 to 1.
    copy_rate: the share of honest pairs of texts that are listed as copies.
    passage_alarms: the passages that were found in honest classes, for each that the segmenter's
        own record expects. The first is without a reference, and the second with one.
    """

    fusion: Fusion
    rates: ErrorRates
    bars: Sequence[float]
    copy_rate: float
    passage_alarms: Sequence[float]

    @classmethod
    def read(cls, part: Weights) -> "ClassCalibration":
        settings = part.config
        return cls(
            fusion=Fusion(**part.under("fusion.")),
            rates=ErrorRates(**settings["rates"]),
            bars=settings["bars"],
            copy_rate=settings["copy_rate"],
            passage_alarms=settings["passage_alarms"],
        )

    def weights(self) -> Weights:
        settings = asdict(self)
        fusion = settings.pop("fusion")
        return Weights(settings).with_arrays("fusion", fusion)

    def weigh(self, scores: np.ndarray, lengths: np.ndarray) -> list[Weighed]:
        """Weighs the scores of one class. `lengths` has the tokens of each one's two sides."""
        expected = self.fusion.expected(scores, lengths)
        ratios = self.fusion.log10_ratios(scores, expected, lengths)
        weighed = []
        for ratio, size in zip(ratios.tolist(), expected.tolist(), strict=True):
            ratio = lowered(ratio, at_size(size, self.rates.sizes, self.bars))
            false_alarm_rate = self.rates.misleading_rate(-WEAKEST, size) or 0.0
            weighed.append(
                Weighed(ratio, self.rates.misleading_rate(ratio, size), false_alarm_rate)
            )
        return weighed


def lowered(log10_ratio: float, bar: float) -> float:
    """Gives a pupil the benefit of the doubt: evidence of `bar` against them counts as 2 to 1."""
    return -float(discounted(-log10_ratio, bar, WEAKEST))
