"""Puts a likelihood ratio into words, and says how often those words are wrong."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from styleseam.segmentation.analysis import FOUND, INCONCLUSIVE, NONE_FOUND

AGAINST, LEAST = (
    -math.log(2),
    math.log(1.1),
)  # the weakest evidence for "none found", and ever for "found"
NEIGHBOURS = 200  # documents of like length, of each kind, behind a rate
LENGTHS = (
    200,
    1500,
    3000,
)  # tokens; each has its own threshold, and lengths between are interpolated


@dataclass(frozen=True)
class Record:
    """How the calibration documents fared: each one's logit, its tokens, and whether it had several writers.

    `thresholds` has, for each of LENGTHS, the logit from which few enough of one writer's documents are "found".
    """

    logits: np.ndarray
    tokens: np.ndarray
    mixed: np.ndarray
    thresholds: np.ndarray


@dataclass(frozen=True)
class Decision:
    """For a document of `tokens`. No prior, however high, is a finding: that takes evidence from the text.

    Nor is any sensitivity: a finding is always likelier than not, so the words and the probability cannot disagree.
    """

    record: Record
    prior: float
    sensitivity: float
    tokens: int

    def probability(self, evidence: float) -> float:
        return float(expit(evidence + logit(self.prior)))

    def verdict(self, evidence: float) -> str:
        least, most = self._limits
        return FOUND if evidence >= most else NONE_FOUND if evidence <= least else INCONCLUSIVE

    def rates(self, verdict: str) -> tuple[float | None, float]:
        """How often `verdict` is wrong at this length and prior, and how often one writer is taken for several."""
        least, most = self._limits
        single, mixed = (self._like(several) for several in (False, True))
        alarms, hits = _share(single >= most), _share(mixed >= most)
        if verdict == FOUND:
            wrong, right = (1 - self.prior) * alarms, self.prior * hits
        else:
            wrong, right = (
                self.prior * _share(mixed <= least),
                (1 - self.prior) * _share(single <= least),
            )
        return None if verdict == INCONCLUSIVE else wrong / (wrong + right), alarms

    @property
    def _limits(self) -> tuple[float, float]:
        usual = np.interp(math.log(max(1, self.tokens)), np.log(LENGTHS), self.record.thresholds)
        odds, threshold = logit(self.prior), max(usual - logit(self.sensitivity), LEAST)
        return AGAINST - max(odds, 0), threshold - min(odds, 0)

    def _like(self, several: bool) -> np.ndarray:
        rows = np.flatnonzero(self.record.mixed == several)
        distances = np.abs(np.log(self.record.tokens[rows] / self.tokens))
        return self.record.logits[rows[np.argsort(distances, kind="stable")[:NEIGHBOURS]]]


def _share(events: np.ndarray) -> float:
    """Never 0 or 1, which no sample can show."""
    return float(events.sum() + 1) / (len(events) + 2)
