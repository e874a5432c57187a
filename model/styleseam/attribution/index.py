"""The public face of attribution."""

import logging
import os
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from styleseam import atomic, model_folder
from styleseam.attribution import store
from styleseam.attribution.sums import Sums, digest
from styleseam.batching import batches
from styleseam.errors import StyleseamError
from styleseam.formats.document import Document
from styleseam.formats.documents import as_document
from styleseam.model_folder import PathLike
from styleseam.stylometry.tokens import count_words, plain
from styleseam.tabular import Tabular

log = logging.getLogger(__name__)
TEXTS_AT_ONCE = 256
REPEAT_AUTHORS = 20  # a text's digest differs for each author, so it is sought among the likeliest only
NONE_ABOVE = 0.4  # from a prior of one in four, the evidence is then two to one for a stranger


@dataclass(frozen=True)
class Candidate:
    author: str
    probability: float


@dataclass(frozen=True)
class Attribution(Tabular, rows="candidates"):
    """`candidates` are best first. Their probabilities suppose that the author is in the index, and over all its
    authors they sum to 1. `none_probability` is the chance that the author is not, if one text in four is a stranger's.
    """

    candidates: tuple[Candidate, ...]
    none_of_them: bool
    none_probability: float
    words: int


class AuthorIndex:
    """Known authors, in a file that keeps sums over their texts and not the texts.

    Every call works on the file as it then is. `model`, a folder from `python -m train features`, supplies the
    features of a new index in place of the shipped ones; an index that exists keeps its own.
    """

    def __init__(self, path: PathLike, *, model: PathLike | None = None) -> None:
        self._path, self._model = Path(path), model

    def add(self, texts: Iterable[tuple[str, PathLike]]) -> int:
        """Enrol (author, text or Path) pairs, all or none, creating the index if need be. Returns how many were new."""
        with atomic.locked(self._path, wait=True):
            fixed, sums = self._sums() if os.path.exists(self._path) else self._empty()  # noqa: PTH110 (long names)
            added = 0
            for number, pair in enumerate(texts, 1):
                if isinstance(pair, str) or len(pair) != 2 or not isinstance(pair[0], str):
                    raise StyleseamError(f"text {number}: needs an author's name and a text")
                name, text = _name(pair[0]), plain(as_document(pair[1]).prose)
                if not name or not text:
                    raise StyleseamError(f"text {number}: the {'text' if name else 'author'} is empty")
                if not sums.has(name, key := digest(name, text)):
                    sums.add(name, key, fixed.features.vector(text))
                    added += 1
            if added:
                self._save(fixed, sums)
        return added

    def remove(self, *authors: str) -> None:
        """Forget authors, all or none. docs/attribution.md says what trace remains."""
        self.authors()  # a mistyped path should leave no folder or lock behind
        with atomic.locked(self._path, wait=True):
            fixed, sums = self._sums()
            for name in dict.fromkeys(map(_name, authors)):
                if sums.authors.pop(name, None) is None:
                    raise StyleseamError(f"{self._path}: has no author named {name!r}; nothing was removed")
            self._save(fixed, sums)

    def authors(self) -> dict[str, int]:
        """Each author's number of texts, by name."""
        stored = store.read(self._path, ["counts"])
        return dict(zip(stored.names, stored.arrays["counts"].tolist(), strict=True))

    def attribute(self, text: PathLike, *, top: int = 5) -> Attribution:
        """The `top` likeliest authors of a text. A `str` is the text itself, and a `Path` names a file."""
        return next(self.attribute_many([text], top=top))

    def attribute_many(self, texts: Iterable[PathLike | Document], *, top: int = 5) -> Iterator[Attribution]:
        """`attribute` for a stream of texts, reading the index once."""
        if top < 1 or isinstance(texts, str | os.PathLike):
            raise StyleseamError("top must be 1 or more, and texts a list of strings or paths")
        stored = store.read(self._path, ["centre", "weights", "counts", "digests"])
        if len(stored.names) < 2:
            raise StyleseamError(f"{self._path}: needs two or more authors; for one, use `styleseam verify`")
        prose = ((document.name, plain(document.prose)) for document in map(as_document, texts))
        return (each for batch in batches(prose, lambda _: 1, TEXTS_AT_ONCE) for each in _answer(stored, batch, top))

    def _sums(self) -> tuple[store.Fixed, Sums]:
        stored = store.read(self._path)
        return stored.fixed, Sums(len(stored.fixed.features.rarity), stored.names, stored.arrays)

    def _empty(self) -> tuple[store.Fixed, Sums]:
        folder = model_folder.read(self._model, "attribution")
        fixed = store.Fixed.from_arrays(folder.arrays)
        return fixed, Sums(len(fixed.features.rarity), [], {})

    def _save(self, fixed: store.Fixed, sums: Sums) -> None:
        store.write(self._path, store.Stored(fixed, *sums.finish(fixed.features.centre, fixed.ridge)))


def scores(vectors: np.ndarray, arrays: dict[str, np.ndarray]) -> np.ndarray:
    """(texts, authors)."""
    offsets = vectors - arrays["centre"]
    return (offsets @ arrays["weights"].T / np.linalg.norm(offsets, axis=1, keepdims=True)).astype(np.float64)


def _answer(stored: store.Stored, named: list[tuple[str, str]], top: int) -> Iterator[Attribution]:
    texts = [text for _, text in named]
    fixed, counts, words = stored.fixed, stored.arrays["counts"], np.array([count_words(text) for text in texts])
    values = scores(np.array([fixed.features.vector(text) for text in texts]), stored.arrays) * (words > 0)[:, None]
    strangers = np.where(words > 0, fixed.odds.none(values, counts, words), 1.0)
    probabilities = fixed.odds.probabilities(values, counts, words)
    enrolled = np.split(stored.arrays["digests"], np.cumsum(counts)[:-1])
    for (name, text), chances, none, size in zip(named, probabilities, strangers, words, strict=True):
        best = np.argsort(-chances, kind="stable")
        for i in best[:REPEAT_AUTHORS]:
            if np.uint64(digest(stored.names[i], text)) in enrolled[i]:
                log.warning("%s: is itself enrolled, under %s, so the match is no evidence", name, stored.names[i])
        candidates = tuple(Candidate(stored.names[i], float(chances[i])) for i in best[:top])
        yield Attribution(candidates, bool(none > NONE_ABOVE), float(none), int(size))


def _name(author: str) -> str:
    """One spelling for a name, whichever way a file system or a keyboard composes its accents."""
    return unicodedata.normalize("NFC", " ".join(author.encode("utf-8", "replace").decode().split()))
