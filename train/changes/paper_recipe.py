"""The published system: three fine-tuned cross-encoders, and a gate over their [CLS] states."""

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
from styleseam.model.weights import PAPER_RECIPE, Weights
from styleseam.trunk.backbone import DEFAULT_NAME
from styleseam.trunk.pair_encoder import PairEncoder
from train import ownership
from train.changes.gating import GateExample, fit_gate
from train.corpus.problems import Problem, Splits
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
        """Returns the hub name or the folder of one level's backbone."""
        return source_of(self.backbone or getattr(self, f"{level}_backbone"))


@dataclass(frozen=True)
class SentencePair:
    """Two units, and whether the author changes between them."""

    texts: tuple[str, str]
    change: int
    level: str


def original_pairs(problems: Sequence[Problem]) -> list[SentencePair]:
    """Returns every pair of neighbouring units."""
    pairs = []
    for problem in problems:
        neighbours = itertools.pairwise(problem.units)
        for texts, change in zip(neighbours, problem.changes, strict=True):
            pairs.append(SentencePair(texts, change, problem.level))
    return pairs


def added_pairs(problem: Problem) -> list[SentencePair]:
    """Pairs each unit that is neither first nor last in its run with the next run's first unit."""
    starts = [0, *(boundary + 1 for boundary, change in enumerate(problem.changes) if change)]
    pairs = []
    for start, following in itertools.pairwise(starts):
        for inner in range(start + 1, following - 1):
            pairs.append(
                SentencePair((problem.units[inner], problem.units[following]), 1, problem.level)
            )
    return pairs


def f1_of(decisions: ArrayLike, pairs: Sequence[SentencePair]) -> float:
    """Returns the F1-macro of a decision for each pair."""
    return float(f1_macro(confusion([pair.change for pair in pairs], decisions)))


def fit_cross_encoder(
    source: str | Path, splits: Splits, levels: Sequence[str], settings: Settings, space: Workspace
) -> tuple[PairEncoder, Path]:
    """Fine-tunes a backbone on some levels. Returns it at its best epoch, and its checkpoint."""
    pairs = original_pairs([problem for problem in splits.fit if problem.level in levels])
    held_out = original_pairs([problem for problem in splits.held_out if problem.level in levels])
    torch.manual_seed(space.seed)
    encoder = PairEncoder(source, settings.max_tokens).to(space.device)

    def loss(batch: list[SentencePair]) -> torch.Tensor:
        with autocast(space.device):
            logits, _ = encoder([pair.texts for pair in batch])
        truth = logits.new_tensor([pair.change for pair in batch])
        return binary_cross_entropy_with_logits(logits, truth)

    def score() -> float:
        logits, _ = encoder.read([pair.texts for pair in held_out])
        return f1_of(logits > 0, held_out)

    schedule = _schedule(settings.epochs, settings.learning_rate, settings, space)
    name = "-".join(levels)
    checkpoint = space.file(name, pairs, held_out, source, schedule, settings.max_tokens)
    fit(encoder, pairs, loss, schedule, checkpoint=checkpoint, score=score)
    return encoder, checkpoint


def train(splits: Splits, settings: Settings, space: Workspace) -> Weights:
    """Returns the changes part, and saves each cross-encoder in the output folder."""
    pair_sets = _gate_pairs(splits.fit + splits.held_out, augment=settings.augment)
    outputs = []
    checkpoints = []
    for level in LEVELS:  # One at a time, so that a graphics card need hold only one.
        source = settings.source(level)
        encoder, checkpoint = fit_cross_encoder(source, splits, [level], settings, space)
        encoder.save(ownership.claimed(space.output / level))
        read = [
            _read(encoder, pairs, space.file(name, checkpoint, pairs))
            for name, pairs in pair_sets.items()
        ]
        outputs.append(torch.cat(read))
        checkpoints.append(checkpoint)

    examples = _gate_examples(list(itertools.chain(*pair_sets.values())), outputs)
    torch.manual_seed(space.seed)
    gate = Gate(len(examples[0].states), len(LEVELS), hidden=settings.gate_size)
    schedule = _schedule(settings.gate_epochs, settings.gate_learning_rate, settings, space)
    checkpoint = space.file("gate", checkpoints, settings)
    fit_gate(gate, examples, settings.level_weight, schedule, checkpoint)
    config = {
        "recipe": PAPER_RECIPE,
        "levels": LEVELS,
        "max_tokens": settings.max_tokens,
        "gate_size": settings.gate_size,
    }
    arrays = {name: value.numpy() for name, value in gate.state_dict().items()}
    return Weights(config).with_arrays("gate", arrays)


def _schedule(epochs: float, rate: float, settings: Settings, space: Workspace) -> Schedule:
    return Schedule(
        epochs=epochs,
        batch_size=settings.batch_size,
        learning_rate=rate,
        weight_decay=settings.weight_decay,
        seed=space.seed,
    )


def _gate_pairs(problems: Sequence[Problem], *, augment: bool) -> dict[str, list[SentencePair]]:
    """Returns the sets of pairs that the gate learns from, by name."""
    pair_sets = {"original": original_pairs(problems)}
    if augment:
        added = [pair for problem in problems for pair in added_pairs(problem)]
        if added:
            pair_sets["added"] = added
    return pair_sets


def _gate_examples(
    pairs: Sequence[SentencePair], outputs: Sequence[torch.Tensor]
) -> list[GateExample]:
    """Joins what `_read` gave for each expert into one example for each pair."""
    logits = torch.stack([output[:, 0] for output in outputs], dim=1)
    states = torch.cat([output[:, 1:] for output in outputs], dim=1)
    return [
        GateExample(
            states=states[row],
            logits=logits[row : row + 1],
            changes=torch.tensor([float(pair.change)]),
            level=LEVELS.index(pair.level),
        )
        for row, pair in enumerate(pairs)
    ]


def _read(encoder: PairEncoder, pairs: list[SentencePair], saved: Path) -> torch.Tensor:
    """Returns each pair's logit and then its [CLS] state. `saved` keeps them for a resumed run."""
    if not saved.exists():
        log.info("reading %d %s pairs for the gate", len(pairs), saved.stem)
        with autocast(encoder.model.device):
            logits, states = encoder.read([pair.texts for pair in pairs])
        atomic.write_bytes(saved, save({"outputs": torch.cat([logits[:, None], states], dim=1)}))
    return load_file(saved)["outputs"]
