"""The papers' own recipes, at a size that a CPU can train."""

from dataclasses import replace

import numpy as np
from sklearn.model_selection import train_test_split

from benchmarks.bench import Bench
from pan_eval.measures import confusion, f1_macro
from pan_eval.verification import auc
from styleseam import ChangeDetector, Verifier
from styleseam.formats.layout import LEVELS
from styleseam.formats.pairs import read_labelled
from styleseam.model import weights
from train import parts
from train.card import table
from train.changes import baselines, paper_recipe, scoring
from train.corpus.problems import read_splits
from train.verifier import paper_recipe as report_recipe

SMALL = "google/bert_uncased_L-2_H-128_A-2"
PROBLEMS = 300  # a level
CHANGES = paper_recipe.Settings(
    backbone=SMALL, epochs=2, batch_size=32, max_tokens=64, gate_epochs=2
)


def changes(bench: Bench) -> str:
    splits = read_splits(bench.corpus("pan25"), [], limit=PROBLEMS, extra_limit=None)
    groups = list(scoring.groups(splits.validation).values())
    rows = baselines.scores(splits, CHANGES, bench.space)

    def scores(*, known: bool) -> list[float]:
        detector = ChangeDetector.load(bench.space.output, device=bench.space.device.type)
        return [
            scoring.f1(g, scoring.answers(detector, g, g[0].level if known else None)).f1
            for g in groups
        ]

    def train(settings: paper_recipe.Settings) -> None:
        trained = paper_recipe.train(splits, settings, bench.space)
        parts.save_weights(bench.space, {weights.CHANGES: trained})

    train(replace(CHANGES, augment=False))
    rows["Experts, level known"] = scores(known=True)
    rows["Gated, without augmentation"] = scores(known=False)
    train(CHANGES)
    rows["Gated, with augmentation"] = scores(known=False)
    setting = (
        f"`{SMALL}`, the first {PROBLEMS} training and validation problems of each level, {CHANGES.epochs} epochs, "
        f"batches of {CHANGES.batch_size}, {CHANGES.max_tokens} tokens a pair, and the paper's learning rate."
    )
    return f"{setting}\n\n" + table(
        ["F1-macro", *LEVELS], ([n, *(f"{x:.3f}" for x in r)] for n, r in rows.items())
    )


def verifier(bench: Bench) -> str:
    pairs = read_labelled(bench.corpus("ling582") / "train.csv")
    fit, test = train_test_split(
        pairs, test_size=0.25, stratify=[same for _, same in pairs], random_state=0
    )
    truth, plain = (
        [same for _, same in test],
        report_recipe.Settings(backbone=SMALL, max_tokens=256),
    )
    rows = []
    for name, settings in {
        "As reported": plain,
        "Class weights, focal loss and a rate of 3e-4": replace(
            plain, class_weights=True, focal_gamma=2, learning_rate=3e-4
        ),
    }.items():
        trained = report_recipe.train(fit, settings, bench.space)
        parts.save_weights(bench.space, {weights.VERIFICATION: trained})
        model = Verifier.load(bench.space.output, device=bench.space.device.type)
        results = list(model.verify_many((pair.texts for pair, _ in test), prior=None))
        said = np.array([result.same for result in results])
        area = auc(truth, [result.probability for result in results])
        rows.append(
            [name, f"{area:.3f}", f"{f1_macro(confusion(truth, said)):.3f}", f"{said.mean():.0%}"]
        )
    setting = (
        f"`{SMALL}`, trained on {len(fit)} `ling582` pairs and scored on the other {len(test)}."
    )
    return f"{setting}\n\n" + table(["Recipe", "AUC", "F1-macro", 'Answers "same"'], rows)
