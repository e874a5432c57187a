"""Draws batches in which only style tells writers apart: they share a genre, and often a topic."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.style.encoder import WIDTH
from styleseam.style.masks import Masked
from train.corpus.writers import Writer, by_genre, by_topic, passages_of

GENRES = 2  # in a batch
WRITERS = 32  # from each of a batch's genres
TOKENS = (120, 400)  # the range of a crop's length
LEAST_PIECE = 20
BY_TOPIC = 0.5  # the share of batches whose writers come in groups that have written on one topic
GROUP = 4
LARGEST_GENRE = 2000  # writers; a genre is drawn as often as the root of its size, up to this


@dataclass(frozen=True)
class CropBatch:
    """Crops of text, two by each writer: the first half of the crops pairs with the second.

    shapes: (tokens, WIDTH) and places: (tokens,), with the crops end to end.
    sizes, genres: (crops,).
    """

    shapes: np.ndarray
    places: np.ndarray
    sizes: np.ndarray
    genres: np.ndarray


class Crops:
    """The source of batches. Genres, writers and passages go by their numbers.

    `writers` have two passages or more, and `masked` has their passages in order.
    """

    def __init__(self, writers: Sequence[Writer], masked: Sequence[Masked]) -> None:
        self._shapes = np.concatenate([passage.shapes for passage in masked])
        self._places = np.concatenate(
            [np.pad(passage.places, (0, WIDTH - 1)) for passage in masked]
        )
        self._lengths = np.array([len(passage) for passage in masked])
        padded_lengths = self._lengths + WIDTH - 1
        self._starts = np.cumsum(padded_lengths) - padded_lengths
        self._topics = [passage.topic for passage in passages_of(writers)]
        self._passages_of_writer = _numbered([len(writer.passages) for writer in writers])
        genres = list(by_genre(writers).values())
        sizes = [len(members) for members in genres]
        self._writers_of_genre = _numbered(sizes)
        roots = np.sqrt(np.minimum(sizes, LARGEST_GENRE))
        self._genre_shares = roots / roots.sum()
        self._on_topic = [by_topic(writer.topics for writer in members) for members in genres]

    def draw(self, rng: np.random.Generator) -> CropBatch:
        """Draws a batch. Each of its two halves has one length of crop."""
        lengths = np.exp(rng.uniform(np.log(TOKENS[0]), np.log(TOKENS[1]), 2)).astype(int)
        count = len(self._genre_shares)
        genres = []
        firsts = []
        seconds = []
        for genre in rng.choice(count, min(GENRES, count), p=self._genre_shares, replace=False):
            for writer, topic in self._writers(genre, rng).items():
                first, second = self._sides(writer, topic, rng)
                firsts.append(self._crop(first, lengths[0], rng))
                seconds.append(self._crop(second, lengths[1], rng))
                genres.append(genre)
        crops = firsts + seconds
        positions = np.concatenate(crops)
        return CropBatch(
            shapes=self._shapes[positions[:, None] + np.arange(WIDTH)],
            places=self._places[positions],
            sizes=np.array([len(crop) for crop in crops]),
            genres=np.tile(genres, 2),
        )

    def _writers(self, genre: int, rng: np.random.Generator) -> dict[int, str | None]:
        """Draws writers, each with the topic on which their group has written, if they have one."""
        members = self._writers_of_genre[genre]
        drawn = rng.choice(members, min(WRITERS, len(members)), replace=False)
        if rng.random() >= BY_TOPIC:
            return dict.fromkeys(drawn)
        chosen: dict[int, str | None] = {}
        for writer in drawn:
            topic = self._topics[rng.choice(self._passages_of_writer[writer])]
            group = [writer]
            if topic:
                group = list(rng.permutation(members[self._on_topic[genre][topic]])[:GROUP])
            for member in group:
                if len(chosen) < len(drawn):
                    chosen.setdefault(member, topic)
        return chosen

    def _sides(
        self, writer: int, topic: str | None, rng: np.random.Generator
    ) -> Sequence[np.ndarray]:
        """Splits a writer's passages into two sides, which share no topic if they can."""
        passages = rng.permutation(self._passages_of_writer[writer])
        topics = list(dict.fromkeys(self._topics[passage] for passage in passages))
        if len(topics) == 1:
            return passages[::2], passages[1::2]
        first_topics = [topic] if topic else topics[::2]
        in_first = np.array([self._topics[passage] in first_topics for passage in passages])
        sides = (passages[in_first], passages[~in_first])
        direction = rng.choice([1, -1])
        return sides[::direction]

    def _crop(self, passages: np.ndarray, length: int, rng: np.random.Generator) -> np.ndarray:
        """Draws the positions of about `length` tokens, from as many passages as that takes."""
        pieces = []
        for passage in passages:
            size = min(length, self._lengths[passage])
            start = self._starts[passage] + rng.integers(self._lengths[passage] - size + 1)
            pieces.append(start + np.arange(size))
            length -= size
            if length < LEAST_PIECE:
                break
        return np.concatenate(pieces)


def _numbered(sizes: Sequence[int]) -> list[np.ndarray]:
    """Numbers the members of groups of these sizes, counting on from one group to the next."""
    return np.split(np.arange(sum(sizes)), np.cumsum(sizes)[:-1])
