"""Strips, from which the boundary expert learns.

A strip is a few sentences by a host, a few from elsewhere, and then mostly the host again.
"""

import random

from train.corpus.writers import WriterPassage
from train.splicing.cuts import draw_resumption, draw_start, find_cuts, read_prose
from train.splicing.splicer import AT_PARAGRAPHS, Run, Splice, Splicer, join, weighted_choice

GUESTS = {"stranger": 0.58, "own": 0.3, "other genre": 0.12}  # whose passage interrupts a strip
RUN = (3, 5)  # sentences
LONGEST_RUN = 9
SECOND_GUEST = 0.15  # the share of strips that end with a stranger, though the host could go on


def draw_strips(splicer: Splicer, genre: str, count: int, seed: str) -> list[Splice]:
    """Draws up to `count` strips whose hosts are of one genre."""
    return splicer.draw(_strip, genre, count, seed)


def _strip(splicer: Splicer, genre: str, rng: random.Random) -> Splice | None:
    host = splicer.any_passage(genre, rng)
    at_paragraphs = rng.random() < AT_PARAGRAPHS
    kind = weighted_choice(GUESTS, rng)
    guest = splicer.guest(host, kind, rng)
    prose = read_prose(host, at_paragraphs)
    cuts = [cut for cut in find_cuts(prose, at_paragraphs) if cut >= 2]
    if not cuts:
        return None
    at = rng.choice(cuts)
    resumed = draw_resumption(cuts, at, rng)
    last = Run(host, prose[resumed : resumed + rng.randint(*RUN)])
    if not last.prose.sentences or rng.random() < SECOND_GUEST:
        second_guest = _short_run(splicer.guest(host, "stranger", rng), at_paragraphs, rng)
        last = Run(second_guest.passage, second_guest.prose[: RUN[1]])
    first = Run(host, prose[max(0, at - rng.randint(*RUN)) : at])
    middle = _short_run(guest, at_paragraphs, rng)
    return join(genre, kind, [first, middle, last], at_paragraphs)


def _short_run(passage: WriterPassage, at_paragraphs: bool, rng: random.Random) -> Run:
    """Draws a few sentences, which go on to the next cut unless that is too far."""
    prose = read_prose(passage, at_paragraphs)
    cuts = find_cuts(prose, at_paragraphs)
    start = draw_start(cuts, RUN[0], rng)
    least_end = start + rng.randint(*RUN)
    end = next((cut for cut in cuts if cut >= least_end), len(prose))
    return Run(passage, prose[start : min(end, start + LONGEST_RUN)])
