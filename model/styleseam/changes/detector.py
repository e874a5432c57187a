"""The public face of style change detection."""

import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeVar

from styleseam import own_words
from styleseam.changes.everyday import EVERYDAY, SHUFFLED
from styleseam.changes.models import Models
from styleseam.errors import StyleseamError
from styleseam.formats.arguments import as_document
from styleseam.formats.document import Document
from styleseam.formats.layout import LEVELS
from styleseam.formats.units import check_units, clipped
from styleseam.model_folder import PathLike
from styleseam.segmentation.analysis import Analysis
from styleseam.segmentation.question import Question, check_share
from styleseam.tabular import Tabular
from styleseam.threads import map_batches_within
from styleseam.trunk.sections import BATCH_CHARACTERS, by_section
from styleseam.verification.population import Source
from styleseam.verification.verifier import Side, as_documents

if TYPE_CHECKING:
    from styleseam import AuthorIndex
    from styleseam.changes.predictors import Prediction

T = TypeVar("T")
SAMPLED, SAMPLED_UNITS = 40, 60  # the most that is read of a folder, to tell whether it is Reddit


@dataclass(frozen=True)
class Changes(Tabular):
    """One probability and one decision for each boundary; boundary i lies between units i and i + 1.

    The decision's threshold is the one that is best for F1-macro, and is seldom 0.5. `experts` gives the weight of
    each expert that was heard, and is empty if there was nothing to judge.
    """

    probabilities: tuple[float, ...]
    decisions: tuple[bool, ...]
    experts: Mapping[str, float]

    def _columns(self) -> dict[str, Sequence[object]]:
        return {
            "boundary": range(len(self.decisions)),
            "probability": self.probabilities,
            "decision": self.decisions,
        }


