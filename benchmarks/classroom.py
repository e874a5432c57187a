"""A class of unseen writers: how many pairs by one hand are listed, how many strangers, and what it costs."""

import json
from pathlib import Path

from benchmarks.bench import Bench, styleseam
from styleseam import atomic
from train.card import table
from train.corpus.writers import by_genre, read_genres

GENRES, GHOSTS, SIZE = ("essays", "papers", "news"), 10, 200


def one_hand(bench: Bench) -> str:
    """Each writer hands in one text, and a few hand in another under a second name."""
    genres, rows = by_genre(read_genres([bench.corpus("genres") / "measure"])), []
    for genre in GENRES:
        writers, folder = genres[genre][:SIZE], bench.space.output / genre
        ghosts = [number for number, writer in enumerate(writers) if len(writer.passages) > 1][
            :GHOSTS
        ]
        texts = {f"{number}": writer.passages[0] for number, writer in enumerate(writers)}
        _write(
            folder, texts | {f"{number} again": writers[number].passages[1] for number in ghosts}
        )
        result = json.loads(styleseam("analyze", folder, "--fast", "--json", *bench.where).stdout)
        right = sum(
            pair["first"] == pair["second"].replace(".txt", " again.txt")
            for pair in result["pairs"]
        )
        alarms = sum(row["analysis"]["verdict"] == "found" for row in result["submissions"])
        counts = [f"{right} of {len(ghosts)}", len(result["pairs"]) - right]
        rows.append(
            [
                genre,
                len(result["submissions"]),
                *counts,
                f"{result['expected_false_alarms']:.0f}",
                alarms,
            ]
        )
    header = [
        "Submissions",
        "Pairs by one hand listed",
        "Strangers listed",
        "False alarms expected",
        "… and raised",
    ]
    return table(["`genres/measure`, with `--fast`", *header], rows)


def cost(bench: Bench) -> str:
    """Times a class of essays.

    There are too few writers, so some stand in for several. No essay is repeated, because a copy
    would be set aside.
    """
    out = bench.space.output
    pairs = _essay_pairs(bench)[:SIZE]
    _write(out / "class", {str(number): new for number, (new, _) in enumerate(pairs)})
    _write(out / "earlier", {str(number): earlier for number, (_, earlier) in enumerate(pairs)})
    words = sum(len(new.split()) for new, _ in pairs) // len(pairs)
    asked: list[object] = [
        "analyze",
        out / "class",
        "--fast",
        "--html",
        out / "class.html",
        *bench.where,
    ]
    usages = {
        "`--fast --html`": styleseam(*asked),
        "… with `--known`": styleseam(*asked, "--known", out / "earlier"),
    }
    rows = (
        [name, f"{usage.seconds:.1f}", f"{usage.megabytes:,.0f}"] for name, usage in usages.items()
    )
    return table([f"{len(pairs)} essays of about {words} words", "Seconds", "Peak MB"], rows)


def _essay_pairs(bench: Bench) -> list[tuple[str, str]]:
    """Returns pairs of essays by one writer, with no essay in two pairs."""
    pairs: list[tuple[str, str]] = []
    for split in ("measure", "train"):
        for writer in by_genre(read_genres([bench.corpus("genres") / split]))["essays"]:
            pairs += zip(writer.passages[::2], writer.passages[1::2], strict=False)
    return pairs


def _write(folder: Path, texts: dict[str, str]) -> None:
    for name, text in texts.items():
        atomic.write_text(folder / f"{name}.txt", text)
