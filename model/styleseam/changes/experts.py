"""Sends each problem to the expert for its kind of text, and gathers the answers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from styleseam.changes.names import EVERYDAY, SHUFFLED
from styleseam.changes.predictors import Prediction, Predictor
from styleseam.changes.result import Changes
from styleseam.changes.shuffled.expert import Answer
from styleseam.formats.layout import LEVELS
from styleseam.formats.problems import as_seen, without_odd_characters
from styleseam.formats.units import clipped
from styleseam.trunk.sections import by_section

Units = Sequence[str]


class EverydayPredictor(Protocol):
    """An expert for ordinary documents, which may well have one author."""

    def predict(
        self, documents: Sequence[Units], sensitivity: float, *, several: bool
    ) -> list[tuple[list[float], list[bool]]]:
        """Returns a probability and a decision for each boundary of each document.

        Each has two or more units, none of them blank. With `several`, each has a change.
        """


class ShuffledPredictor(Protocol):
    """An expert for problems whose sentences are out of story order."""

    def predict(self, documents: Sequence[Units], hint: str | None) -> list[Answer]:
        """Answers each document. A level as `hint` says what shape of problem to expect."""

    def predict_if_chained(self, lines: Units, hint: str | None) -> Answer | None:
        """Answers a problem that has PAN 2026's shape, and no other."""


@dataclass(frozen=True)
class Experts:
    """The experts that a model has for `predict`.

    `pan` answers for any text. `routed` is the same, but declines what another expert should
    answer. With `keeps_spaces`, they read runs of spaces as they stand.
    """

    pan: Predictor | None = None
    routed: Predictor | None = None
    everyday: EverydayPredictor | None = None
    shuffled: ShuffledPredictor | None = None
    keeps_spaces: bool = False

    @property
    def levels(self) -> list[str]:
        """The names by which its experts can be asked for."""
        names = list(self.pan.levels) if self.pan else []
        if self.everyday:
            names.append(EVERYDAY)
        if self.shuffled:
            names.append(SHUFFLED)
        return names

    def answer(
        self, problems: Sequence[Units], level: str | None, hint: str | None, sensitivity: float
    ) -> list[Changes]:
        """Answers as `ChangeDetector.predict` does. A blank unit continues its author."""
        tidied = [self._tidied(problem) for problem in problems]
        filled = [_not_blank(units) for units in tidied]
        judged = [units for units in filled if len(units) > 1]
        answers = iter(self._answer(judged, level, hint, sensitivity))
        return [
            _with_blanks(next(answers) if len(kept) > 1 else Changes((), (), {}), units)
            for units, kept in zip(tidied, filled, strict=True)
        ]

    def _tidied(self, problem: Units) -> list[str]:
        tidy = without_odd_characters if self.keeps_spaces else as_seen
        return [tidy(clipped(unit.strip())) for unit in problem]

    def _answer(
        self, problems: Sequence[Units], level: str | None, hint: str | None, sensitivity: float
    ) -> list[Changes]:
        chained = [self._try_chained(problem, level, hint) for problem in problems]
        others = [problem for problem, answer in zip(problems, chained, strict=True) if not answer]
        other_outcomes = iter(self._try_pan(others, level, hint))
        outcomes = [answer or next(other_outcomes) for answer in chained]
        has_change = hint in LEVELS
        answers = {i: outcome for i, outcome in enumerate(outcomes) if isinstance(outcome, Changes)}
        for name in (EVERYDAY, SHUFFLED):
            places = [i for i, outcome in enumerate(outcomes) if outcome == name]
            chosen = [problems[i] for i in places]
            found = []
            if name == EVERYDAY and self.everyday:
                found = self.everyday.predict(chosen, sensitivity, several=has_change)
            elif name == SHUFFLED and self.shuffled:
                found = self.shuffled.predict(chosen, hint)
            for place, (probabilities, decisions) in zip(places, found, strict=True):
                answers[place] = Changes(tuple(probabilities), tuple(decisions), {name: 1.0})
        ordered = [answers[place] for place in range(len(problems))]
        return [_with_a_change(answer) for answer in ordered] if has_change else ordered

    def _try_chained(self, problem: Units, level: str | None, hint: str | None) -> Changes | None:
        """Answers a problem of PAN 2026's shape, which then need not pass through the router."""
        if not self.shuffled or not self.pan or level or hint in (EVERYDAY, SHUFFLED):
            return None
        answer = self.shuffled.predict_if_chained(problem, hint)
        if answer is None:
            return None
        probabilities, decisions = answer
        return Changes(tuple(probabilities), tuple(decisions), {SHUFFLED: 1.0})

    def _try_pan(
        self, problems: Sequence[Units], level: str | None, hint: str | None
    ) -> list[Changes | str]:
        """Returns PAN's answer to each problem, or the name of the expert that it is for."""
        asked = level or hint
        pan = self.pan if level else self.routed
        if asked in (EVERYDAY, SHUFFLED):
            return [asked for _ in problems]
        if not pan:
            return [self.levels[0] for _ in problems]
        outcomes: list[Changes | str] = []
        for sections in by_section(lambda units: pan.predict(units, asked), problems):
            declined = {result for result, _ in sections if isinstance(result, str)}
            if not declined:
                answered = [
                    (result, own) for result, own in sections if not isinstance(result, str)
                ]
                outcomes.append(_from_sections(answered, pan.levels))
            elif self.shuffled and declined == {SHUFFLED}:
                outcomes.append(SHUFFLED)
            else:
                outcomes.append(EVERYDAY)
        return outcomes


def _not_blank(units: Units) -> list[str]:
    return [unit for unit in units if unit]


def _from_sections(sections: Sequence[tuple[Prediction, slice]], levels: Sequence[str]) -> Changes:
    """Joins the boundaries that each section answers for, and averages the experts' weights."""
    probabilities: list[float] = []
    decisions: list[bool] = []
    for prediction, own in sections:
        logits = prediction.logits[own]
        probabilities += logits.sigmoid().tolist()
        decisions += [logit > prediction.threshold for logit in logits.tolist()]
    weights = {}
    for column, name in enumerate(levels):
        total = sum(float(prediction.weights[column]) for prediction, _ in sections)
        if total:
            weights[name] = total / len(sections)
    return Changes(tuple(probabilities), tuple(decisions), weights)


def _with_a_change(answer: Changes) -> Changes:
    """Marks the likeliest boundary, if none is marked."""
    if any(answer.decisions):
        return answer
    likeliest = answer.probabilities.index(max(answer.probabilities))
    return replace(answer, decisions=tuple(i == likeliest for i in range(len(answer.decisions))))


def _with_blanks(answer: Changes, units: Units) -> Changes:
    """Spreads the answer for the units that are not blank over the boundaries of all `units`."""
    probabilities = [0.0 for _ in units[1:]]
    decisions = [False for _ in units[1:]]
    filled = [place for place, unit in enumerate(units) if unit]
    judged = zip(filled[1:], answer.probabilities, answer.decisions, strict=True)
    for place, probability, decision in judged:
        probabilities[place - 1] = probability
        decisions[place - 1] = decision
    return Changes(tuple(probabilities), tuple(decisions), answer.experts)
