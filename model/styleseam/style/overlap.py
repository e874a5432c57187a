"""Finds passages that two texts share word for word, whatever their marks and letter case."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from styleseam.stylometry.tokens import ngram_codes, word_code

RUN = 10  # words; writers seldom share so many by chance
LEAST_WORDS, LEAST_SHARE, MANY_WORDS = 20, 0.05, 150


@dataclass(frozen=True)
class Runs:
    """Sorted codes of a text's distinct runs of words."""

    codes: np.ndarray

    @classmethod
    def of(cls, tokens: Iterable[str]) -> "Runs":
        words = np.array([word_code(token.lower()) for token in tokens if token[0].isalnum()], dtype=np.uint64)
        return cls(np.unique(ngram_codes(words, RUN)))

    def __add__(self, other: "Runs") -> "Runs":
        return Runs(np.union1d(self.codes, other.codes))

    def shared(self, other: "Runs") -> int:
        """About how many words are in shared passages, or 0 if they are too few to matter."""
        common = len(np.intersect1d(self.codes, other.codes, assume_unique=True))
        words, shorter = common + RUN - 1, min(len(self.codes), len(other.codes))
        return words if words >= max(LEAST_WORDS, min(LEAST_SHARE * shorter, MANY_WORDS)) else 0
