"""How well the shipped change detector does on PAN's validation problems."""

import itertools
import re
from collections.abc import Sequence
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
from train.corpus.problems import KEY_CHARACTERS, Document, read_split

TORCH_PROBLEMS = 80  # a level


def scores(bench: Bench) -> str:
    detector = scoring.cached_detector(None, bench.space)
    rows, leaks, crossed = [], [], []
    training = {
        name: read_split(bench.corpus(name), "train") for name in ("pan25", "pan24", "pan23")
    }
    sentences = {
        each
        for documents in training.values()
        for d in documents
        for each in _long_sentences(d.units)
    }
    for corpus in ("pan25", "pan24"):
        seen = {unit for document in training[corpus] for unit in document.units}
        for (_, level), group in scoring.groups(
            read_split(bench.corpus(corpus), "validation")
        ).items():
            known, gated = (scoring.answers(detector, group, given) for given in (level, None))
            truth = np.concatenate([document.changes for document in group])
            errors = [
                calibration_error(truth, np.concatenate([a.probabilities for a in x]))
                for x in (known, gated)
            ]
            named = np.mean(
                [max(answer.experts, key=answer.experts.__getitem__) == level for answer in gated]
            )
            intervals = [
                f"{s.f1:.3f} ({s.low:.3f}–{s.high:.3f})"
                for s in (scoring.f1(group, x) for x in (known, gated))
            ]
            away = " / ".join(
                str(sum(a.experts.keys().isdisjoint(LEVELS) for a in x)) for x in (known, gated)
            )
            rows.append(
                [
                    f"`{corpus}` {level}",
                    *intervals,
                    f"{named:.0%}",
                    away,
                    "{:.3f} / {:.3f}".format(*errors),
                ]
            )
            leaks.append([f"`{corpus}` {level}", *_unseen(group, known, seen, sentences)])
            if corpus == "pan25":
                given = [
                    known if other == level else scoring.answers(detector, group, other)
                    for other in LEVELS
                ]
                crossed.append([level, *(f"{scoring.f1(group, each).f1:.3f}" for each in given)])
    header = [
        "F1-macro (95% interval)",
        "Level known",
        "Gated",
        "Gate right",
        "Routed away",
        "Calibration error",
    ]
    unseen = [
        "Boundaries",
        "New to their edition",
        "F1-macro",
        "… of which in another edition",
        "F1-macro of the rest",
    ]
    experts = table(["`pan25` problems", *(f"{level} expert" for level in LEVELS)], crossed)
    return f"{table(header, rows)}\n\n{table(unseen, leaks)}\n\n{experts}"


def _long_sentences(units: Sequence[str]) -> list[str]:
    """Their openings, by which a text is known whether it was cut into sentences or into paragraphs."""
    return [
        x[:KEY_CHARACTERS]
        for unit in units
        for x in re.split(r"(?<=[.!?])\s+", unit)
        if len(x) >= KEY_CHARACTERS
    ]


def _unseen(
    documents: Sequence[Document], answers: Sequence[Changes], units: set[str], sentences: set[str]
) -> list[str]:
    """`units` are those of this edition's training split, and `sentences` those of every edition's."""
    pairs = [pair for document in documents for pair in itertools.pairwise(document.units)]
    truth, said = (
        np.concatenate([d.changes for d in documents]),
        np.concatenate([a.decisions for a in answers]),
    )
    new = np.array([units.isdisjoint(pair) for pair in pairs])
    wholly = new & np.array([sentences.isdisjoint(_long_sentences(pair)) for pair in pairs])
    first, second = (
        f"{f1_macro(confusion(truth[rows], said[rows])):.3f}" for rows in (new, wholly)
    )
    return [f"{new.mean():.0%}", first, f"{1 - wholly.sum() / new.sum():.0%}", second]


class _TorchModel(Model):
    """A model whose trunk runs in torch, even on the CPU."""

    def encoder(self, part: Part, adaptations: Adaptations) -> Encoder:
        encoder = Encoder(self.backbone(part), adaptations, device="cpu")
        encoder.backend = TorchBackend(encoder.backbone, adaptations, self.device)
        return encoder


def back_ends(bench: Bench) -> str:
    """The CUDA path's code against int8. Without a card, that code runs on the CPU in fp32."""
    int8 = scoring.cached_detector(None, replace(bench.space, device=torch.device("cpu")))
    detectors = [int8, ChangeDetector(_TorchModel.load(device=bench.space.device.type))]
    rows = []
    for (_, level), group in scoring.groups(
        read_split(bench.corpus("pan25"), "validation")
    ).items():
        sample = group[:TORCH_PROBLEMS]
        answers = [scoring.answers(detector, sample, level) for detector in detectors]
        decisions = [np.concatenate([answer.decisions for answer in each]) for each in answers]
        same = f"{np.mean(decisions[0] == decisions[1]):.1%}"
        rows.append([level, *(f"{scoring.f1(sample, each).f1:.3f}" for each in answers), same])
    header = [
        f"First {TORCH_PROBLEMS} problems",
        "int8",
        f"torch ({bench.space.device.type})",
        "Same decision",
    ]
    return table(header, rows)
