"""The public face of style change detection."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from styleseam import model_folder
from styleseam.batching import map_batches
from styleseam.changes.judges import EnsembleJudge, Judge, Judgement
from styleseam.errors import StyleseamError
from styleseam.model_folder import PathLike

MAX_UNITS = 100_000
SECTION_UNITS = 160  # long documents are judged a section at a time, which keeps their cost linear
SECTION_MARGIN = 12  # units of context on each side of the boundaries that a section answers for
BATCH_CHARACTERS = 24_000


@dataclass(frozen=True)
class Changes:
    """One probability and one decision for each boundary; boundary i lies between units i and i + 1.

    The decision's threshold is the one that is best for F1-macro, and is seldom 0.5. `experts` gives the weight that
    each expert had, and is empty if there was nothing to judge.
    """

    probabilities: tuple[float, ...]
    decisions: tuple[bool, ...]
    experts: Mapping[str, float]


@dataclass(frozen=True)
class _Section:
    """Part of a document. `answers` maps the section's boundaries to the document's, of which there are `total`."""

    document: int
    total: int
    units: list[str]
    answers: dict[int, int]


class ChangeDetector:
    """Tells where the author of a text changes. Make one with `ChangeDetector.load()`."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge

    @classmethod
    def load(
        cls,
        model: PathLike | None = None,
        *,
        device: str = "auto",
        threads: int | None = None,
        backbone: PathLike | None = None,
    ) -> "ChangeDetector":
        """Open the shipped model, or a folder from `python -m train changes`.

        `device` is auto, cpu or cuda. `backbone` is a folder with the model's backbone, in place of the hub.
        """
        with model_folder.opened(model, "changes") as folder:
            if folder.config["recipe"] == "paper":
                from styleseam.changes.cross_encoders import CrossEncoderJudge

                return cls(CrossEncoderJudge.load(folder, device=device, threads=threads))
            return cls(EnsembleJudge.load(folder, device=device, threads=threads, backbone=backbone))

    def predict(self, units: Sequence[str], *, level: str | None = None) -> Changes:
        """Judge each boundary between `units`, which are sentences or paragraphs.

        `level` picks an expert; without it the gate weighs them. A blank unit continues the previous author.
        """
        return next(self.predict_many([units], level=level))

    def predict_many(self, documents: Iterable[Sequence[str]], *, level: str | None = None) -> Iterator[Changes]:
        """`predict` for a stream of documents: the same answers, in order, using every thread."""
        if level is not None and level not in self._judge.levels:
            raise StyleseamError(f"unknown level {level!r}; this model has {', '.join(self._judge.levels)}")

        def judge(batch: list[_Section]) -> list[tuple[_Section, Judgement | None]]:
            judgements = iter(self._judge.judge([section.units for section in batch if section.answers], level))
            return [(section, next(judgements) if section.answers else None) for section in batch]

        sections = (section for number, units in enumerate(documents) for section in _sections(number, units))
        judged = map_batches(judge, sections, size=lambda s: sum(map(len, s.units)), limit=BATCH_CHARACTERS)
        return (self._join(list(parts)) for _, parts in itertools.groupby(judged, lambda part: part[0].document))

    def _join(self, parts: list[tuple[_Section, Judgement | None]]) -> Changes:
        total = parts[0][0].total
        probabilities, decisions, weights = [0.0] * total, [False] * total, []
        for section, judgement in parts:
            if judgement is not None:
                weights.append(judgement.weights)
                logits, chances = judgement.logits.tolist(), judgement.logits.sigmoid().tolist()
                for inner, outer in section.answers.items():
                    probabilities[outer], decisions[outer] = chances[inner], logits[inner] > judgement.threshold
        experts = {
            name: sum(float(w[i]) for w in weights) / len(weights)
            for i, name in enumerate(self._judge.levels)
            if weights
        }
        return Changes(tuple(probabilities), tuple(decisions), experts)


def check_units(units: Sequence[str], name: str) -> None:
    if isinstance(units, str):
        raise StyleseamError("units must be a list of sentences or paragraphs, not one string")
    if len(units) > MAX_UNITS:
        raise StyleseamError(f"{name}: {len(units):,} units are more than the limit of {MAX_UNITS:,}; split it")


def _sections(document: int, units: Sequence[str]) -> Iterator[_Section]:
    check_units(units, f"document {document + 1}")
    kept, total = [i for i, unit in enumerate(units) if unit.strip()], max(0, len(units) - 1)
    boundaries = len(kept) - 1
    if boundaries < 1:
        yield _Section(document, total, [], {})
        return
    count = -(-boundaries // SECTION_UNITS)
    for first, last in itertools.pairwise(boundaries * number // count for number in range(count + 1)):
        start = max(0, first - SECTION_MARGIN)
        texts = [units[i].strip() for i in kept[start : last + 1 + SECTION_MARGIN]]
        yield _Section(document, total, texts, {at - start: kept[at + 1] - 1 for at in range(first, last)})
