"""A verification in plain words, for the terminal and as a page."""

from collections.abc import Mapping, Sequence

from styleseam.report import advice, findings, habits, pages, wording
from styleseam.verification.result import Verification


def remarks(result: Verification) -> list[str]:
    """Says what was set aside, and what the answer rests on."""
    lines = []
    if set_aside := wording.set_aside(span for spans in result.passed_over for span in spans):
        lines.append(set_aside)
    if result.reference_writers:
        lines.append(wording.reference(result.reference_writers))
    return lines


def for_terminal(result: Verification) -> str:
    """Returns the finding, what to do, and the habits that bear on it."""
    lines = findings.for_terminal(result.findings, lambda _: advice.on_known_writer(result))
    lines += findings.wrapped(f"What to do: {advice.next_step_for(result)}")
    for remark in [*remarks(result), _probability(result)]:
        lines += findings.wrapped(remark or "", first_indent="")
    for listing in habits.listings(result):
        lines += ["", f"{listing.title}:"]
        lines += [f"  {sentence}" for _, sentence in listing.habits]
    lines.append("")
    if result.judged:
        lines.append(f"log10 likelihood ratio: {result.log10_likelihood_ratio:+z.2f}.")
    return "\n".join([*lines, advice.NOT_PROOF])


def page(
    result: Verification,
    files: Sequence[tuple[str, Mapping[str, str]]],
    record: Mapping[str, str],
) -> str:
    """Returns the HTML page.

    `files` has each file's name and record, the questioned one last. `record` is that of the run.
    """
    return pages.render(
        "verification.html",
        result=result,
        remarks=remarks(result),
        probability=_probability(result),
        advice=advice,
        habits=habits,
        files=files,
        record=record,
    )


def _probability(result: Verification) -> str | None:
    probability = result.probability if result.judged else None
    return wording.given_prior(result.prior, probability, "one author")
