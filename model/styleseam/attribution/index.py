"""The public face of attribution."""

import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from styleseam import atomic, model_folder
from styleseam.attribution import enrolment, store
from styleseam.attribution.model import Model, Sums
from styleseam.batching import batches
from styleseam.errors import StyleseamError
from styleseam.format1 import index as format1
from styleseam.formats.arguments import Text, as_document
from styleseam.formats.document import Document
from styleseam.model_folder import ModelFolder, PathLike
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
    `warnings` say why the answer is worth less than it seems.
    """

    candidates: tuple[Candidate, ...]
    none_of_them: bool
    none_probability: float
    words: int
    warnings: tuple[str, ...] = ()


class AuthorIndex:
    """Known authors, in a file that keeps sums over their texts and not the texts.

    Every call works on the file as it then is. `model`, a folder from `python -m train features`, supplies the
    features of a new index in place of the shipped ones; an index that exists keeps its own. `style_only` leaves out
    the n-grams, which see the subject: from the answers, and for good from an index that this object creates.
    """

    def __init__(self, path: PathLike, *, model: PathLike | None = None, style_only: bool = False) -> None:
        self._path, self._model, self._style_only = Path(path), model, style_only

    def add(self, texts: Iterable[tuple[str, Text]]) -> int:
        """Enrol (author, text or Path) pairs, all or none, creating the index if need be. Returns how many were new."""
        with atomic.locked(self._path, wait=True):
            fixed, digests, sums = self._open(create=True)
            if self._style_only and (fixed.version == 1 or fixed.under("ngrams.")):
                log.warning("%s: was created with n-grams, so it keeps those of the new texts too", self._path)
            added = 0
            for new in enrolment.new_texts(texts, digests):
                sums.add(*new)
                added += 1
            if added:
                self._save(fixed, digests, sums)
        return added

    def remove(self, *authors: str) -> None:
        """Forget authors, all or none. docs/attribution.md says what trace remains."""
        self.authors()  # a mistyped path should leave no folder or lock behind
        with atomic.locked(self._path, wait=True):
            fixed, digests, sums = self._open(create=False)
            for name in dict.fromkeys(map(enrolment.spelling, authors)):
                if digests.pop(name, None) is None:
                    raise StyleseamError(f"{self._path}: has no author named {name!r}; nothing was removed")
            self._save(fixed, digests, sums)

    def authors(self) -> dict[str, int]:
        """Each author's number of texts, by name."""
        stored = store.read(self._path, store.LISTING)
        return dict(zip(stored.names, stored.arrays["counts"].tolist(), strict=True))

    def attribute(self, text: PathLike, *, top: int = 5) -> Attribution:
        """The `top` likeliest authors of a text. A `str` is the text itself, and a `Path` names a file."""
        return next(self.attribute_many([text], top=top))

    def attribute_many(self, texts: Iterable[PathLike | Document], *, top: int = 5) -> Iterator[Attribution]:
        """`attribute` for a stream of texts, reading the index once."""
        if top < 1 or isinstance(texts, str | os.PathLike):
            raise StyleseamError("top must be 1 or more, and texts a list of strings or paths")
        stored = store.read(self._path, store.ANSWERING)
        if len(stored.names) < 2:
            raise StyleseamError(f"{self._path}: needs two or more authors; for one, use `styleseam verify`")
        model = _load(stored.fixed, style_only=self._style_only)
        prose = ((document.name, plain(document.prose)) for document in map(as_document, texts))
        groups = batches(prose, lambda _: 1, TEXTS_AT_ONCE)
        return (each for batch in groups for each in _answer(model, stored, batch, top))

    def _open(self, *, create: bool) -> tuple[ModelFolder, enrolment.Digests, Sums | format1.Sums]:
        if create and not os.path.exists(self._path):  # noqa: PTH110 (Path's raises on too long a name)
            stored = store.Stored(self._new(), [], {})
        else:
            stored = store.read(self._path)
        return stored.fixed, enrolment.unpacked(stored), _load(stored.fixed).sums(stored.names, stored.arrays)

    def _new(self) -> ModelFolder:
        folder = model_folder.read(self._model, "attribution")
        if isinstance(model := _load(folder, style_only=self._style_only), format1.Model):
            return folder
        config, arrays = model.stored()
        return ModelFolder(self._path, {**config, "format_version": store.FORMAT_VERSION}, arrays)

    def _save(self, fixed: ModelFolder, digests: enrolment.Digests, sums: Sums | format1.Sums) -> None:
        names = sorted(digests)
        store.write(self._path, store.Stored(fixed, names, sums.finish(names) | enrolment.packed(digests)))


def _load(folder: ModelFolder, *, style_only: bool = False) -> Model | format1.Model:
    if folder.version != 1:
        return Model.read(folder).style_only() if style_only else Model.read(folder)
    if style_only:
        raise StyleseamError(
            f"{folder.path}: is in format 1, which has n-grams alone; for style, enrol the texts in a new index with "
            "the shipped features"
        )
    return format1.Model.read(folder.arrays)


def _answer(
    model: Model | format1.Model, stored: store.Stored, named: list[tuple[str, str]], top: int
) -> Iterator[Attribution]:
    probabilities, strangers = model.answer([text for _, text in named], stored.arrays)
    enrolled = np.split(stored.arrays["digests"], np.cumsum(stored.arrays["counts"])[:-1])
    for (name, text), chances, none in zip(named, probabilities, strangers, strict=True):
        if not (words := count_words(text)):
            chances, none = np.full(len(chances), 1 / len(chances)), 1.0
        best = np.argsort(-chances, kind="stable")
        warnings = tuple(
            f"is itself enrolled, under {stored.names[i]}, so the match is no evidence"
            for i in best[:REPEAT_AUTHORS]
            if np.uint64(enrolment.digest(stored.names[i], text)) in enrolled[i]
        )
        for warning in warnings:
            log.warning("%s: %s", name, warning)
        candidates = tuple(Candidate(stored.names[i], float(chances[i])) for i in best[:top])
        yield Attribution(candidates, bool(none > NONE_ABOVE), float(none), words, warnings)
