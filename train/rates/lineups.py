"""Measures how often an index names someone for an outsider's text, or disowns an author's."""

import random
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from styleseam.attribution.fusion import Fusion
from styleseam.attribution.model import IndexModel
from styleseam.attribution.result import log10_odds
from styleseam.reliability import ErrorRates
from train.attribution.features import genres_for_lineups, simulate
from train.attribution.fusing import LineupTrial
from train.corpus.writers import Writer
from train.rates.counting import Outcomes, error_rates


def with_rates(model: IndexModel, held_out: Sequence[Writer], count: int, seed: int) -> IndexModel:
    """Returns the model with its rates on up to `count` new line-ups in each genre."""
    assert model.ngrams
    rng = random.Random(f"rates {seed}")
    trials: list[LineupTrial] = []
    for genre in genres_for_lineups(held_out).values():
        trials += simulate(model.profiler, model.ngrams.features, genre, rng, count)
    return replace(
        model,
        style_rates=_rates(model.fusion, [trial.style_only() for trial in trials]),
        ngrams=replace(model.ngrams, rates=_rates(model.ngrams.fusion, trials)),
    )


def _rates(fusion: Fusion, trials: Sequence[LineupTrial]) -> ErrorRates:
    """Measures one fusion. Its odds allow for a text's length, so all lengths are pooled."""
    odds: list[float] = []
    for trial in trials:
        probabilities, none = fusion.answer(trial.inputs)
        odds += map(log10_odds, probabilities.max(1), none)
    outcomes = Outcomes(
        ratios=np.array(odds),
        is_yes=np.concatenate([trial.is_enrolled for trial in trials]),
        sizes=np.ones(len(odds)),
        weights=np.concatenate([trial.weights for trial in trials]),
    )
    return error_rates(outcomes, [1])
