"""What each part of an expert is worth, on the hard level, where the parts matter most."""

from collections.abc import Callable
from dataclasses import replace

import torch

from benchmarks.bench import Bench
from pan_eval.measures import confusion, f1_macro
from styleseam.changes.ensemble import Expert
from styleseam.changes.features import Reading
from styleseam.changes.head import Head
from styleseam.model.loader import Model
from styleseam.model.weights import CHANGES
from train.card import table
from train.changes import experts
from train.changes.calibration import calibrate
from train.changes.default_recipe import Run, Settings
from train.changes.examples import Example, labels, new_head
from train.corpus.problems import Splits, read_splits

EPOCHS = 3
Logits = Callable[[list[Example]], torch.Tensor]


def parts(bench: Bench) -> str:
    """Every row is calibrated on the held-out problems, as the shipped expert is, and scored on validation too."""
    extras = [bench.corpus("pan24"), bench.corpus("pan23")]
    whole = read_splits(bench.corpus("pan25"), extras, limit=None, extra_limit=None)
    splits = Splits(
        *(
            [d for d in part if (d.corpus, d.level) == ("pan25", "hard")]
            for part in vars(whole).values()
        )
    )
    model = Model.load()
    shipped = model.part(CHANGES)
    run = Run(splits, Settings(adapt_epochs=0), bench.space, model.backbone(shipped), shipped)
    fit, tests = run.examples(splits.fit), [run.held_out, run.examples(splits.validation)]
    expert = run.ensemble.expert("hard").eval()
    heads = [head for head in expert.heads if isinstance(head, Head)]

    def alone(
        name: str,
        *,
        seed: int = 0,
        cut: Callable[[Reading], Reading] = replace,
        recurrent: bool = True,
    ) -> Logits:
        def prepare(examples: list[Example]) -> list[Example]:
            return [replace(e, reading=cut(e.reading)) for e in examples]

        start = new_head(run.ensemble.reader, fit, seed, recurrent=recurrent).to(bench.space.device)
        schedule = run.schedule(EPOCHS, seed)
        head = experts.fit_head(
            start, prepare(fit), prepare(tests[0]), schedule, run.checkpoint(name, schedule)
        )
        return lambda examples: experts.head_logits(head, prepare(examples))

    variants: dict[str, Logits] = {
        f"One head, on this level and edition alone for {EPOCHS} epochs": alone("head"),
        "… with another seed": alone("seed", seed=1),
        "… without the trunk's attention": alone("inattentive", cut=_inattentive),
        "… without the boundary's counted features": alone(
            "uncounted", cut=lambda x: replace(x, counted=0 * x.counted)
        ),
        "… without the GRU": alone("flat", recurrent=False),
        "One shipped head, which learned from all levels and editions": lambda x: (
            experts.head_logits(heads[0], x)
        ),
        f"The {len(heads)} shipped heads": lambda x: torch.stack(
            [experts.head_logits(h, x) for h in heads]
        ).mean(0),
    }
    rows = [[name, *_scores(expert, logits, tests)] for name, logits in variants.items()]
    return table(["F1-macro on `pan25` hard", "Held out", "Validation"], rows)


def _inattentive(reading: Reading) -> Reading:
    return replace(
        reading,
        pairs=reading.pairs and replace(reading.pairs, attention=0 * reading.pairs.attention),
    )


def _scores(expert: Expert, logits: Logits, tests: list[list[Example]]) -> list[str]:
    tables = [torch.stack([x, 0 * x, torch.ones_like(x)], dim=1) for x in map(logits, tests)]
    calibrate(expert, tables[0], labels(tests[0]), torch.zeros(len(tables[0])))
    decisions = [each @ expert.blend[0] > expert.thresholds[0] for each in tables]
    return [
        f"{f1_macro(confusion(labels(x), said)):.3f}"
        for x, said in zip(tests, decisions, strict=True)
    ]
