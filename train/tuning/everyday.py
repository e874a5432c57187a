"""Tunes the everyday expert: its calibration always, and its heads if that does better still."""

import copy
import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import special
from torch import nn

from pan_eval.measures import confusion, f1_macro
from styleseam.changes.ensemble import Generalist
from styleseam.changes.everyday import HEADS, DecisionRule, EverydayExpert, Opinion, opinion
from styleseam.changes.names import EVERYDAY
from styleseam.model.weights import Part, Weights
from train.changes.calibration import best_threshold
from train.changes.examples import Example, read_examples
from train.corpus.problems import Problem
from train.everyday.heads import fit_alarm, fit_head
from train.everyday.recipe import with_neutral_typography
from train.loop import Schedule, stored_arrays
from train.states import StateCache
from train.tuning.logistic import refit
from train.workspace import Workspace

log = logging.getLogger(__name__)
FOLDS = 3
LEAST_ONE_AUTHOR = 10  # documents, to set the rate of false alarms by
RECALIBRATED = "The everyday expert was recalibrated"
FINE_TUNED = "The everyday expert's heads were fine-tuned and recalibrated"


@dataclass(frozen=True)
class Tuner:
    """Tunes `expert`, which was read from the changes part `start`."""

    start: Part
    expert: EverydayExpert
    schedule: Schedule
    space: Workspace

    def tune(self, problems: Sequence[Problem]) -> tuple[Weights, str]:
        """Returns the everyday section of the changes part, and what was done to it.

        The choice between the two ways is made on `problems` alone, so that only one candidate
        meets the held-out ones.
        """
        assert isinstance(self.expert.encoder, StateCache)
        neutral = with_neutral_typography(problems)
        examples = read_examples(self.expert.reader, neutral, self.expert.encoder)
        truths = [problem.changes for problem in problems]

        opinions = self._opinions(self.expert.heads, examples)
        calibration = recalibrate(self.expert.calibration, opinions, truths)
        recalibrated_f1 = _f1(calibration, opinions, truths)

        tuned_opinions = self._cross_validated_opinions(examples)
        tuned_calibration = recalibrate(self.expert.calibration, tuned_opinions, truths)
        fine_tuned_f1 = _f1(tuned_calibration, tuned_opinions, truths)
        log.info(
            "On the problems for tuning, F1-macro is %.3f recalibrated and %.3f fine-tuned",
            recalibrated_f1,
            fine_tuned_f1,
        )
        if fine_tuned_f1 > recalibrated_f1:
            return self._weights(self._fine_tuned(examples), tuned_calibration), FINE_TUNED
        return self._weights(self.expert.heads, calibration), RECALIBRATED

    def _opinions(self, heads: Sequence[Generalist], examples: Sequence[Example]) -> list[Opinion]:
        return [
            opinion(heads, self.expert.style, example.problem.units, example.reading)
            for example in examples
        ]

    def _cross_validated_opinions(self, examples: Sequence[Example]) -> list[Opinion]:
        """Returns an opinion of each example, by heads that were fine-tuned without it."""
        opinions: dict[Example, Opinion] = {}
        for fold in range(FOLDS):
            left_out = examples[fold::FOLDS]
            rest = [example for number, example in enumerate(examples) if number % FOLDS != fold]
            found = self._opinions(self._fine_tuned(rest), left_out)
            opinions.update(zip(left_out, found, strict=True))
        return [opinions[example] for example in examples]

    def _fine_tuned(self, examples: Sequence[Example]) -> list[Generalist]:
        problems = [example.problem for example in examples]
        source = (self.start.digest, problems, self.space.device.type, self.schedule)
        heads = copy.deepcopy(list(self.expert.heads))
        for number, head in enumerate(heads):
            checkpoint = self.space.file(f"tuned-head-{number}", source)
            fit_head(head.to(self.space.device), examples, self.schedule, checkpoint)
            stored_arrays(head)  # What is judged is then what will be stored.
        return heads

    def _weights(self, heads: Sequence[Generalist], calibration: DecisionRule) -> Weights:
        arrays = stored_arrays(nn.ModuleList(heads)) | vars(calibration)
        section = self.start.section(EVERYDAY)
        return section.with_arrays(HEADS, arrays).with_config(**section.config)


def recalibrate(
    start: DecisionRule, opinions: Sequence[Opinion], truths: Sequence[Sequence[int]]
) -> DecisionRule:
    """Moves a calibration as far as these documents bear out.

    False alarms keep their rate if there are enough documents by one author to measure it.
    """
    has_change = np.array([any(truth) for truth in truths])
    features = np.array([opinion.document_features() for opinion in opinions])
    calibration = replace(start, document=refit(start.document, features, has_change))
    if np.count_nonzero(~has_change) >= LEAST_ONE_AUTHOR:
        alarm = fit_alarm(features[~has_change], calibration.document)
        calibration = replace(calibration, alarm=alarm)
    if not has_change.any():
        return calibration

    mixed = np.flatnonzero(has_change).tolist()
    features = np.concatenate([opinions[number].boundary_features() for number in mixed])
    truth = np.concatenate([truths[number] for number in mixed])
    boundary = refit(start.boundary, features, truth)
    threshold = best_threshold(special.expit(features @ boundary))
    return replace(calibration, boundary=boundary, threshold=np.array(threshold))


def _f1(
    calibration: DecisionRule, opinions: Sequence[Opinion], truths: Sequence[Sequence[int]]
) -> float:
    decisions = [calibration.decide(opinion, 0.5, several=False)[1] for opinion in opinions]
    return float(f1_macro(confusion(np.concatenate(truths), np.concatenate(decisions))))
