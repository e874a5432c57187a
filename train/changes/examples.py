"""Turns documents into what the heads read, and learns the reader's scales."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from styleseam.changes.features import QUANTILES, PairReader, Reader, Reading
from styleseam.changes.head import Head
from styleseam.changes.lines import Lines
from styleseam.changes.pairs import Band, attention_ahead, counted_ahead
from styleseam.console import progress
from styleseam.stylometry.tokens import commonest, tokenize
from styleseam.trunk.windows import Window
from train.corpus.problems import Document
from train.states import StateCache

VOCABULARY = 3000
SAMPLE = 1000  # documents, for means and quantiles


@dataclass(frozen=True, eq=False)
class Example:
    document: Document
    windows: list[Window]
    reading: Reading


def labels(examples: Sequence[Example]) -> torch.Tensor:
    return torch.tensor(
        [change for example in examples for change in example.document.changes], dtype=torch.float32
    )


def pair_labels(examples: Sequence[Example]) -> torch.Tensor:
    """Whether a change lies between the sentences of each pair, in the order of `PairLayer`'s logits."""
    band = Band.of([e.reading.pairs for e in examples if e.reading.pairs], torch.device("cpu"))
    runs = torch.tensor([change for e in examples for change in (1, *e.document.changes)]).cumsum(
        0
    )[band.unit]
    return (runs[band.other] != runs[:, None])[band.real].float()


def learn_vocabulary(documents: Sequence[Document]) -> list[str]:
    return commonest(
        (tokenize(" ".join(document.units).lower()) for document in documents), VOCABULARY
    )


def moments(states: Sequence[np.ndarray]) -> tuple[torch.Tensor, torch.Tensor]:
    """The centre and spread of each column. NaN counts for nothing."""
    values = np.ma.masked_invalid(np.concatenate(states, dtype=np.float32))
    centre, spread = values.mean(0).filled(0), values.std(0).filled(1) + 1e-3
    return torch.from_numpy(centre).float(), torch.from_numpy(spread).float()


def new_head(
    reader: Reader, examples: Sequence[Example], seed: int, *, recurrent: bool = True
) -> Head:
    torch.manual_seed(seed)
    head = Head(reader.centre.shape[1], reader.features, reader.attention, recurrent=recurrent)
    head.centre, head.spread = moments(
        [e.reading.units.numpy() for e in examples[:: -(-len(examples) // SAMPLE)]]
    )
    return head


def fit_reader(reader: PairReader, documents: Sequence[Document], cache: StateCache) -> None:
    sample = random.Random(0).sample(documents, min(SAMPLE, len(documents)))
    lines, windows = _laid_out(reader, sample, cache)
    encoded = [cache.read(each, attention=True) for each in windows]
    reader.centre, reader.spread = moments([each.units[:, :2] for each in encoded])
    counts = [reader.counts(a.sentences, b.units) for a, b in zip(lines, encoded, strict=True)]
    reader.attention_scale = torch.stack(moments([attention_ahead(each) for each in encoded]))
    reader.counted_scale = torch.stack(
        moments([counted_ahead(each.units, each.grams)[:-1, 0] for each in counts])
    )
    counts = [
        reader.unit_counts(a, b) if a.paragraphs else c
        for a, b, c in zip(lines, encoded, counts, strict=True)
    ]
    values, steps = (
        np.concatenate([each.placed() for each in counts]),
        (np.arange(QUANTILES) + 0.5) / QUANTILES,
    )
    reader.quantiles = torch.from_numpy(
        np.quantile(values, steps, axis=0, method="nearest").T.copy()
    )


def read_examples(
    reader: Reader, documents: Sequence[Document], cache: StateCache
) -> list[Example]:
    rows = zip(documents, *_laid_out(reader, documents, cache), strict=True)
    return [
        Example(
            document,
            windows,
            reader.read(lines, cache.read(windows, attention=bool(reader.attention))),
        )
        for document, lines, windows in progress(
            rows, desc="features", total=len(documents), unit="doc"
        )
    ]


def _laid_out(
    reader: Reader, documents: Sequence[Document], cache: StateCache
) -> tuple[list[Lines], list[list[Window]]]:
    lines = [reader.lines(document.units) for document in documents]
    windows = [cache.windower.windows(each.sentences) for each in lines]
    cache.fill(windows, attention=bool(reader.attention))
    return lines, windows
