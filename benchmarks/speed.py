"""Time and peak memory of whole processes."""

import shutil
from pathlib import Path

import numpy as np

from benchmarks.bench import Bench, Usage, styleseam, timed
from pan_eval.changes import evaluate
from styleseam.changes.gate import Gate
from styleseam.formats import layout
from styleseam.model.folder import save
from styleseam.model.weights import CHANGES, Weights
from styleseam.trunk.backbone import Backbone
from styleseam.trunk.pair_encoder import PairEncoder
from train.card import table
from train.plots import plot

SAMPLE = 40  # problems a level
PAPERS_EXPERTS = (
    0.96,
    0.82,
    0.82,
)  # as the paper reports them, on all 900 validation problems a level


def validation(bench: Bench) -> str:
    source, out = bench.corpus("pan25"), bench.space.output
    _predict(bench, _sample(bench, "warm", 1, nested=True))  # builds the int8 graphs
    arguments = ["-i", source, "--split", "validation", "-o", out / "all", *bench.where]
    usage = timed("-m", "benchmarks.encoder_share", "predict", *arguments)
    scores = [
        score
        for score in evaluate(out / "all", source, split="validation").levels.values()
        if score
    ]
    row = [
        sum(score.documents for score in scores),
        " / ".join(f"{score.f1:.3f}" for score in scores),
        *_cells(usage),
        f"{float(usage.stdout):.0%}",
    ]
    return table(
        ["`pan25` problems", "F1-macro", "Seconds", "Peak MB", "Encoder's share of CPU time"], [row]
    )


def side_by_side(bench: Bench) -> str:
    """With the level known, the paper's system is one cross-encoder; gated, it is all three."""
    paper = ["--model", _untrained_paper_model(bench.space.output / "paper")]
    known, flat = (
        _sample(bench, "known", SAMPLE, nested=True),
        _sample(bench, "flat", SAMPLE, nested=False),
    )
    for name in ("start/hard", "start-flat"):
        (bench.space.output / name).mkdir(parents=True)
        (bench.space.output / name / "problem-1.txt").write_text("One.\nTwo.", encoding="utf-8")
    start, start_flat = bench.space.output / "start", bench.space.output / "start-flat"
    _predict(bench, _sample(bench, "warm", 1, nested=True))
    systems = {
        "styleseam, level known": (known, start, []),
        "styleseam, gated": (flat, start_flat, []),
        "One fp32 cross-encoder": (known, start, paper),
        "The paper's three": (flat, start_flat, paper),
    }
    usages, starts, f1 = {}, {}, {}
    for name, (source, least, options) in systems.items():
        starts[name] = _predict(bench, least, *options).seconds
        usages[name] = _predict(bench, source, *options)
        levels = evaluate(bench.space.output / "answers", source).levels.values()
        f1[name] = (
            np.mean([score.f1 for score in levels if score])
            if not options
            else np.mean(PAPERS_EXPERTS)
        )
    work = {name: usages[name].seconds - starts[name] for name in systems}
    rows = [
        [
            name,
            *_cells(usage),
            f"{starts[name]:.1f}",
            *(
                f"{usages[o].seconds / usage.seconds:.1f}× ({work[o] / work[name]:.1f}×)"
                for o in list(systems)[2:]
            ),
        ]
        for name, usage in usages.items()
    ]
    with plot(
        bench.docs / "f1-against-time.png", f"Seconds for {3 * SAMPLE} problems", "F1-macro"
    ) as axes:
        for (name, usage), marker in zip(usages.items(), "osD^", strict=True):
            label = name if name.startswith("styleseam") else f"{name} (F1 from the paper)"
            axes.semilogx(usage.seconds, f1[name], marker, markersize=9, label=label)
        axes.set_ylim(0.8, 0.95)
        axes.legend()
    header = [
        f"{3 * SAMPLE} problems",
        "Seconds",
        "Peak MB",
        "Start-up",
        "Against one",
        "Against three",
    ]
    return table(header, rows) + "\n\n![F1-macro against time](f1-against-time.png)"


def pairs(bench: Bench) -> str:
    labels = bench.space.output / "labels.csv"
    # This builds the int8 graphs. The texts differ, because a copy would be set aside unread.
    files = [bench.space.output / "a.txt", bench.space.output / "b.txt"]
    files[0].write_text("It rained all day, and the boats stayed in. " * 5, encoding="utf-8")
    files[1].write_text("We took the late train home from the coast. " * 5, encoding="utf-8")
    styleseam("verify", *files, *bench.where)
    usage = styleseam(
        "verify", "--csv", bench.corpus("ling582") / "test.csv", "-o", labels, *bench.where
    )
    count = len(labels.read_text(encoding="utf-8").splitlines()) - 1
    return table(["`ling582` test pairs", "Seconds", "Peak MB"], [[count, *_cells(usage)]])


def _cells(usage: Usage) -> list[str]:
    return [f"{usage.seconds:.1f}", f"{usage.megabytes:,.0f}"]


def _predict(bench: Bench, source: Path, *options: object) -> Usage:
    shutil.rmtree(bench.space.output / "answers", ignore_errors=True)
    return timed(
        "predict.py", "-i", source, "-o", bench.space.output / "answers", *bench.where, *options
    )


def _sample(bench: Bench, name: str, count: int, *, nested: bool) -> Path:
    """The first problems of each level with their truths, under the levels' names or in one folder."""
    root = bench.space.output / name
    for pattern, prefix in ((layout.PROBLEMS, "problem"), (layout.TRUTHS, "truth-problem")):
        entries = layout.find(bench.corpus("pan25"), pattern, split="validation")
        for number, level in enumerate(layout.LEVELS, 1):
            folder = root / level if nested else root
            folder.mkdir(parents=True, exist_ok=True)
            for entry in [entry for entry in entries if entry.level == level][:count]:
                shutil.copy(entry.path, folder / f"{prefix}-{number}0{entry.id}{entry.path.suffix}")
    return root


def _untrained_paper_model(folder: Path) -> Path:
    """Three of roberta-base, which is the size of ERNIE 2.0 base too. Speed does not depend on the weights' values."""
    encoder = PairEncoder(Backbone().folder(), 512)
    for level in layout.LEVELS:
        encoder.save(folder / level)
    gate = Gate(3 * encoder.width, 3)
    config = {"recipe": "paper", "levels": layout.LEVELS, "max_tokens": 512, "gate_size": 128}
    arrays = {name: value.numpy() for name, value in gate.state_dict().items()}
    save(folder, {CHANGES: Weights(config).with_arrays("gate", arrays)})
    return folder
