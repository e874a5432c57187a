"""Decides which pupil the name on earlier work stands for.

A stranger's earlier work would speak against an honest pupil, so a doubtful name is nobody's.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum

from styleseam.classroom.names import Name, Words


class Fit(IntEnum):
    """How well two names agree, from worst to best."""

    NONE = 0
    BEGINNING = 1  # One is the start of the other, as Ann is of Ann Lee.
    SPELLING = 2  # They differ in accents, spaces or the place of the surname.
    STEM = 3  # They differ in the numbers or titles that follow them.
    NAME = 4  # They are the same, or are but for a number or a title after one of them.
    ACCOUNT = 5


@dataclass(frozen=True)
class Match:
    """The pupils whom a name fits best."""

    fit: Fit = Fit.NONE
    writers: tuple[str, ...] = ()

    @property
    def writer(self) -> str | None:
        """Returns the pupil, if there is just one and the fit is good enough to go by."""
        return self.writers[0] if len(self.writers) == 1 and self.fit > Fit.BEGINNING else None


def writers_of(names: Sequence[Name]) -> list[str]:
    """Returns what to call the pupil behind each name. Two pupils of one name get their ids."""
    people: list[object] = [name.account or (name.words, name.number) for name in names]
    first_names: dict[object, Name] = {}
    for person, name in zip(people, names, strict=True):
        first_names.setdefault(person, name)
    namesakes = Counter(name.words for name in first_names.values())
    called = {}
    for person, name in first_names.items():
        mark = name.account or name.number
        is_shared = mark and namesakes[name.words] > 1
        called[person] = f"{name.text} ({mark})" if is_shared else name.text
    return [called[person] for person in people]


class Pupils:
    """The pupils of a class, indexed by every form of their names."""

    def __init__(self, names: Mapping[str, Name]) -> None:
        self._names = names
        self._accounts = {name.account: writer for writer, name in names.items() if name.account}
        self._stems = defaultdict[Words, list[str]](list)
        self._spellings = defaultdict[str, list[str]](list)
        self._beginnings = defaultdict[Words, list[str]](list)
        for writer, name in names.items():
            for stem in name.stems:
                self._stems[stem].append(writer)
            for spelling in name.spellings:
                self._spellings[spelling].append(writer)
            for length in range(1, len(name.words)):
                self._beginnings[name.words[:length]].append(writer)

    def match(self, name: Name) -> Match:
        """Finds the pupils whom a name fits best."""
        if name.account in self._accounts:
            return Match(Fit.ACCOUNT, (self._accounts[name.account],))
        match = self._by_stem(name) or self._by_spelling(name) or self._by_beginning(name)
        if any(_are_two_accounts(name, self._names[writer]) for writer in match.writers):
            return Match(Fit.BEGINNING, match.writers)
        return match

    def _by_stem(self, name: Name) -> Match | None:
        for stem in name.stems:
            writers = self._stems.get(stem, [])
            if whole := [writer for writer in writers if self._names[writer].words == stem]:
                return Match(Fit.NAME, tuple(whole))
            if writers and stem == name.words:
                return Match(Fit.NAME, tuple(writers))
            if len(writers) == 1:  # A stem that several have is a word such as "pupil".
                return Match(Fit.STEM, tuple(writers))
        return None

    def _by_spelling(self, name: Name) -> Match | None:
        writers = {writer for form in name.spellings for writer in self._spellings.get(form, [])}
        if not writers:
            return None
        are_first_names = all(len(self._names[w].words) + len(name.words) == 2 for w in writers)
        return Match(Fit.BEGINNING if are_first_names else Fit.SPELLING, tuple(sorted(writers)))

    def _by_beginning(self, name: Name) -> Match:
        writers = list(self._beginnings.get(name.words, []))
        for length in range(1, len(name.words)):
            start = name.words[:length]
            writers += [w for w in self._stems.get(start, []) if self._names[w].words == start]
        return Match(Fit.BEGINNING, tuple(sorted(writers))) if writers else Match()


def _are_two_accounts(first: Name, second: Name) -> bool:
    """Says whether one platform has given the two names different ids."""
    if not first.account or not second.account:
        return False
    return first.account.split()[0] == second.account.split()[0]
