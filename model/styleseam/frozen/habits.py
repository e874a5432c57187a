"""A text's habits as counts, in families.

The function words, the punctuation and the skeleton n-grams cannot see what a text is about. The
character n-grams and the words can, so the fusion trusts them only on short texts.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.stylometry.habits import Habit
from styleseam.stylometry.tags import tag_ngrams
from styleseam.stylometry.tokens import character_ngrams, lookup, tokenize, word_code

MARKS = (",", ".", "!", "?", ";", ":", "(", '"', "'", "--", "-", "...", "*", "&", "/")
TAGS = "part-of-speech n-grams"


def items(text: str, kept: frozenset[str], families: Iterable[str]) -> dict[str, np.ndarray]:
    """Returns what each family counts in a plain text, as codes.

    Words that are not among the `kept` are blanked out of the skeleton.
    """
    tokens = tokenize(text)
    lower = [token.lower() for token in tokens]
    words = np.array([word_code(token) for token in lower], dtype=np.uint64)
    skeleton = " ".join(
        token if lowered in kept or not token[0].isalnum() else _blank(token)
        for token, lowered in zip(tokens, lower, strict=True)
    )
    shapes = [mark for mark in MARKS for _ in range(text.count(mark))]
    shapes += [
        f"{min(len(token), 12)}{token[0].isupper()}" for token in tokens if token[0].isalnum()
    ]
    found = {
        "function words": words,
        "punctuation": np.array([word_code(shape) for shape in shapes], dtype=np.uint64),
        "skeleton n-grams": character_ngrams(skeleton, 5),
        "character n-grams": character_ngrams(text, 4),
        "words": words,
    }
    return {family: tag_ngrams(tokens) if family == TAGS else found[family] for family in families}


def _blank(word: str) -> str:
    """Keeps the capital and a grammatical ending, and nothing that names a subject."""
    ending = next((end for end in ("ing", "ly", "ed", "'s", "s") if word.endswith(end)), "")
    if word[0].isdigit():
        return "#" + ending
    if word[0].isupper():
        return "X" + ending
    return "x" + ending


@dataclass(frozen=True)
class Family:
    """The items that a family counts, sorted by code.

    `centre` and `spread` are those of their root frequencies among the training writers.
    """

    codes: np.ndarray
    centre: np.ndarray
    spread: np.ndarray

    def count(self, codes: np.ndarray) -> np.ndarray:
        """Returns one count for each item, and a last one for everything else."""
        size = len(self.codes) + 1
        return np.bincount(lookup(self.codes, codes) % size, minlength=size)

    def standardise(self, counts: np.ndarray) -> np.ndarray:
        return (roots(counts) - self.centre) / self.spread


def roots(counts: np.ndarray) -> np.ndarray:
    """Returns the square root of each item's frequency."""
    return np.sqrt(counts[:-1] / max(1, counts.sum()))


def notable_habits(
    family: Family, vocabulary: Sequence[str], first: np.ndarray, second: np.ndarray, count: int = 5
) -> tuple[tuple[Habit, ...], tuple[Habit, ...]]:
    """Returns the words and marks that both sides favour most, and those where they differ most."""
    names: Mapping[int, str] = {word_code(token): token for token in vocabulary}
    first_scores = family.standardise(first)
    second_scores = family.standardise(second)
    gap = np.abs(first_scores - second_scores)

    def strongest(strengths: np.ndarray, uses: np.ndarray) -> list[int]:
        strengths = np.where(uses[:-1] > 1, strengths, 0)  # A single use is not a habit.
        ranked = np.argsort(-strengths, kind="stable")[:count]
        return [int(item) for item in ranked if strengths[item] > 0]

    def habit(item: int) -> Habit:
        usual = family.centre[item] ** 2 + family.spread[item] ** 2
        rates = (first[item] / first.sum(), second[item] / second.sum(), usual)
        per_thousand = [round(1000 * float(rate), 1) for rate in rates]
        return Habit(names[int(family.codes[item])], *per_thousand)

    shared = strongest(np.minimum(first_scores, second_scores) - gap / 2, np.minimum(first, second))
    differing = strongest(gap - 1, np.maximum(first, second))
    only_differing = [item for item in differing if item not in shared]
    return tuple(map(habit, shared)), tuple(map(habit, only_differing))
