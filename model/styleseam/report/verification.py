"""A verification in plain words, for the terminal and as a page."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from styleseam.report import pages, wording

if TYPE_CHECKING:
    from styleseam import Verification

REACH = 3  # of the scale, in powers of ten either way; no ratio passes it


def headline(result: "Verification") -> str:
    if not result.judged:
        return "Not judged: too little of the writers' own English is left to compare."
    if result.strength == "inconclusive":
        return "Inconclusive: these texts say little either way."
    return f"{result.strength.capitalize()} evidence for {_sides(result)[0]}."


def statements(result: "Verification") -> list[str]:
    set_aside = wording.set_aside(span for spans in result.passed_over for span in spans)
    if not result.judged:
        return [set_aside] if set_aside else []
    ratio, (favoured, other) = result.log10_likelihood_ratio, _sides(result)
    odds = f"Such texts are about {10 ** abs(ratio):.0f} times as likely from {favoured} as from {other}."
    return [
        *[odds] * (result.strength != "inconclusive"),
        f"Probability of one author: {result.probability:.1%}, from a prior of {result.prior:.1%}.",
        f"log10 likelihood ratio: {ratio:+.2f}. Words: {result.words[0]:,} known, {result.words[1]:,} questioned.",
        f"Reference: {result.reference_writers:,} other writers."
        if result.reference_writers
        else "Reference: none. Other writers of the same kind (--reference) make the answer surer.",
        *filter(None, [set_aside]),
    ]


def for_terminal(result: "Verification") -> str:
    lines = [headline(result), *statements(result)]
    for title, habits in (
        ("Both favour", result.shared_habits),
        ("They differ on", result.differing_habits),
    ):
        if habits:
            lines += [
                "",
                f"{title + ' (per 1,000 tokens)':36}{'known':>8}{'questioned':>12}{'usual':>8}",
            ]
            lines += [
                f"  {habit.name:34}{habit.first:8.1f}{habit.second:12.1f}{habit.usual:8.1f}"
                for habit in habits
            ]
    return "\n".join(
        [
            *lines,
            "",
            "This is evidence, not proof. A change of genre or subject, or editing, can mislead it.",
        ]
    )


def page(
    result: "Verification",
    files: Sequence[tuple[str, Mapping[str, str]]],
    record: Mapping[str, str],
) -> str:
    """From each file's name and record, the questioned one last, and the record of the run."""
    return pages.render(
        "verification.html",
        result=result,
        headline=headline(result),
        statements=statements(result),
        place=50 + 50 * max(-1, min(1, result.log10_likelihood_ratio / REACH)),
        files=files,
        record=record,
    )


def _sides(result: "Verification") -> tuple[str, str]:
    return (
        ("one author", "two") if result.log10_likelihood_ratio > 0 else ("different authors", "one")
    )
