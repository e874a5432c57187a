"""The report's recipe, with its proposed class weights and focal loss as options."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from sklearn.model_selection import train_test_split
from torch import nn

from pan_eval.measures import confusion, f1_macro
from styleseam.formats.pairs import Pair
from styleseam.model.weights import PAPER_RECIPE, Weights
from styleseam.trunk.backbone import DEFAULT_NAME
from styleseam.trunk.pair_encoder import PairEncoder
from styleseam.verification.joined import JoinedHead, counts
from train import ownership
from train.loop import Schedule, autocast, fit
from train.workspace import Workspace, source_of

Labelled = tuple[Pair, bool]


@dataclass(frozen=True)
class Settings:
    """The report's values. It does not give a batch size."""

    backbone: str = DEFAULT_NAME
    epochs: float = 3
    learning_rate: float = 2e-5
    batch_size: int = 8
    max_tokens: int = 512
    class_weights: bool = False
    focal_gamma: float = 0.0


def weighted_loss(
    logits: torch.Tensor, same: torch.Tensor, rate: float, settings: Settings
) -> torch.Tensor:
    """Returns the cross-entropy. Class weights make up for `rate`, the share by one author."""
    losses = nn.functional.binary_cross_entropy_with_logits(logits, same.float(), reduction="none")
    if settings.focal_gamma:
        miss = 1 - (-losses).exp()
        losses = losses * miss.clamp(min=1e-6) ** settings.focal_gamma
    if settings.class_weights:
        losses = losses * (0.5 / torch.where(same, rate, 1 - rate))
    return losses.mean()


def train(pairs: Sequence[Labelled], settings: Settings, space: Workspace) -> Weights:
    """Returns the verification part, and saves its encoder in the output folder.

    A fifth of the pairs is held out, to choose the checkpoint by F1-macro.
    """
    labels = [same for _, same in pairs]
    fitted, held_out = train_test_split(list(pairs), test_size=0.2, random_state=0, stratify=labels)
    rate = sum(same for _, same in fitted) / len(fitted)
    torch.manual_seed(space.seed)
    encoder = PairEncoder(source_of(settings.backbone), settings.max_tokens)
    head = JoinedHead(encoder.width)
    spread, head.centre = torch.std_mean(counts([pair.texts for pair, _ in fitted]), dim=0)
    head.spread = spread + 1e-3
    model = nn.ModuleList([encoder, head]).to(space.device)

    def loss(batch: list[Labelled]) -> torch.Tensor:
        texts = [pair.texts for pair, _ in batch]
        with autocast(space.device):
            _, states = encoder(texts)
        truth = torch.tensor([same for _, same in batch], device=space.device)
        return weighted_loss(head(states, texts), truth, rate, settings)

    def score() -> float:
        texts = [pair.texts for pair, _ in held_out]
        _, states = encoder.read(texts)
        decisions = head(states, texts).cpu() > 0
        return float(f1_macro(confusion([same for _, same in held_out], decisions)))

    schedule = Schedule(
        settings.epochs, settings.batch_size, settings.learning_rate, seed=space.seed
    )
    checkpoint = space.file("joined", pairs, settings, space.seed)
    fit(model, fitted, loss, schedule, checkpoint=checkpoint, score=score)
    encoder.save(ownership.claimed(space.output / "encoder"))
    threshold = 0.0 if settings.class_weights else math.log10((1 - rate) / rate)
    config = {"recipe": PAPER_RECIPE, "threshold": threshold, "max_tokens": settings.max_tokens}
    return Weights(config, {name: value.cpu().numpy() for name, value in head.state_dict().items()})
