"""Cuts writers' passages into samples of set lengths, and pairs them."""

import itertools
import random
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from train.writers import NameMask, Writer


@dataclass(frozen=True)
class Sample:
    """`sources` numbers the writer's passages that it was cut from; `length` is the number of words asked for."""

    writer: Writer
    sources: frozenset[int]
    length: int
    text: str


def cut(writer: Writer, length: int, count: int, mask: NameMask, rng: random.Random) -> list[Sample]:
    """Up to `count` samples that share no passage, each starting at a sentence. A writer with too little gives none."""
    order = rng.sample(range(len(writer.passages)), len(writer.passages))
    samples: list[Sample] = []
    while order and len(samples) < count:
        words: list[str] = []
        sources = set()
        while order and len(words) < length:
            sources.add(order[-1])
            words += writer.passages[order.pop()].split()
        if len(words) >= length:
            starts = [0] + [i + 1 for i in range(len(words) - length) if re.search(r"[.!?]\W?$", words[i])]
            start = rng.choice(starts)
            samples.append(
                Sample(writer, frozenset(sources), length, mask(" ".join(words[start : start + length]), rng))
            )
    return samples if len(samples) > 1 else []


def cut_all(writers: Sequence[Writer], counts: Mapping[int, int], mask: NameMask) -> list[Sample]:
    return [
        sample
        for writer in writers
        for length, count in counts.items()
        for sample in cut(writer, length, count, mask, random.Random(f"{writer.name} {length}"))
    ]


def subjects(texts: Sequence[str]) -> "np.ndarray":
    """Sparse unit vectors of content words."""
    return TfidfVectorizer(stop_words="english", sublinear_tf=True, dtype=np.float32).fit_transform(texts)


def pair_up(samples: Sequence[Sample], *, like_subject: bool, negatives: int = 3) -> list[tuple[int, int, bool]]:
    """Every same-writer pair that shares no passage, and for each, `negatives` pairs of the same lengths and genre.

    With `like_subject`, the first of those is the closest text in subject by anyone else.
    """
    rng, vectors = random.Random(0), subjects([sample.text for sample in samples])
    closeness = (vectors @ vectors.T).toarray()
    names = np.array([sample.writer.name for sample in samples])
    kinds = np.array([f"{sample.writer.genre} {sample.length}" for sample in samples])
    alike = {kind: np.flatnonzero(kinds == kind) for kind in set(kinds)}
    pairs = []
    for _, own in itertools.groupby(range(len(samples)), lambda i: samples[i].writer):
        for i, j in itertools.combinations(own, 2):
            others = alike[kinds[j]][names[alike[kinds[j]]] != names[i]]
            if samples[i].sources & samples[j].sources or not len(others):
                continue
            chosen = [int(rng.choice(others)) for _ in range(negatives)]
            if like_subject:
                chosen[0] = int(others[closeness[i, others].argmax()])
            pairs += [(i, j, True), *((i, other, False) for other in chosen)]
    return pairs
