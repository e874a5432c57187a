"""How well the verifier does on writers whom it has never seen, against strangers who share their topics."""

import itertools
from collections.abc import Mapping, Sequence

import numpy as np

from benchmarks import baselines
from benchmarks.baselines import Answer
from benchmarks.bench import Bench
from benchmarks.cases import Cases, reference, training_writers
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
OURS, REFERENCED = "styleseam", "styleseam, with a reference"
FIGURES = ["AUC", "Cllr", "Worst genre's Cllr", "Strangers called the same", "… at over 10 to 1"]


def scores(bench: Bench) -> str:
    writers = training_writers(bench)
    verifier = _shipped(bench)
    delta, tables, ratios = baselines.cosine_delta(writers), [], {}
    for name, words in WORDS.items():
        cases = Cases.read(bench, name)
        own = {genre: writers[genre] for genre in cases.genres}
        systems = {
            OURS: _answer(verifier),
            REFERENCED: _answer(verifier, writers),
            "Cosine Delta": baselines.calibrated(delta, own, words),
            "Impostors": baselines.calibrated(baselines.impostors(writers), own, words),
        }
        ratios = {system: cases.answered(answer) for system, answer in systems.items()}
        rows = [
            [system, *_summary(cases, each), *_by_genre(cases, each)]
            for system, each in ratios.items()
        ]
        tables.append(table([f"`{name}`: {len(cases.records)}", *FIGURES, *cases.genres], rows))
    with plot(
        bench.docs / "tippett.png", "log10 likelihood ratio", "Share of checks at or above it"
    ) as axes:
        at = np.linspace(-3, 3, 241)
        for number, (system, each) in enumerate(ratios.items()):
            for same, line in ((True, "-"), (False, "--")):
                above = (each[cases["same"] == same, None] >= at).mean(0)
                axes.plot(
                    at,
                    above,
                    line,
                    color=f"C{number}",
                    linewidth=1.2,
                    label=system if same else None,
                )
        axes.legend(
            title="Solid: one writer. Dashed: strangers",
            fontsize=8,
            title_fontsize=8,
            loc="lower left",
        )
    return "\n\n".join([*tables, "![A Tippett plot of the checks](tippett.png)"])


def new_genres(bench: Bench) -> str:
    """Trains the shipped recipe again, without two genres. These texts are too long for the trunk to count."""
    writers, rows = training_writers(bench), []
    parts = read_writers([bench.corpus("genres") / "train", bench.corpus("writers")]).without(
        NEW_GENRES
    )
    blind = Verifier(
        default_recipe.learn_style(parts, default_recipe.Settings(), bench.space)[0], 0.0
    )
    for name, given in (("pairs", None), ("checks", None), ("checks", writers)):
        cases = Cases.read(bench, name).only(NEW_GENRES)
        ratios = cases.answered(_answer(blind, given))
        rows.append(
            [
                f"`{name}`{', with a reference' * bool(given)}",
                *_by_genre(cases, ratios),
                _summary(cases, ratios)[-1],
            ]
        )
    return table(
        ["AUC / Cllr, trained without these genres", *NEW_GENRES, "Strangers at over 10 to 1"], rows
    )


def short_texts(bench: Bench) -> str:
    cases, answer, rows = Cases.read(bench, "pairs"), _answer(_shipped(bench)), []
    for words in SHORT_WORDS:
        cut = Cases(
            [
                r | {"pair": [" ".join(text.split()[:words]) for text in r["pair"]]}
                for r in cases.records
            ]
        )
        rows.append([words, *_summary(cut, cut.answered(answer))])
    return table(["`pairs`, cut to so many words", *FIGURES], rows)


def classics(bench: Bench) -> str:
    """Far from every training genre but fiction."""
    verifier, novels, papers = (
        _shipped(bench),
        bench.corpus("pan14") / "novels",
        bench.corpus("federalist"),
    )
    truth = dict(
        line.split() for line in read_text(novels / "truth.txt").splitlines() if line.strip()
    )
    problems = (
        (sorted((novels / name).glob("known*.txt")), novels / name / "unknown.txt")
        for name in truth
    )
    ratios, same = (
        [r.log10_likelihood_ratio for r in verifier.verify_many(problems)],
        [*map("Y".__eq__, truth.values())],
    )
    pan14 = table(
        ["`pan14`", "Problems", "AUC", "Cllr"],
        [["novels", len(same), f"{auc(same, ratios):.3f}", f"{cllr(same, ratios):.3f}"]],
    )
    own = {
        path.name.capitalize(): sorted(path.iterdir())
        for path in sorted((papers / "known").iterdir())
    }
    rows = []
    for known, writer in itertools.permutations(own, 2):
        if known == "Hamilton" or writer == "Jay":
            rows.append(
                [
                    f"All of {known}'s, against each of {writer}'s",
                    *_spread(verifier, [(own[known], p) for p in own[writer]]),
                ]
            )
    rows.append(
        [
            "One of Hamilton's, against one of Jay's",
            *_spread(verifier, [*itertools.product(own["Hamilton"], own["Jay"])]),
        ]
    )
    rows.append(
        [
            "One of Hamilton's, against his next",
            *_spread(verifier, [*itertools.pairwise(own["Hamilton"])]),
        ]
    )
    header = ["`federalist`", "Pairs", "Called the same", "Median log10 ratio", "Highest"]
    return f"{pan14}\n\n{table(header, rows)}"


def _shipped(bench: Bench) -> Verifier:
    return Verifier.load(device=bench.space.device.type, threads=bench.space.threads)


def _answer(verifier: Verifier, writers: Mapping[str, Sequence[Writer]] | None = None) -> Answer:
    def answer(genre: str, pairs: list[Sequence[str]]) -> Sequence[float]:
        results = verifier.verify_many(
            ((a, b) for a, b in pairs), reference=reference(writers[genre]) if writers else None
        )
        return [result.log10_likelihood_ratio for result in results]

    return answer


def _summary(cases: Cases, ratios: np.ndarray) -> list[str]:
    areas, costs = (cases.by_genre(measure, cases["same"], ratios) for measure in (auc, cllr))
    strangers = [f"{(ratios[~cases['same']] > least).mean():.1%}" for least in (0, 1)]
    return [f"{areas.mean():.3f}", f"{costs.mean():.3f}", f"{costs.max():.2f}", *strangers]


def _by_genre(cases: Cases, ratios: np.ndarray) -> list[str]:
    figures = (cases.by_genre(measure, cases["same"], ratios) for measure in (auc, cllr))
    return [f"{area:.2f} / {cost:.2f}" for area, cost in zip(*figures, strict=True)]


def _spread(verifier: Verifier, pairs: Sequence[tuple]) -> list[object]:
    ratios = np.array([result.log10_likelihood_ratio for result in verifier.verify_many(pairs)])
    return [len(ratios), (ratios > 0).sum(), f"{np.median(ratios):+.2f}", f"{ratios.max():+.2f}"]
