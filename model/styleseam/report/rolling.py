"""The result of `rolling` in plain words, for the terminal and as a page."""

from collections import Counter
from collections.abc import Mapping

from styleseam.comparison import tables
from styleseam.comparison.rolling import CLEAR_ACCURACY, Rolling
from styleseam.comparison.settings import WORDS
from styleseam.console import listing
from styleseam.report.stylometry import (
    FOLLOWS_SUBJECT,
    MOST_ROWS,
    render,
    table,
    trust_statements,
    wrapped,
)

CAVEAT = (
    "Every window has a nearest candidate, even if its author is not here: `imposters` asks that. "
    "A change of genre, or from narration to dialogue, moves the lines too."
)
LEAST_AGREEMENT = 2 / 3  # of the words with the n-grams, for no warning
MOST_ON_A_PAGE = 500  # rows of a table


def headline(result: Rolling) -> str:
    """Says which candidates are nearest, and in how much of the text."""
    shares = [f"{author} in {share:.0%}" for author, share in result.shares.items() if share]
    count = len(result.windows)
    line = f"Nearest: {listing(shares, 4)} of {count:,} {'window' if count == 1 else 'windows'}."
    clear = Counter(window.author for window in result.windows if window.clear)
    if clear.total() == count:
        return line
    if not clear:
        return f"{line} No window is clear."
    leads = [f"{author} in {number / count:.0%}" for author, number in clear.most_common()]
    return f"{line} Clear: {listing(leads, 4)}."


def statements(result: Rolling) -> list[str]:
    """Returns what follows the headline: the method, and how far to trust it."""
    lines = [
        f"{result.method}.",
        f"Candidates: {len(result.shares):,} ({listing(sorted(result.shares), 5)}).",
        *trust_statements(result.trust, f"the candidates' own windows of {result.window:,} words"),
    ]
    if result.clear_margin is not None:
        lines.append(
            f"With a margin of {result.clear_margin:.3g} or more, {CLEAR_ACCURACY:.0%} or more "
            "were right, so such a window is called clear."
        )
    elif result.trust:
        lines.append("No margin proved reliable in that test, so no window here is marked clear.")
    if result.words_agree is not None:
        lines.append(
            f"The {WORDS} most frequent words find the same candidate in {result.words_agree:.0%} "
            "of the windows."
        )
        if result.words_agree < LEAST_AGREEMENT:
            lines[-1] += f" {FOLLOWS_SUBJECT}"
    return lines


def page(result: Rolling, name: str, record: Mapping[str, str]) -> str:
    """Returns the HTML page. `name` is its title, and `record` is from `provenance.of_run`."""
    return render(
        "rolling.html",
        result,
        name,
        record,
        headline=headline(result),
        statements=statements(result),
        caveat=CAVEAT.replace("`imposters`", "the Imposters method"),
        sources=[result.questioned, *result.known],
        most=MOST_ON_A_PAGE,
    )


def settings(result: Rolling) -> dict[str, object]:
    """Returns the options that gave a result, for its record."""
    options = {"distance": result.distance, "window": result.window, "step": result.step}
    return options | result.features.options()


def files(result: Rolling) -> dict[str, str]:
    """Returns the text of each figure and table, by its file's name."""
    return {
        "rolling.svg": result.figures()["rolling"],
        "rolling.csv": tables.windows(result),
        "stretches.csv": tables.stretches(result),
    }


def for_terminal(result: Rolling) -> str:
    """Returns the statements, and a table of the stretches. Of many, it has the longest."""
    longest = sorted(result.stretches, key=lambda stretch: -stretch.words)[:MOST_ROWS]
    rows = [
        [
            f"{stretch.first_word + 1:,}-{stretch.first_word + stretch.words:,}",
            stretch.author,
            stretch.runner_up,
            f"{stretch.margin:.3f}",
            f"{stretch.clear:.0%}",
            stretch.opening,
        ]
        for stretch in sorted(longest, key=lambda stretch: stretch.start)
    ]
    lines = wrapped([headline(result), *statements(result)])
    lines += table(["Words", "Nearest", "Runner-up", "Margin", "Clear", "From"], rows)
    if len(longest) < len(result.stretches):
        lines.append(f"  and {len(result.stretches) - len(longest):,} shorter stretches")
    return "\n".join([*lines, "", *wrapped([CAVEAT])])
