"""Trains a style encoder from nothing: its masks, and then each of its networks."""

import functools
import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file, save

from styleseam import atomic
from styleseam.style.encoder import StyleEncoder
from styleseam.style.masks import Masks
from styleseam.style.tokens import tokens
from train.corpus.writers import Writer, prolific
from train.loop import Schedule, fit
from train.style.crops import Crops
from train.style.muon import Muon
from train.style.network import EPSILON, Network
from train.style.vocabulary import learn_masks
from train.workspace import Workspace

LEARNING_RATE, WEIGHT_DECAY = 2.5e-2, 0.02
NORM_BATCHES = 60


def train_encoder(
    writers: Sequence[Writer], networks: int, steps: int, space: Workspace
) -> StyleEncoder:
    """On the CPU, whatever the device: the network is too small to gain by a card."""
    source = hashlib.sha256(repr(writers).encode("utf-8", "replace")).hexdigest()
    masks, able = learn_masks(writers), prolific(writers)

    @functools.cache  # a finished run needs none
    def crops() -> Crops:
        return Crops(
            able,
            [
                masks.apply(tokens(passage) or ["."])
                for writer in able
                for passage in writer.passages
            ],
        )

    parts = []
    for seed in range(100 * space.seed, 100 * space.seed + networks):
        schedule = Schedule(1, 1, LEARNING_RATE, WEIGHT_DECAY, seed)
        checkpoint = space.file(f"style-network-{seed}", source, steps, schedule)
        parts.append(_train_network(masks, crops, steps, schedule, checkpoint))
    arrays = {name: np.stack([part[name] for part in parts]) for name in parts[0]}
    encoder = StyleEncoder(masks, **arrays | {"offset": arrays["offset"].ravel()})
    return StyleEncoder.read(*encoder.stored())  # rounded as it will be stored


def _train_network(
    masks: Masks, crops: Callable[[], Crops], steps: int, schedule: Schedule, checkpoint: Path
) -> dict[str, np.ndarray]:
    folded = checkpoint.with_stem(f"{checkpoint.stem}-folded")
    if not folded.exists():
        torch.manual_seed(schedule.seed)
        network = Network(masks)

        def loss(numbers: list[int]) -> torch.Tensor:
            return network.loss(crops().draw(np.random.default_rng([schedule.seed, *numbers])))

        optimizer = functools.partial(Muon, matrices=[network.convolution, network.projection])
        fit(network, range(steps), loss, schedule, checkpoint=checkpoint, optimizer=optimizer)
        atomic.write_bytes(folded, save(_folded(network, crops())))
    return load_file(folded)


@torch.no_grad()
def _folded(network: Network, crops: Crops) -> dict[str, np.ndarray]:
    """The batch norm goes into the projection, which is scaled so that every network's embeddings vary alike."""
    rng = np.random.default_rng(0)
    batches = [network.pooled(crops.draw(rng)) for _ in range(NORM_BATCHES)]
    variance = torch.stack([batch.var(0, correction=0) for batch in batches]).mean(0)
    projection = network.projection / (variance + EPSILON).sqrt()[:, None]
    projection /= (
        torch.stack([(batch @ projection).var(0).mean() for batch in batches]).mean().sqrt()
    )
    arrays = {name: getattr(network, name) for name in ("attributes", "convolution", "places")}
    arrays |= {"projection": projection, "offset": torch.cat(batches).mean(0) @ projection}
    return {name: value.detach().contiguous().numpy() for name, value in arrays.items()}
