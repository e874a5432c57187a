"""What the reports of `compare`, `rolling`, `contrast` and `imposters` share."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from styleseam.comparison.illustrated import NARROW, WIDE, Illustrated
from styleseam.comparison.settings import WORDS
from styleseam.comparison.trust import Trust
from styleseam.console import listing, shown
from styleseam.report import pages
from styleseam.report.wording import WIDTH

MOST_ROWS = 20  # in a table in the terminal
NAME_WIDTH = 40
WEAK = 0.15  # how far an author's accuracy falls below the mean, to be named
RELIABLE = 0.75  # the least accuracy that gets no warning
FOLLOWS_SUBJECT = (
    "So this answer may follow the subject, as character n-grams can: "
    f"ask again with --words {WORDS}."
)


@dataclass(frozen=True)
class Figure:
    """A figure for a page, `width` points wide, and the same for a phone if it has room there."""

    wide: str
    narrow: str | None
    width: float


def trust_statements(trust: Trust | None, tested: str, owner: str = "author") -> list[str]:
    """Says how far to trust a result. `tested` names the samples, and `owner` what they go to."""
    if not trust:
        return [
            f"Trust: not tested, because no {owner} has a second work that is long enough. "
            "Add works before you rely on this."
        ]
    statement = (
        f"Trust: with whole works left out, {trust.accuracy:.0%} of {tested} went to the right "
        f"{owner} ({trust.low:.0%} to {trust.high:.0%}, from {trust.works:,} works). "
        f"Chance would give {trust.chance:.0%}."
    )
    if len(set(trust.by_author.values())) > 1:
        statement += f" Every {owner} counts alike in that mean."
    if not trust.beats_chance:
        statement += " So it may be no better than chance: do not rely on this result."
    elif trust.accuracy < RELIABLE:
        statement += " So it is often wrong: take this result as a lead only."
    statements = [statement]
    weak = sorted(trust.by_author.items(), key=lambda pair: pair[1])
    named = [f"{name} {share:.0%}" for name, share in weak if share < trust.accuracy - WEAK]
    if named:
        statements.append(f"Recognised least well: {listing(named, 3)}.")
    if trust.untested:
        statements.append(
            f"Not tested, for want of enough text in a second work: {listing(trust.untested, 5)}."
        )
    return statements


def render(
    template: str,
    result: Illustrated,
    name: str,
    record: Mapping[str, str],
    *,
    fits_a_phone: bool = True,
    **values: Any,
) -> str:
    """Fills a page that extends `stylometry.html`.

    Shrunk to a phone, a figure could not be read, so the page holds narrow ones too. If they do not
    fit a phone, the reader scrolls the wide ones.
    """
    from styleseam.comparison.figures import svg

    wide = result.figures(WIDE)
    narrow = result.figures(NARROW) if fits_a_phone else {}
    figures = {}
    for kind, drawn in wide.items():
        fits = kind in narrow and svg.width_of(narrow[kind]) == NARROW
        for_phone = svg.inlined(narrow[kind]) if fits else None
        figures[kind] = Figure(svg.inlined(drawn), for_phone, svg.width_of(drawn))
    return pages.render(
        template, result=result, name=name, record=record, figures=figures, inks=svg.INKS, **values
    )


def wrapped(statements: Iterable[str]) -> list[str]:
    """Returns statements as lines for the terminal."""
    wrapper = textwrap.TextWrapper(WIDTH, break_on_hyphens=False)
    return [line for statement in statements for line in wrapper.wrap(shown(statement))]


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    """Returns the lines of a table for the terminal, after an empty one."""
    limits = [NAME_WIDTH] * len(header)
    limits[-1] = 2 * NAME_WIDTH
    cells = [list(map(_shortened, row, limits)) for row in [header, *rows[:MOST_ROWS]]]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = [""]
    for row in cells:
        lines.append("  " + "  ".join(map(str.ljust, row, widths)).rstrip())
    if len(rows) > MOST_ROWS:
        lines.append(f"  and {len(rows) - MOST_ROWS:,} more")
    return lines


def _shortened(cell: str, limit: int) -> str:
    cell = shown(cell)
    if len(cell) <= limit:
        return cell
    return f"{cell[: limit // 2 - 2]}...{cell[1 - limit // 2 :]}"
