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
PROBLEMS = 300  # of each level
CHANGES = paper_recipe.Settings(
    backbone=SMALL, epochs=2, batch_size=32, max_tokens=64, gate_epochs=2
)


def changes(bench: Bench) -> str:
    """Tabulates the paper's change detector beside its baselines."""
    splits = read_splits(bench.corpus("pan25"), [], limit=PROBLEMS, extra_limit=None)
    groups = list(scoring.groups(splits.validation).values())
    rows = baselines.scores(splits, CHANGES, bench.space)

    def scores(*, known: bool) -> list[float]:
        detector = ChangeDetector.load(bench.space.output, device=bench.space.device.type)
        f1 = []
        for problems in groups:
            level = problems[0].level if known else None
            f1.append(scoring.f1(problems, scoring.answers(detector, problems, level)).f1)
        return f1

    def train(settings: paper_recipe.Settings) -> None:
        trained = paper_recipe.train(splits, settings, bench.space)
        parts.save_weights(bench.space, {weights.CHANGES: trained})

    train(replace(CHANGES, augment=False))
    rows["Experts, level known"] = scores(known=True)
    rows["Gated, without augmentation"] = scores(known=False)
    train(CHANGES)
    rows["Gated, with augmentation"] = scores(known=False)
    setting = (
        f"`{SMALL}`, the first {PROBLEMS} training and validation problems of each level, "
        f"{CHANGES.epochs} epochs, batches of {CHANGES.batch_size}, {CHANGES.max_tokens} tokens "
        "a pair, and the paper's learning rate."
    )
    cells = [[name, *(f"{f1:.3f}" for f1 in by_level)] for name, by_level in rows.items()]
    return f"{setting}\n\n{table(['F1-macro', *LEVELS], cells)}"


def verifier(bench: Bench) -> str:
    """Tabulates the report's verifier, as reported and with the changes that it proposes."""
    pairs = read_labelled(bench.corpus("ling582") / "train.csv")
    labels = [same for _, same in pairs]
    training, test = train_test_split(pairs, test_size=0.25, stratify=labels, random_state=0)
    truth = [same for _, same in test]
    reported = report_recipe.Settings(backbone=SMALL, max_tokens=256)
    proposed = replace(reported, class_weights=True, focal_gamma=2, learning_rate=3e-4)
    recipes = {"As reported": reported, "Class weights, focal loss and a rate of 3e-4": proposed}
    rows = []
    for name, settings in recipes.items():
        trained = report_recipe.train(training, settings, bench.space)
        parts.save_weights(bench.space, {weights.VERIFICATION: trained})
        model = Verifier.load(bench.space.output, device=bench.space.device.type)
        results = list(model.verify_many((pair.texts for pair, _ in test), prior=None))
        decisions = np.array([result.same for result in results])
        area = auc(truth, [result.probability for result in results])
        f1 = f1_macro(confusion(truth, decisions))
        rows.append([name, f"{area:.3f}", f"{f1:.3f}", f"{decisions.mean():.0%}"])
    setting = (
        f"`{SMALL}`, trained on {len(training)} `ling582` pairs and scored on the other "
        f"{len(test)}."
    )
    header = ["Recipe", "AUC", "F1-macro", 'Answers "same"']
    return f"{setting}\n\n{table(header, rows)}"
