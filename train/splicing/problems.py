"""Problems in PAN's format, three in ten of them by one author, for the everyday expert.

A break in the text must not give a change away, so an author often goes on with another text.
"""

import itertools
import math
import random
from collections.abc import Sequence

from styleseam.changes.names import EVERYDAY
from train.corpus.problems import Problem
from train.corpus.writers import Writer, WriterPassage
from train.splicing.cuts import draw_start, find_cuts, read_prose
from train.splicing.splicer import Run, Splice, Splicer, join, weighted_choice

CHANGES = {0: 0.3, 1: 0.22, 2: 0.24, 3: 0.15, 4: 0.06, 5: 0.03}
GUESTS = {"stranger": 0.6, "any": 0.33, "other genre": 0.07}  # a stranger shares the topic
RUN = (2, 10)  # sentences
LONG_RUN = (8, 26)
LONG = 0.12  # the share of problems with long runs
PARAGRAPHS = 0.15  # the share whose units are paragraphs
AT_PARAGRAPHS = 0.7  # the share of the others that are cut only where a paragraph opens
JOINED = 0.55  # the share of one author's problems that join several texts
RETURNS = 0.35  # the chance that an earlier author returns
NEW_TEXT = 0.5  # the chance that such an author takes up another text
GOES_ON = 0.1  # the chance that an author's run is followed by one from another of their texts


def problems(writers: Sequence[Writer], count: int, seed: str, fiction: int = 1) -> list[Problem]:
    """Draws about `count` problems, shared among the genres by the root of their sizes.

    Fiction then gets `fiction` times its share.
    """
    splicer = Splicer(writers)
    roots = {
        name: math.sqrt(sum(len(passage.text) for passage in genre.passages))
        for name, genre in splicer.genres.items()
    }
    drawn = []
    for name, root in roots.items():
        share = math.ceil(count * root / sum(roots.values()))
        if name == "fiction":
            share *= fiction
        drawn += of_genre(splicer, name, share, seed)
    return drawn


def of_genre(splicer: Splicer, genre: str, count: int, seed: str) -> list[Problem]:
    """Draws up to `count` problems whose first authors are of one genre."""
    return splicer.draw(_problem, genre, count, seed)


def _problem(splicer: Splicer, genre: str, rng: random.Random) -> Problem | None:
    paragraph_units = rng.random() < PARAGRAPHS
    lengths = LONG_RUN if rng.random() < LONG else RUN
    at_paragraphs = paragraph_units or rng.random() < AT_PARAGRAPHS
    runs = _runs(_passages(splicer, genre, rng), lengths, at_paragraphs, rng)
    splice = join(genre, EVERYDAY, runs, at_paragraphs)
    if splice is None:
        return None
    problem = _as_problem(splice, paragraph_units)
    return problem if problem.changes else None


def _passages(splicer: Splicer, genre: str, rng: random.Random) -> list[WriterPassage]:
    """Draws the passage that each run comes from."""
    host = splicer.any_passage(genre, rng)
    passages = [host]
    changes = weighted_choice(CHANGES, rng)
    if not changes and rng.random() < JOINED:
        passages += [_another_text(host, rng) for _ in range(rng.randint(1, 3))]
    for _ in range(changes):
        earlier = [passage for passage in passages if passage.writer is not passages[-1].writer]
        if earlier and rng.random() < RETURNS:
            passage = earlier[-1]
            if rng.random() < NEW_TEXT:
                passage = _another_text(passage, rng)
        else:
            passage = splicer.guest(host, weighted_choice(GUESTS, rng), rng)
        passages.append(passage)
        if rng.random() < GOES_ON:
            passages.append(_another_text(passage, rng))
    return passages


def _another_text(passage: WriterPassage, rng: random.Random) -> WriterPassage:
    return rng.choice(passage.others() or [passage])


def _runs(
    passages: Sequence[WriterPassage],
    lengths: tuple[int, int],
    at_paragraphs: bool,
    rng: random.Random,
) -> list[Run]:
    """Cuts a run from each passage.

    A passage that has been used goes on from where it stopped, and may have nothing left.
    """
    stopped_at: dict[tuple[str, int], int] = {}
    runs = []
    for passage in passages:
        prose = read_prose(passage, at_paragraphs)
        cuts = find_cuts(prose, at_paragraphs)
        size = rng.randint(*lengths)
        if len(passages) == 1:
            size *= 3  # the one run is the whole problem
        key = (passage.writer.name, passage.number)
        start = stopped_at[key] if key in stopped_at else draw_start(cuts, size, rng)
        stopped_at[key] = _run_end(cuts, start, size)
        runs.append(Run(passage, prose[start : stopped_at[key]]))
    return runs


def _run_end(cuts: list[int], start: int, size: int) -> int:
    """Finds the cut nearest to `size` sentences on, but breaks off a much longer paragraph."""
    later = [cut for cut in cuts if cut > start]
    nearest = min(later, key=lambda cut: abs(cut - start - size), default=start)
    return min(nearest, start + 2 * size + 3)


def _as_problem(splice: Splice, paragraph_units: bool) -> Problem:
    prose = splice.prose
    starts = [i for i in range(len(prose)) if prose.opens[i] or not paragraph_units]
    units = []
    for start, end in itertools.pairwise([*starts, len(prose)]):
        text = " ".join(prose.sentences[start:end])
        units.append(" ".join(text.split()))
    authors = [splice.authors[start] for start in starts]
    changes = tuple(int(before != after) for before, after in itertools.pairwise(authors))
    return Problem(splice.genre, EVERYDAY, tuple(units), changes)
