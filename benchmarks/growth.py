"""What ten times the input costs, and what one document and a corpus cost."""

import itertools
from collections.abc import Callable

import docx

from benchmarks.bench import Bench, Usage, styleseam, write_jsonl
from styleseam.formats.corpus import read_corpus
from styleseam.formats.units import sentences
from train.card import table

WORDS = 200  # in each document of a corpus


def tenfold(bench: Bench) -> str:
    out, passages = bench.space.output, _passages(bench)
    short = [" ".join(text.split()[:WORDS]) for text in passages]

    def units(count: int) -> Usage:
        every = (line[a:b] for text in passages for line in text.split("\n") for a, b in sentences(line))
        whole = (unit.strip() for unit in every if 20 < len(unit) < 90 and unit.strip().endswith("."))
        (out / "long.txt").write_text("\n\n".join(itertools.islice(whole, count)), encoding="utf-8")
        return styleseam("analyze", out / "long.txt", "--json", "--unit", "paragraph", *bench.where)

    def documents(count: int) -> Usage:
        corpus = write_jsonl(out / "corpus.jsonl", ({"id": i, "text": text} for i, text in enumerate(short[:count])))
        return styleseam("analyze", corpus, *bench.where)

    def pairs(count: int) -> Usage:
        write_jsonl(
            out / "pairs.jsonl", ({"id": i, "pair": [t[:400] for t in short[2 * i : 2 * i + 2]]} for i in range(count))
        )
        return styleseam("predict", "-i", out, "-o", out / "answers", *bench.where)

    def authors(count: int) -> Usage:
        texts = ({"author": str(i // 2), "text": text} for i, text in enumerate(short[: 2 * count]))
        return styleseam("authors", "add", out / f"index-{count}", write_jsonl(out / "texts.jsonl", texts))

    documents(1)  # builds the int8 graphs
    jobs: dict[str, tuple[Callable[[int], Usage], int]] = {
        "Units in one document": (units, 1000),
        f"Documents of {WORDS} words": (documents, 50),
        "Pairs": (pairs, 100),
        "Authors enrolled": (authors, 100),
    }
    rows = []
    for name, (job, size) in jobs.items():
        small, large = job(size), job(10 * size)
        rows.append(
            [
                f"{name}: {size:,} and {10 * size:,}",
                f"{small.seconds:.1f} and {large.seconds:.1f} ({large.seconds / small.seconds:.1f}×)",
                f"{small.megabytes:,.0f} and {large.megabytes:,.0f} ({large.megabytes / small.megabytes:.2f}×)",
            ]
        )
    return table(["Whole process", "Seconds", "Peak MB"], rows)


def one_document(bench: Bench) -> str:
    path, document, words = bench.space.output / "a.docx", docx.Document(), 0
    for line in (line for text in _passages(bench)[:40] for line in text.split("\n")):
        if words < 5000:
            document.add_paragraph(line)
            words += len(line.split())
    document.save(str(path))
    arguments: list[object] = ["analyze", path, "--html", path.with_suffix(".html"), *bench.where]
    styleseam(*arguments)  # builds the int8 graphs
    tasks: dict[str, list[object]] = {
        f"`analyze --html` on a .docx of {words:,} words": arguments,
        "`--help`": ["--help"],
        "`--version`": ["--version"],
    }
    usages = {name: styleseam(*each) for name, each in tasks.items()}
    return table(
        ["Command", "Seconds", "Peak MB"], ([n, f"{u.seconds:.2f}", f"{u.megabytes:,.0f}"] for n, u in usages.items())
    )


def _passages(bench: Bench) -> list[str]:
    return [text for _, text in itertools.islice(read_corpus(bench.corpus("writers") / "fiction.jsonl"), 3000)]
