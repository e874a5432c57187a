"""Whole documents with known authors, on which the segmenter is calibrated."""

import math
import random

import numpy as np

from styleseam.segmentation.prose import Prose
from train.segmentation.splices import (
    AT_PARAGRAPHS,
    Place,
    Run,
    Splice,
    Splicer,
    is_cut,
    join,
    read,
)

# "own" has a passage from another text by the host. In "half" and "several", others have written large shares.
KINDS = {
    "one": 0.4,
    "own": 0.12,
    "stranger": 0.32,
    "other genre": 0.04,
    "half": 0.06,
    "several": 0.06,
}
HOST_WORDS, GUEST_WORDS = (250, 1600), (70, 450)
SHORT, SHORT_WORDS = 0.15, (40, 250)
LONG, LONG_WORDS = 0.04, (2500, 6000)
HOSTS_LOOKED_AT = 20


def documents(splicer: Splicer, genre: str, count: int, seed: str) -> list[Splice]:
    made = (
        _document(splicer, genre, random.Random(f"{seed} {genre} {number}"))
        for number in range(count)
    )
    return [splice for splice in made if splice]


def _document(splicer: Splicer, genre: str, rng: random.Random) -> Splice | None:
    kind, whole = rng.choices(list(KINDS), list(KINDS.values()))[0], rng.random() < AT_PARAGRAPHS
    lengths = rng.choices([SHORT_WORDS, LONG_WORDS, HOST_WORDS], [SHORT, LONG, 1 - SHORT - LONG])[0]
    wanted, places = _between(lengths, rng), splicer.genres[genre].places
    host = max(
        rng.choices(places, k=HOSTS_LOOKED_AT), key=lambda place: min(wanted, _length(place))
    )
    runs = [Run(host, excerpt(host, wanted, whole, rng))]
    if (
        lengths == LONG_WORDS
    ):  # few passages are so long, so the writer's others follow as chapters do
        for place in [(host[0], i) for i in range(len(host[0].passages)) if i != host[1]]:
            if (left := wanted - sum(_words(run.prose) for run in runs)) > 0:
                runs.append(Run(place, excerpt(place, left, whole, rng)))
    words = sum(_words(run.prose) for run in runs)
    if kind == "half":
        guest = splicer.guest(host, "stranger", rng)
        share = min(words, 2 * _length(guest), 2 * _length(host)) / 2
        runs = [Run(place, excerpt(place, share, whole, rng)) for place in (host, guest)]
    for _ in range({"one": 0, "half": 0, "several": rng.randint(2, 3)}.get(kind, 1)):
        guest = splicer.guest(host, kind, rng)
        size = min(_between(GUEST_WORDS, rng), words * rng.uniform(0.3, 0.7))
        runs = inserted(runs, Run(guest, excerpt(guest, size, whole, rng)), whole, rng)
    splice = join(genre, kind, runs, whole)
    return splice if splice and (kind in ("one", "own")) != any(splice.authors) else None


def inserted(runs: list[Run], guest: Run, whole: bool, rng: random.Random) -> list[Run]:
    """Into one of the runs, where it adds to the text or replaces a little of it."""
    (number,) = rng.choices(range(len(runs)), [len(run.prose) + 1e-9 for run in runs])
    place, prose = runs[number].place, runs[number].prose
    cuts = [0, *(i for i in range(1, len(prose)) if is_cut(prose, i, whole)), len(prose)]
    at = rng.choice(cuts[1:-1] * 3 + cuts[-1:] + cuts[:1] * (rng.random() < 0.5))
    resumed = rng.choice([at, *[i for i in cuts if at <= i < at + len(prose) / 3][:3]])
    return [
        *runs[:number],
        Run(place, prose[:at]),
        guest,
        Run(place, prose[resumed:]),
        *runs[number + 1 :],
    ]


def excerpt(place: Place, words: float, whole: bool, rng: random.Random) -> Prose:
    """From one cut to the cut that is nearest to `words` later."""
    prose = read(place, whole)
    cuts = np.array([0, *(i for i in range(1, len(prose)) if is_cut(prose, i, whole)), len(prose)])
    before = np.cumsum([0, *(len(sentence.split()) for sentence in prose.sentences)])[cuts]
    first = rng.choice([0, *np.flatnonzero(before[1:-1] + words <= before[-1]) + 1])
    last = first + 1 + np.abs(before[first + 1 :] - before[first] - words).argmin()
    return prose[cuts[first] : cuts[last]]


def _between(limits: tuple[int, int], rng: random.Random) -> float:
    return math.exp(rng.uniform(*map(math.log, limits)))


def _length(place: Place) -> int:
    return len(place[0].passages[place[1]].split())


def _words(prose: Prose) -> int:
    return sum(len(sentence.split()) for sentence in prose.sentences)
