"""Turns a text into the fixed vector of n-grams that an index sums."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

import numpy as np

from styleseam.stylometry.tokens import character_ngrams, lookup, ngram_codes, tokenize, word_code

SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)


def ngrams(text: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Returns codes for a plain text's character 1-4-grams, token 1-2-grams and tokens.

    Case is kept. Stored indexes depend on these codes, and on `plain` and `tokenize`, so a change
    needs a new index format.
    """
    characters = np.concatenate([character_ngrams(f" {text} ", length) for length in (1, 2, 3, 4)])
    codes = np.array([word_code(token) for token in tokenize(text)], dtype=np.uint64)
    tokens = ngram_codes(codes, 1)
    return characters, np.concatenate([tokens, ngram_codes(codes, 2)]), tokens


@dataclass(frozen=True)
class Features:
    """Three blocks: common character n-grams, common token n-grams, and hashed buckets of the rest.

    The buckets catch tokens that no general vocabulary holds, such as a signature, a misspelling
    or a trade's terms.

    characters, tokens: sorted codes.
    rarity: (size,), the inverse document frequencies.
    shares: (3,), each block's length.
    centre: (size,), the training writers' mean vector.
    """

    characters: np.ndarray
    tokens: np.ndarray
    rarity: np.ndarray
    shares: np.ndarray
    centre: np.ndarray

    @classmethod
    def read(cls, arrays: Mapping[str, np.ndarray]) -> "Features":
        return cls(*(arrays[field.name] for field in fields(cls)))

    def vector(self, text: str) -> np.ndarray:
        """Returns the sublinear TF-IDF vector of a plain text."""
        return self.weighted(self.frequencies(text))

    def frequencies(self, text: str) -> np.ndarray:
        """Returns the sublinear term frequencies of a plain text."""
        characters, tokens, words = ngrams(text)
        frequencies = np.zeros(len(self.rarity), dtype=np.float32)
        character_block, token_block, buckets = self._blocks(frequencies)
        _count_into(character_block, self.characters, characters)
        _count_into(token_block, self.tokens, tokens)
        rare, counts = np.unique(words[lookup(self.tokens, words) < 0], return_counts=True)
        hashes = (rare * SCRAMBLE >> np.uint64(32)).astype(np.int64)
        signs = hashes % 2 * 2 - 1
        np.add.at(buckets, hashes // 2 % len(buckets), signs * (1 + np.log(counts)))
        return frequencies

    def weighted(self, frequencies: np.ndarray) -> np.ndarray:
        """Weights term frequencies by their rarity, and brings each block to its length."""
        vector = (frequencies * self.rarity).astype(np.float32)
        for block, share in zip(self._blocks(vector), self.shares, strict=True):
            block *= share / max(float(np.linalg.norm(block)), 1e-6)
        return vector

    def _blocks(self, vector: np.ndarray) -> list[np.ndarray]:
        return np.split(vector, np.cumsum([len(self.characters), len(self.tokens)]))


def _count_into(block: np.ndarray, vocabulary: np.ndarray, codes: np.ndarray) -> None:
    found, counts = np.unique(codes, return_counts=True)
    places = lookup(vocabulary, found)
    known = places >= 0
    block[places[known]] = 1 + np.log(counts[known])
