"""A finding in plain words. The terminal and every page take theirs from here."""

import math
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from styleseam.console import shown
from styleseam.finding import (
    CANDIDATE,
    COPY,
    KNOWN_WRITER,
    MACHINE,
    NO_EVIDENCE,
    SECOND_WRITER,
    STRENGTHS,
    Finding,
)
from styleseam.report.wording import WIDTH
from styleseam.verdicts import INCONCLUSIVE, NOT_JUDGED

# The steps of the scale, the weakest first, each with the least ratio that reaches it.
SCALE = ((1, NO_EVIDENCE), *reversed(STRENGTHS))


@dataclass(frozen=True)
class Side:
    """The words for one answer to a question. "{subject}" stands for the finding's subject.

    claim: follows "Weak evidence that".
    short: follows "weak evidence:" in a table, and "Some signs point to".
    cases: the texts for which this answer is right.
    """

    claim: str
    short: str
    cases: str


@dataclass(frozen=True)
class Phrases:
    """The words for one question. `whether` follows "Inconclusive:" and "Not judged:"."""

    whether: str
    yes: Side
    no: Side


PHRASES = {
    SECOND_WRITER: Phrases(
        "whether a passage comes from elsewhere",
        Side(
            "a passage comes from another writer or another text",
            "a passage from elsewhere",
            "texts with a passage from elsewhere",
        ),
        Side(
            "one writer wrote it all: no passage stands apart",
            "a single writer",
            "texts by a single writer",
        ),
    ),
    KNOWN_WRITER: Phrases(
        "whether the known writer wrote this text",
        Side("the known writer wrote this text", "the same writer", "texts by the same writer"),
        Side(
            "the known writer did not write this text",
            "a different writer",
            "texts by a different writer",
        ),
    ),
    MACHINE: Phrases(
        "whether a machine (AI) wrote any of it",
        Side("a machine (AI) wrote some or all of this text", "a machine", "machine-written texts"),
        Side("no machine (AI) wrote it", "no machine", "human-written texts"),
    ),
    COPY: Phrases(
        "whether a passage was copied",
        Side(
            "this text and {subject} share a copied passage",
            "a passage shared with {subject}",
            "pairs of texts with a copied passage",
        ),
        Side("no passage was copied", "no copy", "pairs of texts that were written apart"),
    ),
    CANDIDATE: Phrases(
        "who wrote this text",
        Side("{subject} wrote this text", "{subject}", "texts by one of the known authors"),
        Side(
            "none of the known authors wrote this text",
            "none of them",
            "texts by an outsider",
        ),
    ),
}


def headline(finding: Finding) -> str:
    """Says in one sentence what was found, and how strong the evidence is."""
    whether = PHRASES[finding.question].whether
    if finding.answer == NOT_JUDGED:
        return f"Not judged: {whether}."
    if finding.strength == NO_EVIDENCE:
        return f"Inconclusive: no evidence on {whether}."
    if finding.answer == INCONCLUSIVE:
        return f"Inconclusive: too little evidence on {whether}."
    favoured, _ = _sides(finding)
    claim = favoured.claim.format(subject=finding.subject)
    return f"{finding.strength.capitalize()} evidence that {claim}."


def label(finding: Finding) -> str:
    """Gives the finding in a few words, for a table's cell."""
    if finding.answer in (NOT_JUDGED, INCONCLUSIVE):
        return finding.answer
    favoured, _ = _sides(finding)
    return f"{finding.strength} evidence: {favoured.short.format(subject=finding.subject)}"


def statements(finding: Finding) -> list[str]:
    """Returns what follows the headline: the ratio, and how often such evidence misleads."""
    ratio = finding.log10_likelihood_ratio
    if ratio is None:
        return [sentence(finding.why_not_judged)] if finding.why_not_judged else []
    if finding.strength == NO_EVIDENCE:
        return ["The signs are about even: under 2 to 1 either way."]
    favoured, other = _sides(finding)
    if finding.answer == INCONCLUSIVE:
        short = favoured.short.format(subject=finding.subject)
        lines = [f"Some signs point to {short}, but too few to rely on."]
    else:
        lines = [f"The signs favour this by {odds(ratio)}."]
    if finding.misleading_rate is not None:
        lines.append(
            f"In tests, {frequency(finding.misleading_rate)} {other.cases} wrongly got signs this "
            "strong."
        )
    return lines


def for_terminal(
    findings: Sequence[Finding], notes: Callable[[Finding], Sequence[str]] = lambda _: ()
) -> list[str]:
    """Returns each finding's headline, with its statements and `notes` indented below it."""
    lines = []
    for finding in findings:
        lines.append(shown(headline(finding)))
        lines += wrapped(" ".join([*statements(finding), *notes(finding)]))
    return lines


def wrapped(paragraph: str, first_indent: str = "  ") -> list[str]:
    """Breaks a paragraph into indented lines for the terminal."""
    return textwrap.wrap(
        shown(paragraph),
        WIDTH,
        initial_indent=first_indent,
        subsequent_indent="  ",
        break_on_hyphens=False,
    )


def odds(log10_ratio: float) -> str:
    """Writes a ratio's size. It is rounded down, so that it never passes into a stronger word."""
    size = 10 ** abs(log10_ratio) * (1 + 1e-12)
    step = 10.0 ** (math.floor(math.log10(size)) - 1)
    return f"{math.floor(size / step) * step:,.1f}".removesuffix(".0") + " to 1"


def frequency(share: float) -> str:
    """Writes a share as a count of cases, which is not easily taken for a chance of guilt."""
    if share < 0.001:
        return "under 1 in 1,000"
    if share < 0.0095:
        return f"about {round(1000 * share)} in 1,000"
    return f"about {min(99, round(100 * share))} in 100"


def sentence(phrase: str) -> str:
    """Gives a phrase a capital and a full stop."""
    return f"{phrase[:1].upper()}{phrase[1:].rstrip('.')}."


def _sides(finding: Finding) -> tuple[Side, Side]:
    """Returns the answer that the evidence favours, and then the other."""
    phrases = PHRASES[finding.question]
    if (finding.log10_likelihood_ratio or 0) > 0:
        return phrases.yes, phrases.no
    return phrases.no, phrases.yes
