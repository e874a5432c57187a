"""Measures how well an author index does and what it costs, beside the paper's learners."""

import itertools
import random
from collections import defaultdict
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.bench import Bench, styleseam, write_jsonl
from pan_eval.measures import calibration_error
from styleseam import AuthorIndex
from train.attribution import benchmark
from train.attribution.learner import Settings
from train.attribution.sessions import PRESETS, Session, Texts, build_sessions, read_parts
from train.card import table

SMALL = Settings("google/bert_uncased_L-2_H-128_A-2", max_tokens=64, learning_rate=5e-4, epochs=3)
METHODS = (
    "FT",
    "FT+",
    "FZ",
    "FZ+",
    "LWF",
    "EWC",
    "MAS",
    "FT-E2",
    "LWF-E2",
    "FT-E10",
    "Style-FT-E2",
    "Style-FZ+",
)
FEW = (1, 2, 5, 10)
ADDED = 5


def sessions(bench: Bench, corpus: str, *, official: bool = False) -> list[Session]:
    return build_sessions(
        read_parts(bench.corpus(corpus)), PRESETS["6"], bench.space.seed, official=official
    )


def scores(bench: Bench) -> str:
    """Tabulates accuracy and cost. Each session is enrolled by a process of its own."""
    threads = ("--threads", bench.space.threads)
    rows = []
    for corpus, official in (
        ("ccat50", False),
        ("ccat50", True),
        ("blog50", False),
        ("blog1000", False),
    ):
        parts = sessions(bench, corpus, official=official)
        path = bench.space.output / f"{corpus}-{official}"
        usages = [
            styleseam("authors", "add", path, _jsonl(bench, part.everything), *threads)
            for part in parts
        ]
        index = AuthorIndex(path)
        with threadpool_limits(bench.space.threads):
            accuracy = benchmark.index_accuracy(index, benchmark.tests(parts))
        name = f"`{corpus}`, {'official' if official else 'random'} split"
        enrolled = sum(index.authors().values())
        seconds = sum(usage.seconds for usage in usages)
        memory = max(usage.megabytes for usage in usages)
        rows.append(
            [
                name,
                f"{accuracy:.1f}",
                *(f"{x:,.0f}" for x in (enrolled, seconds, memory, _megabytes(path))),
            ]
        )
    header = [
        "6 sessions",
        "Final accuracy, %",
        "Texts enrolled",
        "Seconds to enrol",
        "Peak MB",
        "File, MB",
    ]
    return f"{table(header, rows)}\n\n{_costs(bench, path)}"


def _costs(bench: Bench, large: Path) -> str:
    """Times the use of a large index. Saving takes a varying time, so several authors are added."""
    threads = ("--threads", bench.space.threads)
    news = sessions(bench, "ccat50")[0].train
    newcomers = list(_by_author(news).items())[:ADDED]
    added = [
        styleseam(
            "authors", "add", large, _jsonl(bench, [(author, text) for text in texts]), *threads
        )
        for author, texts in newcomers
    ]
    seconds = [usage.seconds for usage in added]
    memory = max(usage.megabytes for usage in added)
    rows = [
        [
            f"Add one author to the 1,000: median and range of {len(added)}",
            f"{np.median(seconds):.1f} s ({min(seconds):.1f}-{max(seconds):.1f}), "
            f"{memory:,.0f} MB of memory",
        ]
    ]

    def measure(task: str, *arguments: object) -> None:
        usage = styleseam(*arguments, *threads)
        rows.append([task, f"{usage.seconds:.1f} s, {usage.megabytes:,.0f} MB of memory"])

    newcomer, enrolled = newcomers[0]
    file = bench.space.output / "text.txt"
    file.write_text(sessions(bench, "ccat50")[-1].test[-1][1], encoding="utf-8")
    measure("`attribute` one file among them", "attribute", large, file)
    file.write_text(enrolled[0], encoding="utf-8")
    measure("… one that is itself enrolled", "attribute", large, file)
    measure("Remove one author", "authors", "remove", large, newcomer)

    small = bench.space.output / "small"
    AuthorIndex(small).add((str(number), text) for number, (_, text) in enumerate(news[:100]))
    rows.append(["An index of 100 texts by 100 authors", f"{_megabytes(small):.1f} MB"])
    return table(["Task", "Cost"], rows)


def few_texts(bench: Bench) -> str:
    """Tabulates accuracy by the number of known texts.

    Of 50 authors, each asked about 20 times, a fifth are strangers. They make one index, or five
    small ones.
    """
    rows = []
    for corpus in ("ccat50", "blog50"):
        parts = sessions(bench, corpus, official=corpus == "ccat50")
        train = _by_author([pair for part in parts for pair in part.train])
        test = _by_author(benchmark.tests(parts))
        for size, count in itertools.product((8, 40), FEW):
            outcomes: list[tuple[bool, bool, float, bool]] = []
            for group in np.array_split(list(train), 40 // size):
                known = group[:size].tolist()
                index = AuthorIndex(bench.space.output / f"{corpus}-{size}-{count}-{len(outcomes)}")
                index.add((author, text) for author in known for text in train[author][:count])
                asked = [
                    (author, text)
                    for author in group
                    for text in random.Random(0).sample(test[author], 20)
                ]
                for (author, _), answer in zip(
                    asked, index.attribute_many(text for _, text in asked), strict=True
                ):
                    best = answer.candidates[0]
                    outcomes.append(
                        (
                            author in known,
                            best.author == author,
                            best.probability,
                            answer.none_of_them,
                        )
                    )
            enrolled, right, stated, none = map(np.array, zip(*outcomes, strict=True))
            shares = (right[enrolled].mean(), none[~enrolled].mean(), none[enrolled].mean())
            error = calibration_error(right[enrolled], stated[enrolled])
            rows.append(
                [f"`{corpus}`", size, count, *(f"{share:.0%}" for share in shares), f"{error:.2f}"]
            )
    header = [
        "Corpus",
        "Authors",
        "Texts each",
        "Accuracy",
        '"None" for a stranger',
        "… for a known author",
    ]
    return table([*header, "Calibration error"], rows)


def learners(bench: Bench) -> str:
    """Tabulates and draws the paper's incremental learners beside the index."""
    parts = sessions(bench, "ccat50")
    results = {
        name: benchmark.run(name, parts, SMALL, bench.space)
        for name in (*METHODS, "closed-world", "index")
    }
    benchmark.draw(bench.docs / "learners.png", results, len(parts))
    setting = (
        f"`ccat50`, random split. The neural learners use `{SMALL.backbone}` on each text's "
        f"first {SMALL.max_tokens} tokens, for {SMALL.epochs} epochs at a rate of "
        f"{SMALL.learning_rate}. The index reads whole texts."
    )
    return (
        f"{setting}\n\n{benchmark.as_table(results, len(parts))}\n\n"
        "![Accuracy by session](learners.png)"
    )


def _by_author(texts: Texts) -> dict[str, list[str]]:
    grouped = defaultdict(list)
    for author, text in texts:
        grouped[author].append(text)
    return grouped


def _jsonl(bench: Bench, texts: Texts) -> Path:
    return write_jsonl(
        bench.space.output / "texts.jsonl", ({"author": a, "text": t} for a, t in texts)
    )


def _megabytes(path: Path) -> float:
    return path.stat().st_size / 1e6
