"""Fits the linear model of a text's runs of words."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from styleseam.console import progress
from styleseam.stylometry.ngrams import SLOTS, NgramCounter
from styleseam.stylometry.tokens import commonest, tokenize

COMMON = 300  # words, which are spelt out in the longer runs
SHORT_TEXT = 30  # tokens, which are added to a text's length so that a short one counts for less
SOFTNESS = 10  # the inverse of the weights' penalty
ITERATIONS = 45
BIAS_SCALE = 0.1  # It gives the bias about the same curvature as the weights.


@dataclass(frozen=True, eq=False)
class CountedTexts:
    """Texts of two kinds, with the rates of their runs of words, (texts, SLOTS)."""

    counter: NgramCounter
    rates: sparse.csr_array
    labels: np.ndarray
    sources: np.ndarray

    @classmethod
    def of(
        cls, texts: Sequence[Sequence[str]], labels: Sequence[bool], sources: Sequence[str]
    ) -> "CountedTexts":
        """Counts texts, each of which is a list of sentences. They must be in no special order."""
        openings = (" ".join(sentences[:12]).lower() for sentences in texts[::8])
        counter = NgramCounter(commonest(map(tokenize, openings), COMMON))
        rows = []
        for sentences in progress(texts, desc="wording", unit="text"):
            counts, tokens = counter.count(sentences)
            slots, places = np.unique(counts.indices, return_inverse=True)
            rates = np.bincount(places, counts.data) / (tokens.sum() + SHORT_TEXT)
            rows.append((slots.astype(np.int32), rates.astype(np.float32)))
        all_slots, all_rates = zip(*rows, strict=True)
        starts = np.cumsum([0, *map(len, all_slots)], dtype=np.int32)
        matrix = (np.concatenate(all_rates), np.concatenate(all_slots), starts)
        return cls(
            counter=counter,
            rates=sparse.csr_array(matrix, shape=(len(rows), SLOTS)),
            labels=np.array(labels),
            sources=np.array(sources),
        )

    def fit(self, without: Sequence[str] = ()) -> np.ndarray:
        """Returns the weight of each slot, by logistic regression on all but some sources.

        The scores are shifted so that 0 favours neither kind of text.
        """
        is_kept = ~np.isin(self.sources, without)
        rates = self.rates[is_kept]
        labels = self.labels[is_kept]
        text_weights = balancing_weights(self.sources[is_kept], labels)
        text_counts = np.bincount(rates.indices, minlength=SLOTS)
        rarity = (np.log(len(labels) / (text_counts + 1)) + 1).astype(np.float32)
        usual = rates.sum(0) / len(labels)  # Centring lets the optimiser converge sooner.

        def cost(parameters: np.ndarray) -> tuple[float, np.ndarray]:
            raw = parameters[:-1]
            weights = raw.astype(np.float32) * rarity
            logits = rates @ weights - usual @ weights + BIAS_SCALE * parameters[-1]
            loss = text_weights @ np.logaddexp(0, np.where(labels, -logits, logits))
            errors = (text_weights * (expit(logits) - labels)).astype(np.float32)
            gradient = (errors @ rates - usual * errors.sum()) * rarity + raw / SOFTNESS
            return loss + raw @ raw / SOFTNESS / 2, np.append(gradient, BIAS_SCALE * errors.sum())

        options = {"maxiter": ITERATIONS, "maxcor": 6}
        found = minimize(cost, np.zeros(SLOTS + 1), jac=True, method="L-BFGS-B", options=options).x
        weights = found[:-1] * rarity
        bias = BIAS_SCALE * found[-1] - usual @ weights
        # Each token has the same number of runs, so a bias can be spread over the weights.
        return (weights + bias / usual.sum()).astype(np.float32)


def balancing_weights(sources: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Weighs texts so that both kinds count alike, and no large source drowns the rest."""
    strata = list(zip(sources.tolist(), labels.tolist(), strict=True))
    sizes = Counter(strata)
    weights = np.array([1 / math.sqrt(sizes[stratum]) for stratum in strata])
    for kind in (labels, ~labels):
        weights[kind] *= len(weights) / 2 / weights[kind].sum()
    return weights
