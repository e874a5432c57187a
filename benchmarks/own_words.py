"""Whether words that are not the writer's own, or an unknown genre, can move an answer."""

import itertools
import random
import re
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from benchmarks.bench import Bench
from benchmarks.cases import Cases, training_writers
from styleseam import ChangeDetector, Verifier, assembly, own_words
from styleseam.formats.document import Document
from styleseam.formats.records import read_jsonl
from styleseam.model.loader import Model
from styleseam.model.weights import VERIFICATION
from styleseam.verification.hybrid import Hybrid
from train.card import table
from train.corpus.writers import by_genre, read_genres
from train.style.background import without

ADDED_WORDS = 100
FOREIGN_WORDS = (30, 150, 400)
EVERY = 4  # Only so many of the cases are changed, because each is judged several times.
EDITED_SHARE = 0.05
TWO_TO_ONE = np.log10(2)
CLASS_SIZES = (100, 1000)


def added_words(bench: Bench) -> str:
    """Measures how far the answers move when a script adds other people's words to the cases."""
    verifier = Verifier.load(threads=bench.space.threads)
    rng = random.Random(0)
    donors = [
        passage
        for genre in training_writers(bench).values()
        for writer in genre
        for passage in writer.passages
    ]
    donors = [text for text in donors if len(text.split()) >= ADDED_WORDS]

    def borrowed() -> str:
        return " ".join(re.sub('["“”]', "", rng.choice(donors)).split()[:ADDED_WORDS])

    pairs = Cases.read(bench, "pairs")["pair"][::EVERY].tolist()
    plain = _field(verifier, pairs, "probability")
    prompts = [borrowed() for _ in pairs]
    prompted = [
        [f"{prompt}\n\n{text}" for text in pair]
        for prompt, pair in zip(prompts, pairs, strict=True)
    ]
    quoting = [
        [first, f'{second}\n\nAs one source has it, "{borrowed()}"'] for first, second in pairs
    ]
    rows: list[list[object]] = []
    for name, changed in (
        ("Both texts open with one prompt", prompted),
        ("One text gains a quotation", quoting),
    ):
        moved = np.abs(_field(verifier, changed, "probability") - plain).mean()
        rows.append([f"{name}: mean change in probability", len(pairs), f"{moved:.3f}"])

    checks = Cases.read(bench, "checks")["pair"][::EVERY].tolist()
    plain = _field(verifier, checks)
    for name, share in (
        ("The questioned text", 0.0),
        ("A copy with one word in 20 changed", EDITED_SHARE),
    ):
        copied = [
            ([known, _edited(questioned, share, rng)], questioned) for known, questioned in checks
        ]
        moved = np.abs(_field(verifier, copied) - plain).mean()
        rows.append(
            [f"{name} is among the known: mean change in log10", len(checks), f"{moved:.3f}"]
        )
    return table(["Changed by a script", "Cases", "Result"], [*rows, _foreign_passages(bench, rng)])


def far_genres(bench: Bench) -> str:
    """Counts the strangers who pass for one author where the model does not know the genre."""
    verifier = Verifier.load(threads=bench.space.threads)
    papers = bench.corpus("federalist") / "known"
    by_author = {folder.name.capitalize(): sorted(folder.iterdir()) for folder in papers.iterdir()}
    ratios = {
        "Single papers, Hamilton against Madison": _field(
            verifier, itertools.product(by_author["Hamilton"], by_author["Madison"])
        )
    }
    model = Model.load()
    part = model.part(VERIFICATION)
    hybrid = Hybrid.read(assembly.style_model(model, part), part)
    genres = list(
        by_genre(read_genres([bench.corpus("genres") / "train", bench.corpus("writers")]))
    )
    records = [*Cases.read(bench, "pairs").records, *Cases.read(bench, "checks").records]
    for genre in sorted({record["genre"] for record in records}):
        background = without(hybrid.scorer.background, genres.index(genre))
        blind = Verifier(replace(hybrid, scorer=replace(hybrid.scorer, background=background)), 0.0)
        strangers = [
            record["pair"] for record in records if record["genre"] == genre and not record["same"]
        ]
        ratios[f"`{genre}`, with its centre taken out of the model"] = _field(blind, strangers)
    rows = [
        [name, len(each), f"{(each > TWO_TO_ONE).mean():.1%}", int((each > 1).sum())]
        for name, each in ratios.items()
    ]
    return table(["Strangers", "Pairs", "Over 2 to 1 for one author", "Over 10 to 1"], rows)


