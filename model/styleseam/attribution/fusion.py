"""Weighs the measures into each author's probability, and into the chance of a stranger."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, softmax

from styleseam.attribution.profiles import Profiler

# These bring the measures to about the size of their logits.
UNITS = np.array([2.0, 1.5, 1.5, 1.0])
NGRAM_UNIT = 0.4
# About the most texts that an author had in training. There the n-grams have caught up with the
# whole fusion, and they go on learning from more texts while a profile does not. So beyond it,
# style yields to them.
MANY_TEXTS = 30


@dataclass(frozen=True)
class FusionInputs:
    """What the fusion weighs. Each array is (texts, authors, some number).

    measures: how alike the text and the author are.
    circumstances: what each measure is worth.
    traits: the author's alone. Without them, a well-known author would seem like every text.
    style: the share of their weight that the measures other than the n-grams keep.
    """

    measures: np.ndarray
    circumstances: np.ndarray
    traits: np.ndarray
    style: float = 1.0

    @classmethod
    def of(
        cls, profiler: Profiler, texts: np.ndarray, authors: np.ndarray, ngrams: np.ndarray | None
    ) -> "FusionInputs":
        """Compares rows of profiles. `ngrams` are the n-grams' scores, or None for style alone.

        Each circumstance is bounded, so that nothing is extrapolated to an index far larger than
        any in training.
        """
        asked = profiler.profiles(texts)
        known = profiler.profiles(authors)
        measures = profiler.measures(asked, known) * UNITS
        usual_texts = float(np.exp(np.log(known.texts).mean()))
        style = 1.0
        if ngrams is not None:
            measures = np.dstack([measures, ngrams * NGRAM_UNIT])
            style = min(1, MANY_TEXTS / usual_texts) ** 0.5

        def columns(*values: np.ndarray | float) -> np.ndarray:
            return np.dstack([np.broadcast_to(value, measures.shape[:2]) for value in values])

        length = np.log(np.clip(asked.weights, 15, 1000) / 250)[:, None]
        known_length = np.log(np.clip(known.weights, 50, 8000) / 800)
        size = np.log(min(len(authors), 400) / 8) / 2
        scatter_rows = np.log1p(min((known.texts - 1).sum(), 2000)) / 3 - 0.7
        depth = np.log(min(usual_texts, MANY_TEXTS)) - 1
        circumstances = columns(1.0, length, known_length, size, scatter_rows, depth)
        _, own_variances = profiler.variances(known)
        traits = columns(known_length, known.texts**-0.5, np.log(own_variances))
        return cls(measures, circumstances, traits, style)

    def stranger_features(self, logits: np.ndarray) -> np.ndarray:
        """Returns the (texts, features) by which a stranger is told.

        They are all that is known of the best author, in each of the circumstances.
        """
        best = np.arange(len(logits)), logits.argmax(1)
        lead = np.log1p(np.diff(np.sort(logits, axis=1)[:, -2:]))
        facts = np.column_stack(
            [np.ones(len(logits)), lead, self.measures[best], self.traits[best][:, -1]]
        )
        return (facts[:, :, None] * self.circumstances[best][:, None, :]).reshape(len(logits), -1)


@dataclass(frozen=True)
class Fusion:
    """The fitted weights.

    gains: (circumstances, measures). They give the log of each measure's weight, so that a closer
        match never counts against an author.
    biases: on the traits.
    stranger: on the features by which a stranger is told.
    """

    gains: np.ndarray
    biases: np.ndarray
    stranger: np.ndarray

    def terms(self, inputs: FusionInputs) -> np.ndarray:
        """Returns each measure times its weight."""
        return inputs.measures * np.exp(inputs.circumstances @ self.gains)

    def logits(self, inputs: FusionInputs) -> np.ndarray:
        terms = self.terms(inputs)
        ngrams = terms[..., len(UNITS) :].sum(-1)
        style = terms[..., : len(UNITS)].sum(-1) + inputs.traits @ self.biases
        return ngrams + inputs.style * style

    def answer(self, inputs: FusionInputs) -> tuple[np.ndarray, np.ndarray]:
        """Returns (texts, authors) probabilities, and (texts,) that the author is none of them."""
        logits = self.logits(inputs)
        return softmax(logits, axis=1), expit(inputs.stranger_features(logits) @ self.stranger)
