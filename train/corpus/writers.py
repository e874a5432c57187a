"""Passages by known writers: how they are read, split by writer, and grouped."""

import hashlib
import itertools
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from styleseam.errors import StyleseamError
from styleseam.formats import layout
from styleseam.formats.records import read_records

HELD_OUT = 0.2
LEAST_WRITERS = 3  # in each part, with two passages or more


@dataclass(frozen=True)
class Writer:
    """A writer and their passages. `topics` is empty, or has a topic or None for each passage."""

    genre: str
    name: str
    passages: tuple[str, ...]
    topics: tuple[str | None, ...] = ()

    def topic(self, passage: int) -> str | None:
        return self.topics[passage] if self.topics else None

    def count_words(self) -> int:
        return sum(len(passage.split()) for passage in self.passages)


@dataclass(frozen=True)
class WriterPassage:
    """One of a writer's passages, by its number among them."""

    writer: Writer
    number: int

    @property
    def text(self) -> str:
        return self.writer.passages[self.number]

    @property
    def topic(self) -> str | None:
        return self.writer.topic(self.number)

    def count_words(self) -> int:
        return len(self.text.split())

    def others(self) -> list["WriterPassage"]:
        """Returns the same writer's other passages."""
        return [other for other in passages_of([self.writer]) if other.number != self.number]


@dataclass(frozen=True)
class Writers:
    """A corpus split by writer. Networks learn from `fit`, and calibrations from `held_out`.

    Both are in order of genre, and then of `name_hash`.
    """

    fit: list[Writer]
    held_out: list[Writer]

    def without(self, genres: Collection[str]) -> "Writers":
        """Returns the same split with `genres` left out."""
        for unknown in set(genres) - {writer.genre for writer in self.fit + self.held_out}:
            raise StyleseamError(f"there is no genre named {unknown} to leave out")
        return Writers(
            fit=[writer for writer in self.fit if writer.genre not in genres],
            held_out=[writer for writer in self.held_out if writer.genre not in genres],
        )


def name_hash(name: str) -> float:
    """Maps a name to a number from 0 to 1, so that a split never moves when data is added."""
    digest = hashlib.sha256(name.encode("utf-8", "replace")).digest()
    return int.from_bytes(digest[:4]) / 2**32


def by_genre(writers: Sequence[Writer]) -> dict[str, list[Writer]]:
    """Groups writers who are in order of genre."""
    groups = itertools.groupby(writers, lambda writer: writer.genre)
    return {genre: list(members) for genre, members in groups}


def by_topic(topics: Iterable[Iterable[str | None]]) -> dict[str, list[int]]:
    """Finds the numbers of the items that have each topic, given the topics of each item."""
    numbers = defaultdict(list)
    for number, item_topics in enumerate(topics):
        for topic in dict.fromkeys(item_topics):
            if topic:
                numbers[topic].append(number)
    return dict(numbers)


def passages_of(writers: Iterable[Writer]) -> list[WriterPassage]:
    """Lists every passage, writer by writer."""
    return [
        WriterPassage(writer, number)
        for writer in writers
        for number in range(len(writer.passages))
    ]


def prolific(writers: Sequence[Writer]) -> list[Writer]:
    """Returns the writers who have two passages or more."""
    return [writer for writer in writers if len(writer.passages) > 1]


def read_genres(folders: Sequence[Path]) -> list[Writer]:
    """Reads the writers from folders that have a JSON Lines file for each genre.

    A record has an `author`, a `text` and, if it is known, a `topic`.
    """
    paths = sorted(path for folder in folders for path in layout.walk(folder, r".+\.jsonl"))
    topic_of_text: dict[tuple[str, str], dict[str, str | None]] = defaultdict(dict)
    for path in paths:
        for place, fields in read_records(path, ["author", "text"]):
            author = fields["author"]
            text = fields["text"]
            topic = fields.get("topic")
            if type(author) not in (str, int) or not isinstance(text, str):
                raise StyleseamError(f"{place}: the author and the text must both be strings")
            if text.strip():
                topic_of_text[path.stem, str(author)][text] = None if topic is None else str(topic)
    writers = [
        Writer(genre, name, passages=tuple(texts), topics=tuple(texts.values()))
        for (genre, name), texts in topic_of_text.items()
    ]
    return sorted(writers, key=lambda writer: (writer.genre, name_hash(writer.name)))


def read_writers(folders: Sequence[Path]) -> Writers:
    """Reads the writers as `read_genres` does, and holds out a fifth of them."""
    writers = read_genres(folders)
    fit = [writer for writer in writers if name_hash(writer.name) >= HELD_OUT]
    held_out = [writer for writer in writers if name_hash(writer.name) < HELD_OUT]
    if min(len(prolific(fit)), len(prolific(held_out))) < LEAST_WRITERS:
        raise StyleseamError(
            f"{', '.join(map(str, folders))}: needs .jsonl files of author and text, with more "
            "writers of two texts or more: a fifth are held out, and each part takes "
            f"{LEAST_WRITERS}"
        )
    return Writers(fit, held_out)
