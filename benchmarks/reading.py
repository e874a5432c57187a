"""What ten times the input costs each reader."""

import itertools
import time
from pathlib import Path

from benchmarks import samples
from benchmarks.bench import Bench
from styleseam.formats.corpus import read_corpus
from styleseam.formats.documents import read_document
from styleseam.formats.units import split_units
from styleseam.stylometry.tokens import count_words
from train.card import table

CHARACTERS = 40_000
RUNS = 5
# Shapes that take quadratic time in a careless reader: a file's suffix, and what it repeats.
AWKWARD = {
    "Markdown, a quoted heading on every other line": (".md", "> # a\nb\n"),
    "One paragraph": (".txt", "It rained all day, and the boats stayed in. "),
    "One run of combining marks": (".txt", "\u0301\u0316"),
}


def tenfold(bench: Bench) -> str:
    """Tabulates the time to read each kind of file, at one size and at ten times that."""
    paragraphs = _paragraphs(bench)
    rows = []
    for suffix, write in samples.WRITERS.items():
        cells = _time_cells(bench, suffix, write(paragraphs), write(paragraphs * 10))
        rows.append([f"`{suffix}`", *cells])
    for name, (suffix, piece) in AWKWARD.items():
        data = (piece * (CHARACTERS // len(piece))).encode("utf-8")
        rows.append([name, *_time_cells(bench, suffix, data, data * 10)])
    sizes = [f"{size:,} characters, ms" for size in (CHARACTERS, 10 * CHARACTERS)]
    note = (
        "CPU time to read a file, split it into sentences and count its words; "
        f"the least of {RUNS} runs."
    )
    return f"{table(['File', *sizes, 'Growth'], rows)}\n\n{note}"


def _paragraphs(bench: Bench) -> list[str]:
    """Returns up to `CHARACTERS` of fiction, in paragraphs that need no escapes in any format."""
    passages = itertools.islice(read_corpus(bench.corpus("writers") / "fiction.jsonl"), 1000)
    lines = [line for _, text in passages for line in text.prose.splitlines() if line]
    lines = [line for line in lines if line.isascii() and set(line).isdisjoint("{\\}")]
    totals = itertools.accumulate(map(len, lines))
    return [line for line, total in zip(lines, totals, strict=True) if total <= CHARACTERS]


def _time_cells(bench: Bench, suffix: str, small_data: bytes, large_data: bytes) -> list[str]:
    small_file = bench.space.output / f"small{suffix}"
    large_file = bench.space.output / f"large{suffix}"
    small_file.write_bytes(small_data)
    large_file.write_bytes(large_data)
    # The two take turns, so that a busy spell slows both.
    runs = [(_seconds(small_file), _seconds(large_file)) for _ in range(RUNS)]
    small = min(seconds for seconds, _ in runs)
    large = min(seconds for _, seconds in runs)
    return [f"{1000 * small:.0f}", f"{1000 * large:.0f}", f"{large / small:.1f}×"]


def _seconds(path: Path) -> float:
    start = time.process_time()
    document = read_document(path)
    split_units(document, "sentence")
    count_words(document.prose)
    return time.process_time() - start
