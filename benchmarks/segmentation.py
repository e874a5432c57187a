"""How well `analyze` finds a second writer in real documents, and how often it imagines one."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from benchmarks.bench import Bench
from benchmarks.cases import Cases
from pan_eval.verification import auc, cllr
from styleseam import Analysis, ChangeDetector, assembly
from styleseam.changes.experts import Experts
from styleseam.console import progress
from styleseam.detector import with_experts
from styleseam.formats.text import read_text
from styleseam.segmentation.analysis import FOUND, INCONCLUSIVE, NONE_FOUND
from styleseam.segmentation.scan import overlaps
from train.card import table
from train.corpus.writers import read_genres
from train.parts import CachedModel
from train.splicing.cuts import excerpt
from train.splicing.documents import inserted
from train.splicing.splicer import Run, Splicer, join

MODES = {"Default": False, "`--fast`": True}
SPLICED, HOST_WORDS, GUEST_WORDS = 25, 800, (150, 400)  # documents in each genre, and their lengths
LENGTHS, LONG = (1000, 5000), 50


def guests(bench: Bench) -> str:
    cases, detector = Cases.read(bench, "documents"), cached(bench)
    kinds, rows, genres, verdicts = cases["kind"], [], [], []
    built = {kind: list(_spliced(bench, cases.genres, kind)) for kind in ("other genre", "half")}
    for name, fast in MODES.items():
        results = _analyzed(detector, [record["text"] for record in cases.records], fast=fast)
        ratios, said = (
            np.array([r.log10_likelihood_ratio or 0 for r in results]),
            np.array([r.verdict for r in results]),
        )
        located = [
            _located(r, record["span"])
            for r, record in zip(results, cases.records, strict=True)
            if record["kind"] == "guest"
        ]
        areas = [_areas(cases, ratios, other) for other in ("one", "own")]
        shares = [np.mean(said[kinds == kind] == FOUND) for kind in ("guest", "one", "own")] + [
            np.mean(located)
        ]
        shares += [
            np.mean([r.verdict == FOUND for r in _analyzed(detector, each, fast=fast)])
            for each in built.values()
        ]
        cost = cllr(kinds[kinds != "own"] == "guest", ratios[kinds != "own"])
        rows.append(
            [
                *(f"{each.mean():.3f}" for each in areas),
                f"{cost:.2f}",
                *(f"{share:.0%}" for share in shares),
            ]
        )
        found = [
            cases.by_genre(lambda s, k: np.mean(s[k] == FOUND), said, kinds == kind)
            for kind in ("guest", "one")
        ]
        genres.append(
            [
                name,
                *(
                    f"{a:.2f}; {hit:.0%} / {alarm:.0%}"
                    for a, hit, alarm in zip(areas[0], *found, strict=True)
                ),
            ]
        )
        for kind, about in (("guest", "a guest"), ("one", "untouched")):
            verdicts.append(
                [
                    f"{name}, {about}",
                    *(
                        f"{np.mean(said[kinds == kind] == v):.0%}"
                        for v in (FOUND, INCONCLUSIVE, NONE_FOUND)
                    ),
                ]
            )
    names = [
        "AUC, guest against untouched",
        "AUC, guest against the writer's own other text",
        "Cllr, guest against untouched",
        "Found: a guest on the same topic",
        "Found: untouched (false alarms)",
        "Found: a passage of the writer's own other text",
        "The first passage overlaps the guest's by half",
        f"Found: a guest from another genre ({len(built['other genre'])} documents)",
        f"Found: a stranger wrote half ({len(built['half'])} documents)",
    ]
    return "\n\n".join(
        [
            table([f"`documents`: {len(kinds)}", *MODES], zip(names, *rows, strict=True)),
            table(["AUC; guests found / false alarms", *cases.genres], genres),
            table(["Verdict", FOUND, INCONCLUSIVE, NONE_FOUND], verdicts),
        ]
    )


def known(bench: Bench) -> str:
    """The whole document's answer does not depend on `--fast`."""
    cases, detector = Cases.read(bench, "checks"), cached(bench)
    results = (
        detector.analyze(r["pair"][1], known=r["pair"][0], fast=True).known
        for r in progress(cases.records)
    )
    ratios = np.array([result.log10_likelihood_ratio for result in results if result])
    figures = (cases.by_genre(measure, cases["same"], ratios).mean() for measure in (auc, cllr))
    return table(
        ["`--known`", "AUC", "Cllr"], [[f"`checks`: {len(ratios)}", *(f"{x:.3f}" for x in figures)]]
    )