class ChangeDetector:
    """Tells where the author of a text changes. Make one with `ChangeDetector.load()`."""

    def __init__(self, models: Models) -> None:
        self._models = models

    @classmethod
    def load(
        cls,
        model: PathLike | None = None,
        *,
        device: str = "auto",
        threads: int | None = None,
        backbone: PathLike | None = None,
    ) -> "ChangeDetector":
        """Open the shipped model, or a folder from `python -m train`.

        `device` is auto, cpu or cuda. `backbone` is a folder with the model's backbone, in place of the hub.
        """
        return cls(Models.open(model, device=device, threads=threads, backbone=backbone))

    def analyze(
        self,
        source: PathLike,
        *,
        unit: str = "sentence",
        sensitivity: float = 0.5,
        index: "AuthorIndex | None" = None,
        prior: float = 0.5,
        fast: bool = False,
        known: Side = (),
        reference: Source | None = None,
    ) -> Analysis:
        """Who wrote which part of an ordinary document. A `str` is the text itself, and a `Path` names a file.

        `unit` is sentence or paragraph. A `sensitivity` above 0.5 finds more changes and raises more false alarms.
        `prior` is the probability of a second writer before the text is read. `fast` goes by style alone.

        With `index`, authors who are in it are named. `known` is one or several earlier texts by the supposed writer,
        and `reference` is as for `Verifier.verify`.
        """
        question = Question(unit, sensitivity, index, prior, fast, reference)
        return next(self._analyze([source], question, known))

    def analyze_many(
        self,
        sources: Iterable[PathLike | Document],
        *,
        unit: str = "sentence",
        sensitivity: float = 0.5,
        index: "AuthorIndex | None" = None,
        prior: float = 0.5,
        fast: bool = False,
        known: Side = (),
        reference: Source | None = None,
    ) -> Iterator[Analysis]:
        """`analyze` for a stream of texts or files: the same answers, in order, using every thread."""
        if isinstance(sources, str):
            raise StyleseamError("sources must be a list of texts or paths, not one string")
        return self._analyze(
            sources, Question(unit, sensitivity, index, prior, fast, reference), known
        )

    def _analyze(
        self, sources: Iterable[PathLike | Document], question: Question, known: Side
    ) -> Iterator[Analysis]:
        earlier = [own_words.choose(document) for document in as_documents(known)]
        return self._models.analyzer(question)(
            (own_words.choose(as_document(source)), earlier) for source in sources
        )

    def predict(
        self,
        units: Sequence[str],
        *,
        level: str | None = None,
        hint: str | None = None,
        sensitivity: float = 0.5,
    ) -> Changes:
        """Judge each boundary between `units`, which are sentences or paragraphs. A blank unit continues its author.

        `level` picks an expert: easy, medium, hard, everyday or shuffled. `hint` does too, unless the text is not
        Reddit. Without either, the gate chooses. `sensitivity` is as for `analyze`, and applies when everyday answers.

        A `hint` of easy, medium or hard also says that this is a PAN problem, and those always have a change. Whichever
        expert answers, the probabilities then suppose several authors, and at least one boundary is marked.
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
        """`predict` for a stream of documents: the same answers, in order, using every thread."""
        levels = self._models.experts().levels
        for name in {level, None if hint in LEVELS else hint} - {None, *levels}:
            raise StyleseamError(f"unknown level {name!r}; this model has {', '.join(levels)}")
        check_share("sensitivity", sensitivity)

        def work(batch: list[Sequence[str]]) -> list[Changes]:
            batch = [self._tidied(units) for units in batch]
            kept = [[i for i, unit in enumerate(units) if unit] for units in batch]
            answers = iter(self._answer([*_judged(batch)], level, hint, sensitivity))
            return [
                _with_blanks(next(answers) if len(at) > 1 else Changes((), (), {}), at, len(units))
                for units, at in zip(batch, kept, strict=True)
            ]

        checked = (
            check_units(units, f"document {number}") for number, units in enumerate(documents, 1)
        )
        return map_batches_within(
            self._models.threads,
            work,
            checked,
            size=lambda units: sum(map(len, units)),
            limit=BATCH_CHARACTERS,
        )

    def _tidied(self, units: Sequence[str]) -> list[str]:
        tidy = self._models.experts().tidy
        return [tidy(clipped(unit.strip())) for unit in units]

    def _answer(
        self, texts: list[list[str]], level: str | None, hint: str | None, sensitivity: float
    ) -> list[Changes]:
        experts, answers, several = self._models.experts(), dict[int, Changes](), hint in LEVELS
        asked, pan = level or hint, experts.pan if level else experts.routed
        routes = [asked if asked in (EVERYDAY, SHUFFLED) else experts.levels[0]] * len(texts)
        if pan and asked not in (EVERYDAY, SHUFFLED):
            for i, parts in enumerate(
                by_section(lambda sections: pan.predict(sections, asked), texts)
            ):
                if declined := {part for part, _ in parts if isinstance(part, str)}:
                    routes[i] = (
                        SHUFFLED if experts.shuffled and declined == {SHUFFLED} else EVERYDAY
                    )
                else:
                    answers[i] = _from_sections(
                        [(x, own) for x, own in parts if not isinstance(x, str)], pan.levels
                    )
        for name in (EVERYDAY, SHUFFLED):
            chosen, found = [i for i, route in enumerate(routes) if route == name], []
            if name == EVERYDAY and experts.everyday:
                found = experts.everyday.predict(
                    [texts[i] for i in chosen], sensitivity, several=several
                )
            elif name == SHUFFLED and experts.shuffled:
                found = experts.shuffled.predict([texts[i] for i in chosen], hint)
            answers |= {
                i: Changes(tuple(p), tuple(d), {name: 1.0})
                for i, (p, d) in zip(chosen, found, strict=True)
            }
        return [_with_a_change(answers[i]) if several else answers[i] for i in range(len(texts))]


def for_folder(
    detector: ChangeDetector, problems: Sequence[T], read: Callable[[T], Sequence[str]]
) -> ChangeDetector:
    """For problems that lie together under no level's name: their company tells the router what they are."""
    drawn = map(read, random.Random(0).sample(problems, min(SAMPLED, len(problems))))
    experts = detector._models.experts().among(
        units[:SAMPLED_UNITS] for units in _judged(map(detector._tidied, drawn))
    )
    return ChangeDetector(replace(detector._models, experts=lambda: experts))


def _judged(documents: Iterable[Sequence[str]]) -> Iterator[list[str]]:
    """Each one less its blank units, if that leaves a boundary."""
    texts = ([unit for unit in units if unit] for units in documents)
    return (units for units in texts if len(units) > 1)


def _from_sections(parts: "list[tuple[Prediction, slice]]", levels: Sequence[str]) -> Changes:
    weights = {
        name: sum(float(part.weights[i]) for part, _ in parts) / len(parts)
        for i, name in enumerate(levels)
    }
    return Changes(
        tuple(chance for part, own in parts for chance in part.logits[own].sigmoid().tolist()),
        tuple(logit > part.threshold for part, own in parts for logit in part.logits[own].tolist()),
        {name: weight for name, weight in weights.items() if weight},
    )


def _with_a_change(answer: Changes) -> Changes:
    if any(answer.decisions):
        return answer
    likeliest = answer.probabilities.index(max(answer.probabilities))
    return replace(answer, decisions=tuple(i == likeliest for i in range(len(answer.decisions))))


def _with_blanks(answer: Changes, kept: list[int], units: int) -> Changes:
    probabilities, decisions = [0.0] * (units - 1), [False] * (units - 1)
    for unit, probability, decision in zip(
        kept[1:], answer.probabilities, answer.decisions, strict=True
    ):
        probabilities[unit - 1], decisions[unit - 1] = probability, decision
    return Changes(tuple(probabilities), tuple(decisions), answer.experts)
