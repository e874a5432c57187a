"""Turns the evidence of a machine into a likelihood ratio and a verdict."""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from styleseam.formats.document import Span
from styleseam.machine.result import MachinePassage, MachineText
from styleseam.machine.scan import Scored, SpanScorer, Suspect
from styleseam.verdicts import FOUND, INCONCLUSIVE, NONE_FOUND

WEAKEST_AGAINST = -math.log10(2)  # the weakest evidence for "none found"
MOST_PASSAGES = 40
Locate = Callable[[int, int], Span]  # gives the characters of a run of sentences


@dataclass(frozen=True, eq=False)
class MachineRecord:
    """How texts fared whose source or genre had been left out of training.

    evidence: (knots,), rising. The next three arrays have a value at each.
    log10_ratios: the calibrated ratio.
    people_above: the share of people's texts that had at least that evidence.
    machines_below: the share of machines' texts that had at most that evidence.
    threshold: the evidence from which the verdict is "found".
    false_alarm_rates: (2,), at that threshold, over all genres and in the worst.
    """

    evidence: np.ndarray
    log10_ratios: np.ndarray
    people_above: np.ndarray
    machines_below: np.ndarray
    threshold: np.ndarray
    false_alarm_rates: np.ndarray

    def log10_ratio(self, evidence: float) -> float:
        return float(np.interp(evidence, self.evidence, self.log10_ratios))

    def misleading_rate(self, evidence: float) -> float:
        """Returns how often evidence at least this strong pointed the wrong way."""
        wrong = self.people_above if self.log10_ratio(evidence) > 0 else self.machines_below
        return float(np.interp(evidence, self.evidence, wrong))

    def verdict(self, evidence: float) -> str:
        if evidence >= self.threshold:
            return FOUND
        return NONE_FOUND if self.log10_ratio(evidence) <= WEAKEST_AGAINST else INCONCLUSIVE


@dataclass(frozen=True)
class MachineJudge:
    """What weighs one kind of scores: those with the trunk's help, or those without it."""

    scorer: SpanScorer
    record: MachineRecord

    def judge(self, text: Scored, locate: Locate, sizes: np.ndarray) -> MachineText:
        """Gives the verdict on a text, with the passages that it rests on.

        `sizes` are its sentences' words, as the other questions count them.
        """
        suspects = self.scorer.suspects(text)
        first = next(suspects)
        found = _joined(self._found(itertools.chain([first], suspects)))
        passages = []
        for suspect in found:
            start, end = locate(suspect.start, suspect.stop)
            words = int(sizes[suspect.start : suspect.stop].sum())
            ratio = self.record.log10_ratio(suspect.evidence)
            passages.append(MachinePassage(start, end, words, ratio))
        overall_rate, worst_rate = self.record.false_alarm_rates.tolist()
        return MachineText(
            verdict=self.record.verdict(first.evidence),
            log10_likelihood_ratio=self.record.log10_ratio(first.evidence),
            passages=tuple(passages),
            share=sum(passage.words for passage in passages) / int(sizes.sum()),
            false_alarm_rate=overall_rate,
            worst_false_alarm_rate=worst_rate,
            misleading_rate=self.record.misleading_rate(first.evidence),
        )

    def _found(self, suspects: Iterator[Suspect]) -> list[Suspect]:
        strong = itertools.takewhile(lambda each: each.evidence >= self.record.threshold, suspects)
        return list(itertools.islice(strong, MOST_PASSAGES))


def _joined(suspects: list[Suspect]) -> list[Suspect]:
    """Puts passages in the text's order, and makes one of those that touch."""
    joined: list[Suspect] = []
    for suspect in sorted(suspects, key=lambda suspect: suspect.start):
        if joined and joined[-1].stop == suspect.start:
            last = joined.pop()
            suspect = Suspect(last.start, suspect.stop, max(last.evidence, suspect.evidence))
        joined.append(suspect)
    return joined
