"""Whether words that are not the writer's own, or an unknown genre, can move an answer."""

import itertools
import random
import re
import time
from collections.abc import Callable, Iterable, Sequence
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
from styleseam.verification.style_verifier import StyleVerifier
from train.card import table
from train.corpus.writers import by_genre, read_genres
from train.style.background import without_genre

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
    rows = _borrowed_passages(bench, verifier, rng)
    rows += _copies(bench, verifier, rng)
    rows.append(_foreign_passages(bench, rng))
    return table(["Changed by a script", "Cases", "Result"], rows)


def far_genres(bench: Bench) -> str:
    """Counts the strangers who pass for one author where the model does not know the genre."""
    verifier = Verifier.load(threads=bench.space.threads)
    papers = bench.corpus("federalist") / "known"
    by_author = {folder.name.capitalize(): sorted(folder.iterdir()) for folder in papers.iterdir()}
    rivals = itertools.product(by_author["Hamilton"], by_author["Madison"])
    ratios = {"Single papers, Hamilton against Madison": _ratios(verifier, rivals)}
    model = Model.load()
    part = model.part(VERIFICATION)
    style_verifier = StyleVerifier.read(assembly.style_model(model, part), part)
    writers = read_genres([bench.corpus("genres") / "train", bench.corpus("writers")])
    genres = list(by_genre(writers))
    records = [*Cases.read(bench, "pairs").records, *Cases.read(bench, "checks").records]
    for genre in sorted({record["genre"] for record in records}):
        background = without_genre(style_verifier.scorer.background, genres.index(genre))
        blind = Verifier(
            replace(style_verifier, scorer=replace(style_verifier.scorer, background=background)),
            0.0,
        )
        strangers = [
            record["pair"] for record in records if record["genre"] == genre and not record["same"]
        ]
        ratios[f"`{genre}`, with its centre taken out of the model"] = _ratios(blind, strangers)
    rows = [
        [name, len(values), f"{(values > TWO_TO_ONE).mean():.1%}", int((values > 1).sum())]
        for name, values in ratios.items()
    ]
    return table(["Strangers", "Pairs", "Over 2 to 1 for one author", "Over 10 to 1"], rows)


def cost(bench: Bench) -> str:
    """Times the step against all of `analyze --fast`, and as a text and a class grow."""
    writers = read_genres([bench.corpus("genres") / "train"])
    writers = [writer for writer in writers if writer.genre in ("essays", "news")]
    essays = [passage for writer in writers for passage in writer.passages]
    essays = random.Random(0).sample(essays, CLASS_SIZES[-1])
    documents = [Document.plain("an essay", essay) for essay in essays]
    few = documents[: CLASS_SIZES[0]]
    detector = ChangeDetector.load(threads=1)
    detector.analyze(essays[0], fast=True)
    whole = _seconds(lambda: list(detector.analyze_many(few, fast=True)))
    step = _seconds(lambda: [own_words.choose(document).prose for document in few])
    share = f"{step / whole:.1%} of `analyze --fast`"
    rows = [[f"The step, on {len(few)} essays and articles", f"{step:.2f}", share]]

    def one_text(size: int) -> str:
        return own_words.choose(Document.plain("a book", "\n\n".join(essays[:size]))).prose

    def one_class(size: int) -> object:
        texts = [own_words.choose(document) for document in documents[:size]]
        return own_words.among(texts, range(size))

    for name, work in (("One text", one_text), ("A class", one_class)):
        small = _seconds(work, CLASS_SIZES[0])
        large = _seconds(work, CLASS_SIZES[-1])
        growth = f"{large / small:.1f} times what a tenth of it takes"
        rows.append([f"{name} of {CLASS_SIZES[-1]:,} of them", f"{large:.2f}", growth])
    return table(["", "CPU seconds", "Which is"], rows)