def long_documents(bench: Bench) -> str:
    """Each document has one writer, and is judged at both lengths."""
    novels = sorted({read_text(path) for path in bench.corpus("pan14").glob("novels/*/*.txt")})
    collected = [
        "\n\n".join(writer.passages) for writer in read_genres([bench.corpus("genres") / "measure"])
    ]
    detector, rows = cached(bench), []
    for name, texts in (
        ("`pan14` novels", novels),
        ("A writer's separate texts, end to end", collected),
    ):
        long = [text for text in texts if len(text.split(" ")) >= LENGTHS[-1]]
        long = random.Random(0).sample(long, min(LONG, len(long)))
        cut = [[" ".join(text.split(" ")[:words]) for text in long] for words in LENGTHS]
        results = (_analyzed(detector, each, fast=fast) for fast in MODES.values() for each in cut)
        rows.append([name, len(long), *(sum(r.verdict == FOUND for r in each) for each in results)])
    return table(
        [
            "Found, with one writer",
            "Documents",
            *(f"{m}, {n:,} words" for m in MODES for n in LENGTHS),
        ],
        rows,
    )


def cached(bench: Bench) -> ChangeDetector:
    """The shipped segmenter, with the trunk's states kept on disk."""
    model = CachedModel(None, bench.space)
    return with_experts(model, Experts(everyday=assembly.segmenter(model)))


def _analyzed(detector: ChangeDetector, texts: Sequence[str], **options: Any) -> list[Analysis]:
    return list(progress(detector.analyze_many(texts, **options), total=len(texts), unit="doc"))


def _areas(cases: Cases, ratios: np.ndarray, other: str) -> np.ndarray:
    rows = np.isin(cases["kind"], ["guest", other])
    compared = replace(
        cases, records=[record for record, kept in zip(cases.records, rows, strict=True) if kept]
    )
    return compared.by_genre(auc, compared["kind"] == "guest", ratios[rows])


def _located(result: Analysis, span: Sequence[int]) -> bool:
    return any(
        overlaps(np.array([each.start, each.end]), np.array(span)) >= 0.5
        for each in result.passages[:1]
    )


def _spliced(bench: Bench, genres: Sequence[str], kind: str) -> Iterator[str]:
    """From the measure writers of the cases' genres, cut at paragraphs."""
    splicer = Splicer(
        [w for w in read_genres([bench.corpus("genres") / "measure"]) if w.genre in genres]
    )
    for name, genre in splicer.genres.items():
        rng = random.Random(f"{name} {kind}")
        hosts = [passage for passage in genre.passages if passage.count_words() >= 500]
        for host in rng.sample(hosts, min(SPLICED, len(hosts))):
            guest = splicer.guest(host, kind, rng)
            if kind == "half":
                runs = [
                    Run(place, excerpt(place, HOST_WORDS / 2, True, rng)) for place in (host, guest)
                ]
            else:
                passage = Run(guest, excerpt(guest, rng.randint(*GUEST_WORDS), True, rng))
                runs = inserted(
                    [Run(host, excerpt(host, HOST_WORDS, True, rng))], passage, True, rng
                )
            if splice := join(name, kind, runs, True):
                yield "".join(
                    ("\n\n" if opens else " ") + text
                    for text, opens in zip(splice.prose.sentences, splice.prose.opens, strict=True)
                )
