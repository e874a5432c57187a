"""Tells, from one problem alone, whether it has PAN 2026's shape."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.changes.shuffled import chain
from styleseam.formats.sentences import sentences

LEAST_LINES = 10
# PAN 2026's sentences have 100 characters or more, but tidying their spaces may take a few away.
LONG_LINE = 96
LONG_SHARE = 0.95
ONE_SENTENCE_SHARE = 0.6
JUDGED_LINES = 160
UNHINTED = 1.5  # a logit: outside a level's folder, such problems are rare


def may_be_chained(lines: Sequence[str]) -> bool:
    """Says whether the lines are long sentences, as Reddit's and ordinary prose's seldom all are.

    Only then is the sentence encoder needed.
    """
    opening = lines[:JUDGED_LINES]
    long_lines = sum(len(line) >= LONG_LINE for line in opening)
    if len(opening) < LEAST_LINES or long_lines < LONG_SHARE * len(opening):
        return False
    single = sum(len(list(sentences(line))) == 1 for line in opening)
    return single >= ONE_SENTENCE_SHARE * len(opening)


def gate_features(subjects: np.ndarray) -> np.ndarray:
    """Returns how a problem's sentences are ordered, what they are about, and a constant."""
    opening = subjects[:JUDGED_LINES]
    return np.concatenate([chain.summary(opening @ opening.T), opening.mean(0), [1]])


@dataclass(frozen=True, eq=False)
class ChainGate:
    """A linear classifier of chained or shuffled stories, against long sentences in their order."""

    weights: np.ndarray

    def is_chained(self, subjects: np.ndarray, *, hinted: bool) -> bool:
        """Judges a problem by its sentences' subjects. With `hinted`, a folder names its level."""
        return bool(gate_features(subjects) @ self.weights > (0 if hinted else UNHINTED))
