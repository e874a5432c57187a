"""What ten times the input costs, and what one document and a corpus cost."""

import itertools
from collections.abc import Callable

import docx

from benchmarks.bench import Bench, Usage, styleseam, write_jsonl
from styleseam.formats.corpus import read_corpus
from styleseam.formats.units import sentences
from train.card import table

ESSAYS = 1000
WORDS = 200  # in each document of a corpus


def tenfold(bench: Bench) -> str:
    out, passages = bench.space.output, _passages(bench)
    short = [" ".join(text.split()[:WORDS]) for text in passages]

    def units(count: int) -> Usage:
        every = (
            line[a:b] for text in passages for line in text.split("\n") for a, b in sentences(line)
        )
        whole = (
            unit.strip() for unit in every if 20 < len(unit) < 90 and unit.strip().endswith(".")
        )
        (out / "long.txt").write_text("\n\n".join(itertools.islice(whole, count)), encoding="utf-8")
        return styleseam("analyze", out / "long.txt", "--json", "--unit", "paragraph", *bench.where)

    def documents(count: int) -> Usage:
        corpus = write_jsonl(
            out / "corpus.jsonl", ({"id": i, "text": text} for i, text in enumerate(short[:count]))
        )
        return styleseam("analyze", corpus, *bench.where)

    def pairs(count: int) -> Usage:
        write_jsonl(
            out / "pairs.jsonl",
            ({"id": i, "pair": [t[:400] for t in short[2 * i : 2 * i + 2]]} for i in range(count)),
        )
        return styleseam("predict", "-i", out, "-o", out / "answers", *bench.where)

    def authors(count: int) -> Usage:
        texts = ({"author": str(i // 2), "text": text} for i, text in enumerate(short[: 2 * count]))
        return styleseam(
            "authors", "add", out / f"index-{count}", write_jsonl(out / "texts.jsonl", texts)
        )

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
    """What needs no backbone is run where there is none."""
    out, document, words = bench.space.output, docx.Document(), 0
    for line in (line for text in _passages(bench)[:40] for line in text.split("\n")):
        if words < 5000:
            document.add_paragraph(line)
            words += len(line.split())
    document.save(str(out / "a.docx"))
    essays = [
        text.prose for _, text in read_corpus(bench.corpus("genres") / "measure" / "essays.jsonl")
    ]
    records = [{"id": i, "text": text} for i, text in zip(range(ESSAYS), itertools.cycle(essays))]
    for name, texts in (("a.txt", essays[:5]), ("b.txt", essays[-5:])):
        (out / name).write_text(" ".join(" ".join(texts).split()[:1000]), encoding="utf-8")
    report: list[object] = ["analyze", out / "a.docx", "--html", out / "a.html", *bench.where]
    styleseam(*report)  # builds the int8 graphs
    bare, length = (
        {"HF_HOME": str(out / "no hub"), "HF_HUB_OFFLINE": "1"},
        sum(len(e.split()) for e in essays) // len(essays),
    )
    usages = {
        f"`analyze --html` on a .docx of {words:,} words": styleseam(*report),
        "… with `--fast`": styleseam(*report, "--fast", **bare),
        f"`analyze --fast` on {ESSAYS:,} essays of about {length} words": styleseam(
            "analyze", write_jsonl(out / "essays.jsonl", records), "--fast", **bare
        ),
        "`verify` on two texts of 1,000 words": styleseam(
            "verify", out / "a.txt", out / "b.txt", **bare
        ),
        "`--help`": styleseam("--help"),
    }
    return table(
        ["Command", "Seconds", "Peak MB"],
        ([n, f"{u.seconds:.2f}", f"{u.megabytes:,.0f}"] for n, u in usages.items()),
    )


def _passages(bench: Bench) -> list[str]:
    return [
        text.prose
        for _, text in itertools.islice(
            read_corpus(bench.corpus("writers") / "fiction.jsonl"), 3000
        )
    ]
