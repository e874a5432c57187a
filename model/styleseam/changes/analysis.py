"""Who wrote which part of an ordinary document."""

import itertools
import string
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from styleseam.changes.everyday import Everyday, Finding
from styleseam.changes.grouping import group
from styleseam.errors import StyleseamError
from styleseam.formats.cautions import cautions
from styleseam.formats.document import Document, PassedOver
from styleseam.formats.units import UNITS, Split, split_document
from styleseam.stylometry.habits import Habit
from styleseam.stylometry.tokens import count_words

if TYPE_CHECKING:
    from styleseam import AuthorIndex

LEAST_WORDS = 40


@dataclass(frozen=True)
class Segment:
    """`text[start:end]`, by one author: a letter, or a name from the index. `words` counts the prose in it."""

    start: int
    end: int
    author: str
    words: int


@dataclass(frozen=True)
class Boundary:
    """The place where a unit starts. At a change, `habits` are those that differ most between its two segments."""

    offset: int
    probability: float
    change: bool
    habits: tuple[Habit, ...]


@dataclass(frozen=True)
class Analysis:
    """The segments cover `text`. `probability` is that of more than one author, or None if the text is too short.

    `passed_over` lists, in order, everything in `text` that is in no unit, but for white space.
    """

    authors: int
    probability: float | None
    segments: tuple[Segment, ...]
    boundaries: tuple[Boundary, ...]
    warnings: tuple[str, ...]
    text: str
    passed_over: tuple[PassedOver, ...] = ()


class Analyst:
    def __init__(self, expert: Everyday | None, unit: str, sensitivity: float, index: "AuthorIndex | None") -> None:
        if expert is None:
            raise StyleseamError("this model has no everyday expert; add one with `python -m train everyday`")
        if unit not in UNITS:
            raise StyleseamError(f"unknown unit {unit!r}; use {' or '.join(UNITS)}")
        self._expert, self._unit, self._sensitivity, self._index = expert, unit, sensitivity, index

    def analyze(self, documents: Sequence[Document]) -> list[Analysis]:
        split = [split_document(document, self._unit) for document in documents]
        texts = {
            i: [unit.text for unit in units]
            for i, (units, _) in enumerate(split)
            if len(units) > 1 and sum(count_words(unit.text) for unit in units[:LEAST_WORDS]) >= LEAST_WORDS
        }
        findings = dict(zip(texts, self._expert.find([*texts.values()], self._sensitivity), strict=True))
        return [self._conclude(document, split[i], findings.get(i)) for i, document in enumerate(documents)]

    def _conclude(self, document: Document, split: Split, finding: Finding | None) -> Analysis:
        units, passed_over = split
        texts, words = [unit.text for unit in units], [count_words(unit.text) for unit in units]
        warnings = cautions(document, passed_over)
        if finding is None:
            warnings.append(f"is too short to judge; that takes two {self._unit}s and {LEAST_WORDS} words of prose")
            whole = Segment(0, len(document.text), self._names([" ".join(texts)])[0], sum(words))
            unjudged = tuple(Boundary(unit.start, 0.0, False, ()) for unit in units[1:])
            return Analysis(1, None, (whole,), unjudged, tuple(warnings), document.text, passed_over)

        verifier = self._expert.verifier
        profiles = finding.pieces.between(finding.changes)
        authors = group(profiles, verifier, self._expert.rules.group_threshold)
        firsts = [0, *(change + 1 for change in finding.changes)]
        runs = [slice(*ends) for ends in itertools.pairwise([*firsts, len(units)])]
        written: list[list[str]] = [[] for _ in set(authors)]
        for author, run in zip(authors, runs, strict=True):
            written[author] += texts[run]
        names = self._names([" ".join(each) for each in written])
        edges = itertools.pairwise([0, *(units[first].start for first in firsts[1:]), len(document.text)])
        segments = [Segment(*e, names[a], sum(words[run])) for e, a, run in zip(edges, authors, runs, strict=True)]
        habits = {
            change: verifier.profiler.notable_habits(*sides)[1]
            for change, sides in zip(finding.changes, itertools.pairwise(profiles), strict=True)
        }
        boundaries = [
            Boundary(units[i + 1].start, chance, i in habits, habits.get(i, ()))
            for i, chance in enumerate(finding.probabilities)
        ]
        return Analysis(
            len(names), finding.mixed, tuple(segments), tuple(boundaries), tuple(warnings), document.text, passed_over
        )

    def _names(self, texts: Sequence[str]) -> list[str]:
        """A name goes to the author whom it fits best. The others get letters, which are never a name in the index."""
        named: dict[int, str] = {}
        answers = self._index.attribute_many(texts, top=1) if self._index else []
        fits = [(i, answer.candidates[0]) for i, answer in enumerate(answers) if not answer.none_of_them]
        for i, candidate in sorted(fits, key=lambda fit: -fit[1].probability):
            if candidate.author not in named.values() and candidate.probability > 0.5:
                named[i] = candidate.author
        taken = self._index.authors() if self._index else {}
        labels = (letter * times for times in itertools.count(1) for letter in string.ascii_uppercase)
        letters = (label for label in labels if label not in taken)
        return [named.get(i) or next(letters) for i in range(len(texts))]
