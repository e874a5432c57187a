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
from styleseam.segmentation.expert import BoundaryExpert, Neighbours, Scales, forward
from styleseam.segmentation.prose import Prose
from styleseam.segmentation.states import as_read
from styleseam.stylometry.tokens import commonest, tokenize
from train.loop import Schedule, fit
from train.splicing.splicer import Splice
from train.states import StateCache
from train.workspace import Workspace

VOCABULARY = 3000
QUANTILES = 24
SAMPLE = 1000  # strips, for means and quantiles
SENTENCE_WIDTH = 128
EDGE_WIDTH = 64
MIXED_WIDTH = 128
DROPOUT = 0.3
# What follows a boundary: the same passage, the same writer's other text, or another writer.
GOES_ON, OWN, OTHER = range(3)


@dataclass(frozen=True, eq=False)
class StripExample:
    """A strip as a head reads it.

    states: (sentences, 5 * width), in half precision. counted: (boundaries, features).
    labels: (boundaries,).
    """

    states: torch.Tensor
    counted: torch.Tensor
    labels: torch.Tensor


def labels(splice: Splice) -> np.ndarray:
    """Returns GOES_ON, OWN or OTHER for each boundary."""
    new_writer = np.diff(splice.authors) != 0
    new_passage = np.diff(splice.sources) != 0
    return np.select([new_writer, new_passage], [OTHER, OWN], default=GOES_ON)


class BoundaryHead(nn.Module):
    """The trainable weights that `forward` takes."""

    def __init__(self, width: int, features: int) -> None:
        super().__init__()
        self.layers = nn.ModuleDict()
        self.layers["sentence"] = _layer([5 * width], SENTENCE_WIDTH)
        self.layers["edge"] = _layer([2 * width, width], EDGE_WIDTH)
        self.layers["mix"] = _layer([SENTENCE_WIDTH] * 6 + [EDGE_WIDTH, features], MIXED_WIDTH)
        self.layers["around"] = _layer([MIXED_WIDTH] * 3, MIXED_WIDTH)
        self.layers["out"] = _layer([MIXED_WIDTH], 2)

    def weights(self) -> dict[str, torch.Tensor]:
        return dict(self.layers.named_parameters())

    def loss(self, batch: list[StripExample]) -> torch.Tensor:
        device = next(self.parameters()).device
        states = torch.cat([example.states for example in batch]).to(device).float()
        counted = torch.cat([example.counted for example in batch]).to(device)
        truth = torch.cat([example.labels for example in batch]).to(device)
        neighbours = Neighbours.of([len(example.states) for example in batch])
        logits = forward(self.weights(), states, counted, neighbours, lambda x: dropout(x, DROPOUT))
        # The logits of OWN and OTHER are against GOES_ON, whose own is 0.
        return nn.functional.cross_entropy(nn.functional.pad(logits, (1, 0)), truth)


def _layer(input_widths: Sequence[int], width: int) -> nn.ParameterDict:
    """Makes a bias, and a random matrix for each input."""
    scale = (3 * sum(input_widths)) ** 0.5
    matrices = {str(i): torch.randn(rows, width) / scale for i, rows in enumerate(input_widths)}
    return nn.ParameterDict({"bias": torch.zeros(width), **matrices})


def train_expert(
    strips: Sequence[Splice], heads: int, epochs: float, cache: StateCache, space: Workspace
) -> BoundaryExpert:
    """Trains an expert of several heads, and returns it rounded as it will be stored."""
    scales, examples = _read_examples(strips, cache)
    strips_digest = hashlib.sha256(repr(strips).encode("utf-8", "replace")).hexdigest()
    source = (strips_digest, cache.backbone.fingerprint())
    trained = []
    for seed in range(100 * space.seed, 100 * space.seed + heads):
        torch.manual_seed(seed)
        head = BoundaryHead(scales.centre.shape[1], examples[0].counted.shape[1]).to(space.device)
        schedule = Schedule(
            epochs, batch_size=32, learning_rate=1.5e-3, weight_decay=0.2, seed=seed
        )
        checkpoint = space.file(f"boundary-head-{seed}", source, space.device.type, schedule)
        fit(head, examples, head.loss, schedule, checkpoint=checkpoint)
        weights = head.weights()
        trained.append({name: weight.detach().cpu().numpy() for name, weight in weights.items()})
    return BoundaryExpert.read(*BoundaryExpert(scales, trained).stored())


def _read_examples(
    strips: Sequence[Splice], cache: StateCache
) -> tuple[Scales, list[StripExample]]:
    """Runs the trunk on the strips, learns their scales, and applies them."""
    texts = [as_read(strip.prose) for strip in strips]
    all_windows = [cache.windower.windows(prose.sentences) for prose in texts]
    cache.fill(all_windows)
    sample = random.Random(0).sample(range(len(strips)), min(SAMPLE, len(strips)))
    sample_states = [cache.units(all_windows[i]) for i in sample]
    scales = _learn_scales(texts, [texts[i] for i in sample], sample_states)
    examples = []
    rows = zip(strips, texts, all_windows, strict=True)
    for strip, prose, windows in progress(rows, total=len(strips), unit="strip"):
        units = cache.units(windows).astype(np.float32)
        example = StripExample(
            states=torch.from_numpy(scales.states(units).astype(np.float16)),
            counted=torch.from_numpy(scales.counted(prose, units)),
            labels=torch.from_numpy(labels(strip)),
        )
        examples.append(example)
    return scales, examples


def _learn_scales(
    texts: Sequence[Prose], sample: Sequence[Prose], sample_states: Sequence[np.ndarray]
) -> Scales:
    """Learns the vocabulary from all texts, and the centre, spread and quantiles from a sample."""
    tokens = (tokenize(" ".join(prose.sentences).lower()) for prose in texts)
    vocabulary = commonest(tokens, VOCABULARY)
    units = np.concatenate(sample_states, dtype=np.float32)
    scales = Scales(vocabulary, units.mean(0), units.std(0) + 1e-3, np.zeros(0))
    features = [
        scales.unscaled(prose, states) for prose, states in zip(sample, sample_states, strict=True)
    ]
    steps = (np.arange(QUANTILES) + 0.5) / QUANTILES
    quantiles = np.quantile(np.concatenate(features), steps, axis=0, method="nearest")
    return Scales(vocabulary, scales.centre, scales.spread, quantiles.T)
