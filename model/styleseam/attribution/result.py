"""What an index answers about a text."""

from dataclasses import dataclass

from styleseam.formats.document import PassedOver
from styleseam.tabular import Tabular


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
    """

    candidates: tuple[Candidate, ...]
    none_of_them: bool
    none_probability: float
    words: int
    warnings: tuple[str, ...] = ()
    passed_over: tuple[PassedOver, ...] = ()
    left_out: tuple[str, ...] = ()
    not_judged: str | None = None
