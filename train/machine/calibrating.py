"""Calibrates on texts that were each scored by a model which had not seen their source."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression

from styleseam.machine.scan import HALF_TRUST, STEEPNESS, Scored, SpanScorer
from styleseam.machine.verdict import MachineJudge, MachineRecord
from train.machine.examples import LONG_WORDS
from train.machine.passages import WithGuest, fit_passage_weights
from train.wording import balancing_weights

# The most that people's texts may be "found": over all sources, and in any one.
FALSE_ALARMS = 0.002
WORST_FALSE_ALARMS = 0.015
LEAST_TEXTS = 30  # by people, without which a source's own rate says nothing
WEAKEST_FOUND = math.log10(4)
LARGEST = 3  # in log10; a few thousand texts cannot support more
WORST_SOURCES = 0.25  # the share of people's sources that carry half of their weight
LEAST_LONG_TEXTS = 300  # by people, without which so rare an alarm cannot be counted
NEVER = -1000.0  # a logit
KNOTS = 200
PASSAGE_TOKENS = 250  # of a usual passage


@dataclass(frozen=True)
class Trial:
    """A text that one kind of writer wrote, with its scores."""

    source: str
    by_machine: bool
    scored: Scored


def fit_state_weight(trials: Sequence[Trial], state_scores: Sequence[np.ndarray]) -> float:
    """Returns what the head's score should count for, beside the wording's in `trials`."""
    means = []
    for trial, scores in zip(trials, state_scores, strict=True):
        both = np.stack([trial.scored.scores, scores])
        means.append(np.average(both, axis=1, weights=trial.scored.tokens))
    wording, states = _logistic(np.array(means), trials).coef_[0]
    return float(np.clip(states / max(wording, 1e-6), 0, 10))


def calibrate(trials: Sequence[Trial], spliced: Sequence[WithGuest]) -> MachineJudge:
    """Fits the scorer of spans, the likelihood ratio and the threshold.

    `spliced` are people's texts with a machine's passage.
    """
    people = [trial for trial in trials if not trial.by_machine]
    scorer = _with_shared_alarms(_fit_scorer(trials, spliced), people)
    sources = np.array([trial.source for trial in people])
    human = np.array([scorer.evidence(trial.scored) for trial in people])
    with_machine = [trial.scored for trial in trials if trial.by_machine]
    with_machine += [each.scored for each in spliced]
    machine = np.array([scorer.evidence(text) for text in with_machine])

    knots = np.unique(np.quantile(np.r_[human, machine], np.linspace(0, 1, KNOTS)))
    ratios = _log10_ratios(human, _human_weights(human, sources), machine, knots)
    strong_enough = knots[min(len(knots) - 1, int(np.searchsorted(ratios, WEAKEST_FOUND)))]
    threshold = max(least_threshold(human, sources), strong_enough)
    worst = max(_share(evidence >= threshold) for evidence in _by_source(human, sources))
    record = MachineRecord(
        evidence=knots,
        log10_ratios=ratios,
        people_above=np.array([_share(human >= knot) for knot in knots]),
        machines_below=np.array([_share(machine <= knot) for knot in knots]),
        threshold=np.array(threshold),
        false_alarm_rates=np.array([_share(human >= threshold), worst]),
    )
    return MachineJudge(scorer, record)


def least_threshold(human: np.ndarray, sources: np.ndarray, allowance: float = 1) -> float:
    """Returns the lowest threshold that few enough people reach, over all and in every source.

    `allowance` is the share of the permitted false alarms that this evidence may raise.
    """
    worst = allowance * WORST_FALSE_ALARMS
    by_source = [_exceeded_by(each, worst) for each in _by_source(human, sources)]
    return max(_exceeded_by(human, allowance * FALSE_ALARMS), *by_source)


def _logistic(features: np.ndarray, trials: Sequence[Trial]) -> LogisticRegression:
    by_machine = np.array([trial.by_machine for trial in trials])
    weights = balancing_weights(np.array([trial.source for trial in trials]), by_machine)
    return LogisticRegression(max_iter=1000).fit(features, by_machine, weights)


def _fit_scorer(trials: Sequence[Trial], spliced: Sequence[WithGuest]) -> SpanScorer:
    wholes = [trial.scored.features(np.array([[0, len(trial.scored)]]))[0] for trial in trials]
    model = _logistic(np.array(wholes)[:, :-1], trials)
    weights = np.append(model.coef_[0], model.intercept_)
    people = [trial.scored for trial in trials if not trial.by_machine]
    passage_weights = fit_passage_weights(spliced, people)
    if passage_weights is None:
        passage_weights = _without_contrast(weights)
    return SpanScorer(weights, passage_weights)


def _without_contrast(weights: np.ndarray) -> np.ndarray:
    """Returns passages' weights that weigh a passage of usual length as if it were a whole text."""
    slope_by_trust, slope, offset_by_trust, offset = weights
    trust = PASSAGE_TOKENS / (PASSAGE_TOKENS + HALF_TRUST)
    return np.array([slope_by_trust + slope / trust, 0, offset + offset_by_trust * trust])


