"""A comparison in plain words, for the terminal and as a page."""

from collections import Counter
from collections.abc import Mapping

from styleseam.comparison import tables
from styleseam.comparison.nodes import ComparedText
from styleseam.comparison.result import Comparison
from styleseam.comparison.settings import RESAMPLINGS
from styleseam.comparison.structure import members
from styleseam.console import listing
from styleseam.report.stylometry import MOST_ROWS, render, table, trust_statements, wrapped

FEW = 30  # texts, on a page that fits a phone and shows its tables unfolded
FIRM = 0.7  # the least support of a cluster that the terminal lists
CAVEAT = (
    "Every text has a nearest one, even if its author is not here. "
    "Genre, subject and date draw texts together too."
)

Neighbour = tuple[ComparedText, float]  # a text, and the distance to it


def headline(result: Comparison) -> str:
    """Says how many texts were compared, and how."""
    return f"{result.method}."


def statements(result: Comparison) -> list[str]:
    """Returns what follows the headline: the authors, and how well they and the clusters hold."""
    lines = []
    if result.distance == "style":
        lines.append("The style encoder is for English only.")
    lines.append(_about_authors(result))
    if len({text.author for text in result.texts} - {None}) > 1:
        tested = f"samples of {result.sample:,} words" if result.sample else "texts"
        lines += trust_statements(result.trust, f"{tested}, each by its nearest neighbour,")
    below_root = result.clusters[:-1]
    firm = sum(cluster.support >= FIRM for cluster in below_root)
    lines.append(
        f"Clusters that recur in {FIRM:.0%} or more of {RESAMPLINGS} resamplings: "
        f"{firm:,} of {len(below_root):,}."
    )
    if result.consensus:
        lines.append(
            f"Groups that most of the {len(result.features.sizes)} steps agree on: "
            f"{len(result.consensus) - 1:,}."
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


def page(result: Comparison, name: str, record: Mapping[str, str]) -> str:
    """Returns the HTML page. `name` is its title, and `record` is from `provenance.of_run`."""
    return render(
        "comparison.html",
        result,
        name,
        record,
        fits_a_phone=len(result.texts) <= FEW,
        headline=headline(result),
        statements=statements(result),
        caveat=CAVEAT,
        sources=result.texts,
        candidates=candidates(result),
        few=FEW,
    )


def settings(result: Comparison) -> dict[str, object]:
    """Returns the options that gave a result, for its record."""
    options: dict[str, object] = {"distance": result.distance, "sample": result.sample}
    return options if result.distance == "style" else options | result.features.options()


def files(result: Comparison) -> dict[str, str]:
    """Returns the text of each figure and table, by its file's name."""
    written = {f"{kind}.svg": drawn for kind, drawn in result.figures().items()}
    written["map.csv"] = tables.places(result)
    written["tree.csv"] = tables.clusters(result)
    if result.consensus:
        written["consensus.csv"] = tables.consensus(result)
    written["distances.csv"] = tables.distances(result)
    written["frequencies.csv"] = tables.frequencies(result)
    written["frequencies-for-stylo.txt"] = tables.frequencies_for_stylo(result)
    return written


def for_terminal(result: Comparison) -> str:
    """Returns the statements, then tables of likely authors, close pairs and firm clusters."""
    lines = wrapped([headline(result), *statements(result)])
    if rows := _candidate_rows(result):
        header = ["Without an author", "Nearest author", "Next"]
        lines += table(header[: len(rows[0])], rows)
    lines += table(["Distance", "The closest pairs", ""], _closest_pair_rows(result))
    if rows := _firm_cluster_rows(result):
        lines += table(["Support", "Texts", "The largest firm clusters"], rows)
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
