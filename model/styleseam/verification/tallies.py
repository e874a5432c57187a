"""Counts the habits of two sides, so that a reader can check them in the texts."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from styleseam.style import kinds
from styleseam.style.tokens import tokens
from styleseam.verification.evidence import Evidence, Sides

LISTED = 5  # differences


@dataclass(frozen=True)
class Tally:
    """How many times the `first` side and the `second` use a word, a mark or a kind of word.

    `shared` says that both use it more than most writers do. If it is false, they differ on it.
    """

    name: str
    first: int
    second: int
    shared: bool


def tallies(pair: Sides, evidence: Evidence) -> tuple[Tally, ...]:
    """Returns the plainest differences between two sides, and then the habits that they share."""
    first, second = map(_count_tokens, pair.texts)
    named = {*kinds.NAMES, *(habit.name for habit in evidence.differing)}
    first_kinds = _count_kinds(first, named)
    second_kinds = _count_kinds(second, named)
    shared = [
        Tally(kinds.name(habit.name), first[habit.name], second[habit.name], shared=True)
        for habit in evidence.shared
        if kinds.name(habit.name) and first[habit.name] and second[habit.name]
    ]

    first_words, second_words = pair.words
    names = sorted({*first_kinds, *second_kinds} - {"", *(tally.name for tally in shared)})
    plainness = {
        name: kinds.plainness(first_kinds[name], first_words, second_kinds[name], second_words)
        for name in names
    }
    plainest = sorted(filter(plainness.get, names), key=lambda name: -plainness[name])[:LISTED]
    differing = [
        Tally(name, first_kinds[name], second_kinds[name], shared=False) for name in plainest
    ]
    return (*differing, *shared)


def _count_tokens(texts: Iterable[str]) -> Counter[str]:
    return Counter(token.lower() for text in texts for token in tokens(text))


def _count_kinds(counts: Counter[str], named: set[str]) -> Counter[str]:
    by_kind: Counter[str] = Counter()
    for token, count in counts.items():
        by_kind[kinds.kind(token, named)] += count
    return by_kind
