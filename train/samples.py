"""Cuts writers' passages into samples, and sets them against each other as hard cases do."""

import itertools
import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from train.writers import Writer

SENTENCE_END = re.compile(r"[.!?]\W?$")
LOOKED_AT = 200  # passages, among which the likest in subject is taken
LEAST_SHARE = 0.6  # of the words that were asked for


@dataclass(frozen=True)
class Trial:
    """One writer's known `texts`, and two questioned ones: their `own` on another topic, and a `stranger`'s on this."""

    genre: str
    texts: tuple[str, ...]
    own: str
    stranger: str

    @property
    def known(self) -> str:
        return " ".join(self.texts)


def subjects(texts: Sequence[str]) -> "np.ndarray":
    """Sparse unit vectors of content words."""
    return TfidfVectorizer(stop_words="english", sublinear_tf=True, dtype=np.float32).fit_transform(
        texts
    )


def cut_apart(passages: Sequence[str], length: int, rng: random.Random) -> tuple[str, ...]:
    """Up to `length` words from the start of a sentence, out of as many of the passages as that takes."""
    words: list[str] = []
    edges = [0]
    for passage in passages:
        if len(words) < length:
            words += passage.split()
            edges.append(len(words))
    start = rng.choice(
        [0] + [i + 1 for i in range(len(words) - length) if SENTENCE_END.search(words[i])]
    )
    return tuple(
        " ".join(words[a:b])
        for a, b in itertools.pairwise(np.clip(edges, start, start + length))
        if a < b
    )


def cut(passages: Sequence[str], length: int, rng: random.Random) -> str:
    return " ".join(cut_apart(passages, length, rng))


class Genre:
    """One genre's writers, and who else has written on the subject of each passage."""

    def __init__(self, writers: Sequence[Writer]) -> None:
        self.name, self.writers = writers[0].genre, writers
        self.places = [(writer, i) for writer in writers for i in range(len(writer.passages))]
        self._rows = {(writer.name, i): row for row, (writer, i) in enumerate(self.places)}
        self._subjects = subjects([writer.passages[i] for writer, i in self.places])
        self._on_topic: dict[str | None, list[int]] = defaultdict(list)
        for row, (writer, i) in enumerate(self.places):
            self._on_topic[writer.topic(i)].append(row)

    def stranger(self, writer: Writer, passage: int, rng: random.Random) -> tuple[Writer, int]:
        """Someone else's passage on the same topic or, if there is none, on a like subject. It takes two writers."""
        topic = writer.topic(passage)
        if topic and (
            rows := [row for row in self._on_topic[topic] if self.places[row][0] is not writer]
        ):
            return self.places[rng.choice(rows)]
        rows = []
        while not rows:
            drawn = rng.sample(range(len(self.places)), min(LOOKED_AT, len(self.places)))
            rows = [row for row in drawn if self.places[row][0] is not writer]
        closeness = (
            self._subjects[rows] @ self._subjects[[self._rows[writer.name, passage]]].T
        ).toarray()
        return self.places[rows[int(closeness.argmax())]]

    def trials(
        self, lengths: tuple[int, int], attempts: int, rng: random.Random
    ) -> Iterator[Trial]:
        """With a known and a questioned text of about `lengths` words. An attempt fails if a writer has too few."""
        able = [writer for writer in self.writers if len(writer.passages) > 1]
        for _ in range(attempts if able and len(self.writers) > 1 else 0):
            writer = rng.choice(able)
            order = rng.sample(range(len(writer.passages)), len(writer.passages))
            known, own = _apart(writer, order, lengths[0])
            other, first = self.stranger(writer, known[0], rng)
            rest = [passage for i, passage in enumerate(other.passages) if i != first]
            questioned = [
                [writer.passages[i] for i in own],
                [other.passages[first], *rng.sample(rest, len(rest))],
            ]
            # Both get one length, which would otherwise give the answer away.
            size = min(
                lengths[1], *(sum(len(passage.split()) for passage in each) for each in questioned)
            )
            texts = cut_apart([writer.passages[i] for i in known], lengths[0], rng)
            if (
                sum(len(text.split()) for text in texts) >= LEAST_SHARE * lengths[0]
                and size >= LEAST_SHARE * lengths[1]
            ):
                yield Trial(self.name, texts, *(cut(each, size, rng) for each in questioned))


def _apart(writer: Writer, order: list[int], words: int) -> tuple[list[int], list[int]]:
    """Enough passages for `words`, and at least one other. Where it can be done, the two lots share no topic."""
    last = writer.topic(order[-1])
    known: list[int] = []
    for i in [i for i in order if writer.topic(i) != last] or order[:-1]:
        if sum(len(writer.passages[each].split()) for each in known) < words:
            known.append(i)
    rest, topics = [i for i in order if i not in known], {writer.topic(i) for i in known}
    return known, [i for i in rest if writer.topic(i) not in topics] or rest
