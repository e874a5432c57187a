"""Time and peak memory of whole processes."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.bench import Bench, Usage, styleseam, timed
from pan_eval.changes import evaluate
from styleseam import atomic
from styleseam.changes.gate import Gate
from styleseam.formats import layout
from styleseam.model.folder import save
from styleseam.model.weights import CHANGES, Weights
from styleseam.trunk.backbone import Backbone
from styleseam.trunk.pair_encoder import PairEncoder
from train.card import table
from train.plots import plot

SAMPLE = 40  # problems of each level
# The paper reports these, on all 900 validation problems of each level.
PAPERS_F1 = (0.96, 0.82, 0.82)
ONE_EXPERT = "One fp32 cross-encoder"
THREE_EXPERTS = "The paper's three"


@dataclass(frozen=True)
class _Timing:
    """One system's run. `start_up` is its seconds for a problem of two words."""

    usage: Usage
    start_up: float
    f1: float

    def against(self, other: "_Timing") -> str:
        """Says how many times as fast it is as `other`, with start-up and then without."""
        whole = other.usage.seconds / self.usage.seconds
        work = (other.usage.seconds - other.start_up) / (self.usage.seconds - self.start_up)
        return f"{whole:.1f}× ({work:.1f}×)"


def validation(bench: Bench) -> str:
    """Times `predict` on all of PAN 2025's validation problems."""
    source = bench.corpus("pan25")
    answers = bench.space.output / "all"
    _build_graphs(bench)
    arguments = ["-i", source, "--split", "validation", "-o", answers, *bench.where]
    usage = timed("-m", "benchmarks.encoder_share", "predict", *arguments)
    levels = evaluate(answers, source, split="validation").levels
    scores = [score for score in levels.values() if score]
    row = [
        sum(score.documents for score in scores),
        " / ".join(f"{score.f1:.3f}" for score in scores),
        *_cells(usage),
        f"{float(usage.stdout):.0%}",
    ]
    header = ["`pan25` problems", "F1-macro", "Seconds", "Peak MB", "Encoder's share of CPU time"]
    return table(header, [row])


def side_by_side(bench: Bench) -> str:
    """Times `predict` against the paper's system.

    With the level known, that system is one cross-encoder. Gated, it is all three.
    """
    out = bench.space.output
    paper = _untrained_paper_model(out / "paper")
    nested = _sample(bench, "known", SAMPLE, nested=True)
    flat = _sample(bench, "flat", SAMPLE, nested=False)
    tiny_nested = out / "start"
    tiny_flat = out / "start-flat"
    for folder in (tiny_nested / "hard", tiny_flat):
        atomic.write_text(folder / "problem-1.txt", "One.\nTwo.")
    _build_graphs(bench)
    timings = {
        "styleseam, level known": _time_shipped(bench, nested, tiny_nested),
        "styleseam, gated": _time_shipped(bench, flat, tiny_flat),
        ONE_EXPERT: _time_paper(bench, nested, tiny_nested, paper),
        THREE_EXPERTS: _time_paper(bench, flat, tiny_flat, paper),
    }
    rows = []
    for name, timing in timings.items():
        speed_ups = [timing.against(timings[other]) for other in (ONE_EXPERT, THREE_EXPERTS)]
        rows.append([name, *_cells(timing.usage), f"{timing.start_up:.1f}", *speed_ups])
    _draw(bench.docs / "f1-against-time.png", timings)
    title = f"{3 * SAMPLE} problems"
    header = [title, "Seconds", "Peak MB", "Start-up", "Against one", "Against three"]
    return table(header, rows) + "\n\n![F1-macro against time](f1-against-time.png)"


def pairs(bench: Bench) -> str:
    """Times `verify` on a table of pairs."""
    labels = bench.space.output / "labels.csv"
    # This builds the int8 graphs. The texts differ, because a copy would be set aside unread.
    files = [bench.space.output / "a.txt", bench.space.output / "b.txt"]
    files[0].write_text("It rained all day, and the boats stayed in. " * 5, encoding="utf-8")
    files[1].write_text("We took the late train home from the coast. " * 5, encoding="utf-8")
    styleseam("verify", *files, *bench.where)
    source = bench.corpus("ling582") / "test.csv"
    usage = styleseam("verify", "--csv", source, "-o", labels, *bench.where)
    count = len(labels.read_text(encoding="utf-8").splitlines()) - 1
    return table(["`ling582` test pairs", "Seconds", "Peak MB"], [[count, *_cells(usage)]])


def _time_shipped(bench: Bench, source: Path, tiny: Path) -> _Timing:
    start_up = _predict(bench, tiny).seconds
    usage = _predict(bench, source)
    levels = evaluate(bench.space.output / "answers", source).levels
    f1 = np.mean([score.f1 for score in levels.values() if score])
    return _Timing(usage, start_up, float(f1))


def _time_paper(bench: Bench, source: Path, tiny: Path, model: Path) -> _Timing:
    start_up = _predict(bench, tiny, "--model", model).seconds
    usage = _predict(bench, source, "--model", model)
    return _Timing(usage, start_up, float(np.mean(PAPERS_F1)))


def _draw(path: Path, timings: dict[str, _Timing]) -> None:
    with plot(path, f"Seconds for {3 * SAMPLE} problems", "F1-macro") as axes:
        for (name, timing), marker in zip(timings.items(), "osD^", strict=True):
            label = name if name.startswith("styleseam") else f"{name} (F1 from the paper)"
            axes.semilogx(timing.usage.seconds, timing.f1, marker, markersize=9, label=label)
        axes.set_ylim(0.8, 0.95)
        axes.legend()


def _build_graphs(bench: Bench) -> None:
    """Solves a problem of each level, so that no timing includes building the int8 graphs."""
    _predict(bench, _sample(bench, "warm", 1, nested=True))


def _cells(usage: Usage) -> list[str]:
    return [f"{usage.seconds:.1f}", f"{usage.megabytes:,.0f}"]


def _predict(bench: Bench, source: Path, *options: object) -> Usage:
    answers = bench.space.output / "answers"
    shutil.rmtree(answers, ignore_errors=True)
    return timed("predict.py", "-i", source, "-o", answers, *bench.where, *options)


def _sample(bench: Bench, name: str, count: int, *, nested: bool) -> Path:
    """Copies each level's first problems and truths, under the level's name or into one folder."""
    root = bench.space.output / name
    for pattern, prefix in ((layout.PROBLEMS, "problem"), (layout.TRUTHS, "truth-problem")):
        entries = layout.find(bench.corpus("pan25"), pattern, split="validation")
        for number, level in enumerate(layout.LEVELS, 1):
            folder = root / level if nested else root
            folder.mkdir(parents=True, exist_ok=True)
            of_level = [entry for entry in entries if entry.level == level]
            for entry in of_level[:count]:
                shutil.copy(entry.path, folder / f"{prefix}-{number}0{entry.id}{entry.path.suffix}")
    return root


def _untrained_paper_model(folder: Path) -> Path:
    """Writes three copies of roberta-base, which is the size of ERNIE 2.0 base too.

    Speed does not depend on the weights' values.
    """
    encoder = PairEncoder(Backbone().folder(), 512)
    for level in layout.LEVELS:
        encoder.save(folder / level)
    gate = Gate(3 * encoder.width, 3)
    config = {"recipe": "paper", "levels": layout.LEVELS, "max_tokens": 512, "gate_size": 128}
    arrays = {name: value.numpy() for name, value in gate.state_dict().items()}
    save(folder, {CHANGES: Weights(config).with_arrays("gate", arrays)})
    return folder