def cost(bench: Bench) -> str:
    """Times the step against all of `analyze --fast`, and as a text and a class grow."""
    writers = read_genres([bench.corpus("genres") / "train"])
    essays = [
        passage
        for writer in writers
        if writer.genre in ("essays", "news")
        for passage in writer.passages
    ]
    essays = random.Random(0).sample(essays, CLASS_SIZES[-1])
    documents = [Document.plain("an essay", essay) for essay in essays]
    few = documents[: CLASS_SIZES[0]]
    detector = ChangeDetector.load(threads=1)
    detector.analyze(essays[0], fast=True)
    whole = _seconds(lambda: list(detector.analyze_many(few, fast=True)))
    step = _seconds(lambda: [own_words.choose(document).prose for document in few])
    rows = [
        [
            f"The step, on {len(few)} essays and articles",
            f"{step:.2f}",
            f"{step / whole:.1%} of `analyze --fast`",
        ]
    ]

    def one_text(size: int) -> str:
        return own_words.choose(Document.plain("a book", "\n\n".join(essays[:size]))).prose

    def one_class(size: int) -> object:
        return own_words.among(
            [own_words.choose(document) for document in documents[:size]], range(size)
        )

    for name, work in (("One text", one_text), ("A class", one_class)):
        small, large = (_seconds(work, size) for size in CLASS_SIZES)
        growth = f"{large / small:.1f} times what a tenth of it takes"
        rows.append([f"{name} of {CLASS_SIZES[-1]:,} of them", f"{large:.2f}", growth])
    return table(["", "CPU seconds", "Which is"], rows)


def _foreign_passages(bench: Bench, rng: random.Random) -> list[object]:
    """Counts the appended passages that lie within one that `analyze` found."""
    files = sorted(bench.corpus("languages").glob("*.jsonl"))
    passages = [fields["text"] for file in files for _, fields in read_jsonl(file, ["text"])]
    hosts = [
        record["text"]
        for record in Cases.read(bench, "documents").records
        if record["kind"] == "one"
    ]
    hosts = hosts[::EVERY]
    texts = [
        f"{host}\n\n{' '.join(rng.choice(passages).split()[: rng.choice(FOREIGN_WORDS)])}"
        for host in hosts
    ]
    results = ChangeDetector.load(threads=bench.space.threads).analyze_many(texts)
    called = sum(
        any(passage.found and passage.end > len(host) + 2 for passage in result.passages)
        for host, result in zip(hosts, results, strict=True)
    )
    return ["A passage in another language is appended: called a second writer", len(hosts), called]


def _field(
    verifier: Verifier, pairs: Iterable[Sequence[Any]], name: str = "log10_likelihood_ratio"
) -> np.ndarray:
    return np.array(
        [getattr(result, name) for result in verifier.verify_many((a, b) for a, b in pairs)]
    )


def _edited(text: str, share: float, rng: random.Random) -> str:
    words = text.split(" ")
    return " ".join(rng.choice(words) if rng.random() < share else word for word in words)


def _seconds(work: Any, *arguments: object) -> float:
    """Returns the least CPU time of three runs."""
    times = []
    for _ in range(3):
        start = time.process_time()
        work(*arguments)
        times.append(time.process_time() - start)
    return min(times)
