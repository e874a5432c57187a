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
ASCII_LETTERS_ONLY = bytes(byte if byte > 127 or chr(byte).isalpha() else 32 for byte in range(256))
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
        self._numbers: dict[str, int] = {}
        # The numbers of the words that each pattern finds in each piece of text.
        self._pieces: dict[object, dict[bytes, tuple[int, ...]]] = {WORD: {}, UNSPACED_WORD: {}}

    def of_text(self, text: str) -> np.ndarray:
        """Returns the number of each word of a text.

        Cutting at ASCII's spaces and marks is fast, and leaves few distinct pieces for the pattern.
        """
        pattern = _pattern(text)
        pieces = text.encode("utf-8", "replace").translate(ASCII_LETTERS_ONLY).split()
        known = self._pieces[pattern]
        for piece in dict.fromkeys(pieces):
            if piece not in known:
                known[piece] = tuple(map(self._number, pattern.findall(piece.decode())))
        return np.fromiter(itertools.chain.from_iterable(map(known.__getitem__, pieces)), np.int32)

    def of_words(self, written: Sequence[str]) -> np.ndarray:
        """Returns the number of each word, as it stands in a text."""
        numbers = {form: self._number(form) for form in dict.fromkeys(written)}
        return np.fromiter(map(numbers.__getitem__, written), np.int32, len(written))

    def spelt(self, numbers: np.ndarray) -> Iterable[str]:
        """Yields the words that have these numbers."""
        return map(self.words.__getitem__, numbers.tolist())

    def _number(self, written: str) -> int:
        word = _normalised(written)
        if word not in self._numbers:
            self._numbers[word] = len(self.words)
            self.words.append(word)
        return self._numbers[word]
