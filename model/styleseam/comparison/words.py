"""Counts the words of any language that puts spaces between them, and picks the most frequent."""

from collections import Counter

import numpy as np
import regex

from styleseam.errors import StyleseamError
from styleseam.stylometry.tokens import plain

# `re` has no class for combining marks, and would cut a Hindi word at each vowel. Persian has joiners inside words.
WORD = regex.compile(r"\p{L}(?:[\p{L}\p{M}]++|[\u200c\u200d]++(?=[\p{L}\p{M}]))*+")
UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
SAMPLE, LONGEST_MEAN = 500, 6  # words, and letters


def split(text: str) -> list[str]:
    """In lower case. A digit, a hyphen or an apostrophe ends a word."""
    return WORD.findall(
        plain(text).replace("İ", "i").lower()
    )  # or Turkish İ would gain a combining dot


def is_unspaced(words: list[str]) -> bool:
    """Chinese, Japanese or Thai, unless a segmenter has been through it."""
    runs = [word for word in words[:SAMPLE] if UNSPACED.search(word)]
    return 2 * len(runs) > len(words[:SAMPLE]) and sum(map(len, runs)) > LONGEST_MEAN * len(runs)


class WordCounts:
    """Each text is kept as two arrays over one vocabulary, so that a shelf of novels fits in memory."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._texts: list[tuple[np.ndarray, np.ndarray]] = []

    def add(self, words: list[str]) -> None:
        counts = Counter(words)
        numbers = [self._numbers.setdefault(word, len(self._numbers)) for word in counts]
        self._texts.append(
            (np.array(numbers, dtype=np.int32), np.array([*counts.values()], dtype=np.int32))
        )

    def most_frequent(self, size: int, culling: float) -> tuple[list[str], np.ndarray]:
        """Among the words in `culling` percent of the texts or more, with (texts, words): percent of all its words."""
        totals, spread = np.zeros((2, len(self._numbers)), dtype=np.int64)
        for numbers, counts in self._texts:
            totals[numbers] += counts
            spread[numbers] += 1
        words, kept = (
            list(self._numbers),
            np.flatnonzero(100 * spread >= culling * len(self._texts)),
        )
        if not len(kept):
            raise StyleseamError(f"no word occurs in {culling:g}% of the texts; lower the culling")
        chosen = sorted(kept.tolist(), key=lambda number: (-totals[number], words[number]))[:size]
        columns, table = (
            np.full(len(words), len(chosen)),
            np.zeros((len(self._texts), len(chosen) + 1)),
        )
        columns[chosen] = np.arange(len(chosen))
        for row, (numbers, counts) in zip(table, self._texts, strict=True):
            row[columns[numbers]] = 100 * (counts / counts.sum())
        return [words[number] for number in chosen], table[:, :-1]
