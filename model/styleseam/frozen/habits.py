"""A text's habits as counts, and how alike two texts are in each family of them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.stylometry.habits import Habit
from styleseam.stylometry.tags import tag_ngrams
from styleseam.stylometry.tokens import character_ngrams, lookup, tokenize, word_code

FUNCTION_TOKENS = 150
KEPT_TOKENS = 300  # rarer words are blanked out of the skeleton
MARKS = (",", ".", "!", "?", ";", ":", "(", '"', "'", "--", "-", "...", "*", "&", "/")
# The first three cannot see what a text is about. The others can, so the fusion trusts them only on short texts.
FAMILIES = ("function words", "punctuation", "skeleton n-grams", "character n-grams", "words")
TAGS = "part-of-speech n-grams"


def items(text: str, kept: frozenset[str], families: Iterable[str]) -> dict[str, np.ndarray]:
    """What each family counts in a plain text, as codes."""
    tokens = tokenize(text)
    lower = [token.lower() for token in tokens]
    words = np.array([word_code(token) for token in lower], dtype=np.uint64)
    skeleton = " ".join(
        t if low in kept or not t[0].isalnum() else _blank(t)
        for t, low in zip(tokens, lower, strict=True)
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
    return ("#" if word[0].isdigit() else "X" if word[0].isupper() else "x") + ending


@dataclass(frozen=True)
class Family:
    """The items that a family counts, sorted by code, and their root frequencies among the training writers."""

    codes: np.ndarray
    centre: np.ndarray
    spread: np.ndarray

    def count(self, codes: np.ndarray) -> np.ndarray:
        """One count for each item, and a last one for everything else."""
        return np.bincount(
            lookup(self.codes, codes) % (len(self.codes) + 1), minlength=len(self.codes) + 1
        )

    def standardise(self, counts: np.ndarray) -> np.ndarray:
        return (roots(counts) - self.centre) / self.spread


def roots(counts: np.ndarray) -> np.ndarray:
    return np.sqrt(counts[:-1] / max(1, counts.sum()))


def notable_habits(
    family: Family, vocabulary: Sequence[str], first: np.ndarray, second: np.ndarray, count: int = 5
) -> tuple[tuple[Habit, ...], tuple[Habit, ...]]:
    """The function words and marks that both sides favour most, and those on which they differ most."""
    names: Mapping[int, str] = {word_code(token): token for token in vocabulary}
    a, b = family.standardise(first), family.standardise(second)

    def top(strength: np.ndarray) -> list[int]:
        return [int(i) for i in np.argsort(-strength, kind="stable")[:count] if strength[i] > 0]

    def habit(i: int) -> Habit:
        rates = (
            first[i] / first.sum(),
            second[i] / second.sum(),
            family.centre[i] ** 2 + family.spread[i] ** 2,
        )
        return Habit(names[int(family.codes[i])], *(round(1000 * float(rate), 1) for rate in rates))

    # A single use is not a habit.
    shared = top((np.minimum(a, b) - np.abs(a - b) / 2) * (np.minimum(first, second)[:-1] > 1))
    differing = top((np.abs(a - b) - 1) * (np.maximum(first, second)[:-1] > 1))
    return tuple(map(habit, shared)), tuple(habit(i) for i in differing if i not in shared)
