"""Turns a text into the fixed vector of n-grams that an index sums."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

import numpy as np

from styleseam.stylometry.tokens import character_ngrams, lookup, ngram_codes, tokenize, word_code

SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)


def ngrams(text: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A plain text's character 1-4-grams, token 1-2-grams and tokens, as codes, with case kept.

    Stored indexes depend on these codes, and on `plain` and `tokenize`: a change needs a new index format.
    """
    characters = np.concatenate([character_ngrams(f" {text} ", length) for length in (1, 2, 3, 4)])
    codes = np.array([word_code(token) for token in tokenize(text)], dtype=np.uint64)
    tokens = ngram_codes(codes, 1)
    return characters, np.concatenate([tokens, ngram_codes(codes, 2)]), tokens


@dataclass(frozen=True)
class Features:
    """Three blocks: common character n-grams, common token n-grams, and buckets into which other tokens are hashed.

    The buckets catch what no general vocabulary holds, such as a signature, a misspelling or a trade's terms.
    characters, tokens: sorted codes. rarity: (size,) inverse document frequencies. shares: (3,) each block's length.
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
        """Sublinear TF-IDF of a plain text."""
        characters, tokens, words = ngrams(text)
        edges = np.cumsum([len(self.characters), len(self.tokens)])
        vector = np.zeros(len(self.rarity), dtype=np.float32)
        blocks = np.split(vector, edges)
        for block, vocabulary, codes in ((blocks[0], self.characters, characters), (blocks[1], self.tokens, tokens)):
            found, counts = np.unique(codes, return_counts=True)
            places = lookup(vocabulary, found)
            block[places[places >= 0]] = 1 + np.log(counts[places >= 0])
        rare, counts = np.unique(words[lookup(self.tokens, words) < 0], return_counts=True)
        hashes = (rare * SCRAMBLE >> np.uint64(32)).astype(np.int64)
        np.add.at(blocks[2], hashes // 2 % len(blocks[2]), (hashes % 2 * 2 - 1) * (1 + np.log(counts)))
        vector *= self.rarity
        for block, share in zip(blocks, self.shares, strict=True):
            block *= share / max(float(np.linalg.norm(block)), 1e-6)
        return vector
