"""A verification in plain words, for the terminal and as a page."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from styleseam.report import pages, wording

if TYPE_CHECKING:
    from styleseam.stylometry.habits import Habit
    from styleseam.verification.result import Verification

REACH = 3  # of the scale, in powers of ten either way; no ratio passes it


def headline(result: "Verification") -> str:
    """Says how strong the evidence is, and for which side."""
    if not result.judged:
        return "Not judged: too little is left to compare."
    if result.strength == "inconclusive":
        return "Inconclusive: these texts say little either way."
    favoured, _ = _sides(result)
    return f"{result.strength.capitalize()} evidence for {favoured}."


def statements(result: "Verification") -> list[str]:
    """Returns what follows the headline: the evidence, and what was set aside."""
    lines = _evidence(result) if result.judged else []
    set_aside = wording.set_aside(span for spans in result.passed_over for span in spans)
    if set_aside:
        lines.append(set_aside)
    return lines


def _evidence(result: "Verification") -> list[str]:
    ratio = result.log10_likelihood_ratio
    known_words, questioned_words = result.words
    lines = []
    if result.strength != "inconclusive":
        favoured, other = _sides(result)
        lines.append(
            f"Such texts are about {10 ** abs(ratio):.0f} times as likely from {favoured} "
            f"as from {other}."
        )
    lines.append(
        f"Probability of one author: {result.probability:.1%}, from a prior of {result.prior:.1%}."
    )
    lines.append(
        f"log10 likelihood ratio: {ratio:+.2f}. "
        f"Words: {known_words:,} known, {questioned_words:,} questioned."
    )
    if result.reference_writers:
        lines.append(f"Reference: {result.reference_writers:,} other writers.")
    else:
        lines.append(
            "Reference: none. Other writers of the same kind (--reference) make the answer surer."
        )
    return lines


def for_terminal(result: "Verification") -> str:
    """Returns the statements, and tables of the habits that the texts share and differ on."""
    lines = [headline(result), *statements(result)]
    lines += _habit_table("Both favour", result.shared_habits)
    lines += _habit_table("They differ on", result.differing_habits)
    lines += [
        "",
        "This is evidence, not proof. A change of genre or subject, or editing, can mislead it.",
    ]
    return "\n".join(lines)


def _habit_table(title: str, habits: Sequence["Habit"]) -> list[str]:
    if not habits:
        return []
    title += " (per 1,000 tokens)"
    lines = ["", f"{title:36}{'known':>8}{'questioned':>12}{'usual':>8}"]
    for habit in habits:
        lines.append(f"  {habit.name:34}{habit.first:8.1f}{habit.second:12.1f}{habit.usual:8.1f}")
    return lines


def page(
    result: "Verification",
    files: Sequence[tuple[str, Mapping[str, str]]],
    record: Mapping[str, str],
) -> str:
    """Returns the HTML page.

    `files` has each file's name and record, the questioned one last. `record` is that of the run.
    """
    lean = max(-1, min(1, result.log10_likelihood_ratio / REACH))
    return pages.render(
        "verification.html",
        result=result,
        headline=headline(result),
        statements=statements(result),
        place=50 + 50 * lean,  # in percent of the scale's width
        files=files,
        record=record,
    )


def _sides(result: "Verification") -> tuple[str, str]:
    """Names the side that the evidence favours, and then the other."""
    if result.log10_likelihood_ratio > 0:
        return "one author", "two"
    return "different authors", "one"
