"""Keeps two machine-written texts from counting as one person's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from styleseam.own_words import OwnWords
from styleseam.verification.evidence import Comparator, Evidence, Sides
from styleseam.verification.style_verifier import REMOTE

# Holding back evidence accuses nobody, so this asks far less than a finding of a machine does.
LIKE_A_MACHINE = 0.7
BOTH_LIKE_A_MACHINE = (
    "both sides read like a language model's, and such texts are alike whoever asked for them; "
    "their likeness is no evidence of one human author"
)


@dataclass(frozen=True)
class WaryOfMachines:
    """A comparator that gives no evidence for one author where both sides read like a machine's.

    `probability` says how likely a side is to be a machine's, or None if it cannot tell.
    """

    comparator: Comparator
    probability: Callable[[Sequence[OwnWords]], float | None]

    def compare(self, pairs: Sequence[Sides]) -> list[Evidence]:
        """Weighs each pair. Evidence against one author stays as it is."""
        weighed = self.comparator.compare(pairs)
        return [self._checked(*both) for both in zip(pairs, weighed, strict=True)]

    def _checked(self, pair: Sides, evidence: Evidence) -> Evidence:
        # A machine's text is often of an unknown kind too, and then a reference would not help.
        is_in_question = evidence.log10_ratio > 0 or REMOTE in evidence.warnings
        if not is_in_question or not all(map(self._is_machine, (pair.second, pair.first))):
            return evidence
        others = [warning for warning in evidence.warnings if warning != REMOTE]
        warnings = (*others, BOTH_LIKE_A_MACHINE)
        if evidence.log10_ratio <= 0:
            return replace(evidence, warnings=warnings)
        return Evidence(0.0, warnings=warnings, reference_writers=evidence.reference_writers)

    def _is_machine(self, side: Sequence[OwnWords]) -> bool:
        return (self.probability(side) or 0) >= LIKE_A_MACHINE
