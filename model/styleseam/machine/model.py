"""The machine part: two ways to score a sentence, and what weighs the scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.machine.scan import Scored, SpanScorer
from styleseam.machine.verdict import MachineJudge, MachineRecord
from styleseam.model.weights import Weights
from styleseam.stylometry.ngrams import NgramCounter


@dataclass(frozen=True, eq=False)
class WordingScorer:
    """A linear model of a sentence's runs of words. It needs no backbone."""

    counter: NgramCounter
    weights: np.ndarray

    def scored(self, sentences: Sequence[str]) -> Scored:
        """Scores sentences whose typography is neutral."""
        counts, tokens = self.counter.count(sentences)
        words = np.array([len(sentence.split()) for sentence in sentences])
        return Scored(counts @ self.weights / tokens, tokens, words)


@dataclass(frozen=True, eq=False)
class StateHead:
    """A perceptron on the trunk's mean states of a sentence, in its middle and its last layer.

    centre, spread: (2 * width,). hidden: (2 * width, size). bias, output: (size,).
    """

    centre: np.ndarray
    spread: np.ndarray
    hidden: np.ndarray
    bias: np.ndarray
    output: np.ndarray

    def scores(self, units: np.ndarray) -> np.ndarray:
        """Scores sentences by their states, (sentences, views, width)."""
        scaled = (units[:, :2].reshape(len(units), -1) - self.centre) / self.spread
        return np.maximum(scaled @ self.hidden + self.bias, 0) @ self.output


@dataclass(frozen=True, eq=False)
class MachineModel:
    """The scorers, with a judge of both together and a judge of the wording alone.

    `state_weight` is what the head's score counts for, against 1 for the wording's.
    """

    wording: WordingScorer
    head: StateHead
    state_weight: float
    full: MachineJudge
    fast: MachineJudge

    @classmethod
    def read(cls, weights: Weights) -> "MachineModel":
        def judge(name: str) -> MachineJudge:
            scorer = SpanScorer(**weights.under(f"{name}.spans."))
            return MachineJudge(scorer, MachineRecord(**weights.under(f"{name}.record.")))

        counter = NgramCounter(weights.config["common"])
        head = {name: array.astype(np.float32) for name, array in weights.under("head.").items()}
        return cls(
            wording=WordingScorer(counter, weights.arrays["wording"].astype(np.float32)),
            head=StateHead(**head),
            state_weight=weights.config["state_weight"],
            full=judge("full"),
            fast=judge("fast"),
        )

    def weights(self) -> Weights:
        """Returns what `read` takes."""
        config = {"common": list(self.wording.counter.common), "state_weight": self.state_weight}
        weights = Weights(config, {"wording": self.wording.weights.astype(np.float16)})
        head = {name: array.astype(np.float16) for name, array in vars(self.head).items()}
        weights = weights.with_arrays("head", head)
        for name, judge in (("full", self.full), ("fast", self.fast)):
            section = Weights({}, {}).with_arrays("spans", vars(judge.scorer))
            weights = weights.with_section(name, section.with_arrays("record", vars(judge.record)))
        return weights

    def weigh(
        self, sentences: Sequence[str], state_scores: np.ndarray | None
    ) -> tuple[Scored, MachineJudge]:
        """Scores sentences, with the head's scores if there are any, and says who judges them."""
        by_wording = self.wording.scored(sentences)
        if state_scores is None:
            return by_wording, self.fast
        return by_wording.plus(self.state_weight * state_scores), self.full
