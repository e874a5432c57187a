"""Calibrates on texts that were each scored by a model which had not seen their source."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression

from styleseam.machine.scan import Scored, SpanScorer
from styleseam.machine.verdict import MachineJudge, MachineRecord
from train.wording import balancing_weights

# The most that people's texts may be "found": over all sources, and in any one.
FALSE_ALARMS = 0.003
WORST_FALSE_ALARMS = 0.015
LEAST_TEXTS = 30  # by people, without which a source's own rate says nothing
WEAKEST_FOUND = math.log10(4)
LARGEST = 3  # in log10; a few thousand texts cannot support more
WORST_SOURCES = 0.25  # the share of people's sources that carry half of their weight
PASSAGE_WORDS = (150, 400)
KNOTS = 200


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


def calibrate(trials: Sequence[Trial]) -> MachineJudge:
    """Fits the scorer of spans, the likelihood ratio and the threshold."""
    wholes = [trial.scored.features(np.array([[0, len(trial.scored)]]))[0] for trial in trials]
    model = _logistic(np.array(wholes)[:, :-1], trials)
    scorer = SpanScorer(np.append(model.coef_[0], model.intercept_))

    people = [trial for trial in trials if not trial.by_machine]
    machines = [trial for trial in trials if trial.by_machine]
    sources = np.array([trial.source for trial in people])
    human = np.array([scorer.evidence(trial.scored) for trial in people])
    with_machine = [trial.scored for trial in machines] + _with_passages(people, machines)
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


def least_threshold(human: np.ndarray, sources: np.ndarray) -> float:
    """Returns the lowest threshold that few enough people reach, over all and in every source."""
    by_source = [_exceeded_by(each, WORST_FALSE_ALARMS) for each in _by_source(human, sources)]
    return max(_exceeded_by(human, FALSE_ALARMS), *by_source)


def _logistic(features: np.ndarray, trials: Sequence[Trial]) -> LogisticRegression:
    by_machine = np.array([trial.by_machine for trial in trials])
    weights = balancing_weights(np.array([trial.source for trial in trials]), by_machine)
    return LogisticRegression(max_iter=1000).fit(features, by_machine, weights)


def _with_passages(people: Sequence[Trial], machines: Sequence[Trial]) -> list[Scored]:
    """Puts the scores of a machine's passage among those of a person's text."""
    rng = random.Random(0)
    spliced = []
    for trial in machines:
        words = np.cumsum(trial.scored.words)
        if words[-1] >= PASSAGE_WORDS[0]:
            guest = trial.scored[: int(np.searchsorted(words, rng.randint(*PASSAGE_WORDS))) + 1]
            host = max((rng.choice(people).scored for _ in range(5)), key=len)
            place = rng.randint(0, len(host))
            spliced.append(Scored.joined([host[:place], guest, host[place:]]))
    return spliced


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
