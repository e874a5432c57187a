"""The runs of words that a sentence holds, hashed into a fixed number of slots."""

import functools
import re
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from styleseam.stylometry.tokens import ngram_codes, tokenize, word_code

SLOTS = 2**19
MASKED_LENGTHS = (2, 3, 4)
DASH = re.compile(r"--| - ")  # It is read as a comma, because pasting and editing change it.
START = word_code("<start>")
SPREADER = np.uint64(0x9E3779B97F4A7C15)  # Multiplying by it mixes a code's bits into the top ones.
SHIFT = np.uint64(64 - SLOTS.bit_length() + 1)
SUFFIXES = ("ing", "ed", "ly", "tion", "s")


class NgramCounter:
    """Counts words and pairs of words, and longer runs in which only `common` words are spelt out.

    Those runs show how a sentence is built, whatever it is about.
    """

    def __init__(self, common: Sequence[str]) -> None:
        self.common = common
        self._common = frozenset(common)
        self._codes = functools.lru_cache(100_000)(self._token_codes)

    def count(self, sentences: Sequence[str]) -> tuple[sparse.csr_array, np.ndarray]:
        """Returns each sentence's counts, (sentences, SLOTS), and its number of tokens."""
        codes = []
        sizes = []
        for sentence in sentences:
            tokens = tokenize(DASH.sub(", ", sentence))
            codes.append((START, START))
            codes += map(self._codes, tokens)
            sizes.append(len(tokens) + 1)
        words, masked = np.array(codes, dtype=np.uint64).reshape(-1, 2).T
        runs = [words, ngram_codes(words, 2)]
        runs += [ngram_codes(masked, length) + np.uint64(length) for length in MASKED_LENGTHS]
        owners = np.repeat(np.arange(len(sentences)), sizes)
        rows = np.concatenate([owners[len(owners) - len(run) :] for run in runs])
        slots = ((np.concatenate(runs) * SPREADER) >> SHIFT).astype(np.int32)
        counts = np.ones(len(slots), dtype=np.float32)
        matrix = sparse.csr_array((counts, (rows, slots)), shape=(len(sentences), SLOTS))
        return matrix, np.array(sizes)

    def _token_codes(self, token: str) -> tuple[int, int]:
        """Returns the codes of a token as it is, and as it is masked."""
        word = token.lower()
        return word_code(word), word_code(word if word in self._common else _mask(token))


def _mask(token: str) -> str:
    if token[0].isdigit():
        return "<number>"
    if token[0].isupper():
        return "<name>"
    suffix = next((suffix for suffix in SUFFIXES if token.endswith(suffix)), "")
    return f"<word>{suffix}"
