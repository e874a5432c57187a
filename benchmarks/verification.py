"""How well the shipped verifier does on authors that it has never seen."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.bench import Bench
from pan_eval.measures import confusion, f1_macro
from pan_eval.verification import auc, cllr
from styleseam.formats.pairs import read_labelled
from styleseam.formats.text import read_text
from styleseam.stylometry import habits
from styleseam.verification.profiles import VECTORS, total
from train.card import table
from train.plots import plot
from train.verifier.default_recipe import Base, fusion_pairs, reopen
from train.verifier.fusing import Measured, measure, read_profiles
from train.verifier.reference import learn_families
from train.verifier.samples import cut_all, pair_up
from train.writers import load_writers

LENGTHS = {20: 3, 50: 2, 200: 2, 1000: 2}  # words: samples from each writer who has that many


def scores(bench: Bench) -> str:
    """The shipped style vector, with the fusion fitted again for each row, on the pairs that training fits it on."""
    shipped, space = reopen(None, bench.space), bench.space
    writers, mask = load_writers(bench.corpus("writers"))
    tags = learn_families(writers.fit, [habits.TAGS], mask)[1]
    profiler = replace(shipped.profiler, families={**shipped.profiler.families, **tags})
    base = Base(shipped.encoder, profiler, fusion_pairs(profiler, shipped.encoder, writers.fusion, mask, space))
    labelled = base.measure_labelled(read_labelled(bench.corpus("ling582") / "train.csv"), space)
    unseen = {}
    for length, count in LENGTHS.items():
        samples = cut_all(writers.test, {length: count}, mask)
        profiles = read_profiles(profiler, base.encoder, [sample.text for sample in samples], space)
        unseen[length] = measure(profiler, profiles, pair_up(samples, like_subject=False, negatives=10))
    variants = {
        "Hybrid, as shipped": [habits.TAGS],
        "Transformer alone": [name for name in profiler.measures if name not in VECTORS],
        "Stylometry alone": [*VECTORS, habits.TAGS],
        "Hybrid with part-of-speech n-grams": [],
    }
    rows = []
    with plot(bench.docs / "auc-against-length.png", "Words in each text", "AUC") as axes:
        for (name, without), marker in zip(variants.items(), "os^x", strict=True):
            ratios, decisions = base.cross_validate(labelled, without=without)
            blind = auc(labelled.same, labelled.ratios(base.fuse(None, without=without)[0]))
            fusion = base.fuse(labelled, without=without)[0]
            areas = [auc(pairs.same, pairs.ratios(fusion)) for pairs in unseen.values()]
            figures = [auc(labelled.same, ratios), f1_macro(confusion(labelled.same, decisions)), blind, *areas]
            rows.append([name, *(f"{figure:.3f}" for figure in figures)])
            axes.semilogx(list(LENGTHS), areas, marker=marker, label=name)
        axes.set_xticks(list(LENGTHS), list(LENGTHS))
        axes.legend()
    assert shipped.fusion
    served = [replace(pairs, likeness=pairs.likeness[:, :-1]) for pairs in unseen.values()]  # less the tags
    costs = [f"{cllr(pairs.same, pairs.ratios(shipped.fusion)):.3f}" for pairs in served]
    counts = [f"{pairs.same.sum():,} / {(~pairs.same).sum():,}" for pairs in served]
    header = ["AUC", "`ling582`, 5-fold", "… F1-macro", "`ling582`, never fitted on", *(f"{n} words" for n in LENGTHS)]
    calibration = table(
        ["Words in each text", *map(str, LENGTHS)], [["Cllr", *costs], ["Pairs, same / different", *counts]]
    )
    return f"{table(header, rows)}\n\n{calibration}\n\n![AUC against length](auc-against-length.png)"


def pan14(bench: Bench) -> str:
    base = reopen(None, bench.space)
    assert base.fusion
    rows = []
    for genre in ("essays", "novels"):
        pairs = _pan14_pairs(base, bench.corpus("pan14") / genre, bench)
        ratios, delta = pairs.ratios(base.fusion), pairs.likeness[:, base.profiler.measures.index("function words")]
        figures = (auc(pairs.same, ratios), auc(pairs.same, delta), cllr(pairs.same, ratios))
        rows.append([genre, len(ratios), *(f"{figure:.3f}" for figure in figures)])
    return table(["`pan14`", "Problems", "AUC", "AUC of Cosine Delta alone", "Cllr"], rows)


def _pan14_pairs(base: Base, folder: Path, bench: Bench) -> Measured:
    truth = dict(line.split() for line in read_text(folder / "truth.txt").splitlines() if line.strip())
    sides = [
        sorted({read_text(path) for path in (folder / name).glob(pattern)})
        for name in truth
        for pattern in ("known*.txt", "unknown.txt")
    ]
    texts = sorted({text for side in sides for text in side})
    profiles = dict(zip(texts, read_profiles(base.profiler, base.encoder, texts, bench.space), strict=True))
    summed = [total(profiles[text] for text in side) for side in sides]
    same = np.array(list(truth.values())) == "Y"
    return measure(base.profiler, summed, [(2 * i, 2 * i + 1, bool(each)) for i, each in enumerate(same)])
