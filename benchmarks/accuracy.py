"""How well the shipped change detector does on PAN's validation problems."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from benchmarks.bench import Bench
from pan_eval.measures import calibration_error, confusion, f1_macro
from styleseam import Changes, model_folder
from styleseam.changes.experts import Experts
from styleseam.formats.layout import LEVELS
from styleseam.trunk.encoder import Encoder
from styleseam.trunk.torch_backend import TorchBackend
from train.card import table
from train.changes import scoring
from train.changes.data import Document, read_split
from train.states import Adaptations

TORCH_PROBLEMS = 80  # a level


def scores(bench: Bench) -> str:
    detector = scoring.cached_detector(None, bench.space)
    rows, crossed = [], []
    for corpus in ("pan25", "pan24"):
        seen = {unit for document in read_split(bench.corpus(corpus), "train") for unit in document.units}
        for (_, level), group in scoring.groups(read_split(bench.corpus(corpus), "validation")).items():
            known, gated = (scoring.answers(detector, group, given) for given in (level, None))
            truth = np.concatenate([document.changes for document in group])
            errors = [calibration_error(truth, np.concatenate([a.probabilities for a in x])) for x in (known, gated)]
            named = np.mean([max(answer.experts, key=answer.experts.__getitem__) == level for answer in gated])
            intervals = [
                f"{s.f1:.3f} ({s.low:.3f}–{s.high:.3f})" for s in (scoring.f1(group, x) for x in (known, gated))
            ]
            unseen = f"{_unseen(group, known, seen):.3f}"
            rows.append([f"`{corpus}` {level}", *intervals, unseen, f"{named:.0%}", "{:.3f} / {:.3f}".format(*errors)])
            if corpus == "pan25":
                given = [known if other == level else scoring.answers(detector, group, other) for other in LEVELS]
                crossed.append([level, *(f"{scoring.f1(group, each).f1:.3f}" for each in given)])
    header = ["F1-macro (95% interval)", "Level known", "Gated", "Unseen units", "Gate right", "Calibration error"]
    experts = table(["`pan25` problems", *(f"{level} expert" for level in LEVELS)], crossed)
    return f"{table(header, rows)}\n\n{experts}"


def _unseen(documents: Sequence[Document], answers: Sequence[Changes], seen: set[str]) -> float:
    """On the boundaries whose two units are both absent from that edition's training split."""
    fresh = [
        (change, decision)
        for document, answer in zip(documents, answers, strict=True)
        for pair, change, decision in zip(
            itertools.pairwise(document.units), document.changes, answer.decisions, strict=True
        )
        if seen.isdisjoint(pair)
    ]
    return float(f1_macro(confusion(*zip(*fresh, strict=True))))


def back_ends(bench: Bench) -> str:
    """The CUDA path's code against int8. Without a card, that code runs on the CPU in fp32."""
    folder = model_folder.read(None, "changes")

    def in_torch(adaptations: Adaptations) -> Encoder:
        encoder = Encoder(folder.backbone(None), adaptations, device="cpu")
        encoder.backend = TorchBackend(encoder.backbone, adaptations, bench.space.device.type)
        return encoder

    int8 = scoring.cached_detector(None, replace(bench.space, device=torch.device("cpu")))
    detectors = [int8, scoring.detector(Experts.read(folder, in_torch))]
    rows = []
    for (_, level), group in scoring.groups(read_split(bench.corpus("pan25"), "validation")).items():
        sample = group[:TORCH_PROBLEMS]
        answers = [scoring.answers(detector, sample, level) for detector in detectors]
        decisions = [np.concatenate([answer.decisions for answer in each]) for each in answers]
        same = f"{np.mean(decisions[0] == decisions[1]):.1%}"
        rows.append([level, *(f"{scoring.f1(sample, each).f1:.3f}" for each in answers), same])
    header = [f"First {TORCH_PROBLEMS} problems", "int8", f"torch ({bench.space.device.type})", "Same decision"]
    return table(header, rows)
