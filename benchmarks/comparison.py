"""Measures how well each of `compare`'s distances groups unseen writers, and what it costs."""

import itertools
import random
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster
from sklearn.metrics import adjusted_rand_score

from benchmarks.bench import Bench, styleseam
from benchmarks.cases import unseen_writers
from styleseam import Comparison, atomic, compare
from styleseam.comparison.settings import DISTANCES, MOST_TEXTS
from styleseam.comparison.structure import members
from styleseam.own_words.language import english_share
from train.card import table
from train.corpus.writers import Writer, by_genre, prolific, read_genres

WRITERS = 8  # in each corpus
TEXTS = 4  # by each writer, at most
DRAWS = 5  # corpora of each genre
LEAST_ENGLISH = 0.1
POSTS = 60_000
BANDS = {"Under 50%": (0, 0.5), "50-69%": (0.5, 0.7), "70% or more": (0.7, 2)}
TIMED = ("cosine", "burrows", "style")  # the other two cost what Burrows's Delta does
LOADS = ((500, 1_000), (500, 5_000), (MOST_TEXTS, 1_000))  # texts, and words in each


def grouping(bench: Bench) -> str:
    """Tabulates how well writers are grouped, and how far a cluster's support can be trusted."""
    genres = by_genre(prolific(unseen_writers(bench)))
    corpora = {
        genre: list(_corpora(writers))
        for genre, writers in genres.items()
        if len(writers) >= WRITERS
    }
    threads = bench.space.threads
    rows = []
    support_rows = []
    for distance in DISTANCES:
        results = []  # (genres, draws)
        for drawn in corpora.values():
            results.append([compare(texts, distance=distance, threads=threads) for texts in drawn])
        rand = _genre_means(results, _rand_index).mean()
        nearest = _genre_means(results, lambda result: result.agreement)
        rows.append([f"`{distance}`", f"{rand:.2f}", *_share_cells(nearest)])
        support_rows.append([f"`{distance}`", *_support_cells(itertools.chain(*results))])
    chance = _genre_means(results, lambda result: result.chance)
    rows.append(["Chance", "0.00", *_share_cells(chance)])
    header = ["`genres/measure`", "Adjusted Rand index", "Nearest text is the writer's", *corpora]
    support_title = f"Clusters of up to {TEXTS} texts that are one writer's, by support"
    return f"{table(header, rows)}\n\n{table([support_title, *BANDS], support_rows)}"


def cost(bench: Bench) -> str:
    """Times `compare` with the page and every file written, on runs of bloggers' posts."""
    posts = (post for writer in read_genres([bench.corpus("blog1000")]) for post in writer.passages)
    # The style distance would leave out a text in another language.
    english = (post for post in posts if english_share(post) >= LEAST_ENGLISH)
    words = " ".join(itertools.islice(english, POSTS)).split()
    out = bench.space.output / "out"
    options = ["--html", out / "page.html", "-o", out, "--threads", bench.space.threads]
    rows = []
    for count, length in LOADS:
        folder = bench.space.output / f"{count}x{length}"
        for number in range(count):
            text = " ".join(words[number * length : (number + 1) * length])
            atomic.write_text(folder / f"author {number // 10}" / f"{number}.txt", text)
        row = [f"{count:,} × {length:,}"]
        for distance in TIMED:
            usage = styleseam("compare", folder, "--distance", distance, *options)
            row.append(f"{usage.seconds:.1f} s, {usage.megabytes:,.0f} MB")
        rows.append(row)
    return table(["Texts × words", *(f"`{distance}`" for distance in TIMED)], rows)


def _corpora(writers: Sequence[Writer]) -> Iterator[list[tuple[str, str]]]:
    """Draws small corpora of (author, text) pairs."""
    for seed in range(DRAWS):
        rng = random.Random(seed)
        corpus = []
        for writer in rng.sample(writers, WRITERS):
            texts = rng.sample(writer.passages, min(TEXTS, len(writer.passages)))
            corpus += [(writer.name, text) for text in texts]
        yield corpus


def _genre_means(
    results: Sequence[Sequence[Comparison]], measure: Callable[[Comparison], float | None]
) -> np.ndarray:
    return np.array([[measure(result) for result in genre] for genre in results]).mean(1)


def _share_cells(shares: np.ndarray) -> list[str]:
    """Formats the mean share, and then each genre's."""
    return [f"{share:.0%}" for share in (shares.mean(), *shares)]


def _support_cells(results: Iterable[Comparison]) -> list[str]:
    """Gives the share of small clusters that are one writer's, in each band of support."""
    clusters = [cluster for result in results for cluster in _small_clusters(result)]
    support, is_pure = np.array(clusters).T
    cells = []
    for low, high in BANDS.values():
        band = is_pure[(low <= support) & (support < high)]
        cells.append(f"{band.mean():.0%} of {len(band):,}")
    return cells


def _rand_index(result: Comparison) -> float:
    """Returns the adjusted Rand index of the tree, cut into one cluster for each writer."""
    tree = np.array([[node.left, node.right, node.height, node.size] for node in result.clusters])
    authors = [text.author for text in result.texts]
    return adjusted_rand_score(authors, fcluster(tree, WRITERS, "maxclust"))


def _small_clusters(result: Comparison) -> Iterator[tuple[float, bool]]:
    """Yields each small cluster's support, and whether its texts are one writer's."""
    masks = members([(cluster.left, cluster.right) for cluster in result.clusters])
    for cluster, mask in zip(result.clusters, masks, strict=True):
        if cluster.size <= TEXTS:
            authors = {text.author for place, text in enumerate(result.texts) if mask >> place & 1}
            yield cluster.support, len(authors) == 1
