"""Measures the verifier on unseen writers, against strangers who share their topics."""

import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from benchmarks import baselines
from benchmarks.bench import Bench
from benchmarks.cases import Answer, Cases, reference, training_writers
from pan_eval.verification import auc, cllr
from styleseam import Verifier
from styleseam.formats.text import read_text
from train.card import table
from train.corpus.writers import Writer, read_writers
from train.plots import plot
from train.verifier import default_recipe

WORDS = {"pairs": (500, 500), "checks": (1500, 800)}
SHORT_WORDS = (50, 100, 200)
NEW_GENRES = ("essays", "papers")
FIGURES = ["AUC", "Cllr", "Worst genre's Cllr", "Strangers called the same", "… at over 10 to 1"]


def scores(bench: Bench) -> str:
    """Tabulates the verifier beside the baselines, and draws the ratios of the checks."""
    writers = training_writers(bench)
    verifier = _shipped(bench)
    delta = baselines.cosine_delta(writers)
    impostors = baselines.impostors(writers)
    tables = []
    for name, words in WORDS.items():
        cases = Cases.read(bench, name)
        of_these_genres = {genre: writers[genre] for genre in cases.genres}
        systems = {
            "styleseam": _answer(verifier),
            "styleseam, with a reference": _answer(verifier, writers),
            "Cosine Delta": baselines.calibrated(delta, of_these_genres, words),
            "Impostors": baselines.calibrated(impostors, of_these_genres, words),
        }
        by_system = {system: cases.answered(answer) for system, answer in systems.items()}
        rows = [
            [system, *_summary(cases, ratios), *_by_genre(cases, ratios)]
            for system, ratios in by_system.items()
        ]
        tables.append(table([f"`{name}`: {len(cases.records)}", *FIGURES, *cases.genres], rows))
        if name == "checks":
            _draw_tippett(bench.docs / "tippett.png", cases, by_system)
    return "\n\n".join([*tables, "![A Tippett plot of the checks](tippett.png)"])


def new_genres(bench: Bench) -> str:
    """Trains the shipped recipe again without two genres, and scores it on those.

    The texts are too long for the trunk to count, so its part is not trained.
    """
    writers = read_writers([bench.corpus("genres") / "train", bench.corpus("writers")])
    settings = default_recipe.Settings()
    comparator, _ = default_recipe.learn_style(writers.without(NEW_GENRES), settings, bench.space)
    verifier = Verifier(comparator, 0.0)
    variants = (
        ("`pairs`", "pairs", None),
        ("`checks`", "checks", None),
        ("`checks`, with a reference", "checks", training_writers(bench)),
    )
    rows = []
    for title, name, references in variants:
        cases = Cases.read(bench, name).only(NEW_GENRES)
        ratios = cases.answered(_answer(verifier, references))
        rows.append([title, *_by_genre(cases, ratios), _strangers_over(cases, ratios, 1)])
    header = ["AUC / Cllr, trained without these genres", *NEW_GENRES, "Strangers at over 10 to 1"]
    return table(header, rows)


def short_texts(bench: Bench) -> str:
    """Scores the verifier on the openings of the pairs' texts."""
    cases = Cases.read(bench, "pairs")
    answer = _answer(_shipped(bench))
    rows = []
    for words in SHORT_WORDS:
        records = []
        for record in cases.records:
            openings = [" ".join(text.split()[:words]) for text in record["pair"]]
            records.append(record | {"pair": openings})
        cut = Cases(records)
        rows.append([words, *_summary(cut, cut.answered(answer))])
    return table(["`pairs`, cut to so many words", *FIGURES], rows)


def classics(bench: Bench) -> str:
    """Scores the verifier on old texts, which are far from every training genre but fiction."""
    verifier = _shipped(bench)
    return f"{_novels(bench, verifier)}\n\n{_federalist(bench, verifier)}"


