"""Turns the evidence on two sides into the answer that `verify` gives."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from scipy.special import expit, logit

from styleseam.finding import KNOWN_WRITER, NO_EVIDENCE, Finding, strength
from styleseam.formats.document import PassedOver
from styleseam.own_words import OwnWords
from styleseam.stylometry.habits import Habit
from styleseam.tabular import Tabular
from styleseam.verdicts import INCONCLUSIVE
from styleseam.verification.evidence import Comparator, Evidence, Sides
from styleseam.verification.tallies import Tally, tallies

LEAST_WORDS = 30
TOO_LITTLE = "too little is left to compare"


@dataclass(frozen=True)
class Verification(Tabular):
    """The evidence that one author wrote both sides.

    same: the decision.
    probability: of one author, from the ratio and the `prior`.
    log10_likelihood_ratio: positive when the texts are likelier from one author than from two.
    strength: the ratio's size, in words.
    reference_writers: 0 if no reference was used.
    passed_over: each text's spans that were not judged, in the order given.
    judged: false where too little is left. The ratio is then 1, and `warnings` say why.
    misleading_rate: how often evidence at least this strong pointed the wrong way in tests.
    tallies: the habits that a reader can count in the texts.
    findings: the one `Finding`, which is made from the fields above.
    """

    same: bool
    probability: float
    prior: float
    log10_likelihood_ratio: float
    strength: str
    words: tuple[int, int]
    shared_habits: tuple[Habit, ...]
    differing_habits: tuple[Habit, ...]
    warnings: tuple[str, ...] = field(default=(), compare=False)
    reference_writers: int = 0
    passed_over: tuple[tuple[PassedOver, ...], ...] = field(default=(), compare=False)
    judged: bool = True
    misleading_rate: float | None = None
    tallies: tuple[Tally, ...] = ()
    findings: tuple[Finding, ...] = field(init=False)

    def __post_init__(self) -> None:
        if self.judged:
            finding = Finding.of(KNOWN_WRITER, self.log10_likelihood_ratio, self.misleading_rate)
        else:
            finding = Finding.not_judged(KNOWN_WRITER, TOO_LITTLE)
        object.__setattr__(self, "findings", (finding,))

    def with_ratio(self, log10_ratio: float, misleading_rate: float | None) -> "Verification":
        """Returns the answer that another ratio gives, such as one from a whole class."""
        probability = _probability(self.prior, log10_ratio)
        return replace(
            self,
            same=probability > 0.5,
            probability=probability,
            log10_likelihood_ratio=log10_ratio,
            strength=_strength(log10_ratio),
            misleading_rate=misleading_rate,
        )


def verifications(
    comparator: Comparator, pairs: Sequence[Sides], prior: float
) -> list[Verification]:
    """Weighs the pairs that have enough words left, and says of the others what was set aside."""
    weighed = iter(comparator.compare([pair for pair in pairs if _can_be_judged(pair)]))
    results = []
    for pair in pairs:
        evidence = next(weighed) if _can_be_judged(pair) else None
        results.append(_conclude(evidence, pair, prior))
    return results


def _can_be_judged(pair: Sides) -> bool:
    first_words, second_words = pair.words
    return not (_is_exhausted(pair.first, first_words) or _is_exhausted(pair.second, second_words))


def _is_exhausted(side: Sequence[OwnWords], words: int) -> bool:
    """Says whether a side has no words, or has too few because the rest were set aside."""
    had_enough = sum(len(text.words) for text in side) >= LEAST_WORDS
    lost_some = any(text.set_aside for text in side)
    return not words or (words < LEAST_WORDS and had_enough and lost_some)


def _warnings(pair: Sides) -> Iterator[str]:
    if _can_be_judged(pair) and min(pair.words) < LEAST_WORDS:
        yield f"one side has {min(pair.words)} words; under {LEAST_WORDS} are too few to judge"
    for side, words in zip((pair.first, pair.second), pair.words, strict=True):
        if not side:
            yield "one side has no text, so the texts are not judged"
        for text in side:
            if _is_exhausted(side, words):
                warnings = [
                    *text.document.warnings,
                    f"{text.why_empty}, so the texts are not judged",
                ]
            else:
                warnings = text.warnings()
            yield from (f"{text.name}: {warning}" for warning in warnings)


def _probability(prior: float, log10_ratio: float) -> float:
    if log10_ratio == 0:
        return prior
    return float(expit(logit(prior) + log10_ratio * math.log(10)))


def _strength(log10_ratio: float) -> str:
    words = strength(log10_ratio)
    return INCONCLUSIVE if words == NO_EVIDENCE else words


def _conclude(found: Evidence | None, pair: Sides, prior: float) -> Verification:
    """Returns the answer for a pair. `found` is None if it could not be judged."""
    evidence = found or Evidence(0.0)
    ratio = evidence.log10_ratio
    probability = _probability(prior, ratio)
    return Verification(
        same=probability > 0.5,
        probability=probability,
        prior=prior,
        log10_likelihood_ratio=ratio,
        strength=_strength(ratio),
        words=pair.words,
        shared_habits=evidence.shared,
        differing_habits=evidence.differing,
        warnings=tuple(dict.fromkeys([*_warnings(pair), *evidence.warnings])),
        reference_writers=evidence.reference_writers,
        passed_over=tuple(text.passed_over for text in pair.both),
        judged=found is not None,
        misleading_rate=evidence.misleading_rate,
        tallies=tallies(pair, found) if found else (),
    )
