"""What each part of an expert is worth, on the hard level, where the parts matter most."""

import functools
from collections.abc import Callable
from dataclasses import replace

import torch

from benchmarks.bench import Bench
from pan_eval.measures import confusion, f1_macro
from styleseam.changes.ensemble import Expert
from styleseam.changes.features import HeadInput, PairReader
from styleseam.changes.head import Head
from styleseam.model.loader import Model
from styleseam.model.weights import CHANGES
from styleseam.trunk.backbone import SENTENCE_ENCODER, pin
from train.card import table
from train.changes import experts
from train.changes.calibration import calibrate
from train.changes.default_recipe import Settings, Training
from train.changes.examples import Example, fit_reader, labels, new_head
from train.corpus.problems import Problem, Splits, read_splits

EPOCHS = 3
Logits = Callable[[list[Example]], torch.Tensor]


def parts(bench: Bench) -> str:
    """Tabulates heads that each lack one thing, beside the shipped ones.

    Every row is calibrated on the held-out problems, as the shipped expert is, and is scored on
    the validation problems too.
    """
    splits = _hard_splits(bench)
    model = Model.load()
    shipped = model.part(CHANGES)
    run = Training(splits, Settings(adapt_epochs=0), bench.space, model.backbone(shipped), shipped)
    training = run.examples(splits.fit)
    tests = [run.held_out, run.examples(splits.validation)]
    expert = run.ensemble.expert("hard").eval()
    heads = [head for head in expert.heads if isinstance(head, Head)]

    def new_variant(
        name: str,
        *,
        seed: int = 0,
        ablate: Callable[[HeadInput], HeadInput] = replace,
        recurrent: bool = True,
    ) -> Logits:
        """Trains one head on what `ablate` leaves of its input."""

        def ablated(examples: list[Example]) -> list[Example]:
            return [replace(example, reading=ablate(example.reading)) for example in examples]

        start = new_head(run.ensemble.reader, training, seed, recurrent=recurrent)
        start = start.to(bench.space.device)
        schedule = run.schedule(EPOCHS, seed)
        checkpoint = run.checkpoint(name, schedule)
        head = experts.fit_head(start, ablated(training), ablated(tests[0]), schedule, checkpoint)
        return lambda examples: experts.head_logits(head, ablated(examples))

    def one_shipped(examples: list[Example]) -> torch.Tensor:
        return experts.head_logits(heads[0], examples)

    def all_shipped(examples: list[Example]) -> torch.Tensor:
        return torch.stack([experts.head_logits(head, examples) for head in heads]).mean(0)

    variants: dict[str, Logits] = {
        f"One head, on this level and edition alone for {EPOCHS} epochs": new_variant("head"),
        "… with another seed": new_variant("seed", seed=1),
        "… without the trunk's attention": new_variant("inattentive", ablate=_without_attention),
        "… without the boundary's counted features": new_variant("uncounted", ablate=_uncounted),
        "… without the GRU": new_variant("flat", recurrent=False),
        "One shipped head, which learned from all levels and editions": one_shipped,
        f"The {len(heads)} shipped heads": all_shipped,
    }
    rows = [[name, *_scores(expert, logits, tests)] for name, logits in variants.items()]
    return table(["F1-macro on `pan25` hard", "Held out", "Validation"], rows)


def small_trunk(bench: Bench) -> str:
    """Tabulates the first two rows of `parts`, with the sentence encoder as the trunk."""
    splits = _hard_splits(bench)
    backbone = pin(SENTENCE_ENCODER, top=0).whole()
    run = Training(splits, Settings(adapt_epochs=0), bench.space, backbone, None)
    assert isinstance(run.ensemble.reader, PairReader)
    fit_reader(run.ensemble.reader, splits.fit, run.cache)
    training = run.examples(splits.fit)
    tests = [run.held_out, run.examples(splits.validation)]
    rows = []
    for seed, name in enumerate(
        ("One head on MiniLM, trained in the same way", "… with another seed")
    ):
        start = new_head(run.ensemble.reader, training, seed).to(bench.space.device)
        schedule = run.schedule(EPOCHS, seed)
        checkpoint = run.checkpoint(f"small-trunk-{seed}", schedule)
        head = experts.fit_head(start, training, tests[0], schedule, checkpoint)
        logits = functools.partial(experts.head_logits, head)
        rows.append([name, *_scores(run.ensemble.expert("hard"), logits, tests)])
    return table(["F1-macro on `pan25` hard", "Held out", "Validation"], rows)


def _hard_splits(bench: Bench) -> Splits:
    """Returns PAN 2025's hard problems, split as they were for the shipped model."""
    extras = [bench.corpus("pan24"), bench.corpus("pan23")]
    whole = read_splits(bench.corpus("pan25"), extras, limit=None, extra_limit=None)

    def hard(problems: list[Problem]) -> list[Problem]:
        own_edition = [problem for problem in problems if problem.corpus == "pan25"]
        return [problem for problem in own_edition if problem.level == "hard"]

    return Splits(hard(whole.fit), hard(whole.held_out), hard(whole.validation))


def _without_attention(reading: HeadInput) -> HeadInput:
    if not reading.pairs:
        return reading
    return replace(reading, pairs=replace(reading.pairs, attention=0 * reading.pairs.attention))


def _uncounted(reading: HeadInput) -> HeadInput:
    return replace(reading, counted=0 * reading.counted)


def _scores(expert: Expert, logits: Logits, tests: list[list[Example]]) -> list[str]:
    """Calibrates `expert` on the first set of examples, and returns its F1-macro on each."""
    opinions = [_opinions(logits(examples)) for examples in tests]
    calibrate(expert, opinions[0], labels(tests[0]), torch.zeros(len(opinions[0])))
    cells = []
    for examples, opinion in zip(tests, opinions, strict=True):
        decisions = opinion @ expert.blend[0] > expert.thresholds[0]
        cells.append(f"{f1_macro(confusion(labels(examples), decisions)):.3f}")
    return cells


def _opinions(logits: torch.Tensor) -> torch.Tensor:
    """Returns what an expert blends: the heads' logit, no adapted head's, and a constant."""
    return torch.stack([logits, 0 * logits, torch.ones_like(logits)], dim=1)
