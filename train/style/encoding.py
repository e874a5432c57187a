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
from train.corpus.writers import Writer, passages_of, prolific
from train.loop import Schedule, fit
from train.style.crops import Crops
from train.style.muon import Muon
from train.style.network import EPSILON, StyleNetwork
from train.style.vocabulary import learn_masks
from train.workspace import Workspace

LEARNING_RATE = 2.5e-2
WEIGHT_DECAY = 0.02
NORM_BATCHES = 60


def train_encoder(
    writers: Sequence[Writer], networks: int, steps: int, space: Workspace
) -> StyleEncoder:
    """Trains an encoder of several networks, on the CPU: they are too small to gain by a GPU."""
    source = hashlib.sha256(repr(writers).encode("utf-8", "replace")).hexdigest()
    masks = learn_masks(writers)

    @functools.cache  # a finished run needs none
    def crops() -> Crops:
        paired = prolific(writers)
        masked = [masks.apply(tokens(passage.text) or ["."]) for passage in passages_of(paired)]
        return Crops(paired, masked)

    trained = []
    for seed in range(100 * space.seed, 100 * space.seed + networks):
        schedule = Schedule(
            epochs=1,
            batch_size=1,
            learning_rate=LEARNING_RATE,
            weight_decay=WEIGHT_DECAY,
            seed=seed,
        )
        checkpoint = space.file(f"style-network-{seed}", source, steps, schedule)
        trained.append(_train_network(masks, crops, steps, schedule, checkpoint))
    arrays = {name: np.stack([network[name] for network in trained]) for name in trained[0]}
    arrays["offset"] = arrays["offset"].ravel()
    encoder = StyleEncoder(masks, **arrays)
    return StyleEncoder.read(*encoder.stored())  # rounded as it will be stored


def _train_network(
    masks: Masks, crops: Callable[[], Crops], steps: int, schedule: Schedule, checkpoint: Path
) -> dict[str, np.ndarray]:
    folded = checkpoint.with_stem(f"{checkpoint.stem}-folded")
    if not folded.exists():
        torch.manual_seed(schedule.seed)
        network = StyleNetwork(masks)

        def loss(numbers: list[int]) -> torch.Tensor:
            return network.loss(crops().draw(np.random.default_rng([schedule.seed, *numbers])))

        optimizer = functools.partial(Muon, matrices=[network.convolution, network.projection])
        fit(network, range(steps), loss, schedule, checkpoint=checkpoint, optimizer=optimizer)
        atomic.write_bytes(folded, save(_folded(network, crops())))
    return load_file(folded)


@torch.no_grad()
def _folded(network: StyleNetwork, crops: Crops) -> dict[str, np.ndarray]:
    """Returns a network's arrays, with the batch norm folded into the projection.

    The projection is scaled so that every network's embeddings vary alike.
    """
    rng = np.random.default_rng(0)
    batches = [network.pooled(crops.draw(rng)) for _ in range(NORM_BATCHES)]
    variance = torch.stack([batch.var(0, correction=0) for batch in batches]).mean(0)
    projection = network.projection / (variance + EPSILON).sqrt()[:, None]
    output_variance = torch.stack([(batch @ projection).var(0).mean() for batch in batches]).mean()
    projection /= output_variance.sqrt()
    tensors = {
        "attributes": network.attributes,
        "convolution": network.convolution,
        "places": network.places,
        "projection": projection,
        "offset": torch.cat(batches).mean(0) @ projection,
    }
    return {name: tensor.detach().contiguous().numpy() for name, tensor in tensors.items()}
