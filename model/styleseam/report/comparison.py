"""A comparison in plain words, for the terminal and as a page."""

import textwrap
from collections import Counter
from collections.abc import Mapping

from styleseam.comparison.result import ComparedText, Comparison
from styleseam.comparison.settings import DISTANCES, RESAMPLINGS
from styleseam.comparison.structure import members
from styleseam.console import listing, shown
from styleseam.report import pages
from styleseam.report.wording import WIDTH

LISTED, NAME_WIDTH = 20, 40
FIRM = 0.7  # the least support of a cluster that the terminal lists
CAVEAT = "Every text has a nearest one, even if its author is not here. Genre, subject and date draw texts together too."


def headline(result: Comparison) -> str:
    words = f" on the {len(result.frequent_words):,} most frequent words" * (
        result.distance != "style"
    )
    return f"{len(result.texts):,} texts, compared by {DISTANCES[result.distance]}{words}."


def statements(result: Comparison) -> list[str]:
    lines = ["The style encoder is for English only."] * (result.distance == "style")
    authors = Counter(text.author for text in result.texts)
    unknown = authors.pop(None, 0)
    if authors:
        names = listing(sorted(map(str, authors)), 5)
        lines.append(
            f"Authors: {len(authors):,} ({names})."
            + f" Texts without one: {unknown:,}." * bool(unknown)
        )
    else:
        lines.append(
            "No text has an author. To name them, give a folder with a subfolder for each."
        )
    if result.agreement is not None:
        lines.append(
            f"Where an author has several texts, the nearest known text is their own in {result.agreement:.0%} of "
            f"cases. Chance would give {result.chance:.0%}."
        )
    firm, clusters = (
        sum(each.support >= FIRM for each in result.clusters[:-1]),
        len(result.clusters) - 1,
    )
    return [
        *lines,
        f"Clusters that recur in {FIRM:.0%} or more of {RESAMPLINGS} resamplings: {firm:,} of {clusters:,}.",
    ]


def candidates(result: Comparison) -> list[tuple[ComparedText, list[tuple[ComparedText, float]]]]:
    """For each text without an author, the nearest text of each of the two nearest authors."""
    found = []
    for text, row in zip(result.texts, result.distances, strict=True):
        if not text.author:
            nearest: dict[str, tuple[ComparedText, float]] = {}
            for other, distance in sorted(
                zip(result.texts, row, strict=True), key=lambda pair: pair[1]
            ):
                if other.author:
                    nearest.setdefault(other.author, (other, distance))
            found += [(text, list(nearest.values())[:2])] * bool(nearest)
    return found


def page(result: Comparison, name: str, wide: Mapping[str, str], record: Mapping[str, str]) -> str:
    """`wide` is from `figures.both`. Shrunk to a phone they could not be read, so the page holds narrow ones too."""
    from styleseam.comparison import figures, svg

    narrow = figures.both(result, figures.NARROW)
    drawn = {kind: [svg.inlined(wide[kind]), svg.inlined(narrow[kind])] for kind in wide}
    return pages.render(
        "comparison.html",
        name=name,
        result=result,
        headline=headline(result),
        statements=statements(result),
        caveat=CAVEAT,
        candidates=candidates(result),
        drawn=drawn,
        figures=figures,
        resamplings=RESAMPLINGS,
        record=record,
    )


def for_terminal(result: Comparison) -> str:
    lines = [
        line
        for each in (headline(result), *statements(result))
        for line in textwrap.wrap(each, WIDTH)
    ]
    if rows := [
        [text.name, *(f"{distance:.3f} {other.author}" for other, distance in nearest)]
        for text, nearest in candidates(result)
    ]:
        lines += _table(["Without an author", "Nearest author", "Next"][: len(rows[0])], rows)
    places = {text.name: number for number, text in enumerate(result.texts)}
    pairs = {frozenset([text.name, text.nearest]): text for text in reversed(result.texts)}.values()
    closest = sorted(pairs, key=lambda text: (text.distance, places[text.name]))[: LISTED // 2]
    lines += _table(
        ["Distance", "The closest pairs", ""],
        [[f"{t.distance:.3f}", t.name, t.nearest] for t in closest],
    )
    if rows := _firm_clusters(result):
        lines += _table(["Support", "Texts", "The largest firm clusters"], rows)
    return "\n".join([*lines, "", CAVEAT])


def _firm_clusters(result: Comparison) -> list[list[str]]:
    """Largest first, and none that lies inside another."""
    rows, covered = [], 0
    clusters = zip(
        result.clusters[:-1], members([(c.left, c.right) for c in result.clusters]), strict=False
    )
    for cluster, bits in sorted(clusters, key=lambda pair: -pair[0].size):
        if cluster.support >= FIRM and not bits & covered:
            covered |= bits
            texts = [text for number, text in enumerate(result.texts) if bits >> number & 1]
            authors = Counter(text.author for text in texts if text.author).most_common()
            names = [f"{size} by {author}" for author, size in authors] + [
                t.name for t in texts if not t.author
            ]
            names = [text.name for text in texts] if len(texts) <= 3 else names
            rows.append([f"{cluster.support:.0%}", str(cluster.size), ", ".join(names)])
    return rows


def _table(header: list[str], rows: list[list[str]]) -> list[str]:
    def fitted(cell: str, room: int) -> str:
        return (
            cell
            if len(cell := shown(cell)) <= room
            else f"{cell[: room // 2 - 2]}...{cell[1 - room // 2 :]}"
        )

    rooms = [*[NAME_WIDTH] * (len(header) - 1), 2 * NAME_WIDTH]
    cells = [list(map(fitted, row, rooms)) for row in [header, *rows[:LISTED]]]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
    return ["", *lines, *[f"  and {len(rows) - LISTED:,} more"] * (len(rows) > LISTED)]
