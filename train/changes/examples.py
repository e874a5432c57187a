"""Turns problems into what the heads read, and learns the reader's scales."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from styleseam.changes.features import QUANTILES, HeadInput, PairReader, Reader
from styleseam.changes.head import Head
from styleseam.changes.lines import Lines
from styleseam.changes.pairs import Band, attention_ahead, counted_ahead
from styleseam.console import progress
from styleseam.stylometry.tokens import commonest, tokenize
from styleseam.trunk.windows import TokenWindow
from train.corpus.problems import Problem
from train.states import StateCache

VOCABULARY = 3000
SAMPLE = 1000  # problems, for means and quantiles


@dataclass(frozen=True, eq=False)
class Example:
    """A problem, with its windows for the trunk and its features for the heads."""

    problem: Problem
    windows: list[TokenWindow]
    reading: HeadInput


def labels(examples: Sequence[Example]) -> torch.Tensor:
    """Returns whether each boundary is a change, with the problems end to end."""
    changes = [change for example in examples for change in example.problem.changes]
    return torch.tensor(changes, dtype=torch.float32)


def pair_labels(examples: Sequence[Example]) -> torch.Tensor:
    """Returns whether a change lies between the sentences of each of `PairLayer`'s pairs."""
    pairs = [example.reading.pairs for example in examples if example.reading.pairs]
    band = Band.of(pairs, torch.device("cpu"))
    opens_segment = [change for example in examples for change in (1, *example.problem.changes)]
    segments = torch.tensor(opens_segment).cumsum(0)[band.unit]
    return (segments[band.other] != segments[:, None])[band.real].float()


def learn_vocabulary(problems: Sequence[Problem]) -> list[str]:
    """Finds the tokens that occur in the most problems."""
    texts = (tokenize(" ".join(problem.units).lower()) for problem in problems)
    return commonest(texts, VOCABULARY)


def evenly_spaced(examples: Sequence[Example], most: int) -> Sequence[Example]:
    """Returns at most so many of the examples, at even steps."""
    return examples[:: math.ceil(len(examples) / most)]


def moments(states: Sequence[np.ndarray]) -> tuple[torch.Tensor, torch.Tensor]:
    """Returns the centre and spread of each column. NaN counts for nothing."""
    values = np.ma.masked_invalid(np.concatenate(states, dtype=np.float32))
    centre = values.mean(0).filled(0)
    spread = values.std(0).filled(1) + 1e-3
    return torch.from_numpy(centre).float(), torch.from_numpy(spread).float()


def new_head(
    reader: Reader, examples: Sequence[Example], seed: int, *, recurrent: bool = True
) -> Head:
    """Makes an untrained head that standardises states like those of `examples`."""
    torch.manual_seed(seed)
    head = Head(reader.centre.shape[1], reader.features, reader.attention, recurrent=recurrent)
    states = [example.reading.units.numpy() for example in evenly_spaced(examples, SAMPLE)]
    head.centre, head.spread = moments(states)
    return head


def fit_reader(reader: PairReader, problems: Sequence[Problem], cache: StateCache) -> None:
    """Sets the reader's centres, spreads and quantiles from a sample of the problems."""
    sample = random.Random(0).sample(problems, min(SAMPLE, len(problems)))
    all_lines, all_windows = _lay_out(reader, sample, cache)
    all_encoded = [cache.read(windows, attention=True) for windows in all_windows]
    # The counts take in the standardised states, so these two come first.
    reader.centre, reader.spread = moments([encoded.units[:, :2] for encoded in all_encoded])
    sentence_counts = [
        reader.counts(lines.sentences, encoded.units)
        for lines, encoded in zip(all_lines, all_encoded, strict=True)
    ]
    attention = [attention_ahead(encoded) for encoded in all_encoded]
    reader.attention_scale = torch.stack(moments(attention))
    counted = [counted_ahead(counts.units, counts.grams)[:-1, 0] for counts in sentence_counts]
    reader.counted_scale = torch.stack(moments(counted))

    features = []
    for lines, encoded, counts in zip(all_lines, all_encoded, sentence_counts, strict=True):
        unit_counts = reader.unit_counts(lines, encoded) if lines.paragraphs else counts
        features.append(unit_counts.placed())
    steps = (np.arange(QUANTILES) + 0.5) / QUANTILES
    quantiles = np.quantile(np.concatenate(features), steps, axis=0, method="nearest")
    reader.quantiles = torch.from_numpy(quantiles.T.copy())


def read_examples(reader: Reader, problems: Sequence[Problem], cache: StateCache) -> list[Example]:
    """Runs the trunk and the reader on each problem."""
    all_lines, all_windows = _lay_out(reader, problems, cache)
    rows = zip(problems, all_lines, all_windows, strict=True)
    examples = []
    for problem, lines, windows in progress(rows, desc="features", total=len(problems), unit="doc"):
        encoded = cache.read(windows, attention=bool(reader.attention))
        examples.append(Example(problem, windows, reader.read(lines, encoded)))
    return examples


def _lay_out(
    reader: Reader, problems: Sequence[Problem], cache: StateCache
) -> tuple[list[Lines], list[list[TokenWindow]]]:
    """Returns each problem's lines and windows, once their states are in the cache."""
    all_lines = [reader.lines(problem.units) for problem in problems]
    all_windows = [cache.windower.windows(lines.sentences) for lines in all_lines]
    cache.fill(all_windows, attention=bool(reader.attention))
    return all_lines, all_windows
