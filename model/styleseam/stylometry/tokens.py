"""Words, punctuation marks and character n-grams."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

TOKEN = re.compile(r"\w+(?:['’]\w+)*|[^\w\s]")
SENTENCE_BREAK = re.compile(r"[.!?][\"'”’)]*\s+[\"'“‘(]*[A-Z]")


def tokenize(text: str) -> list[str]:
    """Words and single punctuation marks, with their case."""
    return TOKEN.findall(text)


def commonest(texts: Iterable[Iterable[str]], count: int) -> list[str]:
    """The items that occur in the most texts, most widespread first."""
    spread = Counter(item for text in texts for item in set(text))
    return sorted(spread, key=lambda item: (-spread[item], item))[:count]


def character_ngrams(text: str, length: int) -> np.ndarray:
    """A 64-bit code for every run of `length` characters, the same on every machine."""
    points = np.frombuffer(text.encode("utf-32-le", "replace"), dtype="<u4").astype(np.uint64)
    codes = np.zeros(max(0, len(points) - length + 1), dtype=np.uint64)
    for offset in range(length):
        codes = codes * np.uint64(0x110003) + points[offset : offset + len(codes)] + np.uint64(1)
    return codes
