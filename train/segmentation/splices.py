"""Splices passages into documents whose authors are known.

A break in the text must not give a change away. So guests write on the host's topic, and many passages come from
another text by the host.
"""

import functools
import itertools
import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.formats.document import Document
from styleseam.formats.units import split_units
from styleseam.segmentation.prose import Prose
from train.samples import Genre
from train.writers import Writer, by_genre

Place = tuple[Writer, int]  # a writer's passage
GUESTS = {"stranger": 0.58, "own": 0.3, "other genre": 0.12}  # whose passage interrupts a strip
AT_PARAGRAPHS = 0.75  # the share of documents that are cut only where a paragraph opens
RUN = (3, 5)  # sentences, in a strip
LONGEST_RUN = 9


@dataclass(frozen=True)
class Splice:
    """For each sentence, `authors` numbers its writer, the host being 0, and `sources` its passage."""

    genre: str
    kind: str
    prose: Prose
    authors: tuple[int, ...]
    sources: tuple[int, ...]


@dataclass(frozen=True)
class Run:
    place: Place
    prose: Prose


class Splicer:
    def __init__(self, writers: Sequence[Writer]) -> None:
        self.genres = {
            name: Genre(members) for name, members in by_genre(writers).items() if len(members) > 1
        }

    def strips(self, genre: str, count: int, seed: str) -> list[Splice]:
        """A few sentences by a host, a few from elsewhere, and then mostly the host again: what an expert learns from.

        Each has a seed of its own, so that one changed passage leaves the others, and their cached states, alone.
        """
        made = (
            self._strip(genre, random.Random(f"{seed} {genre} {number}")) for number in range(count)
        )
        return [splice for splice in made if splice]

    def _strip(self, genre: str, rng: random.Random) -> Splice | None:
        host, whole = rng.choice(self.genres[genre].places), rng.random() < AT_PARAGRAPHS
        kind = rng.choices(list(GUESTS), list(GUESTS.values()))[0]
        guest, prose = self.guest(host, kind, rng), read(host, whole)
        if not (
            cuts := [
                i for i in range(2, len(prose) + 1) if i == len(prose) or is_cut(prose, i, whole)
            ]
        ):
            return None
        at = rng.choice(cuts)
        resumed = rng.choice(
            [at, *[i for i in cuts if i >= at][:3]]
        )  # the guest adds to the text, or replaces some
        last = Run(host, prose[resumed : resumed + rng.randint(*RUN)])
        if not len(last.prose) or rng.random() < 0.15:
            third = self.guest(host, "stranger", rng)
            last = Run(third, _run(read(third, whole), whole, rng)[: RUN[1]])
        first = Run(host, prose[max(0, at - rng.randint(*RUN)) : at])
        return join(
            genre, kind, [first, Run(guest, _run(read(guest, whole), whole, rng)), last], whole
        )

    def guest(self, host: Place, kind: str, rng: random.Random) -> Place:
        """A stranger stands in for a kind of guest that the host cannot have."""
        writer, passage = host
        if kind == "own" and (others := [i for i in range(len(writer.passages)) if i != passage]):
            return writer, rng.choice(others)
        if kind == "other genre" and (
            genres := [name for name in self.genres if name != writer.genre]
        ):
            return rng.choice(self.genres[rng.choice(genres)].places)
        return self.genres[writer.genre].stranger(writer, passage, rng)


def read(place: Place, whole: bool) -> Prose:
    """With `whole`, a passage that has no paragraphs is given some, so that a paragraph's start is no clue."""
    prose = _split(place[0].passages[place[1]])
    if not whole or any(prose.opens[1:]):
        return prose
    rng = random.Random(len(prose))
    starts = set(itertools.accumulate((rng.randint(2, 6) for _ in prose.opens), initial=0))
    return Prose(prose.sentences, tuple(i in starts for i in range(len(prose))))


def is_cut(prose: Prose, at: int, whole: bool) -> bool:
    return prose.opens[at] or not whole


def join(genre: str, kind: str, runs: Sequence[Run], whole: bool) -> Splice | None:
    """Without `whole`, half of the documents lose their paragraphs. None if there is no boundary."""
    names, sources = dict[tuple[str, str], int](), dict[tuple[str, str, int], int]()
    rows = [
        (
            sentence,
            opens or (whole and not i),
            names.setdefault((run.place[0].genre, run.place[0].name), len(names)),
            sources.setdefault((run.place[0].genre, run.place[0].name, run.place[1]), len(sources)),
        )
        for run in runs
        for i, (sentence, opens) in enumerate(
            zip(run.prose.sentences, run.prose.opens, strict=True)
        )
    ]
    if len(rows) < 2:
        return None
    sentences, opens, authors, numbers = zip(*rows, strict=True)
    if not whole and len(sentences[0]) % 2:
        opens = (False,) * len(opens)
    return Splice(genre, kind, Prose(sentences, opens), authors, numbers)


@functools.lru_cache(20_000)
def _split(passage: str) -> Prose:
    document = Document.plain("a passage", passage)
    return Prose.of(document, split_units(document, "sentence"))


def _run(prose: Prose, whole: bool, rng: random.Random) -> Prose:
    cuts = np.array([*(i for i in range(len(prose)) if is_cut(prose, i, whole)), len(prose)])
    start = rng.choice([i for i in cuts if i + RUN[0] <= len(prose)] or [0])
    end = cuts[min(np.searchsorted(cuts, start + rng.randint(*RUN)), len(cuts) - 1)]
    return prose[start : min(end, start + LONGEST_RUN)]
