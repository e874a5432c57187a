"""What ten times the input costs each reader."""

import itertools
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks import samples
from benchmarks.bench import Bench
from styleseam.formats.corpus import read_corpus
from styleseam.formats.documents import read_document
from styleseam.formats.units import split_units
from styleseam.stylometry.tokens import count_words
from train.card import table

CHARACTERS, RUNS = 40_000, 5
# Shapes that take quadratic time in a careless reader: a file's ending, and what is repeated in it.
AWKWARD = {
    "Markdown, a quoted heading on every other line": (".md", "> # a\nb\n"),
    "One paragraph": (".txt", "It rained all day, and the boats stayed in. "),
    "One run of combining marks": (".txt", "\u0301\u0316"),
}


def tenfold(bench: Bench) -> str:
    passages = itertools.islice(read_corpus(bench.corpus("writers") / "fiction.jsonl"), 1000)
    lines = [
        line
        for _, text in passages
        for line in text.prose.splitlines()
        if line.isascii() and not set(line) & set("{\\}")
    ]
    totals = itertools.accumulate(map(len, lines))
    paragraphs = [
        line for line, total in zip(lines, totals, strict=True) if line and total <= CHARACTERS
    ]
    files = {
        f"`{suffix}`": (suffix, write(paragraphs), write(paragraphs * 10))
        for suffix, write in samples.WRITERS.items()
    }
    for name, (suffix, piece) in AWKWARD.items():
        data = (piece * (CHARACTERS // len(piece))).encode()
        files[name] = (suffix, data, data * 10)
    rows = []
    for name, (suffix, *contents) in files.items():
        jobs = [
            _job(bench.space.output / f"{size}{suffix}", data) for size, data in enumerate(contents)
        ]
        small, large = map(min, zip(*([job() for job in jobs] for _ in range(RUNS)), strict=True))
        rows.append([name, f"{1000 * small:.0f}", f"{1000 * large:.0f}", f"{large / small:.1f}×"])
    sizes = [f"{size:,} characters, ms" for size in (CHARACTERS, 10 * CHARACTERS)]
    note = f"CPU time to read a file, split it into sentences and count its words; the least of {RUNS} runs."
    return f"{table(['File', *sizes, 'Growth'], rows)}\n\n{note}"


def _job(path: Path, data: bytes) -> Callable[[], float]:
    path.write_bytes(data)

    def seconds() -> float:
        start = time.process_time()
        document = read_document(path)
        split_units(document, "sentence")
        count_words(document.prose)
        return time.process_time() - start

    return seconds
