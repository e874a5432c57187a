"""What each part of an expert is worth, on the hard level, where the parts matter most."""

from collections.abc import Callable
from dataclasses import replace

import torch

from benchmarks.bench import Bench
from pan_eval.measures import confusion, f1_macro
from styleseam import model_folder
from styleseam.changes.ensemble import Expert
from styleseam.changes.head import Head
from train.card import table
from train.changes import experts
from train.changes.calibration import calibrate
from train.changes.data import Document, Splits, read_splits
from train.changes.default_recipe import Run, Settings
from train.changes.examples import Example, labels, new_head

EPOCHS = 2
Opinions = Callable[[list[Example]], list[torch.Tensor]]


def parts(bench: Bench) -> str:
    """Every row is calibrated on the held-out problems, as the shipped expert is, and scored on validation too."""
    whole = read_splits(bench.corpus("pan25"), [], limit=None, extra_limit=None)
    splits = Splits(*(_hard(part) for part in (whole.fit, whole.held_out, whole.validation)))
    run = Run(splits, Settings(start=model_folder.SHIPPED / "changes"), bench.space)
    fit, tests = run.examples(splits.fit), [run.held_out, run.examples(splits.validation)]
    expert, cache = run.ensemble.expert("hard").eval(), bench.space.states(run.backbone, run.adaptations)

    heads = [head for head in expert.heads if isinstance(head, Head)]

    def alone(name: str, *, seed: int = 0, counted: bool = True, recurrent: bool = True) -> Opinions:
        def prepare(examples: list[Example]) -> list[Example]:
            return [replace(e, reading=replace(e.reading, counted=e.reading.counted * counted)) for e in examples]

        start = new_head(run.ensemble.reader, fit, seed, recurrent=recurrent).to(bench.space.device)
        schedule = run.schedule(EPOCHS, seed)
        head = experts.fit_head(start, prepare(fit), prepare(tests[0]), schedule, run.checkpoint(name, schedule))
        return lambda examples: [experts.head_logits(head, prepare(examples))]

    def trunk_heads(examples: list[Example]) -> list[torch.Tensor]:
        return [torch.stack([experts.head_logits(head, examples) for head in heads]).mean(0)]

    def adapted(examples: list[Example]) -> list[torch.Tensor]:
        assert expert.adapted
        states = map(torch.from_numpy, cache.adapted("hard", [example.windows for example in examples]))
        return [
            experts.head_logits(
                expert.adapted, [replace(e, reading=replace(e.reading, units=next(states))) for e in examples]
            )
        ]

    variants: dict[str, Opinions] = {
        f"One head from scratch, {EPOCHS} epochs": alone("head"),
        "… with another seed": alone("seed", seed=1),
        "… without the counted features": alone("uncounted", counted=False),
        "… without the GRU": alone("flat", recurrent=False),
        "One shipped head, started on all levels": lambda x: [experts.head_logits(heads[0], x)],
        f"The {len(heads)} shipped heads, averaged": trunk_heads,
    }
    if expert.adapted:
        variants["The adapted top layers and their head"] = adapted
        variants["Both, as shipped"] = lambda examples: trunk_heads(examples) + adapted(examples)
    rows = [[name, *_scores(expert, opinions, tests)] for name, opinions in variants.items()]
    return table(["F1-macro on `pan25` hard", "Held out", "Validation"], rows)


def _hard(documents: list[Document]) -> list[Document]:
    return [document for document in documents if document.level == "hard"]


def _scores(expert: Expert, opinions: Opinions, tests: list[list[Example]]) -> list[str]:
    tables = []
    for examples in tests:
        first, *more = opinions(examples)
        tables.append(torch.stack([first, more[0] if more else 0 * first, torch.ones_like(first)], dim=1))
    calibrate(expert, tables[0], labels(tests[0]), torch.zeros(len(tables[0])))
    decisions = [each @ expert.blend[0] > expert.thresholds[0] for each in tables]
    return [f"{f1_macro(confusion(labels(x), said)):.3f}" for x, said in zip(tests, decisions, strict=True)]
