"""The boundary expert: from the trunk's states of the sentences near a boundary, whether the text goes on there.

It looks no further than a few sentences, so a long document gets the same logits as a short one.
"""

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from styleseam.segmentation.prose import Prose
from styleseam.stylometry.boundaries import Counts
from styleseam.stylometry.tokens import neutral
from styleseam.trunk.sections import by_section

if TYPE_CHECKING:
    from styleseam.trunk.encoder import Encoder

Array = TypeVar("Array", bound=Any)  # of numpy or of torch
REACH = np.array([(1, 1), (2, 2), (3, 3), (5, 5), (1, 3), (3, 1), (1, 5), (5, 1)])
CONTEXT = 3  # sentences on each side whose states are averaged
SENTENCE_CHARACTERS = 2000  # a longer one keeps its head and tail


@dataclass(frozen=True)
class Neighbours:
    """Row numbers, for documents that lie end to end. At a document's ends the nearest row stands in.

    sentences: (boundaries, 2 * CONTEXT), those before and after. boundaries: (boundaries, 2), the last and the next.
    """

    sentences: np.ndarray
    boundaries: np.ndarray

    @classmethod
    def of(cls, sizes: Sequence[int]) -> "Neighbours":
        """From each document's number of sentences."""
        sentences, boundaries, first = [], [], 0
        for number, size in enumerate(sizes):
            at = np.arange(size - 1)[:, None]
            sentences.append(first + np.clip(at + np.arange(1 - CONTEXT, CONTEXT + 1), 0, size - 1))
            boundaries.append(first - number + np.clip(at + np.array([-1, 1]), 0, size - 2))
            first += size
        return cls(np.concatenate(sentences), np.concatenate(boundaries))


def forward(
    weights: Mapping[str, Array],
    states: Array,
    counted: Array,
    near: Neighbours,
    drop: Callable[[Array], Array] = lambda x: x,
) -> Array:
    """One head, written with operators alone, so that torch trains what numpy runs.

    states: (sentences, 5 * width) and counted: (boundaries, features), both scaled. Returns (boundaries, 2): the logits
    of another text by the same writer, and of another writer, each against the text going on.
    """

    def layer(name: str, *inputs: Array) -> Array:
        summed = weights[f"{name}.bias"] + sum(
            drop(x) @ weights[f"{name}.{i}"] for i, x in enumerate(inputs)
        )
        return summed if name == "out" else summed * (summed > 0)

    width = states.shape[1] // 5
    context = layer("sentence", states)[near.sentences]
    a, b = context[:, CONTEXT - 1], context[:, CONTEXT]
    before, after = context[:, :CONTEXT].mean(1), context[:, CONTEXT:].mean(1)
    left, right = near.sentences[:, CONTEXT - 1], near.sentences[:, CONTEXT]
    edge = layer("edge", states[:, 3 * width :][left], states[:, 2 * width : 3 * width][right])
    mixed = layer(
        "mix", a, b, a * b, abs(a - b), before * after, abs(before - after), edge, counted
    )
    return layer(
        "out",
        mixed + layer("around", mixed[near.boundaries[:, 0]], mixed, mixed[near.boundaries[:, 1]]),
    )


@dataclass(frozen=True, eq=False)
class Scales:
    """`vocabulary` is commonest first. centre, spread: (5, width), of the states. quantiles: (features, steps)."""

    vocabulary: Sequence[str]
    centre: np.ndarray
    spread: np.ndarray
    quantiles: np.ndarray

    def states(self, units: np.ndarray) -> np.ndarray:
        return ((units - self.centre) / self.spread).reshape(len(units), -1)

    def unscaled(self, prose: Prose, units: np.ndarray) -> np.ndarray:
        means = (units[:, :2] - self.centre[:2]) / self.spread[:2]
        means /= np.linalg.norm(means, axis=2, keepdims=True) + 1e-6
        return Counts.of(prose.sentences, self._ranks, [means[:, 0], means[:, 1]]).near(REACH)

    def counted(self, prose: Prose, units: np.ndarray) -> np.ndarray:
        """Each feature as its rank among the training boundaries', and whether a paragraph opens here or near."""
        ranks = (
            np.sign(self.unscaled(prose, units)[:, :, None] - self.quantiles).mean(2) * 1.7
        )  # about unit variance
        opens = np.array(prose.opens[1:], dtype=float)
        return np.column_stack([ranks, 2 * opens, np.convolve(opens, np.ones(9))[4:-4] > 0]).astype(
            np.float32
        )

    @functools.cached_property
    def _ranks(self) -> dict[str, int]:
        return {token: rank for rank, token in enumerate(self.vocabulary)}


def as_read(prose: Prose) -> Prose:
    """With its typography made neutral."""
    half = SENTENCE_CHARACTERS // 2
    clipped = (
        each if len(each) <= 2 * half else f"{each[:half]} {each[-half:]}"
        for each in prose.sentences
    )
    return Prose(tuple(neutral(each) or "." for each in clipped), prose.opens)


@dataclass(frozen=True)
class BoundaryExpert:
    scales: Scales
    heads: Sequence[Mapping[str, np.ndarray]]

    @classmethod
    def read(cls, config: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> "BoundaryExpert":
        heads: list[dict[str, np.ndarray]] = [{} for _ in range(config["heads"])]
        for key, value in arrays.items():
            number, _, name = key.partition(".")
            if name:
                heads[int(number)][name] = value.astype(np.float32)
        return cls(
            Scales(config["vocabulary"], arrays["centre"], arrays["spread"], arrays["quantiles"]),
            heads,
        )

    def stored(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        arrays = {name: getattr(self.scales, name) for name in ("centre", "spread", "quantiles")}
        for number, head in enumerate(self.heads):
            arrays |= {f"{number}.{name}": value.astype(np.float16) for name, value in head.items()}
        return {"heads": len(self.heads), "vocabulary": list(self.scales.vocabulary)}, arrays

    def logits(self, encoder: "Encoder", documents: Sequence[Prose]) -> list[np.ndarray]:
        """`forward`, averaged over the heads, for documents of two sentences or more."""

        def work(sections: list[Sequence[tuple[str, bool]]]) -> list[np.ndarray]:
            read = [as_read(Prose(*zip(*section, strict=True))) for section in sections]
            encoded = encoder.encode([encoder.windower.windows(prose.sentences) for prose in read])
            return [
                self._logits(prose, each.units) for prose, each in zip(read, encoded, strict=True)
            ]

        rows = [list(zip(prose.sentences, prose.opens, strict=True)) for prose in documents]
        found = by_section(work, rows, size=lambda row: len(row[0]))
        return [np.concatenate([logits[own] for logits, own in parts]) for parts in found]

    def _logits(self, prose: Prose, units: np.ndarray) -> np.ndarray:
        inputs = (
            self.scales.states(units),
            self.scales.counted(prose, units),
            Neighbours.of([len(prose)]),
        )
        return np.mean([forward(head, *inputs) for head in self.heads], axis=0)
