"""Weighs the measures into each author's probability, and into the chance that the author is none of them."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, softmax

from styleseam.attribution.profiles import Profiler

UNITS = np.array([2.0, 1.5, 1.5, 1.0])  # bring the profiles' measures to about the size of their logits
NGRAM_UNIT = 0.4
# Texts an author, about the most in training. There the n-grams have caught up with the whole fusion, and they go on
# learning from more texts while a profile does not. So beyond it, style yields to them.
MANY_TEXTS = 30


@dataclass(frozen=True)
class Evidence:
    """Each is (texts, authors, some number). `measures` are of likeness, and `circumstances` say what each is worth.

    `traits` are the author's alone. Without them, a well-known author would seem like every text. `style` is the
    share of its weight that all but the n-grams keeps.
    """

    measures: np.ndarray
    circumstances: np.ndarray
    traits: np.ndarray
    style: float = 1.0

    @classmethod
    def of(cls, profiler: Profiler, texts: np.ndarray, authors: np.ndarray, ngrams: np.ndarray | None) -> "Evidence":
        """From rows of profiles and, unless it is by style alone, the n-grams' scores.

        Each circumstance is bounded, so that an index far larger than any in training is not extrapolated to.
        """
        asked, known = profiler.profiles(texts), profiler.profiles(authors)
        measures = profiler.measures(asked, known) * UNITS
        usual, style = float(np.exp(np.log(known.texts).mean())), 1.0
        if ngrams is not None:
            measures, style = np.dstack([measures, ngrams * NGRAM_UNIT]), min(1, MANY_TEXTS / usual) ** 0.5

        def columns(*values: np.ndarray | float) -> np.ndarray:
            return np.dstack([np.broadcast_to(value, measures.shape[:2]) for value in values])

        length = np.log(np.clip(asked.weights, 15, 1000) / 250)[:, None]
        known_length = np.log(np.clip(known.weights, 50, 8000) / 800)
        size = np.log(min(len(authors), 400) / 8) / 2
        repeats = np.log1p(min((known.texts - 1).sum(), 2000)) / 3 - 0.7  # what the scatter is learned from
        traits = columns(known_length, known.texts**-0.5, np.log(profiler.variances(known)[1]))
        depth = np.log(min(usual, MANY_TEXTS)) - 1
        return cls(measures, columns(1.0, length, known_length, size, repeats, depth), traits, style)

    def signs(self, logits: np.ndarray) -> np.ndarray:
        """(texts, signs) of a stranger: all that is known of the best author, in each of the circumstances."""
        best = np.arange(len(logits)), logits.argmax(1)
        lead = np.log1p(np.diff(np.sort(logits, axis=1)[:, -2:]))
        signs = np.column_stack([np.ones(len(logits)), lead, self.measures[best], self.traits[best][:, -1]])
        return (signs[:, :, None] * self.circumstances[best][:, None, :]).reshape(len(logits), -1)


@dataclass(frozen=True)
class Fusion:
    """gains: (circumstances, measures), for the log of each measure's weight, so a closer match never counts against.

    biases: on the traits. stranger: on the signs.
    """

    gains: np.ndarray
    biases: np.ndarray
    stranger: np.ndarray

    def terms(self, evidence: Evidence) -> np.ndarray:
        return evidence.measures * np.exp(evidence.circumstances @ self.gains)

    def logits(self, evidence: Evidence) -> np.ndarray:
        terms = self.terms(evidence)
        ngrams = terms[..., len(UNITS) :].sum(-1)
        return ngrams + evidence.style * (terms[..., : len(UNITS)].sum(-1) + evidence.traits @ self.biases)

    def answer(self, evidence: Evidence) -> tuple[np.ndarray, np.ndarray]:
        logits = self.logits(evidence)
        return softmax(logits, axis=1), expit(evidence.signs(logits) @ self.stranger)
