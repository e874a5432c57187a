"""`AuthorIndex`, the public interface of attribution."""

import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from styleseam import atomic, own_words
from styleseam.attribution import enrolment, records, store
from styleseam.attribution.judge import TEXTS_AT_ONCE, Judge
from styleseam.attribution.model_copy import copy_of, read_copy
from styleseam.attribution.result import Attribution
from styleseam.batching import batches
from styleseam.errors import StyleseamError
from styleseam.formats.arguments import Text, as_document
from styleseam.model.loader import Model
from styleseam.model.weights import PathLike

log = logging.getLogger(__name__)
DROPPED_SCATTER = (
    "an earlier styleseam pooled how each author's texts differ, and one author's share cannot be "
    "told from the others'. To leave no trace, that pooled part was erased. The other authors keep "
    "their profiles and mean n-grams, but are now named rightly somewhat less often. To regain the "
    "full accuracy, enrol their texts in a new index"
)


class AuthorIndex:
    """Known authors, in a file that keeps measures of their texts and not the texts.

    Every call works on the file as it then is.

    model: a folder from `python -m train features`, which supplies the features of a new index in
        place of the shipped ones. An index that exists keeps its own.
    style_only: leaves the n-grams, which see the subject, out of the answers. An index that this
        object creates never has any.
    """

    def __init__(
        self, path: PathLike, *, model: PathLike | None = None, style_only: bool = False
    ) -> None:
        self._path = Path(path)
        self._model = model
        self._style_only = style_only

    def add(self, texts: Iterable[tuple[str, Text]]) -> int:
        """Enrols (author, text or Path) pairs, all or none, and returns how many were new.

        It creates the index if need be.
        """
        return add_texts(self._path, texts, model=self._model, style_only=self._style_only).added

    def remove(self, *authors: str) -> None:
        """Takes authors out, all or none, and leaves no trace of them in the file."""
        self.authors()  # a mistyped path should leave no folder or lock behind
        with atomic.locked(self._path, wait=True):
            stored = store.read(self._path)
            known = records.unpack(stored.names, stored.arrays)
            removed = [enrolment.spelling(name) for name in authors]
            for name in removed:
                if name not in known:
                    raise StyleseamError(
                        f"{self._path}: has no author named {name!r}; nothing was removed"
                    )
            if not removed:
                return
            kept = sorted(known.keys() - set(removed))
            removal = read_copy(stored.fixed, self._path).remove(known, stored.arrays, kept)
            arrays = removal.arrays | records.pack({name: known[name] for name in kept})
            store.write(self._path, store.Stored(stored.fixed, kept, arrays))
        if removal.dropped_scatter:
            log.warning("%s: %s", self._path, DROPPED_SCATTER)

    def authors(self) -> dict[str, int]:
        """Returns each author's number of texts, by name."""
        return store.read(self._path, store.LISTING).counts()

    def attribute(self, text: PathLike, *, top: int = 5) -> Attribution:
        """Returns the `top` likeliest authors of a text, which is a `str` or a file's `Path`."""
        return next(self.attribute_many([text], top=top))

    def attribute_many(self, texts: Iterable[Text], *, top: int = 5) -> Iterator[Attribution]:
        """Attributes each of a stream of texts, without reading the index for each."""
        if top < 1 or isinstance(texts, str | os.PathLike):
            raise StyleseamError("top must be 1 or more, and texts a list of strings or paths")
        return self._attributions(self._judge(whole=False), texts, top)

    def _judge(self, *, whole: bool) -> Judge:
        stored = store.read(self._path, None if whole else store.ANSWERING)
        if not whole and not stored.arrays["record_sizes"].all():
            stored = store.read(self._path, store.ANSWERING_POOLED)
        if len(stored.names) < 2:
            raise StyleseamError(
                f"{self._path}: needs two or more authors; for one, use `styleseam verify`"
            )
        model = read_copy(stored.fixed, self._path, needs_style=self._style_only)
        return Judge(model, stored, style_only=self._style_only)

    def _attributions(self, judge: Judge, texts: Iterable[Text], top: int) -> Iterator[Attribution]:
        """Reads the bulk of the index only once an enrolled text has to be left out."""
        is_whole = False
        chosen = (own_words.choose(as_document(text)) for text in texts)
        for batch in batches(chosen, lambda _: 1, TEXTS_AT_ONCE):
            questions = [judge.question(own) for own in batch]
            if not is_whole and any(question.copies for question in questions):
                is_whole = True
                judge = self._judge(whole=True)
                questions = [judge.question(own) for own in batch]  # the file may have changed
            yield from judge.attribute(questions, top)


@dataclass(frozen=True)
class Tally:
    """How many of the texts given to an index were new, and how many it already had."""

    added: int
    repeats: int


def add_texts(
    path: Path, texts: Iterable[tuple[str, Text]], *, model: PathLike | None, style_only: bool
) -> Tally:
    """Does the work of `AuthorIndex.add`."""
    with atomic.locked(path, wait=True):
        # The method of Path raises an error for a name that is too long.
        exists = os.path.exists(path)  # noqa: PTH110
        stored = store.read(path) if exists else _empty(model, style_only=style_only)
        own_model = read_copy(stored.fixed, path)
        if style_only and own_model.features:
            log.warning(
                "%s: was created with n-grams, so it keeps those of the new texts too", path
            )
        intake = enrolment.Intake(records.unpack(stored.names, stored.arrays))
        stored, added = enrolment.enrol(own_model, stored, intake.new_texts(texts))
        if added:
            store.write(path, stored)
    return Tally(added, intake.repeats)


def _empty(source: PathLike | None, *, style_only: bool) -> store.Stored:
    """Returns an index without authors, with its own copy of the model in the folder `source`."""
    model = Model.load(source)
    copy = copy_of(model)
    read_copy(copy, model.path, needs_style=style_only)
    return store.Stored(copy.without("ngrams", "both") if style_only else copy, [], {})
