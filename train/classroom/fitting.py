"""Fits the weighing of a class's scores, and measures how often it misleads."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import lsq_linear
from sklearn.linear_model import LogisticRegression, PoissonRegressor

from styleseam.classroom.calibration import (
    HIGHEST_SCORE,
    Fusion,
    length_terms,
    level,
    lowered,
    ratio_terms,
)
from styleseam.reliability import RATIOS, WEAKEST, ErrorRates, at_size
from train.classroom.classes import ScoredClass

# The part of a pupil's expected score that does not follow the class's level. Without it, a class
# in which most essays are not honest would excuse them all.
LEAST_CONSTANT = 0.4
DOUBTED = 0.05  # the share of honest pupils who may get 2 to 1 against them
EXPECTED_SCORES = (1.8, 2.4, 3.2, 4.2)  # Each has its own bar and its own rates.
NEARNESS = 0.25  # how far a pupil's expected score may be from one of them, as a log, to count


def fit_fusion(classes: Sequence[ScoredClass]) -> Fusion:
    """Fits the usual score, then a class's own level, and then the ratio."""
    scores = np.concatenate([each.scores for each in classes])
    lengths = np.concatenate([each.lengths for each in classes])
    honest = np.concatenate([each.honest for each in classes])

    typical = np.clip(scores[honest], 0, HIGHEST_SCORE)

    terms = length_terms(lengths)
    by_length = PoissonRegressor(alpha=1e-3, max_iter=1000)
    by_length.fit(terms[honest, 1:], typical)
    fusion = Fusion(np.append(by_length.intercept_, by_length.coef_), np.zeros(2), np.zeros(4))

    usual = np.exp(terms @ fusion.by_length)
    edges = np.cumsum([len(each.scores) for each in classes])[:-1]
    levels = []
    for each, its_usual in zip(classes, np.split(usual, edges), strict=True):
        levels += [level(each.scores, its_usual)] * len(its_usual)
    design = np.column_stack([usual, usual * levels])
    by_level = lsq_linear(design[honest], typical, bounds=([LEAST_CONSTANT, 0], np.inf))
    fusion = replace(fusion, by_level=by_level.x)

    by_score = LogisticRegression(fit_intercept=False, class_weight="balanced", max_iter=1000)
    by_score.fit(ratio_terms(scores, design @ fusion.by_level), honest)
    return replace(fusion, by_score=by_score.coef_[0])


def bars_and_rates(
    fusion: Fusion, classes: Sequence[ScoredClass], writers: int
) -> tuple[list[float], ErrorRates]:
    """Sets the bar that few enough honest pupils fail, and measures the rates that then hold.

    The classes were drawn from so many `writers`, who cannot show a rate below one of them.
    """
    expected = np.concatenate([fusion.expected(each.scores, each.lengths) for each in classes])
    scores = np.concatenate([each.scores for each in classes])
    lengths = np.concatenate([each.lengths for each in classes])
    honest = np.concatenate([each.honest for each in classes])
    ratios = fusion.log10_ratios(scores, expected, lengths)

    distances = np.abs(np.log(expected) - np.log(EXPECTED_SCORES)[:, None])
    nearness = np.exp(-np.square(distances / NEARNESS) / 2) + 1e-9
    bars = []
    for weights in nearness:
        lowest = np.quantile(
            ratios[honest], DOUBTED, weights=weights[honest], method="inverted_cdf"
        )
        bars.append(round(max(WEAKEST, -float(lowest)), 4))
    final = np.array(
        [
            lowered(ratio, at_size(size, EXPECTED_SCORES, bars))
            for ratio, size in zip(ratios, expected, strict=True)
        ]
    )
    rates = ErrorRates(
        sizes=EXPECTED_SCORES,
        false_yes=[_shares(final[~honest], weights[~honest], writers) for weights in nearness],
        false_no=[_shares(-final[honest], weights[honest], writers) for weights in nearness],
    )
    return bars, rates


def _shares(log10_ratios: np.ndarray, weights: np.ndarray, writers: int) -> list[float]:
    """Returns the share that reaches each of RATIOS."""
    reached = log10_ratios >= np.log10(RATIOS)[:, None]
    shares = np.maximum(reached @ weights / weights.sum(), 1 / writers)
    return [float(f"{share:.3g}") for share in shares]
