"""Counts the words of any language that puts spaces between them, and picks the most frequent."""

from collections import Counter

import numpy as np
import regex

from styleseam.errors import StyleseamError
from styleseam.stylometry.tokens import plain

# `re` has no class for combining marks, and would cut a Hindi word at each vowel.
# Persian has joiners inside words.
WORD = regex.compile(r"\p{L}(?:[\p{L}\p{M}]++|[\u200c\u200d]++(?=[\p{L}\p{M}]))*+")
UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
SAMPLE = 500  # words that show whether a text has spaces
LONGEST_MEAN = 6  # letters in a word of an unspaced script, once it has been segmented


def split(text: str) -> list[str]:
    """Splits a text into lower-case words. A digit, a hyphen or an apostrophe ends a word."""
    text = plain(text).replace("İ", "i")  # or Turkish İ would gain a combining dot in lower case
    return WORD.findall(text.lower())


def is_unspaced(words: list[str]) -> bool:
    """Says whether the words are Chinese, Japanese or Thai that no segmenter has been through."""
    sample = words[:SAMPLE]
    runs = [word for word in sample if UNSPACED.search(word)]
    are_most = 2 * len(runs) > len(sample)
    are_long = sum(map(len, runs)) > LONGEST_MEAN * len(runs)
    return are_most and are_long


class WordCounts:
    """The word counts of many texts.

    Each text is kept as two arrays over one vocabulary, so that a shelf of novels fits in memory.
    """

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._texts: list[tuple[np.ndarray, np.ndarray]] = []

    def add(self, words: list[str]) -> None:
        """Counts one more text."""
        counter = Counter(words)
        numbers = [self._numbers.setdefault(word, len(self._numbers)) for word in counter]
        counts = np.array(list(counter.values()), dtype=np.int32)
        self._texts.append((np.array(numbers, dtype=np.int32), counts))

    def most_frequent(self, size: int, culling: float) -> tuple[list[str], np.ndarray]:
        """Picks the most frequent of the words that are in `culling` percent of the texts or more.

        Returns them with their frequencies, (texts, words), in percent of all of a text's words.
        """
        words = list(self._numbers)
        totals = np.zeros(len(words), dtype=np.int64)
        texts_with_word = np.zeros(len(words), dtype=np.int64)
        for numbers, counts in self._texts:
            totals[numbers] += counts
            texts_with_word[numbers] += 1
        kept = np.flatnonzero(100 * texts_with_word >= culling * len(self._texts))
        if not len(kept):
            raise StyleseamError(f"no word occurs in {culling:g}% of the texts; lower the culling")
        chosen = sorted(kept.tolist(), key=lambda number: (-totals[number], words[number]))[:size]
        return [words[number] for number in chosen], self._frequencies(chosen)

    def _frequencies(self, chosen: list[int]) -> np.ndarray:
        # All other words go to a spare last column, which is dropped.
        columns = np.full(len(self._numbers), len(chosen))
        columns[chosen] = np.arange(len(chosen))
        table = np.zeros((len(self._texts), len(chosen) + 1))
        for row, (numbers, counts) in zip(table, self._texts, strict=True):
            row[columns[numbers]] = 100 * (counts / counts.sum())
        return table[:, :-1]
