"""The answer to one question about a text, in the one form that every question shares."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from styleseam.verdicts import INCONCLUSIVE, NOT_JUDGED

# The questions. A positive ratio speaks for "yes".
SECOND_WRITER = "second writer"  # Does a passage come from another writer, or another text?
KNOWN_WRITER = "known writer"  # Did the writer of the known texts write this one?
MACHINE = "machine"  # Did a language model write it, or a part of it?
COPY = "copy"  # Does it share a passage with the subject, another text, because of copying?
CANDIDATE = "candidate"  # Did the subject, an author in the index, write it? "No" says none did.

YES = "yes"
NO = "no"
# The answers that cast doubt on a text's being its supposed writer's own work.
DOUBTS = {(SECOND_WRITER, YES), (KNOWN_WRITER, NO), (MACHINE, YES), (COPY, YES)}

# The least ratio, either way, for each word. This is the scale of forensic reports.
STRENGTHS = ((1000, "strong"), (100, "moderately strong"), (10, "moderate"), (2, "weak"))
NO_EVIDENCE = "no evidence"


@dataclass(frozen=True)
class Finding:
    """What the evidence says about one question.

    question: "second writer", "known writer", "machine", "copy" or "candidate".
    answer: "yes", "no", "inconclusive" or "not judged".
    log10_likelihood_ratio: positive when such a text is likelier if the answer is yes. None if
        the question was not judged.
    strength: the ratio's size in words, from "no evidence", under 2 to 1, to "strong".
    misleading_rate: how often evidence at least this strong turned up, in tests, when the truth
        was the opposite. None where there is no evidence, or the model has no such record.
    subject: the candidate's name, or the other text of a copy.
    why_not_judged: the cause, if the question was not judged and the cause is known.
    """

    question: str
    answer: str
    log10_likelihood_ratio: float | None
    strength: str
    misleading_rate: float | None = None
    subject: str | None = None
    why_not_judged: str | None = None

    @classmethod
    def of(
        cls,
        question: str,
        log10_ratio: float,
        misleading_rate: float | None = None,
        *,
        subject: str | None = None,
        withheld: bool = False,
    ) -> "Finding":
        """Returns the finding for a ratio. Its words come from the ratio, so they agree with it.

        `withheld` says that the question asks for more evidence than this before it is answered,
        as one does whose false alarms must be rare. The answer is then "inconclusive".
        """
        words = strength(log10_ratio)
        if words == NO_EVIDENCE:
            return cls(question, INCONCLUSIVE, log10_ratio, words, subject=subject)
        answer = YES if log10_ratio > 0 else NO
        if withheld:
            answer = INCONCLUSIVE
        return cls(question, answer, log10_ratio, words, misleading_rate, subject)

    @classmethod
    def not_judged(cls, question: str, why: str | None = None) -> "Finding":
        """Returns the finding for a question that could not be put."""
        return cls(question, NOT_JUDGED, None, NO_EVIDENCE, why_not_judged=why)

    @property
    def casts_doubt(self) -> bool:
        """Whether the answer speaks against the text's being its supposed writer's own work."""
        return (self.question, self.answer) in DOUBTS


def strength(log10_ratio: float) -> str:
    """Puts the size of a ratio, either way, into words."""
    for least, name in STRENGTHS:
        if abs(log10_ratio) >= math.log10(least):
            return name
    return NO_EVIDENCE


def ranked(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Orders the findings about one text, so that the first is its headline.

    Doubts come first, the strongest leading, because good news on one question does not answer bad
    news on another: a ghost-written essay is all by one writer. For the same reason, an open
    question about the known writer comes next. That no machine was found clears nobody, so it leads
    only if nothing else was judged.
    """
    return tuple(sorted(findings, key=_rank))


def _rank(finding: Finding) -> tuple[int, float]:
    if finding.casts_doubt:
        group = 0
    elif finding.question == KNOWN_WRITER and finding.answer != YES:
        group = 1
    elif finding.answer == NOT_JUDGED:
        group = 5
    elif finding.question in (MACHINE, COPY):
        group = 4
    elif finding.answer == INCONCLUSIVE:
        group = 3
    else:
        group = 2
    return group, -abs(finding.log10_likelihood_ratio or 0)
