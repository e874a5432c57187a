"""Splices writers' passages into documents whose authors are known.

A cut in the text must not give a change away, so many cuts join two passages by one writer, on different subjects,
and many changes join two writers on a like subject, or give them the same cast of names.
"""

import itertools
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from styleseam.formats.units import sentences
from styleseam.stylometry.tokens import neutral
from train.changes.data import Document
from train.verifier.samples import subjects
from train.writers import NameMask, Writer

AUTHORS = {1: 0.34, 2: 0.36, 3: 0.2, 4: 0.1}
LONG_SENTENCES = 200
LOOKED_AT = 300  # passages among which the likest in subject is taken
# Other people's sentence splitters differ from ours, so half of the documents use this plainer one.
BREAK = re.compile(r"(?:(?<=[.!?])|(?<=[.!?][\"')]))(?<!Mr\.)(?<!Mrs\.)(?<!Dr\.)(?<!St\.)\s+(?=[\"'(]*[A-Z])")


@dataclass(frozen=True, eq=False)
class Spliced(Document):
    authors: tuple[int, ...]

    def neutral(self) -> "Spliced":
        """As the expert reads it."""
        return replace(self, units=tuple(neutral(unit) or "." for unit in self.units))


class Splicer:
    """For one genre."""

    def __init__(self, writers: Sequence[Writer], mask: NameMask) -> None:
        self.writers, self._mask = writers, mask
        self._owners = [number for number, writer in enumerate(writers) for _ in writer.passages]
        self._passages = [passage for writer in writers for passage in writer.passages]
        self._starts = list(itertools.accumulate((len(writer.passages) for writer in writers), initial=0))
        self._subjects = subjects(self._passages)

    def documents(self, count: int, seed: str, *, whole: bool = False) -> list[Spliced]:
        """From a few units of each passage or, with `whole`, from whole passages."""
        return list(itertools.islice(self._stream(random.Random(seed), whole), count))

    def long_documents(self, count: int, seed: str, *, mixed: bool) -> list[Spliced]:
        """Of LONG_SENTENCES or more, by those writers who have that many; there may be none."""
        rng, documents = random.Random(seed), []
        prolific = [n for n, w in enumerate(self.writers) if sum(len(BREAK.split(p)) for p in w.passages) > 300]
        for writer in itertools.islice(itertools.cycle(rng.sample(prolific, len(prolific))), count):
            order, chosen = self._shuffled(writer, rng), list[int]()
            wanted = rng.randint(LONG_SENTENCES, 280)
            while sum(len(BREAK.split(self._passages[i])) for i in chosen) < wanted:
                chosen.append(order.pop())
            for other in rng.sample(range(len(self.writers)), rng.randint(1, 2) * mixed):
                at, size = rng.randrange(len(chosen)), rng.randint(1, len(chosen) // 2 + 1)
                chosen[at : at + size] = self._shuffled(other, rng)[:size]
            documents.append(self._join([(i, BREAK.split(self._passages[i])) for i in chosen], rng))
        return documents

    def _stream(self, rng: random.Random, whole: bool) -> Iterator[Spliced]:
        while True:
            kind = rng.choices(["paragraph", "ours", "plain"], [0.25, 0.375, 0.375])[0]
            runs = []
            for passage in self._choose(rng):
                units = _split(self._passages[passage], kind, rng)
                size = rng.randint(1, 3) if kind == "paragraph" else rng.randint(*rng.choice([(1, 6), (3, 8), (3, 12)]))
                start = rng.randint(0, max(0, len(units) - size))
                runs.append((passage, units if whole else units[start : start + size]))
            document = self._join(runs, rng)
            if len(document.units) > 2:
                yield document

    def _choose(self, rng: random.Random) -> list[int]:
        """A passage for each run. An author may go on with another subject, or come back later."""
        count = min(len(self.writers), rng.choices(list(AUTHORS), list(AUTHORS.values()))[0])
        chosen, like_subject = [rng.randrange(len(self._passages))], rng.random() < 0.5
        while len(chosen) < count:
            taken = {self._owners[i] for i in chosen}
            looked = [rng.randrange(len(self._passages)) for _ in range(LOOKED_AT)]
            if looked := [i for i in looked if self._owners[i] not in taken]:
                closeness = (self._subjects[looked] @ self._subjects[[chosen[-1]]].T).toarray()
                chosen.append(looked[int(closeness.argmax()) if like_subject else 0])
        for _ in range(rng.choice([0, 1, 1, 2, 2, 3] if count == 1 else [0, 0, 1, 1, 2])):
            unused = [i for i in self._shuffled(self._owners[rng.choice(chosen)], rng) if i not in chosen]
            at = rng.randint(1, len(chosen))
            chosen[at:at] = unused[:1]
        return chosen

    def _shuffled(self, writer: int, rng: random.Random) -> list[int]:
        own = range(self._starts[writer], self._starts[writer + 1])
        return rng.sample(own, len(own))

    def _join(self, runs: list[tuple[int, list[str]]], rng: random.Random) -> Spliced:
        names, cast = rng.choices(["kept", "swapped", "shared"], [0.5, 0.3, 0.2])[0], rng.random()
        units, authors, numbers = [], [], dict[int, int]()
        for passage, run in runs:
            if names != "kept":
                run = self._mask.swap("\0".join(run), random.Random(cast) if names == "shared" else rng).split("\0")
            run = [" ".join(unit.split()) for unit in run if unit.strip()]
            units += run
            authors += [numbers.setdefault(self._owners[passage], len(numbers))] * len(run)
        changes = tuple(int(a != b) for a, b in itertools.pairwise(authors))
        return Spliced(self.writers[0].genre, "everyday", tuple(units), changes, tuple(authors))


def splicers(writers: Sequence[Writer], mask: NameMask) -> list[Splicer]:
    return [Splicer(list(members), mask) for _, members in itertools.groupby(writers, lambda writer: writer.genre)]


def _split(passage: str, kind: str, rng: random.Random) -> list[str]:
    paragraphs = passage.split("\n")
    if kind == "paragraph" and len(paragraphs) > 1:
        return paragraphs
    units = [
        unit
        for text in paragraphs
        for unit in (BREAK.split(text) if kind == "plain" else (text[start:end] for start, end in sentences(text)))
    ]
    if kind != "paragraph":
        return units
    edges = itertools.accumulate((rng.randint(2, 5) for _ in units), initial=0)
    return [" ".join(units[start:end]) for start, end in itertools.pairwise(edges) if start < len(units)]
