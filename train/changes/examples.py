"""Turns documents into what the heads read, and learns the reader's scales."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save

from styleseam import atomic
from styleseam.changes.features import QUANTILES, Reader, Reading
from styleseam.changes.head import Head
from styleseam.console import progress
from styleseam.stylometry.tokens import commonest, tokenize
from styleseam.trunk.windows import Window
from train.changes.data import Document
from train.states import StateCache

VOCABULARY = 3000
SAMPLE = 1000  # documents, for means and quantiles


@dataclass(frozen=True, eq=False)
class Example:
    document: Document
    windows: list[Window]
    reading: Reading


def labels(examples: Sequence[Example]) -> torch.Tensor:
    return torch.tensor([change for example in examples for change in example.document.changes], dtype=torch.float32)


def learn_vocabulary(documents: Sequence[Document]) -> list[str]:
    return commonest((tokenize(" ".join(document.units).lower()) for document in documents), VOCABULARY)


def moments(states: Sequence[np.ndarray]) -> tuple[torch.Tensor, torch.Tensor]:
    """The centre and spread of each view of the unit states."""
    spread, centre = torch.std_mean(torch.from_numpy(np.concatenate(states)).float(), dim=0)
    return centre, spread + 1e-3


def new_head(reader: Reader, examples: Sequence[Example], seed: int, *, recurrent: bool = True) -> Head:
    torch.manual_seed(seed)
    head = Head(reader.centre.shape[1], reader.features, recurrent=recurrent)
    head.centre, head.spread = moments([e.reading.units.numpy() for e in examples[:: -(-len(examples) // SAMPLE)]])
    return head


def fit_reader(reader: Reader, documents: Sequence[Document], cache: StateCache) -> None:
    sample = random.Random(0).sample(documents, min(SAMPLE, len(documents)))
    windows = [cache.windower.windows(document.units) for document in sample]
    cache.fill(windows)
    states = [cache.units(each) for each in windows]
    reader.centre, reader.spread = (moment[:2].clone() for moment in moments(states))
    values = np.concatenate([reader.unscaled(d.units, each) for d, each in zip(sample, states, strict=True)])
    steps = (np.arange(QUANTILES) + 0.5) / QUANTILES
    reader.quantiles = torch.from_numpy(np.quantile(values, steps, axis=0, method="nearest").T.copy())


def read_examples(reader: Reader, documents: Sequence[Document], cache: StateCache, saved: Path) -> list[Example]:
    """The counted features are kept in `saved` for a resumed run."""
    windows = [cache.windower.windows(document.units) for document in documents]
    cache.fill(windows)
    states = [cache.units(each) for each in windows]
    if not saved.exists():
        tracked = progress(documents, desc="counted features", unit="doc")
        readings = [reader.read(document.units, each) for document, each in zip(tracked, states, strict=True)]
        paragraphs = torch.tensor([reading.paragraphs for reading in readings])
        atomic.write_bytes(saved, save({"counted": torch.cat([r.counted for r in readings]), "paragraphs": paragraphs}))
    stored = load_file(saved)
    counted = stored["counted"].split([len(document.changes) for document in documents])
    return [
        Example(document, windows[i], Reading(torch.from_numpy(states[i]), counted[i], bool(stored["paragraphs"][i])))
        for i, document in enumerate(documents)
    ]
