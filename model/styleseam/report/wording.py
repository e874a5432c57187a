"""Words that several reports share."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from styleseam.finding import NO, NO_EVIDENCE, YES, strength
from styleseam.formats.document import PassedOver
from styleseam.own_words.choice import EXPLANATIONS
from styleseam.segmentation.analysis import (
    KNOWN,
    MACHINE_AUTHOR,
    Analysis,
    Passage,
    Portion,
    Reason,
)
from styleseam.verdicts import FOUND, NOT_JUDGED

if TYPE_CHECKING:
    from styleseam.attribution.index import Attribution

OPENING = 48  # characters that show how a segment begins
WIDTH = 110  # of a line in the terminal
EVEN = 0.5  # the prior of a reader who gave none


def remarks(analysis: Analysis) -> list[str]:
    """Returns what follows the findings: what was set aside, and what the answer rests on."""
    lines = [_number_of_writers(analysis), set_aside(analysis.passed_over)]
    if analysis.rolling:
        lines.append(
            "A name means only the closest author in the index. "
            "Writers who are not in it often get one too."
        )
    if analysis.reference_writers:
        lines.append(reference(analysis.reference_writers))
    return [line for line in lines if line]


def reference(writers: int) -> str:
    return f"What is usual in such writing was taken from {writers:,} other writers."


def set_aside(spans: Iterable[PassedOver]) -> str | None:
    """Says what was not judged because it is not the writer's own English, and how often."""
    counts = Counter(span.reason for span in spans if span.reason in EXPLANATIONS)
    if not counts:
        return None
    kinds = (f"{EXPLANATIONS[reason]} ({count:,})" for reason, count in counts.items())
    return f"Set aside, and not judged: {'; '.join(kinds)}."


def _number_of_writers(analysis: Analysis) -> str | None:
    if not analysis.authors_range:
        return None
    least, most = analysis.authors_range
    if least == 1 or most == 2:  # The finding has said as much.
        return None
    return f"The passages may come from as many as {most - 1} other writers or texts."


def given_prior(prior: float, probability: float | None, of_what: str) -> str | None:
    """Gives the probability to a reader who chose a prior. Anyone else would misread it."""
    if prior == EVEN or probability is None:
        return None
    return (
        f"You put the probability of {of_what} at {percent(prior)} beforehand. "
        f"With this evidence it is {percent(probability)}."
    )


def shown_passages(analysis: Analysis) -> list[Passage]:
    """Returns the passages that were found. They are the first in the list."""
    return [passage for passage in analysis.passages if passage.found]


def for_reading(reasons: Iterable[Reason]) -> list[Reason]:
    """Puts the counts that a reader can check first, and what speaks against the passage last."""

    def place(reason: Reason) -> tuple[bool, bool, bool]:
        has_counts = ":" in reason.description
        return reason.weight < 0, not has_counts, not (has_counts or reason.marks)

    return sorted(reasons, key=place)


def passage_label(passage: Passage) -> str:
    """Says how strong the evidence on one passage is."""
    words = strength(passage.log10_likelihood_ratio)
    if words == NO_EVIDENCE or passage.log10_likelihood_ratio < 0:
        label = NO_EVIDENCE
    elif passage.found:
        label = f"{words} evidence"
    else:
        label = "too little evidence"
    return f"{label}, and reads like a machine's" if passage.machine and passage.found else label


def shows_known(analysis: Analysis) -> bool:
    """Says whether to detail the comparison with earlier work.

    Any likeness to it would be false comfort in a text that reads like a machine's.
    """
    if not analysis.known or not analysis.known.judged:
        return False
    return analysis.machine.verdict != FOUND or analysis.known.findings[0].answer == NO


def shown_portions(analysis: Analysis) -> tuple[Portion, ...]:
    """Returns the portions, unless they or the findings leave nothing to look for in them."""
    headline = analysis.findings[0]
    is_settled = headline.answer == YES and not headline.casts_doubt
    strengths = {strength(portion.log10_likelihood_ratio) for portion in analysis.portions}
    if is_settled or strengths == {NO_EVIDENCE} or not shows_known(analysis):
        return ()
    return analysis.portions


def author_heading(author: str, analysis: Analysis) -> str:
    """Names a segment's author, and claims no more than the name means."""
    if author == KNOWN:
        return "Taken to be the known writer's"
    if is_machine(author, analysis):
        return "Reads like a machine's"
    if any(author == named(window.attribution) for window in analysis.rolling):
        return f"Most like {author}"
    return f"Style {author}"


def is_machine(author: str, analysis: Analysis) -> bool:
    return bool(analysis.machine.passages) and author.partition(" ")[0] == MACHINE_AUTHOR


def with_subject(warning: str) -> str:
    """Gives a subject to a warning that was worded to follow its file's name."""
    verb = warning.partition(" ")[0]
    return f"this text {warning}" if verb in ("is", "has", "holds", "was") else warning


def portion_label(portion: Portion) -> str:
    """Says whether a portion is like the known work, and how strong the evidence is."""
    words = strength(portion.log10_likelihood_ratio)
    if words == NO_EVIDENCE:
        return "no evidence either way"
    side = "like" if portion.log10_likelihood_ratio > 0 else "unlike"
    return f"{side} the known work ({words} evidence)"


def percent(probability: float) -> str:
    """Writes a probability, but never as 0% or 100%, which the evidence cannot support."""
    if probability < 0.01:
        return "under 1%"
    if probability > 0.99:
        return "over 99%"
    return f"{probability:.0%}"


def opening(text: str) -> str:
    """Returns the first few words of a text, on one line."""
    visible = (each for each in text[: 20 * OPENING] if unicodedata.category(each) != "Cf")
    words = " ".join("".join(visible).split())
    return words if len(words) <= OPENING else words[:OPENING] + "..."


def named(attribution: "Attribution") -> str:
    """Returns the author whom an attribution names, or "none of them"."""
    if attribution.not_judged:
        return NOT_JUDGED
    return "none of them" if attribution.none_of_them else attribution.candidates[0].author
