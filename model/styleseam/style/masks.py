"""The masks that hide a text's subject.

Marks and the words common to every genre are kept. Any other word leaves only its shape, which is
its ending, its length, its band of rarity and its case.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.stylometry.tokens import lookup, word_code

ENDING = 2  # letters
# How many values each attribute has. The first length and the first band mean a kept token.
LENGTHS = 8
BANDS = 6
CASES = 15  # five each for kept tokens, masked words, and masked words with an apostrophe
SHAPES_PER_STEM = LENGTHS * BANDS * CASES
SENTENCE_ENDS = frozenset(".!?")
CLAUSE_ENDS = SENTENCE_ENDS | {",", ";", ":", "--", "(", ")"}
# The edges of the bins of a token's place, which is three distances in tokens.
SENTENCE_BINS = (1, 2, 4, 8, 14, 22, 32, 45)  # since the sentence began
CLAUSE_BINS = (1, 3, 7, 13, 20)  # since the clause began
REPEAT_BINS = (12, 50)  # since the same word was last used
PLACES = tuple(len(edges) + 1 for edges in (SENTENCE_BINS, CLAUSE_BINS, REPEAT_BINS))


@dataclass(frozen=True)
class Masked:
    """All that an encoder learns of a text, as two numbers for each token.

    shapes: (tokens + 2,), with a full stop before and after.
    places: (tokens,), each token's three bins as one number.
    """

    shapes: np.ndarray
    places: np.ndarray

    def __len__(self) -> int:
        return len(self.places)


@dataclass(frozen=True, eq=False)
class Masks:
    """The vocabulary that decides what is left of each token.

    kept: the tokens that stay as they are, in lower case, commonest first.
    endings: the endings of masked words that are told apart.
    lexicon: sorted word codes.
    bands: how rare each word of the lexicon is.
    """

    kept: Sequence[str]
    endings: Sequence[str]
    lexicon: np.ndarray
    bands: np.ndarray

    @property
    def stems(self) -> int:
        """Counts the stems: the kept tokens, the endings, and a last one for any other ending."""
        return len(self.kept) + len(self.endings) + 1

    @property
    def attributes(self) -> int:
        """Counts the values of all four attributes of a shape."""
        return self.stems + LENGTHS + BANDS + CASES

    def apply(self, tokens: Sequence[str]) -> Masked:
        """Masks a text's tokens. Each type, or distinct token, is worked out once."""
        type_ids = {".": 0}
        token_ids = [type_ids.setdefault(token, len(type_ids)) for token in tokens]
        padded_ids = np.array([0, *token_ids, 0])
        lower_types = [token.lower() for token in type_ids]
        bands = self.rarity(lower_types).tolist()
        type_shapes = np.array(list(map(self._shape, type_ids, lower_types, bands)), dtype=np.int32)
        return Masked(type_shapes[padded_ids], _places(lower_types, padded_ids[1:-1]))

    def rarity(self, words: Sequence[str]) -> np.ndarray:
        """Returns the band of each word, which must be in lower case. An unknown word is rarest."""
        codes = np.array([word_code(word) for word in words], dtype=np.uint32)
        rows = lookup(self.lexicon, codes)
        return np.where(rows < 0, BANDS - 1, self.bands[rows])

    def unpack(self, shapes: np.ndarray) -> np.ndarray:
        """Returns each shape's stem, length, band and case as attribute numbers, (shapes, 4)."""
        return _attribute_numbers(shapes, (self.stems, LENGTHS, BANDS, CASES))

    def counts(self, masked: Masked, size: int) -> np.ndarray:
        """Counts each of the first `size` kept tokens, and then all other tokens together."""
        stems = masked.shapes[1:-1] // SHAPES_PER_STEM
        return np.bincount(np.minimum(stems, size), minlength=size + 1)

    @functools.cached_property
    def _kept_stems(self) -> dict[str, int]:
        return {token: stem for stem, token in enumerate(self.kept)}

    @functools.cached_property
    def _ending_stems(self) -> dict[str, int]:
        return {letters: stem for stem, letters in enumerate(self.endings, len(self.kept))}

    def _shape(self, token: str, lower: str, band: int) -> int:
        """Packs a token's stem, length, band and case into one number."""
        if lower in self._kept_stems:
            return self._kept_stems[lower] * SHAPES_PER_STEM + _case(token)
        stem = self._ending_stems.get(ending(lower), self.stems - 1)
        length = 1 + min(len(lower), 13) // 2
        case = _case(token) + (10 if "'" in token else 5)
        return ((stem * LENGTHS + length) * BANDS + band) * CASES + case


def ending(word: str) -> str:
    """Returns a word's last letters, or "0" if it ends in a digit."""
    return "0" if word[-1].isdigit() else word[-ENDING:]


def place_attributes() -> np.ndarray:
    """Returns the attribute numbers of every value of `Masked.places`, (places, 3)."""
    return _attribute_numbers(np.arange(np.prod(PLACES)), PLACES)


def _attribute_numbers(packed: np.ndarray, sizes: tuple[int, ...]) -> np.ndarray:
    """Unpacks numbers into their attributes, whose values are numbered on from one to the next."""
    values = np.stack(np.unravel_index(packed, sizes), axis=1)
    return values + np.cumsum((0, *sizes[:-1]))


def _case(token: str) -> int:
    """Returns 0 for "word", 1 for "Word", 2 for "WORD", 3 for a number and 4 for anything else."""
    if token.islower():
        return 0
    if token[0].isupper():
        return 2 if token.isupper() and len(token) > 1 else 1
    return 3 if token[0].isdigit() else 4


def _places(lower_types: list[str], token_ids: np.ndarray) -> np.ndarray:
    """Returns each token's place. A token's id is its position in `lower_types`."""
    bins = (
        np.digitize(_since_mark(SENTENCE_ENDS, lower_types, token_ids), SENTENCE_BINS),
        np.digitize(_since_mark(CLAUSE_ENDS, lower_types, token_ids), CLAUSE_BINS),
        np.digitize(_since_last_use(lower_types, token_ids), REPEAT_BINS),
    )
    return np.ravel_multi_index(bins, PLACES).astype(np.uint8)


def _since_mark(marks: frozenset[str], lower_types: list[str], token_ids: np.ndarray) -> np.ndarray:
    """Counts the tokens between each token and the last of the marks before it."""
    is_mark = np.array([token in marks for token in lower_types])[token_ids]
    follows_mark = np.append(True, is_mark)[:-1]
    positions = np.arange(len(token_ids))
    return positions - np.maximum.accumulate(np.where(follows_mark, positions, 0))


def _since_last_use(lower_types: list[str], token_ids: np.ndarray) -> np.ndarray:
    """Returns how far back each word was last used, in any case. A first use counts as far."""
    word_ids: dict[str, int] = {}
    words = np.array([word_ids.setdefault(word, len(word_ids)) for word in lower_types])[token_ids]
    order = np.argsort(words, kind="stable")  # a word's uses become neighbours, in text order
    is_repeat = np.diff(words[order]) == 0
    far = REPEAT_BINS[-1]
    gaps = np.full(len(token_ids), far)
    gaps[order[1:]] = np.where(is_repeat, np.diff(order), far)
    return gaps
