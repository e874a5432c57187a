"""How well each of `compare`'s distances groups writers whom no model has seen, and what it costs."""

import itertools
import random
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster
from sklearn.metrics import adjusted_rand_score

from benchmarks.bench import Bench, styleseam
from styleseam import Comparison, compare
from styleseam.comparison.settings import DISTANCES, MOST_TEXTS
from styleseam.comparison.structure import members
from train.card import table
from train.corpus.writers import Writer, by_genre, prolific, read_genres

WRITERS, TEXTS, DRAWS = 8, 4, 5  # in a corpus, by each writer at most, and corpora of each genre
BANDS = {"Under 50%": (0, 0.5), "50-69%": (0.5, 0.7), "70% or more": (0.7, 2)}
LOADS = ((500, 1_000), (500, 5_000), (MOST_TEXTS, 1_000))  # texts, and words in each


def grouping(bench: Bench) -> str:
    genres = by_genre(prolific(read_genres([bench.corpus("genres") / "measure"])))
    corpora = {
        genre: list(_corpora(writers))
        for genre, writers in genres.items()
        if len(writers) >= WRITERS
    }
    rows, supports = [], []
    for distance in DISTANCES:
        results = [
            [compare(c, distance=distance, threads=bench.space.threads) for c in own]
            for own in corpora.values()
        ]
        nearest, chance, rand = (
            np.array([[(r.agreement, r.chance, _rand(r)) for r in own] for own in results])
            .mean(1)
            .T
        )
        rows.append(
            [
                f"`{distance}`",
                f"{rand.mean():.2f}",
                *(f"{each:.0%}" for each in (nearest.mean(), *nearest)),
            ]
        )
        support, pure = np.array(
            [each for own in results for result in own for each in _small_clusters(result)]
        ).T
        bands = (pure[(low <= support) & (support < high)] for low, high in BANDS.values())
        supports.append([f"`{distance}`", *(f"{b.mean():.0%} of {len(b):,}" for b in bands)])
    rows.append(["Chance", "0.00", *(f"{each:.0%}" for each in (chance.mean(), *chance))])
    return "\n\n".join(
        [
            table(
                [
                    "`genres/measure`",
                    "Adjusted Rand index",
                    "Nearest text is the writer's",
                    *corpora,
                ],
                rows,
            ),
            table(
                [f"Clusters of up to {TEXTS} texts that are one writer's, by support", *BANDS],
                supports,
            ),
        ]
    )


def cost(bench: Bench) -> str:
    """With the page and every file written. The texts are runs of bloggers' posts."""
    posts = (post for writer in read_genres([bench.corpus("blog1000")]) for post in writer.passages)
    words, rows = " ".join(itertools.islice(posts, 60_000)).split(), []
    for count, length in LOADS:
        folder, out = bench.space.output / f"{count}x{length}", bench.space.output / "out"
        for number in range(count):
            (path := folder / f"author {number // 10}" / f"{number}.txt").parent.mkdir(
                parents=True, exist_ok=True
            )
            path.write_text(
                " ".join(words[number * length : (number + 1) * length]), encoding="utf-8"
            )
        options = ["--html", out / "page.html", "-o", out, "--threads", bench.space.threads]
        usages = [
            styleseam("compare", folder, "--distance", distance, *options) for distance in DISTANCES
        ]
        rows.append(
            [
                f"{count:,} × {length:,}",
                *(f"{each.seconds:.1f} s, {each.megabytes:,.0f} MB" for each in usages),
            ]
        )
    return table(["Texts × words", *(f"`{distance}`" for distance in DISTANCES)], rows)


def _corpora(writers: Sequence[Writer]) -> Iterator[list[tuple[str, str]]]:
    for rng in map(random.Random, range(DRAWS)):
        chosen = rng.sample(writers, WRITERS)
        yield [
            (w.name, text)
            for w in chosen
            for text in rng.sample(w.passages, min(TEXTS, len(w.passages)))
        ]


def _rand(result: Comparison) -> float:
    """Of the tree, cut into as many clusters as there are writers."""
    tree = np.array([[each.left, each.right, each.height, each.size] for each in result.clusters])
    return adjusted_rand_score(
        [text.author for text in result.texts], fcluster(tree, WRITERS, "maxclust")
    )


def _small_clusters(result: Comparison) -> Iterator[tuple[float, bool]]:
    for cluster, bits in zip(
        result.clusters, members([(c.left, c.right) for c in result.clusters]), strict=True
    ):
        if cluster.size <= TEXTS:
            yield (
                cluster.support,
                len({t.author for number, t in enumerate(result.texts) if bits >> number & 1}) == 1,
            )
