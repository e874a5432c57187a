"""Reads the texts of a corpus, chooses the words that count, and numbers those."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from styleseam import own_words
from styleseam.comparison import words
from styleseam.comparison.nodes import SourceText
from styleseam.comparison.sources import UnreadText
from styleseam.console import listing
from styleseam.errors import StyleseamError
from styleseam.formats.document import PassedOver
from styleseam.own_words import OwnWords
from styleseam.own_words.choice import COPY, SHARED

log = logging.getLogger(__name__)
NAMED = 3  # of the texts that share a warning
NOTABLE_SHARE = 100  # words that a known text shares with a questioned one, for a warning
UNSPACED = "has no spaces between its words, so each character counts as a word"


@dataclass(frozen=True)
class ReadText:
    """A text that has been read, with the words of it that count."""

    name: str
    author: str | None
    work: str
    sha256: str
    own: OwnWords


@dataclass(frozen=True)
class CountedText:
    """A text of which only the numbers of its `words` are kept."""

    name: str
    author: str | None
    work: str
    sha256: str
    words: np.ndarray
    cautions: tuple[str, ...]
    passed_over: tuple[PassedOver, ...]

    def source(self) -> SourceText:
        """Returns what a result says of this text."""
        return SourceText(self.name, self.author, len(self.words), self.sha256)


class Notes:
    """What a result has to say about its input: `warnings`, and the faults that were `left_out`."""

    def __init__(self) -> None:
        self.warnings: list[str] = []
        self.left_out: list[str] = []

    def report(self, error: StyleseamError) -> None:
        """Logs an input that cannot be used, so that the rest can be."""
        log.error("%s", error)
        self.left_out.append(str(error))

    def warn_of(self, names: Sequence[str], caution: str) -> None:
        """Adds one warning for all the texts with these names, if there are any."""
        if names:
            subject = "each " if len(names) > 1 else ""
            self.warnings.append(f"{listing(names, NAMED)}: {subject}{caution}")

    def add_cautions(self, texts: Sequence[CountedText]) -> None:
        """Adds each of the texts' cautions once."""
        for caution in dict.fromkeys(caution for text in texts for caution in text.cautions):
            self.warn_of([text.name for text in texts if caution in text.cautions], caution)


def read_texts(
    entries: Iterable[UnreadText], notes: Notes, *, english_only: bool = False
) -> list[ReadText]:
    """Reads the texts that can be read, and sets aside their quotations."""
    texts = []
    for entry in entries:
        try:
            texts.append(read_text(entry, english_only=english_only))
        except StyleseamError as error:
            notes.report(error)
    return texts


def read_text(entry: UnreadText, *, english_only: bool = False) -> ReadText:
    """Reads one text, and sets aside its quotations."""
    document, digest = entry.read()
    own = own_words.choose(document, english_only=english_only, whole_novels=True)
    return ReadText(entry.name, entry.author, entry.work, digest, own)


def without_shared(texts: Sequence[ReadText]) -> list[ReadText]:
    """Sets aside the passages that two or more of the texts have."""
    chosen = own_words.among([text.own for text in texts], range(len(texts)), least_writers=2)
    return [replace(text, own=own) for text, own in zip(texts, chosen, strict=True)]


def apart_from(
    known: Sequence[ReadText], questioned: Sequence[ReadText], notes: Notes
) -> list[ReadText]:
    """Takes out of the known texts whatever the questioned have too, which would give them away.

    The questioned texts stay whole, because one may be made of nothing but such passages.
    """
    if not questioned:
        return list(known)
    chosen, _ = own_words.against([text.own for text in known], [text.own for text in questioned])
    kept = []
    copies = []
    sharers = []
    for text, own in zip(known, chosen, strict=True):
        is_touched = own is not text.own
        if is_touched and _is_spent(own):
            copies.append(text.name)
            continue
        if is_touched and text.own.counted.sum() - own.counted.sum() >= NOTABLE_SHARE:
            sharers.append(text.name)
        kept.append(replace(text, own=own))
    notes.warn_of(copies, "is left out, because it is the questioned text, or a copy from it")
    notes.warn_of(sharers, "has passages of the questioned text, which are left out")
    return kept


def _is_spent(own: OwnWords) -> bool:
    """Says whether nothing is left of a text once its shared passages are set aside."""
    is_shared = any(span.reason in (COPY, SHARED) for span in own.set_aside)
    return is_shared and not own.counted.any()


def without_repeats(texts: Sequence[ReadText], notes: Notes) -> list[ReadText]:
    """Keeps the first of any identical texts. A second would be tested against itself."""
    first: dict[str, ReadText] = {}
    for text in texts:
        first.setdefault(text.sha256, text)
    repeats = [text.name for text in texts if first[text.sha256] is not text]
    notes.warn_of(repeats, "is left out, because it repeats another text")
    return list(first.values())


def count_texts(
    texts: list[ReadText], vocabulary: words.Vocabulary, notes: Notes
) -> Iterator[tuple[CountedText, str]]:
    """Yields each text that has words, with its prose. It empties `texts`, to free their memory."""
    texts.reverse()
    while texts:
        text = texts.pop()
        counted = as_counted(text, vocabulary.of_text(text.own.prose))
        if len(counted.words):
            yield counted, text.own.prose
        else:
            notes.report(StyleseamError(f"{text.own.name}: {text.own.why_empty}"))


def as_counted(text: ReadText, numbers: np.ndarray) -> CountedText:
    """Keeps what the methods need of a text, whose words have these numbers."""
    cautions = text.own.warnings()
    if words.is_unspaced(text.own.prose):
        cautions.append(UNSPACED)
    return CountedText(
        name=text.name,
        author=text.author,
        work=text.work,
        sha256=text.sha256,
        words=numbers,
        cautions=tuple(cautions),
        passed_over=text.own.passed_over,
    )
