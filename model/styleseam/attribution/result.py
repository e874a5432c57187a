"""What an index answers about a text."""

import math
from dataclasses import dataclass, field

from styleseam.finding import CANDIDATE, Finding
from styleseam.formats.document import PassedOver
from styleseam.tabular import Tabular

SUREST = 0.999  # no index's texts can support more


@dataclass(frozen=True)
class Candidate:
    author: str
    probability: float


@dataclass(frozen=True)
class Attribution(Tabular, rows="candidates"):
    """Which of an index's authors wrote a text.

    candidates: best first. Their probabilities suppose that the author is in the index, and over
        all its authors they sum to 1.
    none_probability: the chance that the author is not, if one text in four is a stranger's.
    words: how many words were judged.
    warnings: what was not read, that most was set aside, or why the text was not judged.
    passed_over: the spans of the text that did not count.
    left_out: the author of each enrolled text that did not count, because it is a copy of this one.
    not_judged: why the text gives no evidence, or None. The candidates are then all alike,
        `none_of_them` is true and `words` is 0.
    runner_up: the second candidate, even if only one was asked for.
    misleading_rate: how often evidence at least this strong pointed the wrong way in tests.
    probability: that the first candidate wrote it, with the chance of an outsider allowed for.
    findings: the one `Finding`. It and `probability` are made from the other fields.
    """

    candidates: tuple[Candidate, ...]
    none_of_them: bool
    none_probability: float
    words: int
    warnings: tuple[str, ...] = ()
    passed_over: tuple[PassedOver, ...] = ()
    left_out: tuple[str, ...] = ()
    not_judged: str | None = None
    runner_up: Candidate | None = None
    misleading_rate: float | None = None
    probability: float = field(init=False)
    findings: tuple[Finding, ...] = field(init=False)

    def __post_init__(self) -> None:
        probability = self.overall(self.candidates[0]) if self.candidates else 0.0
        object.__setattr__(self, "probability", probability)
        object.__setattr__(self, "findings", (self._finding(),))

    def overall(self, candidate: Candidate) -> float:
        """Returns a candidate's probability, with the chance of an outsider allowed for."""
        return candidate.probability * (1 - self.none_probability)

    def _finding(self) -> Finding:
        if self.not_judged or not self.candidates:
            return Finding.not_judged(CANDIDATE, self.not_judged and f"it {self.not_judged}")
        best = self.candidates[0]
        ratio = log10_odds(best.probability, self.none_probability)
        return Finding.of(CANDIDATE, ratio, self.misleading_rate, subject=best.author)


def log10_odds(best_probability: float, none_probability: float) -> float:
    """Weighs the best candidate against all the other authors and an outsider together.

    The result is negative only if an outsider is likelier than all the authors together, and 0 if
    no one account is likelier than the rest. The best of many authors fits well by luck alone, so
    these odds, unlike a ratio for one author chosen beforehand, allow for the size of the index.
    """
    named = best_probability * (1 - none_probability)
    leading = min(max(named, none_probability, 0.5), SUREST)
    size = math.log10(leading / (1 - leading))
    return -size if none_probability > 0.5 else size
