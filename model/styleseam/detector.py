"""`ChangeDetector`, the public interface of `predict` and `analyze`."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from styleseam import assembly, own_words
from styleseam.changes.result import Changes
from styleseam.errors import StyleseamError
from styleseam.formats.arguments import Text, Texts, as_document, as_documents
from styleseam.formats.layout import LEVELS
from styleseam.formats.units import check_units
from styleseam.model.loader import Model
from styleseam.model.weights import PathLike
from styleseam.segmentation.analysis import Analysis
from styleseam.segmentation.question import Question, check_share
from styleseam.threads import map_batches_within
from styleseam.trunk.sections import BATCH_CHARACTERS
from styleseam.verification.population import Source

if TYPE_CHECKING:
    from styleseam.attribution.index import AuthorIndex
    from styleseam.changes.experts import Experts
    from styleseam.frozen.analysis import FrozenSegmenter
    from styleseam.segmentation.segmenter import Segmenter


class ChangeDetector:
    """Tells where the author of a text changes. Make one with `ChangeDetector.load()`."""

    def __init__(self, model: Model) -> None:
        self._model = model

    @classmethod
    def load(
        cls,
        model: PathLike | None = None,
        *,
        device: str = "auto",
        threads: int | None = None,
        backbone: PathLike | None = None,
        sentence_encoder: PathLike | None = None,
    ) -> "ChangeDetector":
        """Opens the shipped model, or a folder from `python -m train`.

        `device` is auto, cpu or cuda. `backbone` is a folder with the model's backbone, in place of
        the hub. `sentence_encoder` is the same for the second backbone, which only problems of PAN
        2026's shape need.
        """
        return cls(
            Model.load(
                model,
                device=device,
                threads=threads,
                backbone=backbone,
                sentence_encoder=sentence_encoder,
            )
        )

    def analyze(
        self,
        source: Text,
        *,
        unit: str = "sentence",
        sensitivity: float = 0.5,
        index: "AuthorIndex | None" = None,
        prior: float = 0.5,
        fast: bool = False,
        known: Texts = (),
        reference: Source | None = None,
    ) -> Analysis:
        """Tells who wrote which part of a document, which is a `str` or a file's `Path`.

        unit: sentence or paragraph, between which a change may fall.
        sensitivity: above 0.5, it finds more changes and raises more false alarms.
        index: names the authors who are in it.
        prior: the probability of a second writer before the text is read.
        fast: goes by style alone.
        known: one or several earlier texts by the supposed writer.
        reference: as for `Verifier.verify`.
        """
        question = Question(unit, sensitivity, index, prior, fast, reference)
        return next(self._analyze([source], question, known))

    def analyze_many(
        self,
        sources: Iterable[Text],
        *,
        unit: str = "sentence",
        sensitivity: float = 0.5,
        index: "AuthorIndex | None" = None,
        prior: float = 0.5,
        fast: bool = False,
        known: Texts = (),
        reference: Source | None = None,
    ) -> Iterator[Analysis]:
        """Analyses a stream of documents in order, using every thread."""
        if isinstance(sources, str):
            raise StyleseamError("sources must be a list of texts or paths, not one string")
        question = Question(unit, sensitivity, index, prior, fast, reference)
        return self._analyze(sources, question, known)

    def predict(
        self,
        units: Sequence[str],
        *,
        level: str | None = None,
        hint: str | None = None,
        sensitivity: float = 0.5,
    ) -> Changes:
        """Judges each boundary between `units`, which are sentences or paragraphs.

        A blank unit continues its author.

        level: the expert to use, which is easy, medium, hard, everyday or shuffled.
        hint: the same, unless the text is not Reddit. Without either, the gate chooses. Easy,
            medium or hard also says that this is a PAN problem, and those always have a change. The
            probabilities then suppose several authors, and at least one boundary is marked.
        sensitivity: as for `analyze`. It applies when the everyday expert answers.
        """
        return next(self.predict_many([units], level=level, hint=hint, sensitivity=sensitivity))

    def predict_many(
        self,
        documents: Iterable[Sequence[str]],
        *,
        level: str | None = None,
        hint: str | None = None,
        sensitivity: float = 0.5,
    ) -> Iterator[Changes]:
        """Predicts for a stream of documents in order, using every thread."""
        experts = self._experts
        for name in (level, None if hint in LEVELS else hint):
            if name is not None and name not in experts.levels:
                levels = ", ".join(experts.levels)
                raise StyleseamError(f"unknown level {name!r}; this model has {levels}")
        check_share("sensitivity", sensitivity)
        numbered = enumerate(documents, 1)
        return map_batches_within(
            self._model.threads,
            lambda batch: experts.answer(batch, level, hint, sensitivity),
            (check_units(units, f"document {number}") for number, units in numbered),
            size=lambda units: sum(map(len, units)),
            limit=BATCH_CHARACTERS,
        )

    @functools.cached_property
    def _experts(self) -> "Experts":
        return assembly.experts(self._model)

    @functools.cached_property
    def _segmenter(self) -> "Segmenter | FrozenSegmenter":
        return assembly.segmenter(self._model)

    def _analyze(
        self, sources: Iterable[Text], question: Question, known: Texts
    ) -> Iterator[Analysis]:
        earlier = [own_words.choose(document) for document in as_documents(known)]
        analyze = assembly.analyzer(self._segmenter, question, self._model.threads)
        return analyze((own_words.choose(as_document(source)), earlier) for source in sources)


def with_experts(model: Model, experts: "Experts") -> ChangeDetector:
    """Returns a detector whose experts have already been built."""
    detector = ChangeDetector(model)
    detector._experts = experts
    return detector
