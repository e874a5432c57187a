"""Measures what `analyze` finds in a class of unseen writers, and what a class costs."""

import json
from collections.abc import Sequence
from pathlib import Path

from benchmarks.bench import Bench, styleseam
from benchmarks.cases import unseen_writers
from styleseam import atomic
from train.card import table
from train.corpus.writers import Writer, by_genre, read_genres

GENRES = ("essays", "papers", "news")
GHOSTS = 10  # writers who hand in a second text under another name
SIZE = 200
HEADER = [
    "`genres/measure`, with `--fast`",
    "Submissions",
    "Pairs by one hand listed",
    "Strangers listed",
    "False alarms expected",
    "… and raised",
]


def one_hand(bench: Bench) -> str:
    """Counts the pairs that are listed when a few writers hand in two texts under two names."""
    genres = by_genre(unseen_writers(bench))
    rows = [[genre, *_class_cells(bench, genre, genres[genre][:SIZE])] for genre in GENRES]
    return table(HEADER, rows)


def _class_cells(bench: Bench, genre: str, writers: Sequence[Writer]) -> list[object]:
    texts = {str(number): writer.passages[0] for number, writer in enumerate(writers)}
    prolific = [number for number, writer in enumerate(writers) if len(writer.passages) > 1]
    ghosts = {f"{number} again": writers[number].passages[1] for number in prolific[:GHOSTS]}
    folder = bench.space.output / genre
    _write(folder, texts | ghosts)
    result = json.loads(styleseam("analyze", folder, "--fast", "--json", *bench.where).stdout)
    pairs = result["pairs"]
    right = sum(pair["first"] == pair["second"].replace(".txt", " again.txt") for pair in pairs)
    alarms = sum(row["analysis"]["verdict"] == "found" for row in result["submissions"])
    return [
        len(result["submissions"]),
        f"{right} of {len(ghosts)}",
        len(pairs) - right,
        f"{result['expected_false_alarms']:.0f}",
        alarms,
    ]


def cost(bench: Bench) -> str:
    """Times a class of essays.

    There are too few writers, so some stand in for several. No essay is repeated, because a copy
    would be set aside.
    """
    out = bench.space.output
    pairs = essay_pairs(bench)[:SIZE]
    _write(out / "class", {str(number): new for number, (new, _) in enumerate(pairs)})
    _write(out / "earlier", {str(number): earlier for number, (_, earlier) in enumerate(pairs)})
    words = sum(len(new.split()) for new, _ in pairs) // len(pairs)
    command = ["analyze", out / "class", "--fast", "--html", out / "class.html", *bench.where]
    usages = {
        "`--fast --html`": styleseam(*command),
        "… with `--known`": styleseam(*command, "--known", out / "earlier"),
    }
    rows = (
        [name, f"{usage.seconds:.1f}", f"{usage.megabytes:,.0f}"] for name, usage in usages.items()
    )
    return table([f"{len(pairs)} essays of about {words} words", "Seconds", "Peak MB"], rows)


def essay_pairs(bench: Bench) -> list[tuple[str, str]]:
    """Returns pairs of essays by one writer, with no essay in two pairs."""
    pairs: list[tuple[str, str]] = []
    for split in ("measure", "train"):
        for writer in by_genre(read_genres([bench.corpus("genres") / split]))["essays"]:
            pairs += zip(writer.passages[::2], writer.passages[1::2], strict=False)
    return pairs


def _write(folder: Path, texts: dict[str, str]) -> None:
    for name, text in texts.items():
        atomic.write_text(folder / f"{name}.txt", text)
