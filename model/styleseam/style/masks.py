"""Hides the subject. Marks and the words common to every genre are kept; any other word leaves only its shape."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.stylometry.tokens import lookup, word_code

ENDING = 2  # letters
LENGTHS, BANDS, CASES = (
    8,
    6,
    15,
)  # the values of each; the first length and the first band mean a kept token
SENTENCE_ENDS = frozenset(".!?")
CLAUSE_ENDS = SENTENCE_ENDS | {",", ";", ":", "--", "(", ")"}
# The edges of the bins: of tokens since a sentence began, since a clause began, and since the same word was last used.
BINS = ((1, 2, 4, 8, 14, 22, 32, 45), (1, 3, 7, 13, 20), (12, 50))
PLACES = tuple(len(edges) + 1 for edges in BINS)


@dataclass(frozen=True)
class Masked:
    """All that an encoder learns of a text, as a number for each token.

    shapes: (tokens + 2,), with a full stop before and after. places: (tokens,), each token's bins in BINS.
    """

    shapes: np.ndarray
    places: np.ndarray

    def __len__(self) -> int:
        return len(self.places)


@dataclass(frozen=True, eq=False)
class Masks:
    """`kept` is in lower case, commonest first. `lexicon` has sorted word codes, and `bands` how rare each is."""

    kept: Sequence[str]
    endings: Sequence[str]
    lexicon: np.ndarray
    bands: np.ndarray

    @property
    def stems(self) -> int:
        """A stem is a kept token or an ending. The last stands for any other ending."""
        return len(self.kept) + len(self.endings) + 1

    @property
    def attributes(self) -> int:
        return self.stems + LENGTHS + BANDS + CASES

    def apply(self, tokens: Sequence[str]) -> Masked:
        numbers = {".": 0}
        types = np.array([0, *(numbers.setdefault(token, len(numbers)) for token in tokens), 0])
        lower = [token.lower() for token in numbers]
        bands = self.rarity(lower).tolist()
        shapes = np.array(
            [self._shape(*each) for each in zip(numbers, lower, bands, strict=True)], dtype=np.int32
        )
        return Masked(shapes[types], _places(lower, types[1:-1]))

    def rarity(self, words: Sequence[str]) -> np.ndarray:
        """The band of each word, in lower case."""
        places = lookup(
            self.lexicon, np.array([word_code(word) for word in words], dtype=np.uint32)
        )
        return np.where(places < 0, BANDS - 1, self.bands[places])

    def unpack(self, shapes: np.ndarray) -> np.ndarray:
        """(shapes, 4): the numbers of each shape's attributes, which are its stem, length, band and case."""
        sizes = (self.stems, LENGTHS, BANDS, CASES)
        return np.stack(np.unravel_index(shapes, sizes), axis=1) + np.cumsum((0, *sizes[:-1]))

    def counts(self, masked: Masked, size: int) -> np.ndarray:
        """How often each of the first `size` kept tokens occurs, and then all the others together."""
        stems = masked.shapes[1:-1] // (LENGTHS * BANDS * CASES)
        return np.bincount(np.minimum(stems, size), minlength=size + 1)

    @functools.cached_property
    def _numbers(self) -> tuple[dict[str, int], dict[str, int]]:
        return {w: i for i, w in enumerate(self.kept)}, {
            e: i for i, e in enumerate(self.endings, len(self.kept))
        }

    def _shape(self, token: str, lower: str, band: int) -> int:
        kept, endings = self._numbers
        if lower in kept:
            return kept[lower] * LENGTHS * BANDS * CASES + _case(token)
        stem, length = endings.get(ending(lower), self.stems - 1), 1 + min(len(lower), 13) // 2
        return (
            ((stem * LENGTHS + length) * BANDS + band) * CASES
            + _case(token)
            + (10 if "'" in token else 5)
        )


def ending(word: str) -> str:
    return "0" if word[-1].isdigit() else word[-ENDING:]


def place_attributes() -> np.ndarray:
    """(places, 3): as `Masks.unpack`, for every value of `Masked.places`."""
    return np.stack(np.unravel_index(np.arange(np.prod(PLACES)), PLACES), axis=1) + np.cumsum(
        (0, *PLACES[:-1])
    )


def _case(token: str) -> int:
    if token.islower():
        return 0
    if token[0].isupper():
        return 2 if token.isupper() and len(token) > 1 else 1
    return 3 if token[0].isdigit() else 4


def _places(lower: list[str], types: np.ndarray) -> np.ndarray:
    at = np.arange(len(types))

    def since(marks: frozenset[str]) -> np.ndarray:
        opens = np.append(True, np.array([word in marks for word in lower])[types])[:-1]
        return at - np.maximum.accumulate(np.where(opens, at, 0))

    numbers: dict[str, int] = {}
    words = np.array([numbers.setdefault(word, len(numbers)) for word in lower])[types]
    order = np.argsort(words, kind="stable")
    gaps = np.full(len(types), BINS[2][-1])
    gaps[order[1:]] = np.where(np.diff(words[order]) == 0, np.diff(order), BINS[2][-1])
    distances = (since(SENTENCE_ENDS), since(CLAUSE_ENDS), gaps)
    return np.ravel_multi_index([*map(np.digitize, distances, BINS)], PLACES).astype(np.uint8)
