"""Finds the words of a text in any language, and numbers them."""

import itertools
from collections.abc import Iterable, Sequence

import numpy as np
import regex

from styleseam.formats.document import Span
from styleseam.stylometry.tokens import plain

# `re` has no class for combining marks, and would cut a Hindi word at each vowel. Persian has
# joiners inside words, and a typesetter's invisible hints may lie inside any word.
INSIDE = r"[\u200b-\u200d\u00ad\ufeff]"
WORD = regex.compile(rf"\p{{L}}[\p{{L}}\p{{M}}]*+(?:{INSIDE}++[\p{{L}}\p{{M}}]++)*+")
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
# Where there are no spaces, each character stands for a word.
UNSPACED_WORD = regex.compile(
    rf"(?V1)[\p{{L}}&&{UNSPACED}]\p{{M}}*+|(?:[\p{{L}}--{UNSPACED}]\p{{M}}*+)++"
)
SAMPLE = 500  # words that show whether a text has spaces
LONGEST_MEAN = 6  # letters in a word of an unspaced script, once it has been segmented


def split(text: str) -> list[str]:
    """Splits a text into lower-case words. A digit, a hyphen or an apostrophe ends a word."""
    return list(map(_normalised, _pattern(text).findall(text)))


def is_unspaced(text: str) -> bool:
    """Says whether a text is Chinese, Japanese or Thai that no segmenter has been through."""
    sample = [word[0] for word in itertools.islice(WORD.finditer(text), SAMPLE)]
    runs = [word for word in sample if not word.isascii() and regex.search(UNSPACED, word)]
    are_most = 2 * len(runs) > len(sample)
    are_long = sum(map(len, runs)) > LONGEST_MEAN * len(runs)
    return are_most and are_long


def locate(text: str, blocks: Sequence[Span]) -> np.ndarray:
    """Returns the start and the end of each word within `blocks`, as (words, 2)."""
    pattern = _pattern("\n".join(text[start:end] for start, end in blocks))
    spans = [word.span() for block in blocks for word in pattern.finditer(text, *block)]
    return np.array(spans, dtype=np.int64).reshape(-1, 2)


def _pattern(text: str) -> regex.Pattern[str]:
    return UNSPACED_WORD if is_unspaced(text) else WORD


def _normalised(word: str) -> str:
    if word.isascii():
        return word.lower()
    # Turkish İ would gain a combining dot in lower case.
    return plain(word).replace("İ", "i").lower()


class Vocabulary:
    """Numbers the words of many texts, so that a shelf of novels fits in memory as arrays."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self._numbers: dict[str, int] = {}  # of each word, and of each way in which it is written

    def of_text(self, text: str) -> np.ndarray:
        """Returns the number of each word of a text."""
        return self.of_words(_pattern(text).findall(text))

    def of_words(self, written: Sequence[str]) -> np.ndarray:
        """Returns the number of each word, as it stands in a text."""
        numbers = self._numbers
        for form in dict.fromkeys(written):
            if form not in numbers:
                word = _normalised(form)
                if word not in numbers:
                    numbers[word] = len(self.words)
                    self.words.append(word)
                numbers[form] = numbers[word]
        return np.fromiter(map(numbers.__getitem__, written), np.int32, len(written))

    def spelt(self, numbers: np.ndarray) -> Iterable[str]:
        """Yields the words that have these numbers."""
        return map(self.words.__getitem__, numbers.tolist())