def _with_shared_alarms(scorer: SpanScorer, people: Sequence[Trial]) -> SpanScorer:
    """Shifts the passages' logits, so that they raise false alarms as often as whole texts do.

    Otherwise the short texts that are most like a machine's would set the threshold for both.
    """
    long_texts = [trial for trial in people if trial.scored.words.sum() >= LONG_WORDS[0]]
    if len(long_texts) < LEAST_LONG_TEXTS:
        return scorer

    def threshold(part: SpanScorer, trials: Sequence[Trial]) -> float:
        evidence = np.array([part.evidence(trial.scored) for trial in trials])
        sources = np.array([trial.source for trial in trials])
        return least_threshold(evidence, sources, allowance=0.5)

    wholes_only = replace(scorer, passage_weights=_shifted(scorer.passage_weights, NEVER))
    passages_only = replace(scorer, weights=_shifted(scorer.weights, NEVER))
    gap = threshold(wholes_only, people) - threshold(passages_only, long_texts)
    return replace(scorer, passage_weights=_shifted(scorer.passage_weights, gap / STEEPNESS))


def _shifted(weights: np.ndarray, amount: float) -> np.ndarray:
    """Adds to the last weight, which is the bias."""
    return np.append(weights[:-1], weights[-1] + amount)


def _human_weights(evidence: np.ndarray, sources: np.ndarray) -> np.ndarray:
    """Gives half of the weight to all people's sources, and half to those most like a machine."""
    names = np.unique(sources)
    tails = [np.quantile(evidence[sources == name], 0.9) for name in names]
    worst = names[np.argsort(tails)[-math.ceil(WORST_SOURCES * len(names)) :]]
    is_worst = np.isin(sources, worst)
    return (1 / len(sources) + is_worst / is_worst.sum()) / 2


def _log10_ratios(
    human: np.ndarray, human_weights: np.ndarray, machine: np.ndarray, knots: np.ndarray
) -> np.ndarray:
    """Returns a ratio at each knot that never falls as the evidence grows.

    One made-up mistake at either end keeps it within what so many texts can support.
    """
    evidence = np.r_[human, knots[-1], machine, knots[0]]
    is_machine = np.arange(len(evidence)) > len(human)
    weights = np.r_[human_weights, human_weights.max(), np.full(len(machine) + 1, 1 / len(machine))]
    steps = IsotonicRegression().fit_transform(evidence, is_machine, sample_weight=weights)
    chances, step_numbers = np.unique(steps, return_inverse=True)
    middles = [np.median(evidence[step_numbers == number]) for number in range(len(chances))]
    chances = np.clip(chances, 1e-9, 1 - 1e-9)
    ratios = np.clip(np.log10(chances / (1 - chances)), -LARGEST, LARGEST)
    return np.interp(knots, middles, ratios)


def _by_source(evidence: np.ndarray, sources: np.ndarray) -> list[np.ndarray]:
    groups = [evidence[sources == name] for name in np.unique(sources)]
    return [group for group in groups if len(group) >= LEAST_TEXTS] or [evidence]


def _exceeded_by(evidence: np.ndarray, share: float) -> float:
    """Returns the least value that no more than a share of the evidence reaches."""
    return float(np.sort(evidence)[::-1][int(share * len(evidence))]) + 1e-6


def _share(events: np.ndarray) -> float:
    """Estimates how often an event happens: never 0 or 1, which no sample can show."""
    return float(events.sum() + 0.5) / (len(events) + 1)
