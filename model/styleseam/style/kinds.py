"""The kinds of token that a reader can count, and their plain names."""

import math
import re
from collections.abc import Container

from styleseam.style.tokens import LINK

LONG_WORD = 10  # letters
LEAST_CONTRAST = 1.5  # between two rates that plainly differ
LEAST_STATISTIC = 2.7  # Chance gives as much one time in ten.
LEAST_USES = 3
CONTRACTION = re.compile(
    r"\w+(?:n't|'re|'ve|'ll|'m|'d)|(?:it|he|she|that|there|here|what|who|where|let)'s"
)
NAMES = {
    ",": "commas",
    ".": "full stops",
    ";": "semicolons",
    ":": "colons",
    "?": "question marks",
    "!": "exclamation marks",
    "(": "opening brackets",
    "-": "hyphens",
    "--": "dashes",
    "...": "ellipses",
    "i": "“I”",
    LINK: "links",
}
# Quotations are set aside with their marks, so a reader would count more of these than are judged.
# A closing bracket only repeats an opening one.
UNCOUNTED = ('"', ")")


def name(token: str) -> str:
    """Names a word or a mark for a reader. The name is empty for one that they could not check."""
    lower = token.lower()
    if lower in UNCOUNTED:
        return ""
    return NAMES.get(lower, f"“{lower}”")


def kind(token: str, kept: Container[str] | None = None) -> str:
    """Names a token's kind. With `kept`, any other word or mark has no name of its own."""
    lower = token.lower()
    if CONTRACTION.fullmatch(lower):
        return "contractions"
    if len(token) >= LONG_WORD and token.isalpha():
        return f"long words ({LONG_WORD} letters or more)"
    if token[0].isdigit():
        return "numbers"
    return name(token) if kept is None or lower in kept else ""


def plainness(uses: int, words: int, other_uses: int, other_words: int) -> float:
    """Says how plainly two counts differ, as the G statistic, or 0 if a reader would not see it."""
    rate = uses / max(1, words)
    other_rate = other_uses / max(1, other_words)
    if max(rate, other_rate) <= LEAST_CONTRAST * min(rate, other_rate):
        return 0.0
    pooled = (uses + other_uses) / max(1, words + other_words)
    sides = ((uses, rate), (other_uses, other_rate))
    statistic = 2 * sum(count * math.log(own / pooled) for count, own in sides if count)
    return statistic if statistic >= LEAST_STATISTIC and uses + other_uses >= LEAST_USES else 0.0


def contrast(
    name: str, uses: int, words: int, other_uses: int, other_words: int, other: str
) -> str:
    """Words a difference. `other` is what the other words are called, such as "the known"."""
    how = "More" if uses * other_words > other_uses * words else "Less"
    return f"{how} use of {name}: {counts(uses, words, other_uses, other_words, other)}"


def counts(uses: int, words: int, other_uses: int, other_words: int, other: str) -> str:
    """Words two counts, each with the length of its text."""
    here = f"{uses:,}" if uses else "none"
    there = f"{other_uses:,}" if other_uses else "none"
    return f"{here} in these {words:,} words, {there} in {other} {other_words:,}"
