"""What ten times the input costs, and what one document and a corpus cost."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import docx

from benchmarks.bench import Bench, Usage, styleseam, write_jsonl
from styleseam.formats.corpus import read_corpus
from styleseam.formats.sentences import sentences
from train.card import table

ESSAYS = 1000
WORDS = 200  # in each document of a corpus
PAIR_CHARACTERS = 400  # in each text of a pair
REPORT_WORDS = 5000
PASSAGES = 3000


def tenfold(bench: Bench) -> str:
    """Tabulates the time and memory of each job, at one size and at ten times that."""
    out = bench.space.output
    passages = _passages(bench)
    short = [" ".join(text.split()[:WORDS]) for text in passages]

    def units(count: int) -> Usage:
        chosen = itertools.islice(_short_sentences(passages), count)
        (out / "long.txt").write_text("\n\n".join(chosen), encoding="utf-8")
        return styleseam("analyze", out / "long.txt", "--json", "--unit", "paragraph", *bench.where)

    def documents(count: int) -> Usage:
        records = ({"id": i, "text": text} for i, text in enumerate(short[:count]))
        return styleseam("analyze", write_jsonl(out / "corpus.jsonl", records), *bench.where)

    def pairs(count: int) -> Usage:
        texts = [text[:PAIR_CHARACTERS] for text in short]
        records = ({"id": i, "pair": texts[2 * i : 2 * i + 2]} for i in range(count))
        write_jsonl(out / "pairs.jsonl", records)
        return styleseam("predict", "-i", out, "-o", out / "answers", *bench.where)

    def authors(count: int) -> Usage:
        texts = short[: 2 * count]
        records = ({"author": str(i // 2), "text": text} for i, text in enumerate(texts))
        source = write_jsonl(out / "texts.jsonl", records)
        return styleseam("authors", "add", out / f"index-{count}", source)

    documents(1)  # This builds the int8 graphs.
    jobs: dict[str, tuple[Callable[[int], Usage], int]] = {
        "Units in one document": (units, 1000),
        f"Documents of {WORDS} words": (documents, 50),
        "Pairs": (pairs, 100),
        "Authors enrolled": (authors, 100),
    }
    rows = [
        [f"{name}: {size:,} and {10 * size:,}", *_growth_cells(job(size), job(10 * size))]
        for name, (job, size) in jobs.items()
    ]
    return table(["Whole process", "Seconds", "Peak MB"], rows)


def one_document(bench: Bench) -> str:
    """Times everyday commands. Those that need no backbone are run where there is none."""
    out = bench.space.output
    words = _write_docx(out / "a.docx", _passages(bench))
    source = bench.corpus("genres") / "measure" / "essays.jsonl"
    essays = [text.prose for _, text in read_corpus(source)]
    mean_words = sum(len(essay.split()) for essay in essays) // len(essays)
    # The essays of a .jsonl file are each read alone, so a repeated one is not set aside.
    repeated = itertools.islice(itertools.cycle(essays), ESSAYS)
    records = ({"id": i, "text": text} for i, text in enumerate(repeated))
    corpus = write_jsonl(out / "essays.jsonl", records)
    for name, texts in (("a.txt", essays[:5]), ("b.txt", essays[-5:])):
        opening = " ".join(texts).split()[:1000]
        (out / name).write_text(" ".join(opening), encoding="utf-8")

    report = ["analyze", out / "a.docx", "--html", out / "a.html", *bench.where]
    styleseam(*report)  # This builds the int8 graphs.
    no_backbone = {"HF_HOME": str(out / "no hub"), "HF_HUB_OFFLINE": "1"}
    usages = {
        f"`analyze --html` on a .docx of {words:,} words": styleseam(*report),
        "… with `--fast`": styleseam(*report, "--fast", **no_backbone),
        f"`analyze --fast` on {ESSAYS:,} essays of about {mean_words} words": styleseam(
            "analyze", corpus, "--fast", **no_backbone
        ),
        "`verify` on two texts of 1,000 words": styleseam(
            "verify", out / "a.txt", out / "b.txt", **no_backbone
        ),
        "`--help`": styleseam("--help"),
    }
    rows = [
        [name, f"{usage.seconds:.2f}", f"{usage.megabytes:,.0f}"] for name, usage in usages.items()
    ]
    return table(["Command", "Seconds", "Peak MB"], rows)


def _passages(bench: Bench) -> list[str]:
    corpus = read_corpus(bench.corpus("writers") / "fiction.jsonl")
    return [text.prose for _, text in itertools.islice(corpus, PASSAGES)]


def _short_sentences(passages: Sequence[str]) -> Iterator[str]:
    for line in "\n".join(passages).split("\n"):
        for start, end in sentences(line):
            sentence = line[start:end].strip()
            if 20 < end - start < 90 and sentence.endswith("."):
                yield sentence


def _growth_cells(small: Usage, large: Usage) -> list[str]:
    slower = large.seconds / small.seconds
    larger = large.megabytes / small.megabytes
    return [
        f"{small.seconds:.1f} and {large.seconds:.1f} ({slower:.1f}×)",
        f"{small.megabytes:,.0f} and {large.megabytes:,.0f} ({larger:.2f}×)",
    ]


def _write_docx(path: Path, passages: Sequence[str]) -> int:
    """Writes paragraphs until there are `REPORT_WORDS` words, and returns how many there are."""
    document = docx.Document()
    words = 0
    for line in "\n".join(passages[:40]).split("\n"):
        if words >= REPORT_WORDS:
            break
        document.add_paragraph(line)
        words += len(line.split())
    document.save(str(path))
    return words