def _borrowed_passages(bench: Bench, verifier: Verifier, rng: random.Random) -> list[list[object]]:
    """Measures how far a shared prompt, or a quotation, moves a pair's probability."""
    writers = itertools.chain(*training_writers(bench).values())
    donors = [passage for writer in writers for passage in writer.passages]
    donors = [text for text in donors if len(text.split()) >= ADDED_WORDS]

    def borrowed() -> str:
        unquoted = re.sub('["“”]', "", rng.choice(donors))
        return " ".join(unquoted.split()[:ADDED_WORDS])

    pairs = Cases.read(bench, "pairs")["pair"][::EVERY].tolist()
    prompted = []
    for pair in pairs:
        prompt = borrowed()
        prompted.append([f"{prompt}\n\n{text}" for text in pair])
    quoting = [
        [first, f'{second}\n\nAs one source has it, "{borrowed()}"'] for first, second in pairs
    ]
    changes = {"Both texts open with one prompt": prompted, "One text gains a quotation": quoting}
    before = _probabilities(verifier, pairs)
    rows: list[list[object]] = []
    for name, changed in changes.items():
        moved = np.abs(_probabilities(verifier, changed) - before).mean()
        rows.append([f"{name}: mean change in probability", len(pairs), f"{moved:.3f}"])
    return rows


def _copies(bench: Bench, verifier: Verifier, rng: random.Random) -> list[list[object]]:
    """Measures how far a ratio moves when the questioned text is among the known ones."""
    checks = Cases.read(bench, "checks")["pair"][::EVERY].tolist()
    before = _ratios(verifier, checks)
    shares = {"The questioned text": 0.0, "A copy with one word in 20 changed": EDITED_SHARE}
    rows: list[list[object]] = []
    for name, share in shares.items():
        copied = [
            ([known, _edited(questioned, share, rng)], questioned) for known, questioned in checks
        ]
        moved = np.abs(_ratios(verifier, copied) - before).mean()
        title = f"{name} is among the known: mean change in log10"
        rows.append([title, len(checks), f"{moved:.3f}"])
    return rows


def _foreign_passages(bench: Bench, rng: random.Random) -> list[object]:
    """Counts the appended passages that lie within one that `analyze` found."""
    files = sorted(bench.corpus("languages").glob("*.jsonl"))
    passages = [fields["text"] for file in files for _, fields in read_jsonl(file, ["text"])]
    records = Cases.read(bench, "documents").records
    hosts = [record["text"] for record in records if record["kind"] == "one"][::EVERY]
    texts = []
    for host in hosts:
        words = rng.choice(passages).split()
        foreign = " ".join(words[: rng.choice(FOREIGN_WORDS)])
        texts.append(f"{host}\n\n{foreign}")
    results = ChangeDetector.load(threads=bench.space.threads).analyze_many(texts)
    called = sum(
        any(passage.found and passage.end > len(host) + 2 for passage in result.passages)
        for host, result in zip(hosts, results, strict=True)
    )
    return ["A passage in another language is appended: called a second writer", len(hosts), called]


def _ratios(verifier: Verifier, pairs: Iterable[Sequence[Any]]) -> np.ndarray:
    results = verifier.verify_many((first, second) for first, second in pairs)
    return np.array([result.log10_likelihood_ratio for result in results])


def _probabilities(verifier: Verifier, pairs: Iterable[Sequence[Any]]) -> np.ndarray:
    results = verifier.verify_many((first, second) for first, second in pairs)
    return np.array([result.probability for result in results])


def _edited(text: str, share: float, rng: random.Random) -> str:
    """Replaces a share of the words with others from the same text."""
    words = text.split(" ")
    return " ".join(rng.choice(words) if rng.random() < share else word for word in words)


def _seconds(work: Callable[..., object], *arguments: object) -> float:
    """Returns the least CPU time of three runs."""
    times = []
    for _ in range(3):
        start = time.process_time()
        work(*arguments)
        times.append(time.process_time() - start)
    return min(times)
