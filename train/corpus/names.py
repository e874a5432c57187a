"""Hides the names of people and places in writers' passages."""

import random
import re
from collections import Counter
from collections.abc import Sequence

from styleseam.stylometry.tokens import plain
from train.corpus.writers import Writer

CAPITALISED = re.compile(r"\b[A-Z][a-z]{2,}\b")
LOWER = re.compile(r"\b[a-z]{3,}\b")
LEAST_CAPITALISED = 4  # writers who capitalise a name, for each who does not
MOST_WRITERS = 0.03  # the share who use a name; "Monday" and "Mrs" are anyone's, and so are style


class NameMask:
    """A swap of each name for a random other, so that a book's cast cannot match its passages."""

    def __init__(self, writers: Sequence[Writer]) -> None:
        capitalised: Counter[str] = Counter()
        lower: Counter[str] = Counter()
        for writer in writers:
            text = " ".join(writer.passages)
            capitalised.update(set(CAPITALISED.findall(text)))
            lower.update(set(LOWER.findall(text)))
        self._names = {
            word
            for word, count in capitalised.items()
            if LEAST_CAPITALISED * lower[word.lower()] < count < MOST_WRITERS * len(writers)
        }
        self._sorted_names = sorted(self._names)

    def __call__(self, text: str, rng: random.Random) -> str:
        """Swaps the names. Within one text, a name always becomes the same other."""
        swaps: dict[str, str] = {}

        def swap(match: re.Match[str]) -> str:
            word = match[0]
            if word in self._names and word not in swaps:
                swaps[word] = rng.choice(self._sorted_names)
            return swaps.get(word, word)

        return CAPITALISED.sub(swap, plain(text))
