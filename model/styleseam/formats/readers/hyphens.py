"""Tells a hyphen that a typesetter put at the end of a line from one that belongs to the word."""

import functools
import re
from collections import Counter
from collections.abc import Iterable

from spellchecker import SpellChecker

WORD = re.compile(r"[^\W\d_]{1,40}")
COMPOUND = re.compile(r"(?<![^\W\d_])([^\W\d_]{1,40})-(?=([^\W\d_]{1,40}))")
# The word list has these, but after a break they are the end of a word that it lacks.
ENDINGS = {"able", "ally", "ate", "ed", "er", "ers", "es", "ing", "ion", "ions", "less", "ness"}


class Hyphens:
    """Judges by the document's own spelling first, and then by a list of English words."""

    def __init__(self, lines: Iterable[str]) -> None:
        text = "\n".join(lines).lower()
        self._words = Counter(WORD.findall(text))
        self._compounds = Counter(COMPOUND.findall(text))

    def ended(self, line: str, following: str) -> str:
        """Returns the line, ready to have the following one put after it."""
        if line.endswith("\xad"):
            return line[:-1]
        if not re.search(r"\w[-–—]$", line[-2:]):
            return line + " "
        left = re.search(r"([^\W\d_]+)-$", line[-40:])
        right = WORD.match(following)
        if left and right and self._is_one_word(left[1], right[0]):
            return line[:-1]
        return line

    def _is_one_word(self, left: str, right: str) -> bool:
        if right[0].isupper() and not (left + right).isupper():
            return False
        left = left.lower()
        right = right.lower()
        whole = self._words[left + right]
        hyphenated = self._compounds[left, right]
        if whole != hyphenated:
            return whole > hyphenated
        english = _english()
        return (
            left + right in english
            or right in ENDINGS
            or left not in english
            or right not in english
        )


@functools.cache
def _english() -> SpellChecker:
    return SpellChecker(language="en")
