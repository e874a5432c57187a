"""The boundary expert, which tells from the trunk's states whether a text goes on at a boundary.

It looks no further than a few sentences, so a long document gets the same logits as a short one.
"""

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from styleseam.segmentation.prose import Prose
from styleseam.segmentation.states import by_boundary, read_sections
from styleseam.stylometry.boundaries import Counts

if TYPE_CHECKING:
    from styleseam.trunk.encoder import Encoder

Array = TypeVar("Array", bound=Any)  # of numpy or of torch
# The numbers of sentences before and after a boundary whose counts are compared
REACH = np.array([(1, 1), (2, 2), (3, 3), (5, 5), (1, 3), (3, 1), (1, 5), (5, 1)])
CONTEXT = 3  # sentences on each side whose states are averaged


@dataclass(frozen=True)
class Neighbours:
    """The row numbers of what lies around each boundary, in documents that lie end to end.

    At a document's ends, the nearest row stands in.
    sentences: (boundaries, 2 * CONTEXT), those before and after.
    boundaries: (boundaries, 2), the last and the next.
    """

    sentences: np.ndarray
    boundaries: np.ndarray

    @classmethod
    def of(cls, sizes: Sequence[int]) -> "Neighbours":
        """Finds the neighbours, given each document's number of sentences."""
        sentence_steps = np.arange(1 - CONTEXT, CONTEXT + 1)
        boundary_steps = np.array([-1, 1])
        sentences = []
        boundaries = []
        first_sentence = 0
        first_boundary = 0
        for size in sizes:
            places = np.arange(size - 1)[:, None]
            sentences.append(first_sentence + np.clip(places + sentence_steps, 0, size - 1))
            boundaries.append(first_boundary + np.clip(places + boundary_steps, 0, size - 2))
            first_sentence += size
            first_boundary += size - 1
        return cls(np.concatenate(sentences), np.concatenate(boundaries))


def forward(
    weights: Mapping[str, Array],
    states: Array,
    counted: Array,
    near: Neighbours,
    drop: Callable[[Array], Array] = lambda values: values,
) -> Array:
    """Runs one head. It is written with operators alone, so that torch trains what numpy runs.

    states: (sentences, 5 * width) and counted: (boundaries, features), both scaled.
    Returns (boundaries, 2): the logits of another text by the same writer, and of another writer,
    each against the text going on.
    """

    def linear(name: str, *inputs: Array) -> Array:
        terms = (drop(values) @ weights[f"{name}.{place}"] for place, values in enumerate(inputs))
        return weights[f"{name}.bias"] + sum(terms)

    def relu_layer(name: str, *inputs: Array) -> Array:
        summed = linear(name, *inputs)
        return summed * (summed > 0)

    context = relu_layer("sentence", states)[near.sentences]
    left = context[:, CONTEXT - 1]
    right = context[:, CONTEXT]
    before = context[:, :CONTEXT].mean(1)
    after = context[:, CONTEXT:].mean(1)

    width = states.shape[1] // 5
    left_end = states[:, 3 * width :][near.sentences[:, CONTEXT - 1]]
    right_start = states[:, 2 * width : 3 * width][near.sentences[:, CONTEXT]]
    edge = relu_layer("edge", left_end, right_start)

    mixed = relu_layer(
        "mix",
        left,
        right,
        left * right,
        abs(left - right),
        before * after,
        abs(before - after),
        edge,
        counted,
    )
    previous = mixed[near.boundaries[:, 0]]
    following = mixed[near.boundaries[:, 1]]
    return linear("out", mixed + relu_layer("around", previous, mixed, following))


@dataclass(frozen=True, eq=False)
class Scales:
    """What brings the expert's inputs to a common scale.

    `vocabulary` is commonest first.
    centre, spread: (5, width), of the states.
    quantiles: (features, steps), of the counted features.
    """

    vocabulary: Sequence[str]
    centre: np.ndarray
    spread: np.ndarray
    quantiles: np.ndarray

    def states(self, units: np.ndarray) -> np.ndarray:
        """Standardises the sentences' states, and flattens each sentence's into one row."""
        return ((units - self.centre) / self.spread).reshape(len(units), -1)

    def unscaled(self, prose: Prose, units: np.ndarray) -> np.ndarray:
        """Returns the counted features, (boundaries, features), before they are ranked."""
        means = (units[:, :2] - self.centre[:2]) / self.spread[:2]
        means /= np.linalg.norm(means, axis=2, keepdims=True) + 1e-6
        return Counts.of(prose.sentences, self._ranks, [means[:, 0], means[:, 1]]).near(REACH)

    def counted(self, prose: Prose, units: np.ndarray) -> np.ndarray:
        """Returns each counted feature as its rank among the training boundaries'.

        Two more columns say whether a paragraph opens at the boundary, and near it.
        """
        features = self.unscaled(prose, units)
        ranks = np.sign(features[:, :, None] - self.quantiles).mean(2)
        scaled_ranks = ranks * 1.7  # to about unit variance
        opens = np.array(prose.opens[1:], dtype=float)
        opens_nearby = np.convolve(opens, np.ones(9))[4:-4] > 0
        return np.column_stack([scaled_ranks, 2 * opens, opens_nearby]).astype(np.float32)

    @functools.cached_property
    def _ranks(self) -> dict[str, int]:
        return {token: rank for rank, token in enumerate(self.vocabulary)}


@dataclass(frozen=True)
class BoundaryExpert:
    """The weights of several heads, and the scales of their inputs."""

    scales: Scales
    heads: Sequence[Mapping[str, np.ndarray]]

    @classmethod
    def read(cls, config: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> "BoundaryExpert":
        """Rebuilds an expert from what `stored` returned."""
        heads: list[dict[str, np.ndarray]] = [{} for _ in range(config["heads"])]
        for key, value in arrays.items():
            number, _, name = key.partition(".")
            if name:
                heads[int(number)][name] = value.astype(np.float32)
        scales = Scales(
            vocabulary=config["vocabulary"],
            centre=arrays["centre"],
            spread=arrays["spread"],
            quantiles=arrays["quantiles"],
        )
        return cls(scales, heads)

    def stored(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """Returns the settings and the arrays to store."""
        arrays = {name: getattr(self.scales, name) for name in ("centre", "spread", "quantiles")}
        for number, head in enumerate(self.heads):
            arrays |= {f"{number}.{name}": value.astype(np.float16) for name, value in head.items()}
        return {"heads": len(self.heads), "vocabulary": list(self.scales.vocabulary)}, arrays

    def logits(self, encoder: "Encoder", documents: Sequence[Prose]) -> list[np.ndarray]:
        """Returns `forward`, averaged over the heads, for documents of two sentences or more."""
        return list(map(by_boundary, read_sections(encoder, documents, self.section_logits)))

    def section_logits(self, prose: Prose, units: np.ndarray) -> np.ndarray:
        """Returns the same for one section, given its sentences' states."""
        states = self.scales.states(units)
        counted = self.scales.counted(prose, units)
        near = Neighbours.of([len(prose)])
        return np.mean([forward(head, states, counted, near) for head in self.heads], axis=0)
