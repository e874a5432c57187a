"""Passages by known writers: reads them, hides their names of people and places, and splits them by writer."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from styleseam.errors import StyleseamError
from styleseam.formats import layout
from styleseam.formats.corpus import read_corpus
from styleseam.stylometry.tokens import plain

CAPITALISED = re.compile(r"\b[A-Z][a-z]{2,}\b")
LOWER = re.compile(r"\b[a-z]{3,}\b")
HELD_OUT = {"test": (0.125, 150), "fusion": (0.19, 200)}  # of each genre's writers: the share, and the most


@dataclass(frozen=True)
class Writer:
    genre: str
    name: str
    passages: tuple[str, ...]


@dataclass(frozen=True)
class Writers:
    """No writer is in two parts. `test` is only ever scored."""

    fit: list[Writer]
    fusion: list[Writer]
    test: list[Writer]


def read_writers(folder: Path) -> Writers:
    """From a folder with a JSON Lines file of `author` and `text` for each genre. The split never varies."""
    parts: dict[str, list[Writer]] = {"fit": [], "fusion": [], "test": []}
    for path in sorted(layout.walk(folder, r".+\.jsonl")):
        passages = defaultdict(list)
        for author, text in read_corpus(path):
            passages[author].append(text)
        writers = [Writer(path.stem, name, tuple(texts)) for name, texts in sorted(passages.items()) if len(texts) > 1]
        random.Random(0).shuffle(writers)
        total = len(writers)
        for part, (share, most) in HELD_OUT.items():
            parts[part] += [writers.pop() for _ in range(min(most, round(share * total)))]
        parts["fit"] += writers
    if len(parts["test"]) < 2:
        raise StyleseamError(f"{folder}: needs .jsonl files of author and text, with 16 writers of two texts or more")
    return Writers(**parts)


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
        self._names = {w for w, n in capitalised.items() if n > 4 * lower[w.lower()] and n < 0.03 * len(writers)}
        self._pool = sorted(self._names)

    def __call__(self, text: str, rng: random.Random) -> str:
        return self.swap(plain(text), rng)

    def swap(self, text: str, rng: random.Random) -> str:
        """Within one text, a name always becomes the same other."""
        swaps: dict[str, str] = defaultdict(lambda: rng.choice(self._pool))
        return CAPITALISED.sub(lambda match: swaps[match[0]] if match[0] in self._names else match[0], text)


def load_writers(folder: Path) -> tuple[Writers, NameMask]:
    writers = read_writers(folder)
    return writers, NameMask(writers.fit + writers.fusion + writers.test)
