"""Adds texts to an index's authors and sums. A repeated text counts once."""

import hashlib
import logging
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from styleseam import own_words
from styleseam.attribution import overlap, records
from styleseam.attribution.features import Features
from styleseam.attribution.records import Author, EnrolledText, TextRecord
from styleseam.attribution.store import Stored
from styleseam.attribution.sufficiency import is_foreign, shortfall
from styleseam.errors import StyleseamError
from styleseam.formats.arguments import Text, as_document
from styleseam.own_words import OwnWords
from styleseam.stylometry.tokens import plain

log = logging.getLogger(__name__)
FOREIGN_ADVICE = "An index knows only English; `styleseam compare` reads any language"


class AnySums(Protocol):
    def add(self, name: str, earlier: int, record: TextRecord) -> None: ...

    def finish(self, names: list[str]) -> dict[str, np.ndarray]: ...


class AnyModel(Protocol):
    """What the models of every format can do."""

    @property
    def features(self) -> Features | None: ...

    def measure(self, text: str) -> TextRecord: ...

    def sums(self, names: list[str], stored: Mapping[str, np.ndarray]) -> AnySums: ...

    def answer(
        self, texts: list[str], stored: Mapping[str, np.ndarray]
    ) -> tuple[np.ndarray, np.ndarray]: ...


@dataclass(frozen=True)
class NewText:
    """A text to enrol. `text` is its writer's own words, made plain."""

    author: str
    own: OwnWords
    text: str
    digest: int


def digest(author: str, text: str) -> int:
    """Returns the 64 bits by which a repeat of an author's plain text is known."""
    hashed = hashlib.sha256(f"{author}\0{text}".encode("utf-8", "replace"))
    return int.from_bytes(hashed.digest()[:8], "little")


def pooled_forms(own: OwnWords) -> set[str]:
    """Returns each plain text that may have been digested when this one was pooled.

    An index that held only sums digested a text with its quotations and its foreign passages.
    """
    return {plain(text) for text in {own.prose, own.document.prose, own.document.text}}


def spelling(author: str) -> str:
    """Returns one spelling of a name, however a file system or a keyboard composes its accents."""
    valid = author.encode("utf-8", "replace").decode()
    return unicodedata.normalize("NFC", " ".join(valid.split()))


class Intake:
    """Picks the texts that are new to some authors, and counts the `repeats`."""

    def __init__(self, authors: Mapping[str, Author]) -> None:
        self.repeats = 0
        self._digests = defaultdict(
            set, {name: set(author.digests.tolist()) for name, author in authors.items()}
        )
        self._pooled = {
            name: set(author.digests[author.record_sizes == 0].tolist())
            for name, author in authors.items()
            if author.pooled
        }

    def new_texts(self, pairs: Iterable[tuple[str, Text]]) -> Iterator[NewText]:
        """Yields the new texts of (author, text) pairs, and warns of any with too few own words."""
        for number, pair in enumerate(pairs, 1):
            if isinstance(pair, str) or len(pair) != 2 or not isinstance(pair[0], str):
                raise StyleseamError(f"text {number}: needs an author's name and a text")
            name = spelling(pair[0])
            if not name:
                raise StyleseamError(f"text {number}: the author is empty")
            own = own_words.choose(as_document(pair[1]))
            text = plain(own.prose)
            if not text and not own.passed_over:
                raise StyleseamError(f"text {number}: the text is empty")
            source = f"text {number}" if isinstance(pair[1], str) else own.name
            for warning in own.document.warnings:
                log.warning("%s: %s", source, warning)
            new = NewText(name, own, text, digest(name, text))
            if self._is_repeat(new):
                self.repeats += 1
            elif own.passed_over and (reason := shortfall(own)):
                advice = f". {FOREIGN_ADVICE}" if is_foreign(own) else ""
                log.warning("%s, by %r: is left out, for it %s%s", source, name, reason, advice)
            else:
                self._digests[name].add(new.digest)
                yield new

    def _is_repeat(self, new: NewText) -> bool:
        if new.digest in self._digests[new.author]:
            return True
        pooled = self._pooled.get(new.author)
        return bool(
            pooled and any(digest(new.author, form) in pooled for form in pooled_forms(new.own))
        )


def enrol(model: AnyModel, stored: Stored, texts: Iterable[NewText]) -> tuple[Stored, int]:
    """Returns the index with the new texts, and their number. It uses up `stored`."""
    added: dict[str, list[EnrolledText]] = defaultdict(list)
    for new in texts:
        record = model.measure(new.text).to_bytes()
        added[new.author].append(EnrolledText(new.digest, overlap.fingerprints(new.own), record))
    count = sum(map(len, added.values()))
    if not count:
        return stored, 0
    authors = records.unpack(stored.names, stored.arrays)
    sums = model.sums(stored.names, stored.arrays)
    # A removal sums in this order too, so that even its rounding is that of a new index.
    for name in sorted(added):
        earlier = authors[name].texts() if name in authors else []
        later = sorted(added.pop(name), key=lambda text: text.digest)
        for place, text in enumerate(later, len(earlier)):
            sums.add(name, place, TextRecord.from_bytes(text.record))
        authors[name] = Author.of(earlier + later)
    names = sorted(authors)
    return Stored(stored.fixed, names, sums.finish(names) | records.pack(authors)), count
