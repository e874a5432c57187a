"""Measures how well an author index does and what it costs, beside the paper's learners."""

import itertools
import random
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.bench import Bench, Usage, styleseam, write_jsonl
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
FEW = (1, 2, 5, 10)  # known texts of each author
ENROLLED = 40  # of the 50 authors in `few_texts`; the rest are strangers
QUESTIONS = 20  # about each author
ADDED = 5  # authors who join the large index
SPLITS = (("ccat50", False), ("ccat50", True), ("blog50", False), ("blog1000", False))
SCORES_HEADER = [
    "6 sessions",
    "Final accuracy, %",
    "Texts enrolled",
    "Seconds to enrol",
    "Peak MB",
    "File, MB",
]
FEW_HEADER = [
    "Corpus",
    "Authors",
    "Texts each",
    "Accuracy",
    '"None" for a stranger',
    "… for a known author",
    "Calibration error",
]


@dataclass(frozen=True)
class _Outcome:
    """What an index answered about one text. `probability` is that of its first candidate."""

    is_enrolled: bool
    is_right: bool
    probability: float
    none_of_them: bool


def scores(bench: Bench) -> str:
    """Tabulates accuracy and cost. Each session is enrolled by a process of its own."""
    rows = []
    for corpus, official in SPLITS:
        sessions = _sessions(bench, corpus, official=official)
        path = bench.space.output / f"{corpus}-{official}"
        usages = [_enrol(bench, path, session.everything) for session in sessions]
        index = AuthorIndex(path)
        with threadpool_limits(bench.space.threads):
            accuracy = benchmark.index_accuracy(index, benchmark.tests(sessions))
        name = f"`{corpus}`, {'official' if official else 'random'} split"
        enrolled = sum(index.authors().values())
        seconds = sum(usage.seconds for usage in usages)
        memory = max(usage.megabytes for usage in usages)
        costs = [f"{value:,.0f}" for value in (enrolled, seconds, memory, _megabytes(path))]
        rows.append([name, f"{accuracy:.1f}", *costs])
    return f"{table(SCORES_HEADER, rows)}\n\n{_costs(bench, path)}"


def _costs(bench: Bench, large: Path) -> str:
    """Times the use of a large index. Saving takes a varying time, so several authors are added."""
    sessions = _sessions(bench, "ccat50")
    news = sessions[0].train
    newcomers = list(_by_author(news).items())[:ADDED]
    added = [
        _enrol(bench, large, [(author, text) for text in texts]) for author, texts in newcomers
    ]
    seconds = [usage.seconds for usage in added]
    memory = max(usage.megabytes for usage in added)
    spread = f"{np.median(seconds):.1f} s ({min(seconds):.1f}-{max(seconds):.1f})"
    adding = f"Add one author to the 1,000: median and range of {len(added)}"
    rows = [[adding, f"{spread}, {memory:,.0f} MB of memory"]]

    def measure(task: str, *arguments: object) -> None:
        usage = styleseam(*arguments, "--threads", bench.space.threads)
        rows.append([task, f"{usage.seconds:.1f} s, {usage.megabytes:,.0f} MB of memory"])

    newcomer, enrolled = newcomers[0]
    _, questioned = sessions[-1].test[-1]
    file = bench.space.output / "text.txt"
    file.write_text(questioned, encoding="utf-8")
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
        sessions = _sessions(bench, corpus, official=corpus == "ccat50")
        train = _by_author([pair for session in sessions for pair in session.train])
        test = _by_author(benchmark.tests(sessions))
        for size, count in itertools.product((8, ENROLLED), FEW):
            outcomes = []
            for number, group in enumerate(np.array_split(list(train), ENROLLED // size)):
                known = group[:size].tolist()
                index = AuthorIndex(bench.space.output / f"{corpus}-{size}-{count}-{number}")
                index.add((author, text) for author in known for text in train[author][:count])
                outcomes += _ask(index, known, {author: test[author] for author in group.tolist()})
            rows.append([f"`{corpus}`", size, count, *_outcome_cells(outcomes)])
    return table(FEW_HEADER, rows)


def _ask(index: AuthorIndex, known: list[str], texts: dict[str, list[str]]) -> list[_Outcome]:
    """Asks about a sample of each author's `texts`. Those who are not `known` are strangers."""
    asked = []
    for author, own in texts.items():
        asked += [(author, text) for text in random.Random(0).sample(own, QUESTIONS)]
    answers = index.attribute_many(text for _, text in asked)
    return [
        _Outcome(
            is_enrolled=author in known,
            is_right=answer.candidates[0].author == author,
            probability=answer.candidates[0].probability,
            none_of_them=answer.none_of_them,
        )
        for (author, _), answer in zip(asked, answers, strict=True)
    ]


def _outcome_cells(outcomes: list[_Outcome]) -> list[str]:
    enrolled = [outcome for outcome in outcomes if outcome.is_enrolled]
    strangers = [outcome for outcome in outcomes if not outcome.is_enrolled]
    right = np.array([outcome.is_right for outcome in enrolled])
    probabilities = np.array([outcome.probability for outcome in enrolled])
    return [
        f"{right.mean():.0%}",
        f"{np.mean([outcome.none_of_them for outcome in strangers]):.0%}",
        f"{np.mean([outcome.none_of_them for outcome in enrolled]):.0%}",
        f"{calibration_error(right, probabilities):.2f}",
    ]


def learners(bench: Bench) -> str:
    """Tabulates and draws the paper's incremental learners beside the index."""
    sessions = _sessions(bench, "ccat50")
    results = {
        name: benchmark.run(name, sessions, SMALL, bench.space)
        for name in (*METHODS, "closed-world", "index")
    }
    benchmark.draw(bench.docs / "learners.png", results, len(sessions))
    setting = (
        f"`ccat50`, random split. The neural learners use `{SMALL.backbone}` on each text's "
        f"first {SMALL.max_tokens} tokens, for {SMALL.epochs} epochs at a rate of "
        f"{SMALL.learning_rate}. The index reads whole texts."
    )
    return (
        f"{setting}\n\n{benchmark.as_table(results, len(sessions))}\n\n"
        "![Accuracy by session](learners.png)"
    )


def _sessions(bench: Bench, corpus: str, *, official: bool = False) -> list[Session]:
    parts = read_parts(bench.corpus(corpus))
    return build_sessions(parts, PRESETS["6"], bench.space.seed, official=official)


def _by_author(texts: Texts) -> dict[str, list[str]]:
    grouped = defaultdict(list)
    for author, text in texts:
        grouped[author].append(text)
    return grouped


def _enrol(bench: Bench, index: Path, texts: Texts) -> Usage:
    """Measures `authors add`."""
    records = ({"author": author, "text": text} for author, text in texts)
    source = write_jsonl(bench.space.output / "texts.jsonl", records)
    return styleseam("authors", "add", index, source, "--threads", bench.space.threads)


def _megabytes(path: Path) -> float:
    return path.stat().st_size / 1e6
