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

MOST_ROWS = 20  # in a table in the terminal
NAME_WIDTH = 40
FIRM = 0.7  # the least support of a cluster that the terminal lists
CAVEAT = (
    "Every text has a nearest one, even if its author is not here. "
    "Genre, subject and date draw texts together too."
)

Neighbour = tuple[ComparedText, float]  # a text, and the distance to it


def headline(result: Comparison) -> str:
    """Says how many texts were compared, and how."""
    method = DISTANCES[result.distance]
    if result.distance != "style":
        method += f" on the {len(result.frequent_words):,} most frequent words"
    return f"{len(result.texts):,} texts, compared by {method}."


def statements(result: Comparison) -> list[str]:
    """Returns what follows the headline: the authors, and how well they and the clusters hold."""
    lines = []
    if result.distance == "style":
        lines.append("The style encoder is for English only.")
    lines.append(_about_authors(result))
    if result.agreement is not None:
        lines.append(
            "Where an author has several texts, the nearest known text is their own in "
            f"{result.agreement:.0%} of cases. Chance would give {result.chance:.0%}."
        )
    below_root = result.clusters[:-1]
    firm = sum(cluster.support >= FIRM for cluster in below_root)
    lines.append(
        f"Clusters that recur in {FIRM:.0%} or more of {RESAMPLINGS} resamplings: "
        f"{firm:,} of {len(below_root):,}."
    )
    return lines


def _about_authors(result: Comparison) -> str:
    authors = Counter(text.author for text in result.texts)
    unknown = authors.pop(None, 0)
    if not authors:
        return "No text has an author. To name them, give a folder with a subfolder for each."
    names = listing(sorted(map(str, authors)), 5)
    statement = f"Authors: {len(authors):,} ({names})."
    if unknown:
        statement += f" Texts without one: {unknown:,}."
    return statement


def candidates(result: Comparison) -> list[tuple[ComparedText, list[Neighbour]]]:
    """Finds, for each text without an author, the nearest text of the two nearest authors."""
    found = []
    for text, distances in zip(result.texts, result.distances, strict=True):
        if text.author:
            continue
        neighbours = zip(result.texts, distances, strict=True)
        nearest: dict[str, Neighbour] = {}
        for other, distance in sorted(neighbours, key=lambda neighbour: neighbour[1]):
            if other.author:
                nearest.setdefault(other.author, (other, distance))
        if nearest:
            found.append((text, list(nearest.values())[:2]))
    return found


def page(result: Comparison, name: str, wide: Mapping[str, str], record: Mapping[str, str]) -> str:
    """Returns the HTML page.

    `wide` is from `figures.both`. Shrunk to a phone, those figures could not be read, so the page
    holds narrow ones too.
    """
    from styleseam.comparison import figures, scatter_plot, svg  # matplotlib is slow to import

    narrow = figures.both(result, svg.NARROW)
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
        all_named=scatter_plot.ALL_NAMED,
        most_in_key=scatter_plot.MOST_IN_KEY,
        inks=svg.INKS,
        resamplings=RESAMPLINGS,
        record=record,
    )


def for_terminal(result: Comparison) -> str:
    """Returns the statements, then tables of likely authors, close pairs and firm clusters."""
    lines = []
    for statement in (headline(result), *statements(result)):
        lines += textwrap.wrap(statement, WIDTH)
    if rows := _candidate_rows(result):
        header = ["Without an author", "Nearest author", "Next"]
        lines += _table(header[: len(rows[0])], rows)
    lines += _table(["Distance", "The closest pairs", ""], _closest_pair_rows(result))
    if rows := _firm_cluster_rows(result):
        lines += _table(["Support", "Texts", "The largest firm clusters"], rows)
    return "\n".join([*lines, "", CAVEAT])


def _candidate_rows(result: Comparison) -> list[list[str]]:
    rows = []
    for text, neighbours in candidates(result):
        authors = [f"{distance:.3f} {other.author}" for other, distance in neighbours]
        rows.append([text.name, *authors])
    return rows


def _closest_pair_rows(result: Comparison) -> list[list[str]]:
    # Two texts that are each other's nearest make one pair.
    pairs: dict[frozenset[str], ComparedText] = {}
    for text in result.texts:
        pairs.setdefault(frozenset([text.name, text.nearest]), text)
    closest = sorted(pairs.values(), key=lambda text: text.distance)[: MOST_ROWS // 2]
    return [[f"{text.distance:.3f}", text.name, text.nearest] for text in closest]


def _firm_cluster_rows(result: Comparison) -> list[list[str]]:
    """Lists the firm clusters, largest first, leaving out any that lies inside another."""
    joins = [(cluster.left, cluster.right) for cluster in result.clusters]
    below_root = zip(result.clusters[:-1], members(joins)[:-1], strict=True)
    rows = []
    covered = 0
    for cluster, bits in sorted(below_root, key=lambda pair: -pair[0].size):
        if cluster.support >= FIRM and not bits & covered:
            covered |= bits
            texts = [text for number, text in enumerate(result.texts) if bits >> number & 1]
            rows.append([f"{cluster.support:.0%}", str(cluster.size), _describe_cluster(texts)])
    return rows


def _describe_cluster(texts: list[ComparedText]) -> str:
    """Names the texts of a small cluster. In a larger one, counts each author's."""
    if len(texts) <= 3:
        return ", ".join(text.name for text in texts)
    authors = Counter(text.author for text in texts if text.author)
    names = [f"{count} by {author}" for author, count in authors.most_common()]
    names += [text.name for text in texts if not text.author]
    return ", ".join(names)


def _table(header: list[str], rows: list[list[str]]) -> list[str]:
    """Returns the lines of a table, after an empty one."""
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
