"""Trains the boundary expert on strips, over the frozen trunk."""

import hashlib
import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn

from styleseam.changes.dropout import dropout
from styleseam.console import progress
from styleseam.segmentation.expert import BoundaryExpert, Neighbours, Scales, as_read, forward
from styleseam.segmentation.prose import Prose
from styleseam.stylometry.tokens import commonest, tokenize
from train.loop import Schedule, fit
from train.splicing.splicer import Splice
from train.states import StateCache
from train.workspace import Workspace

VOCABULARY, QUANTILES, SAMPLE = 3000, 24, 1000
SENTENCE, EDGE, MIXED = 128, 64, 128
DROPOUT = 0.3
GOES_ON, OWN, OTHER = range(3)


@dataclass(frozen=True, eq=False)
class Example:
    """states: (sentences, 5 * width), in half precision. counted: (boundaries, features). labels: (boundaries,)."""

    states: torch.Tensor
    counted: torch.Tensor
    labels: torch.Tensor


def labels(splice: Splice) -> np.ndarray:
    return np.where(
        np.diff(splice.authors) != 0, OTHER, np.where(np.diff(splice.sources) != 0, OWN, GOES_ON)
    )


class Head(nn.Module):
    """Holds the weights that `forward` takes."""

    def __init__(self, width: int, features: int) -> None:
        super().__init__()
        layers = {
            "sentence": ([5 * width], SENTENCE),
            "edge": ([2 * width, width], EDGE),
            "mix": ([*[SENTENCE] * 6, EDGE, features], MIXED),
            "around": ([MIXED] * 3, MIXED),
            "out": ([MIXED], 2),
        }
        self.layers = nn.ModuleDict()
        for name, (inputs, size) in layers.items():
            matrices = {
                str(i): torch.randn(each, size) / (3 * sum(inputs)) ** 0.5
                for i, each in enumerate(inputs)
            }
            self.layers[name] = nn.ParameterDict({"bias": torch.zeros(size), **matrices})

    def weights(self) -> dict[str, torch.Tensor]:
        return dict(self.layers.named_parameters())

    def loss(self, batch: list[Example]) -> torch.Tensor:
        device = next(self.parameters()).device
        states, counted, truth = (
            torch.cat(each).to(device) for each in zip(*map(_fields, batch), strict=True)
        )
        near = Neighbours.of([len(example.states) for example in batch])
        logits = forward(
            self.weights(), states.float(), counted, near, lambda x: dropout(x, DROPOUT)
        )
        return nn.functional.cross_entropy(nn.functional.pad(logits, (1, 0)), truth)


def _fields(example: Example) -> tuple[torch.Tensor, ...]:
    return example.states, example.counted, example.labels


def train_expert(
    strips: Sequence[Splice], heads: int, epochs: float, cache: StateCache, space: Workspace
) -> BoundaryExpert:
    read = [as_read(strip.prose) for strip in strips]
    windows = [cache.windower.windows(prose.sentences) for prose in read]
    cache.fill(windows)
    sample = random.Random(0).sample(range(len(strips)), min(SAMPLE, len(strips)))
    scales = _learn_scales(
        read, [read[i] for i in sample], [cache.units(windows[i]) for i in sample]
    )
    examples = []
    for strip, prose, each in progress(
        zip(strips, read, windows, strict=True), total=len(strips), unit="strip"
    ):
        units = cache.units(each).astype(np.float32)
        arrays = (
            scales.states(units).astype(np.float16),
            scales.counted(prose, units),
            labels(strip),
        )
        examples.append(Example(*map(torch.from_numpy, arrays)))
    source = (
        hashlib.sha256(repr(strips).encode("utf-8", "replace")).hexdigest(),
        cache.backbone.fingerprint(),
    )
    trained = []
    for seed in range(100 * space.seed, 100 * space.seed + heads):
        torch.manual_seed(seed)
        head = Head(scales.centre.shape[1], examples[0].counted.shape[1]).to(space.device)
        schedule = Schedule(epochs, 32, 1.5e-3, weight_decay=0.2, seed=seed)
        checkpoint = space.file(f"boundary-head-{seed}", source, space.device.type, schedule)
        fit(head, examples, head.loss, schedule, checkpoint=checkpoint)
        trained.append(
            {name: value.detach().cpu().numpy() for name, value in head.weights().items()}
        )
    return BoundaryExpert.read(
        *BoundaryExpert(scales, trained).stored()
    )  # rounded as it will be stored


def _learn_scales(
    documents: Sequence[Prose], sample: Sequence[Prose], states: Sequence[np.ndarray]
) -> Scales:
    vocabulary = commonest(
        (tokenize(" ".join(prose.sentences).lower()) for prose in documents), VOCABULARY
    )
    units = np.concatenate(states, dtype=np.float32)
    scales = Scales(vocabulary, units.mean(0), units.std(0) + 1e-3, np.zeros(0))
    values = np.concatenate([scales.unscaled(*each) for each in zip(sample, states, strict=True)])
    quantiles = np.quantile(
        values, (np.arange(QUANTILES) + 0.5) / QUANTILES, axis=0, method="nearest"
    )
    return Scales(vocabulary, scales.centre, scales.spread, quantiles.T)
