"""Cuts writers' passages into samples, and sets them against each other as hard cases do."""

import itertools
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from train.corpus.genre import Genre
from train.corpus.writers import WriterPassage, passages_of, prolific

SENTENCE_END = re.compile(r"[.!?]\W?$")
LEAST_SHARE = 0.6  # of the words that were asked for


@dataclass(frozen=True)
class Trial:
    """One writer's known `texts`, and two questioned ones.

    `own` is the writer's, on another topic. `stranger` is someone else's, on the known topic.
    """

    genre: str
    texts: tuple[str, ...]
    own: str
    stranger: str

    @property
    def known(self) -> str:
        return " ".join(self.texts)


def cut_apart(texts: Sequence[str], length: int, rng: random.Random) -> tuple[str, ...]:
    """Cuts up to `length` words from the start of a sentence, as a piece of each text needed."""
    words: list[str] = []
    edges = [0]
    for text in texts:
        if len(words) < length:
            words += text.split()
            edges.append(len(words))
    later_starts = [i + 1 for i in range(len(words) - length) if SENTENCE_END.search(words[i])]
    start = rng.choice([0, *later_starts])
    pieces = itertools.pairwise(np.clip(edges, start, start + length))
    return tuple(" ".join(words[first:end]) for first, end in pieces if first < end)


def cut(texts: Sequence[str], length: int, rng: random.Random) -> str:
    """Cuts as `cut_apart` does, and joins the pieces."""
    return " ".join(cut_apart(texts, length, rng))


def draw_trials(
    genre: Genre, lengths: tuple[int, int], attempts: int, rng: random.Random
) -> Iterator[Trial]:
    """Draws trials whose known and questioned texts have about `lengths` words.

    An attempt gives no trial if one of its writers has too few words.
    """
    known_length, questioned_length = lengths
    writers = prolific(genre.writers)
    if not writers or len(genre.writers) < 2:
        return
    for _ in range(attempts):
        passages = passages_of([rng.choice(writers)])
        known, own = _split_by_topic(rng.sample(passages, len(passages)), known_length)
        on_topic = genre.stranger(known[0], rng)
        others = on_topic.others()
        strangers = [on_topic, *rng.sample(others, len(others))]
        # Both questioned texts get one length, which would otherwise give the answer away.
        length = min(questioned_length, _count_words(own), _count_words(strangers))
        texts = cut_apart(_texts(known), known_length, rng)
        known_words = sum(len(text.split()) for text in texts)
        if known_words >= LEAST_SHARE * known_length and length >= LEAST_SHARE * questioned_length:
            yield Trial(
                genre=genre.name,
                texts=texts,
                own=cut(_texts(own), length, rng),
                stranger=cut(_texts(strangers), length, rng),
            )


def _split_by_topic(
    passages: list[WriterPassage], words: int
) -> tuple[list[WriterPassage], list[WriterPassage]]:
    """Splits a writer's passages into enough for `words`, and at least one other.

    Where it can be done, the two sides share no topic.
    """
    candidates = [passage for passage in passages if passage.topic != passages[-1].topic]
    known: list[WriterPassage] = []
    for passage in candidates or passages[:-1]:
        if _count_words(known) >= words:
            break
        known.append(passage)
    known_topics = {passage.topic for passage in known}
    rest = [passage for passage in passages if passage not in known]
    off_topic = [passage for passage in rest if passage.topic not in known_topics]
    return known, off_topic or rest


def _count_words(passages: Sequence[WriterPassage]) -> int:
    return sum(passage.count_words() for passage in passages)


def _texts(passages: Sequence[WriterPassage]) -> list[str]:
    return [passage.text for passage in passages]
