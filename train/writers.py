"""Passages by known writers: reads them, hides their names of people and places, and splits them by writer."""

import hashlib
import itertools
import random
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from styleseam.errors import StyleseamError
from styleseam.formats import layout
from styleseam.formats.records import read_records
from styleseam.stylometry.tokens import plain

CAPITALISED = re.compile(r"\b[A-Z][a-z]{2,}\b")
LOWER = re.compile(r"\b[a-z]{3,}\b")
HELD_OUT = 0.2
LEAST_WRITERS = 3  # in each part, with two passages or more


@dataclass(frozen=True)
class Writer:
    """`topics` has one for each passage, which may be None, or is empty."""

    genre: str
    name: str
    passages: tuple[str, ...]
    topics: tuple[str | None, ...] = ()

    def topic(self, passage: int) -> str | None:
        return self.topics[passage] if self.topics else None


@dataclass(frozen=True)
class Writers:
    """Networks learn from `fit`, and calibrations from `held_out`. Both are in order of genre, and then of `lot`."""

    fit: list[Writer]
    held_out: list[Writer]

    def without(self, genres: Collection[str]) -> "Writers":
        for unknown in set(genres) - {writer.genre for writer in self.fit + self.held_out}:
            raise StyleseamError(f"there is no genre named {unknown} to leave out")
        return Writers(
            *([w for w in part if w.genre not in genres] for part in (self.fit, self.held_out))
        )


def lot(name: str) -> float:
    """A number from 0 to 1 that depends on the name alone, so that a split never moves when data is added."""
    return int.from_bytes(hashlib.sha256(name.encode("utf-8", "replace")).digest()[:4]) / 2**32


def by_genre(writers: Sequence[Writer]) -> dict[str, list[Writer]]:
    return {
        genre: list(members)
        for genre, members in itertools.groupby(writers, lambda writer: writer.genre)
    }


def prolific(writers: Sequence[Writer]) -> list[Writer]:
    return [writer for writer in writers if len(writer.passages) > 1]


def read_genres(folders: Sequence[Path]) -> list[Writer]:
    """From folders with a JSON Lines file for each genre, of `author`, `text` and, if it is known, `topic`."""
    found: dict[tuple[str, str], dict[str, str | None]] = defaultdict(dict)
    for path in sorted(path for folder in folders for path in layout.walk(folder, r".+\.jsonl")):
        for place, fields in read_records(path, ["author", "text"]):
            if type(fields["author"]) not in (str, int) or not isinstance(fields["text"], str):
                raise StyleseamError(f"{place}: the author and the text must both be strings")
            if fields["text"].strip():
                topic = fields.get("topic")
                found[path.stem, str(fields["author"])][fields["text"]] = (
                    None if topic is None else str(topic)
                )
    writers = [Writer(*key, tuple(texts), tuple(texts.values())) for key, texts in found.items()]
    return sorted(writers, key=lambda writer: (writer.genre, lot(writer.name)))


def read_writers(folders: Sequence[Path]) -> Writers:
    writers = read_genres(folders)
    parts = [
        [writer for writer in writers if (lot(writer.name) < HELD_OUT) == held]
        for held in (False, True)
    ]
    if min(len(prolific(part)) for part in parts) < LEAST_WRITERS:
        raise StyleseamError(
            f"{', '.join(map(str, folders))}: needs .jsonl files of author and text, with more writers of two texts "
            f"or more: a fifth are held out, and each part takes {LEAST_WRITERS}"
        )
    return Writers(*parts)


class NameMask:
    """Swaps each name for a random other, so that two passages from one book cannot be matched by their cast."""

    def __init__(self, writers: Sequence[Writer]) -> None:
        capitalised: Counter[str] = Counter()
        lower: Counter[str] = Counter()
        for writer in writers:
            text = " ".join(writer.passages)
            capitalised.update(set(CAPITALISED.findall(text)))
            lower.update(set(LOWER.findall(text)))
        # "Monday" and "Mrs" are anyone's, and so a matter of style.
        self._names = {
            w
            for w, n in capitalised.items()
            if n > 4 * lower[w.lower()] and n < 0.03 * len(writers)
        }
        self._pool = sorted(self._names)

    def __call__(self, text: str, rng: random.Random) -> str:
        return self.swap(plain(text), rng)

    def swap(self, text: str, rng: random.Random) -> str:
        """Within one text, a name always becomes the same other."""
        swaps: dict[str, str] = defaultdict(lambda: rng.choice(self._pool))
        return CAPITALISED.sub(
            lambda match: swaps[match[0]] if match[0] in self._names else match[0], text
        )
