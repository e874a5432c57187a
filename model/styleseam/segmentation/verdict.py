"""Puts a likelihood ratio into words, and says how often those words are wrong."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit, logit

from styleseam.reliability import at_size, discounted
from styleseam.verdicts import FOUND, INCONCLUSIVE, NONE_FOUND

WEAKEST = math.log(2)  # the weakest evidence for "found" or "none found", by default
WEAKEST_FOR = math.log(1.1)  # the weakest evidence for "found", at any sensitivity
NEIGHBOURS = 200  # documents of like length, of each kind, behind a rate
# In tokens. Each length has its own threshold, and those between are interpolated.
LENGTHS = (200, 1500, 3000)


@dataclass(frozen=True)
class CalibrationRecord:
    """How the calibration documents fared.

    Each has its logit, its number of tokens, and whether it had several writers. `thresholds` has,
    for each of LENGTHS, the logit from which few enough of one writer's documents are "found".
    """

    logits: np.ndarray
    tokens: np.ndarray
    mixed: np.ndarray
    thresholds: np.ndarray


@dataclass(frozen=True)
class Decision:
    """The rule that gives a verdict to a document of `tokens`.

    Its methods take a scan's logit. In a long document that overstates the evidence, so it is
    discounted until the record's threshold is 2 to 1. One number then means one verdict at any
    length.

    No prior, however high, makes a finding: that takes evidence from the text. Nor does any
    sensitivity: a finding is always likelier than not, so the words and the probability agree.
    """

    record: CalibrationRecord
    prior: float
    sensitivity: float
    tokens: int

    def log10_ratio(self, evidence: float) -> float:
        """Returns the likelihood ratio that a scan's logit is worth."""
        return float(self._discounted(evidence)) / math.log(10)

    def probability(self, evidence: float) -> float:
        """Combines the evidence with the prior."""
        return float(expit(self._discounted(evidence) + logit(self.prior)))

    def verdict(self, evidence: float) -> str:
        """Returns "found", "none found" or "inconclusive"."""
        lower, upper = self._limits
        worth = self._discounted(evidence)
        if worth >= upper:
            return FOUND
        if worth <= lower:
            return NONE_FOUND
        return INCONCLUSIVE

    def rates(self, verdict: str) -> tuple[float | None, float]:
        """Returns how often `verdict` is wrong, and how often one writer is taken for several.

        Both are for this length and prior. The first is None for "inconclusive".
        """
        lower, upper = self._limits
        single = self._discounted(self._logits_of_like_length(mixed=False))
        mixed = self._discounted(self._logits_of_like_length(mixed=True))
        false_alarms = _share(single >= upper)
        if verdict == INCONCLUSIVE:
            return None, false_alarms
        if verdict == FOUND:
            wrong = (1 - self.prior) * false_alarms
            right = self.prior * _share(mixed >= upper)
        else:
            wrong = self.prior * _share(mixed <= lower)
            right = (1 - self.prior) * _share(single <= lower)
        return wrong / (wrong + right), false_alarms

    def misleading_rate(self, evidence: float) -> float:
        """Returns how often documents of this length get such evidence against the truth."""
        if evidence > 0:
            return _share(self._logits_of_like_length(mixed=False) >= evidence)
        return _share(self._logits_of_like_length(mixed=True) <= evidence)

    @property
    def _limits(self) -> tuple[float, float]:
        """The evidence up to which the verdict is "none found", and from which it is "found"."""
        threshold = max(WEAKEST - logit(self.sensitivity), WEAKEST_FOR)
        prior_logit = logit(self.prior)
        return -WEAKEST - max(prior_logit, 0), threshold - min(prior_logit, 0)

    def _discounted(self, logits: Any) -> Any:
        bar = at_size(self.tokens, LENGTHS, self.record.thresholds.tolist())
        return discounted(logits, bar, WEAKEST)

    def _logits_of_like_length(self, *, mixed: bool) -> np.ndarray:
        rows = np.flatnonzero(self.record.mixed == mixed)
        distances = np.abs(np.log(self.record.tokens[rows] / self.tokens))
        nearest = np.argsort(distances, kind="stable")[:NEIGHBOURS]
        return self.record.logits[rows[nearest]]


def _share(events: np.ndarray) -> float:
    """Estimates how often an event happens: never 0 or 1, which no sample can show."""
    return float(events.sum() + 1) / (len(events) + 2)
