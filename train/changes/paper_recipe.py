"""The published system: three fine-tuned cross-encoders, then a gate over their stacked [CLS] states."""

import itertools
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from numpy.typing import ArrayLike
from safetensors.torch import load_file, save
from torch.nn.functional import binary_cross_entropy_with_logits

from pan_eval.measures import confusion, f1_macro
from styleseam import atomic
from styleseam.changes.gate import Gate
from styleseam.formats.layout import LEVELS
from styleseam.model.weights import Weights
from styleseam.trunk.backbone import DEFAULT_NAME
from styleseam.trunk.pair_encoder import PairEncoder
from train import ownership
from train.changes.gating import GateExample, fit_gate
from train.corpus.problems import Document, Splits
from train.loop import Schedule, autocast, fit
from train.workspace import Workspace, source_of

log = logging.getLogger(__name__)
ERNIE = "nghuyong/ernie-2.0-base-en"


@dataclass(frozen=True)
class Settings:
    """The paper's values. It does not give the gate's epochs or rate, so they are the experts'."""

    backbone: str | None = None
    easy_backbone: str = ERNIE
    medium_backbone: str = DEFAULT_NAME
    hard_backbone: str = ERNIE
    epochs: float = 10
    batch_size: int = 4
    learning_rate: float = 5e-4
    weight_decay: float = 0.05
    max_tokens: int = 512
    gate_size: int = 128
    gate_epochs: float = 10
    gate_learning_rate: float = 5e-4
    level_weight: float = 0.001
    augment: bool = True
    baselines: bool = False

    def source(self, level: str) -> str | Path:
        return source_of(self.backbone or getattr(self, f"{level}_backbone"))


@dataclass(frozen=True)
class Pair:
    texts: tuple[str, str]
    change: int
    level: str


def original_pairs(documents: Sequence[Document]) -> list[Pair]:
    return [
        Pair(texts, change, document.level)
        for document in documents
        for texts, change in zip(itertools.pairwise(document.units), document.changes, strict=True)
    ]


def added_pairs(document: Document) -> list[Pair]:
    """Each unit that is neither first nor last in its author's run, with the first unit of the next run."""
    starts = [0, *(boundary + 1 for boundary, change in enumerate(document.changes) if change)]
    return [
        Pair((document.units[inner], document.units[following]), 1, document.level)
        for start, following in itertools.pairwise(starts)
        for inner in range(start + 1, following - 1)
    ]


def f1_of(decisions: ArrayLike, pairs: Sequence[Pair]) -> float:
    return float(f1_macro(confusion([pair.change for pair in pairs], decisions)))


def fit_cross_encoder(
    source: str | Path, splits: Splits, levels: Sequence[str], settings: Settings, space: Workspace
) -> tuple[PairEncoder, Path]:
    """The best checkpoint by F1-macro, and its path."""
    pairs, held_out = (
        original_pairs([d for d in part if d.level in levels])
        for part in (splits.fit, splits.held_out)
    )
    torch.manual_seed(space.seed)
    encoder = PairEncoder(source, settings.max_tokens).to(space.device)

    def loss(batch: list[Pair]) -> torch.Tensor:
        with autocast(space.device):
            logits = encoder([pair.texts for pair in batch])[0]
        return binary_cross_entropy_with_logits(
            logits, logits.new_tensor([pair.change for pair in batch])
        )

    def score() -> float:
        return f1_of(encoder.read([pair.texts for pair in held_out])[0] > 0, held_out)

    schedule = Schedule(
        settings.epochs,
        settings.batch_size,
        settings.learning_rate,
        settings.weight_decay,
        space.seed,
    )
    checkpoint = space.file(
        "-".join(levels), pairs, held_out, source, schedule, settings.max_tokens
    )
    fit(encoder, pairs, loss, schedule, checkpoint=checkpoint, score=score)
    return encoder, checkpoint


def train(splits: Splits, settings: Settings, space: Workspace) -> Weights:
    documents = splits.fit + splits.held_out
    parts = {"original": original_pairs(documents)}
    if settings.augment and (
        added := [pair for document in documents for pair in added_pairs(document)]
    ):
        parts["added"] = added
    outputs, checkpoints = [], []
    for level in LEVELS:  # one at a time, so that a card need hold only one
        encoder, checkpoint = fit_cross_encoder(
            settings.source(level), splits, [level], settings, space
        )
        encoder.save(ownership.claimed(space.output / level))
        outputs.append(
            torch.cat(
                [
                    _read(encoder, each, space.file(name, checkpoint, each))
                    for name, each in parts.items()
                ]
            )
        )
        checkpoints.append(checkpoint)
    logits, states = (
        torch.stack([x[:, 0] for x in outputs], dim=1),
        torch.cat([x[:, 1:] for x in outputs], dim=1),
    )
    examples = [
        GateExample(
            states[i],
            logits[i : i + 1],
            torch.tensor([float(pair.change)]),
            LEVELS.index(pair.level),
        )
        for i, pair in enumerate(itertools.chain(*parts.values()))
    ]
    torch.manual_seed(space.seed)
    gate = Gate(states.shape[1], len(LEVELS), hidden=settings.gate_size)
    schedule = Schedule(
        settings.gate_epochs,
        settings.batch_size,
        settings.gate_learning_rate,
        settings.weight_decay,
        space.seed,
    )
    fit_gate(
        gate, examples, settings.level_weight, schedule, space.file("gate", checkpoints, settings)
    )
    config = {
        "recipe": "paper",
        "levels": LEVELS,
        "max_tokens": settings.max_tokens,
        "gate_size": settings.gate_size,
    }
    arrays = {name: value.numpy() for name, value in gate.state_dict().items()}
    return Weights(config).with_arrays("gate", arrays)


def _read(encoder: PairEncoder, pairs: list[Pair], saved: Path) -> torch.Tensor:
    """Each pair's logit and then its [CLS] state, kept in `saved` for a resumed run."""
    if not saved.exists():
        log.info("reading %d %s pairs for the gate", len(pairs), saved.stem)
        with autocast(encoder.model.device):
            logits, states = encoder.read([pair.texts for pair in pairs])
        atomic.write_bytes(saved, save({"outputs": torch.cat([logits[:, None], states], dim=1)}))
    return load_file(saved)["outputs"]
