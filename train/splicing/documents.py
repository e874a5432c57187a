"""Whole documents with known authors, on which the segmenter is calibrated."""

import math
import random
from collections.abc import Sequence

from train.corpus.writers import WriterPassage
from train.splicing.cuts import draw_resumption, excerpt, find_cuts
from train.splicing.splicer import AT_PARAGRAPHS, Run, Splice, Splicer, join, weighted_choice

# "own" has a passage from another text by the host. In "half" and "several", others have written
# large shares.
KINDS = {
    "one": 0.4,
    "own": 0.12,
    "stranger": 0.32,
    "other genre": 0.04,
    "half": 0.06,
    "several": 0.06,
}
SHORT = 0.15  # the share of documents
LONG = 0.04
LONG_WORDS = (2500, 6000)
HOST_WORDS = {(40, 250): SHORT, LONG_WORDS: LONG, (250, 1600): 1 - SHORT - LONG}
GUEST_WORDS = (70, 450)
HOST_CANDIDATES = 20  # passages, among which one that is long enough is sought


def documents(splicer: Splicer, genre: str, count: int, seed: str) -> list[Splice]:
    """Draws up to `count` documents whose hosts are of one genre."""
    return splicer.draw(_document, genre, count, seed)


def _document(splicer: Splicer, genre: str, rng: random.Random) -> Splice | None:
    kind = weighted_choice(KINDS, rng)
    at_paragraphs = rng.random() < AT_PARAGRAPHS
    runs = _host_runs(splicer.genres[genre].passages, at_paragraphs, rng)
    host = runs[0].passage
    words = _count_words(runs)
    if kind == "half":
        guest = splicer.guest(host, "stranger", rng)
        half = min(words / 2, guest.count_words(), host.count_words())
        runs = [Run(side, excerpt(side, half, at_paragraphs, rng)) for side in (host, guest)]
    guest_counts = {"one": 0, "half": 0, "several": rng.randint(2, 3)}
    for _ in range(guest_counts.get(kind, 1)):
        guest = splicer.guest(host, kind, rng)
        guest_words = min(_log_uniform(GUEST_WORDS, rng), words * rng.uniform(0.3, 0.7))
        guest_run = Run(guest, excerpt(guest, guest_words, at_paragraphs, rng))
        runs = inserted(runs, guest_run, at_paragraphs, rng)
    splice = join(genre, kind, runs, at_paragraphs)
    should_be_mixed = kind not in ("one", "own")
    if splice is None or any(splice.authors) != should_be_mixed:
        return None
    return splice


def _host_runs(
    passages: Sequence[WriterPassage], at_paragraphs: bool, rng: random.Random
) -> list[Run]:
    """Draws a length, and one writer's text of about that length."""
    limits = weighted_choice(HOST_WORDS, rng)
    wanted = _log_uniform(limits, rng)
    candidates = rng.choices(passages, k=HOST_CANDIDATES)
    host = max(candidates, key=lambda passage: min(wanted, passage.count_words()))
    runs = [Run(host, excerpt(host, wanted, at_paragraphs, rng))]
    if limits == LONG_WORDS:
        # Few passages are so long, so the writer's others follow as chapters do.
        for passage in host.others():
            missing = wanted - _count_words(runs)
            if missing > 0:
                runs.append(Run(passage, excerpt(passage, missing, at_paragraphs, rng)))
    return runs


def inserted(runs: list[Run], guest: Run, at_paragraphs: bool, rng: random.Random) -> list[Run]:
    """Puts a guest into one of the runs, where it adds to the text or replaces a little of it."""
    (number,) = rng.choices(range(len(runs)), [len(run.prose) + 1e-9 for run in runs])
    host = runs[number]
    cuts = find_cuts(host.prose, at_paragraphs)
    # An inner cut is three times as likely as the end, and the start is half as likely.
    positions = cuts[1:-1] * 3 + cuts[-1:]
    if rng.random() < 0.5:
        positions.append(0)
    at = rng.choice(positions)
    near_cuts = [cut for cut in cuts if cut < at + len(host.prose) / 3]
    resumed = draw_resumption(near_cuts, at, rng)
    before = Run(host.passage, host.prose[:at])
    after = Run(host.passage, host.prose[resumed:])
    return [*runs[:number], before, guest, after, *runs[number + 1 :]]


def _log_uniform(limits: tuple[int, int], rng: random.Random) -> float:
    low, high = limits
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def _count_words(runs: Sequence[Run]) -> int:
    return sum(len(sentence.split()) for run in runs for sentence in run.prose.sentences)
