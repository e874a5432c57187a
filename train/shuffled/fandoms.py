"""Makes writers share their characters, as the writers of one fandom do.

Otherwise a name would give its writer away, and the nearest sentence would seldom be another's.
"""

import random
import re
from collections import Counter
from collections.abc import Iterable, Sequence

NAME = re.compile(r"\b[A-Z][a-z]{2,}\b")
LOWER_CASE_WORD = re.compile(r"\b[a-z]{3,}\b")
TITLES = frozenset({"Mrs", "God", "Madame", "Monsieur", "Jesus", "Christ", "English", "French"})
CAST = 9  # characters in a fandom
RENAMED = 5  # characters in a passage; the minor ones keep their names
POPULARITY = 1.3  # the exponent by which a fandom's leading characters are preferred
SAME_LEADS = 0.7  # the share of a writer's passages that keep the writer's favourites in order


class Names:
    """Finds the characters of a passage. A name is seldom in lower case in the `texts`."""

    def __init__(self, texts: Iterable[str]) -> None:
        capitalised = Counter[str]()
        lower_case = Counter[str]()
        for text in texts:
            capitalised.update(NAME.findall(text))
            lower_case.update(LOWER_CASE_WORD.findall(text))
        self._names = {
            word for word, count in capitalised.items() if lower_case[word.lower()] < count / 10
        }
        self._names -= TITLES

    def characters(self, text: str) -> list[str]:
        """Returns the names that a passage has twice or more, commonest first."""
        counts = Counter(word for word in NAME.findall(text) if word in self._names)
        return [name for name, count in counts.most_common(RENAMED) if count > 1]

    def draw_cast(self, texts: Sequence[str], rng: random.Random) -> list[str]:
        """Draws a fandom's characters from among the leading ones of these passages."""
        drawn = rng.sample(texts, min(len(texts), 4 * CAST))
        leads = [name for text in drawn for name in self.characters(text)[:1]]
        return list(dict.fromkeys(leads))[:CAST]

    def recast(self, passages: Sequence[str], cast: Sequence[str], rng: random.Random) -> list[str]:
        """Gives the characters of one writer's passages the names of a fandom's cast."""
        favourites = _by_popularity(cast, rng)
        recast = []
        for passage in passages:
            order = favourites if rng.random() < SAME_LEADS else _by_popularity(favourites, rng)
            recast.append(
                _renamed(passage, dict(zip(self.characters(passage), order, strict=False)))
            )
        return recast


def _by_popularity(cast: Sequence[str], rng: random.Random) -> list[str]:
    """Shuffles a cast so that those who lead it tend to stay in front."""
    waits = {name: rng.expovariate(rank**-POPULARITY) for rank, name in enumerate(cast, 1)}
    return sorted(cast, key=waits.__getitem__)


def _renamed(passage: str, new_names: dict[str, str]) -> str:
    return NAME.sub(lambda name: new_names.get(name[0], name[0]), passage)
