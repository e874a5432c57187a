"""Splices writers' passages into problems of PAN's format, three in ten of them by one author.

A break in the text must not give a change away, so an author often goes on with another text.
"""

import itertools
import math
import random
from collections.abc import Sequence

import numpy as np

from styleseam.changes.everyday import EVERYDAY
from styleseam.segmentation.prose import Prose
from train.changes.data import Document
from train.segmentation.splices import Place, Splicer, is_cut, read
from train.writers import Writer

CHANGES = {0: 0.3, 1: 0.22, 2: 0.24, 3: 0.15, 4: 0.06, 5: 0.03}
GUESTS = {"stranger": 0.6, "any": 0.33, "other genre": 0.07}  # a stranger shares the topic
RUN, LONG_RUN, LONG = (2, 10), (8, 26), 0.12  # sentences, and the share of problems with long runs
PARAGRAPHS, AT_PARAGRAPHS = (
    0.15,
    0.7,
)  # the shares whose units are paragraphs, and that are cut only where one opens
RETURNS, NEW_TEXT = (
    0.35,
    0.5,
)  # that an earlier author returns; and that such an author takes up another text
JOINED = 0.55  # the share of one author's problems that join several texts


def problems(writers: Sequence[Writer], count: int, seed: str, fiction: int = 1) -> list[Document]:
    """A genre's share of `count` goes by the root of its size. Fiction then gets `fiction` times its share.

    Each has a seed of its own, so that one changed passage leaves the others, and their cached states, alone.
    """
    splicer = Splicer(writers)
    roots = {
        name: math.sqrt(sum(len(w.passages[i]) for w, i in g.places))
        for name, g in splicer.genres.items()
    }
    shares = {name: math.ceil(count * root / sum(roots.values())) for name, root in roots.items()}
    shares = {name: share * (fiction if name == "fiction" else 1) for name, share in shares.items()}
    return [each for name, share in shares.items() for each in of_genre(splicer, name, share, seed)]


def of_genre(splicer: Splicer, genre: str, count: int, seed: str) -> list[Document]:
    made = (
        _problem(splicer, genre, random.Random(f"{seed} {genre} {number}"))
        for number in range(count)
    )
    return [document for document in made if document.changes]


def _problem(splicer: Splicer, genre: str, rng: random.Random) -> Document:
    paragraphs, lengths = rng.random() < PARAGRAPHS, LONG_RUN if rng.random() < LONG else RUN
    whole, places = paragraphs or rng.random() < AT_PARAGRAPHS, _places(splicer, genre, rng)
    reached: dict[tuple[str, int], int] = {}
    rows: list[tuple[str, tuple[str, str]]] = []
    for writer, passage in places:
        prose, size = (
            read((writer, passage), whole),
            rng.randint(*lengths) * (1 + 2 * (len(places) == 1)),
        )
        start, end = _run(prose, reached.get((writer.name, passage)), size, whole, rng)
        reached[writer.name, passage] = end
        edges = [i for i in range(start, end) if prose.opens[i] or i == start or not paragraphs]
        units = [
            " ".join(" ".join(prose.sentences[a:b]).split())
            for a, b in itertools.pairwise([*edges, end])
        ]
        rows += [(unit, (writer.genre, writer.name)) for unit in units]
    changes = tuple(int(a[1] != b[1]) for a, b in itertools.pairwise(rows))
    return Document(genre, EVERYDAY, tuple(unit for unit, _ in rows), changes)


def _places(splicer: Splicer, genre: str, rng: random.Random) -> list[Place]:
    """Where each run comes from."""
    places = [rng.choice(splicer.genres[genre].places)]
    changes = rng.choices(list(CHANGES), list(CHANGES.values()))[0]
    if not changes and rng.random() < JOINED:
        return places + [_own(places[0], rng) for _ in range(rng.randint(1, 3))]
    for _ in range(changes):
        if (
            earlier := [place for place in places if place[0] is not places[-1][0]]
        ) and rng.random() < RETURNS:
            places.append(_own(earlier[-1], rng) if rng.random() < NEW_TEXT else earlier[-1])
        elif (kind := rng.choices(list(GUESTS), list(GUESTS.values()))[0]) == "any":
            places.append(rng.choice(splicer.genres[genre].places))
        else:
            places.append(splicer.guest(places[0], kind, rng))
        if rng.random() < 0.1:
            places.append(_own(places[-1], rng))
    return places


def _own(place: Place, rng: random.Random) -> Place:
    return place[0], rng.choice(
        [i for i in range(len(place[0].passages)) if i != place[1]] or [place[1]]
    )


def _run(
    prose: Prose, reached: int | None, size: int, whole: bool, rng: random.Random
) -> tuple[int, int]:
    """A passage that has been used goes on from where it stopped. It may have nothing left."""
    cuts = np.array([0, *(i for i in range(1, len(prose)) if is_cut(prose, i, whole)), len(prose)])
    start = (
        rng.choice([i for i in cuts if i + size <= len(prose)] or [0])
        if reached is None
        else reached
    )
    later = cuts[cuts > start]
    return start, min(later[np.abs(later - start - size).argmin()], start + 2 * size + 3) if len(
        later
    ) else start