def _novels(bench: Bench, verifier: Verifier) -> str:
    folder = bench.corpus("pan14") / "novels"
    lines = read_text(folder / "truth.txt").splitlines()
    truth = dict(line.split() for line in lines if line.strip())
    problems = [
        (sorted((folder / name).glob("known*.txt")), folder / name / "unknown.txt")
        for name in truth
    ]
    ratios = [result.log10_likelihood_ratio for result in verifier.verify_many(problems)]
    same = [label == "Y" for label in truth.values()]
    row = ["novels", len(same), f"{auc(same, ratios):.3f}", f"{cllr(same, ratios):.3f}"]
    return table(["`pan14`", "Problems", "AUC", "Cllr"], [row])


def _federalist(bench: Bench, verifier: Verifier) -> str:
    folders = sorted((bench.corpus("federalist") / "known").iterdir())
    papers = {folder.name.capitalize(): sorted(folder.iterdir()) for folder in folders}
    groups: dict[str, list[tuple]] = {}
    for known, writer in itertools.permutations(papers, 2):
        if known == "Hamilton" or writer == "Jay":
            title = f"All of {known}'s, against each of {writer}'s"
            groups[title] = [(papers[known], paper) for paper in papers[writer]]
    with_jay = itertools.product(papers["Hamilton"], papers["Jay"])
    groups["One of Hamilton's, against one of Jay's"] = list(with_jay)
    groups["One of Hamilton's, against his next"] = list(itertools.pairwise(papers["Hamilton"]))
    rows = [[title, *_spread(verifier, pairs)] for title, pairs in groups.items()]
    header = ["`federalist`", "Pairs", "Called the same", "Median log10 ratio", "Highest"]
    return table(header, rows)


def _draw_tippett(path: Path, cases: Cases, by_system: Mapping[str, np.ndarray]) -> None:
    thresholds = np.linspace(-3, 3, 241)
    same = cases["same"]
    with plot(path, "log10 likelihood ratio", "Share of checks at or above it") as axes:
        for number, (system, ratios) in enumerate(by_system.items()):
            one_writer = (ratios[same, None] >= thresholds).mean(0)
            strangers = (ratios[~same, None] >= thresholds).mean(0)
            axes.plot(thresholds, one_writer, "-", color=f"C{number}", linewidth=1.2, label=system)
            axes.plot(thresholds, strangers, "--", color=f"C{number}", linewidth=1.2)
        title = "Solid: one writer. Dashed: strangers"
        axes.legend(title=title, fontsize=8, title_fontsize=8, loc="lower left")


def _shipped(bench: Bench) -> Verifier:
    return Verifier.load(device=bench.space.device.type, threads=bench.space.threads)


def _answer(verifier: Verifier, writers: Mapping[str, Sequence[Writer]] | None = None) -> Answer:
    """Returns the verifier's log10 ratios, with a reference from `writers` if they are given."""

    def answer(genre: str, pairs: list[Sequence[str]]) -> Sequence[float]:
        others = reference(writers[genre]) if writers else None
        sides = ((first, second) for first, second in pairs)
        results = verifier.verify_many(sides, reference=others)
        return [result.log10_likelihood_ratio for result in results]

    return answer


def _summary(cases: Cases, ratios: np.ndarray) -> list[str]:
    """Returns the cells under `FIGURES`."""
    areas = cases.by_genre(auc, cases["same"], ratios)
    costs = cases.by_genre(cllr, cases["same"], ratios)
    return [
        f"{areas.mean():.3f}",
        f"{costs.mean():.3f}",
        f"{costs.max():.2f}",
        _strangers_over(cases, ratios, 0),
        _strangers_over(cases, ratios, 1),
    ]


def _strangers_over(cases: Cases, ratios: np.ndarray, threshold: float) -> str:
    return f"{(ratios[~cases['same']] > threshold).mean():.1%}"


def _by_genre(cases: Cases, ratios: np.ndarray) -> list[str]:
    areas = cases.by_genre(auc, cases["same"], ratios)
    costs = cases.by_genre(cllr, cases["same"], ratios)
    return [f"{area:.2f} / {cost:.2f}" for area, cost in zip(areas, costs, strict=True)]


def _spread(verifier: Verifier, pairs: Sequence[tuple]) -> list[object]:
    ratios = np.array([result.log10_likelihood_ratio for result in verifier.verify_many(pairs)])
    return [len(ratios), (ratios > 0).sum(), f"{np.median(ratios):+z.2f}", f"{ratios.max():+z.2f}"]
