"""Draws batches in which only style tells the writers apart: they share a genre, and often a topic."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.style.encoder import WIDTH
from styleseam.style.masks import Masked
from train.corpus.writers import Writer, by_genre

GENRES, WRITERS = 2, 32  # in a batch, and from each of its genres
TOKENS = (120, 400)  # the range of a crop's length
LEAST_PIECE = 20
BY_TOPIC = 0.5  # the share of batches whose writers come in groups that have written on one topic
GROUP = 4
LARGEST_GENRE = 2000  # writers; a genre is drawn as often as the root of its size, up to this


@dataclass(frozen=True)
class Batch:
    """Crops i and i + len(sizes) / 2 are by one writer.

    shapes: (tokens, WIDTH) and places: (tokens,), with the crops end to end. sizes, genres: (crops,).
    """

    shapes: np.ndarray
    places: np.ndarray
    sizes: np.ndarray
    genres: np.ndarray


class Crops:
    """`writers` have two passages or more, and `masked` has their passages in order."""

    def __init__(self, writers: Sequence[Writer], masked: Sequence[Masked]) -> None:
        self._shapes = np.concatenate([each.shapes for each in masked])
        self._places = np.concatenate([np.pad(each.places, (0, WIDTH - 1)) for each in masked])
        self._lengths = np.array([len(each) for each in masked])
        self._starts = np.cumsum(self._lengths + WIDTH - 1) - (self._lengths + WIDTH - 1)
        self._topics = [writer.topic(i) for writer in writers for i in range(len(writer.passages))]
        self._own = np.split(
            np.arange(len(masked)), np.cumsum([len(writer.passages) for writer in writers])[:-1]
        )
        sizes = np.array([len(members) for members in by_genre(writers).values()])
        self._genres = np.split(np.arange(len(writers)), np.cumsum(sizes)[:-1])
        self._shares = (
            np.sqrt(np.minimum(sizes, LARGEST_GENRE))
            / np.sqrt(np.minimum(sizes, LARGEST_GENRE)).sum()
        )
        self._on_topic: dict[tuple[int, str], list[int]] = defaultdict(list)
        for genre, members in enumerate(self._genres):
            for number in members:
                for topic in filter(None, dict.fromkeys(writers[number].topics)):
                    self._on_topic[genre, topic].append(number)

    def draw(self, rng: np.random.Generator) -> Batch:
        lengths = np.exp(rng.uniform(np.log(TOKENS[0]), np.log(TOKENS[1]), 2)).astype(int)
        genres, pairs = [], []
        for genre in rng.choice(
            len(self._genres), min(GENRES, len(self._genres)), p=self._shares, replace=False
        ):
            for writer, topic in self._writers(genre, rng).items():
                sides = self._sides(writer, topic, rng)
                pairs.append(
                    [
                        self._crop(side, length, rng)
                        for side, length in zip(sides, lengths, strict=True)
                    ]
                )
                genres.append(genre)
        crops = [pair[side] for side in (0, 1) for pair in pairs]
        at = np.concatenate(crops)
        sizes = np.array([len(crop) for crop in crops])
        return Batch(
            self._shapes[at[:, None] + np.arange(WIDTH)],
            self._places[at],
            sizes,
            np.tile(genres, 2),
        )

    def _writers(self, genre: int, rng: np.random.Generator) -> dict[int, str | None]:
        """Each with the topic on which the others of their group have written too."""
        drawn = rng.choice(
            self._genres[genre], min(WRITERS, len(self._genres[genre])), replace=False
        )
        if rng.random() >= BY_TOPIC:
            return dict.fromkeys(drawn)
        chosen: dict[int, str | None] = {}
        for writer in drawn:
            topic = self._topics[rng.choice(self._own[writer])]
            for other in (
                rng.permutation(self._on_topic[genre, topic])[:GROUP] if topic else [writer]
            ):
                if len(chosen) < len(drawn):
                    chosen.setdefault(other, topic)
        return chosen

    def _sides(
        self, writer: int, topic: str | None, rng: np.random.Generator
    ) -> Sequence[np.ndarray]:
        """The writer's passages in two lots, which share no topic if they can."""
        own = rng.permutation(self._own[writer])
        topics = list(dict.fromkeys(self._topics[i] for i in own))
        if len(topics) == 1:
            return own[::2], own[1::2]
        first = np.array([self._topics[i] in ([topic] if topic else topics[::2]) for i in own])
        return (own[first], own[~first])[:: rng.choice([1, -1])]

    def _crop(self, passages: np.ndarray, length: int, rng: np.random.Generator) -> np.ndarray:
        pieces = []
        for passage in passages:
            size = min(length, self._lengths[passage])
            pieces.append(
                self._starts[passage]
                + rng.integers(self._lengths[passage] - size + 1)
                + np.arange(size)
            )
            if (length := length - size) < LEAST_PIECE:
                break
        return np.concatenate(pieces)
