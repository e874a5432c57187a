"""How well the shipped change detector does on PAN's validation problems."""

import itertools
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import torch

from benchmarks.bench import Bench
from pan_eval.measures import calibration_error, confusion, f1_macro
from styleseam import ChangeDetector, Changes
from styleseam.formats.layout import LEVELS
from styleseam.model.loader import Adaptations, Model
from styleseam.model.weights import Part
from styleseam.trunk.encoder import Encoder
from styleseam.trunk.torch_backend import TorchBackend
from train.card import table
from train.changes import scoring
from train.corpus.problems import KEY_CHARACTERS, Problem, read_split

TORCH_PROBLEMS = 80  # of each level
SCORES_HEADER = [
    "F1-macro (95% interval)",
    "Level known",
    "Gated",
    "Gate right",
    "Routed away",
    "Calibration error",
]
OVERLAP_HEADER = [
    "Boundaries",
    "New to their edition",
    "F1-macro",
    "… of which in another edition",
    "F1-macro of the rest",
]


def scores(bench: Bench) -> str:
    """Tabulates F1-macro by level, on text that training did not see, and by expert."""
    detector = scoring.cached_detector(None, bench.space)
    training_units = {name: _training_units(bench, name) for name in ("pan25", "pan24", "pan23")}
    training_sentences = set(_long_sentences(itertools.chain(*training_units.values())))
    score_rows = []
    overlap_rows = []
    expert_rows = []
    for corpus in ("pan25", "pan24"):
        for level, problems in _validation(bench, corpus).items():
            name = f"`{corpus}` {level}"
            known = scoring.answers(detector, problems, level)
            gated = scoring.answers(detector, problems, None)
            score_rows.append([name, *_score_cells(problems, level, known, gated)])
            overlap = _overlap_cells(problems, known, training_units[corpus], training_sentences)
            overlap_rows.append([name, *overlap])
            if corpus == "pan25":
                expert_rows.append([level, *_expert_cells(detector, problems, level, known)])
    tables = [
        table(SCORES_HEADER, score_rows),
        table(OVERLAP_HEADER, overlap_rows),
        table(["`pan25` problems", *(f"{level} expert" for level in LEVELS)], expert_rows),
    ]
    return "\n\n".join(tables)


def back_ends(bench: Bench) -> str:
    """Compares the CUDA path's code with int8. Without a card, it runs on the CPU in fp32."""
    device = bench.space.device.type
    int8_detector = scoring.cached_detector(None, replace(bench.space, device=torch.device("cpu")))
    torch_detector = ChangeDetector(_TorchModel.load(device=device))
    rows = []
    for level, problems in _validation(bench, "pan25").items():
        sample = problems[:TORCH_PROBLEMS]
        in_int8 = scoring.answers(int8_detector, sample, level)
        in_torch = scoring.answers(torch_detector, sample, level)
        f1 = [f"{scoring.f1(sample, answers).f1:.3f}" for answers in (in_int8, in_torch)]
        agreement = np.mean(_decisions(in_int8) == _decisions(in_torch))
        rows.append([level, *f1, f"{agreement:.1%}"])
    header = [f"First {TORCH_PROBLEMS} problems", "int8", f"torch ({device})", "Same decision"]
    return table(header, rows)


def f1_with_interval(problems: Sequence[Problem], answers: Sequence[Changes]) -> str:
    score = scoring.f1(problems, answers)
    return f"{score.f1:.3f} ({score.low:.3f}–{score.high:.3f})"


class _TorchModel(Model):
    """A model whose trunk runs in torch, even on the CPU."""

    def encoder(self, part: Part, adaptations: Adaptations) -> Encoder:
        encoder = Encoder(self.backbone(part), adaptations, device="cpu")
        encoder.backend = TorchBackend(encoder.backbone, adaptations, self.device)
        return encoder


def _validation(bench: Bench, corpus: str) -> dict[str, list[Problem]]:
    """Returns an edition's validation problems, by level."""
    groups = scoring.groups(read_split(bench.corpus(corpus), "validation"))
    return {level: problems for (_, level), problems in groups.items()}


def _training_units(bench: Bench, corpus: str) -> set[str]:
    problems = read_split(bench.corpus(corpus), "train")
    return {unit for problem in problems for unit in problem.units}


def _score_cells(
    problems: Sequence[Problem], level: str, known: Sequence[Changes], gated: Sequence[Changes]
) -> list[str]:
    """Scores the answers that were given with the level known, and those that the gate gave."""
    truth = np.concatenate([problem.changes for problem in problems])
    chosen = [max(answer.experts, key=answer.experts.__getitem__) for answer in gated]
    intervals = []
    routed_away = []
    errors = []
    for answers in (known, gated):
        intervals.append(f1_with_interval(problems, answers))
        routed_away.append(str(sum(answer.experts.keys().isdisjoint(LEVELS) for answer in answers)))
        probabilities = np.concatenate([answer.probabilities for answer in answers])
        errors.append(f"{calibration_error(truth, probabilities):.3f}")
    gate_right = chosen.count(level) / len(chosen)
    return [*intervals, f"{gate_right:.0%}", " / ".join(routed_away), " / ".join(errors)]


def _expert_cells(
    detector: ChangeDetector, problems: Sequence[Problem], level: str, known: Sequence[Changes]
) -> list[str]:
    """Scores each expert on one level's problems. `known` are its own expert's answers."""
    cells = []
    for expert in LEVELS:
        answers = known if expert == level else scoring.answers(detector, problems, expert)
        cells.append(f"{scoring.f1(problems, answers).f1:.3f}")
    return cells


def _overlap_cells(
    problems: Sequence[Problem], answers: Sequence[Changes], units: set[str], sentences: set[str]
) -> list[str]:
    """Scores the boundaries whose text is not in the training data.

    `units` are those of this edition's training split, and `sentences` those of every edition's.
    """
    pairs = [pair for problem in problems for pair in itertools.pairwise(problem.units)]
    truth = np.concatenate([problem.changes for problem in problems])
    decisions = _decisions(answers)
    new = np.array([units.isdisjoint(pair) for pair in pairs])
    wholly_new = new & np.array([sentences.isdisjoint(_long_sentences(pair)) for pair in pairs])

    def f1(rows: np.ndarray) -> str:
        return f"{f1_macro(confusion(truth[rows], decisions[rows])):.3f}"

    elsewhere = 1 - wholly_new.sum() / new.sum()
    return [f"{new.mean():.0%}", f1(new), f"{elsewhere:.0%}", f1(wholly_new)]


def _long_sentences(units: Iterable[str]) -> list[str]:
    """Returns the openings of long sentences, which identify a text however it was cut up."""
    sentences = [sentence for unit in units for sentence in re.split(r"(?<=[.!?])\s+", unit)]
    return [sentence[:KEY_CHARACTERS] for sentence in sentences if len(sentence) >= KEY_CHARACTERS]


def _decisions(answers: Sequence[Changes]) -> np.ndarray:
    return np.concatenate([answer.decisions for answer in answers])
