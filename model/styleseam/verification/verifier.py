"""The public face of authorship verification."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from scipy.special import expit, logit

from styleseam import model_folder, own_words
from styleseam.errors import StyleseamError
from styleseam.formats.arguments import as_document
from styleseam.formats.document import Document, PassedOver
from styleseam.model_folder import PathLike
from styleseam.own_words import OwnWords
from styleseam.stylometry.habits import Habit
from styleseam.tabular import Tabular
from styleseam.threads import map_batches_within
from styleseam.verification.evidence import Comparator, Evidence, Sides
from styleseam.verification.hybrid import Hybrid
from styleseam.verification.population import Source

Side = PathLike | Document | Sequence[PathLike | Document]
Pair = tuple[Sequence[Document], Sequence[Document]]
BATCH_CHARACTERS, LEAST_WORDS = 24_000, 30
# The least likelihood ratio, either way, for each word. From 10 up this is the scale that forensic reports use.
STRENGTHS = ((100, "moderately strong"), (10, "moderate"), (2, "weak"), (0, "inconclusive"))


@dataclass(frozen=True)
class Verification(Tabular):
    """The evidence that one author wrote both sides.

    `log10_likelihood_ratio` is positive when the texts are likelier from one author than from two. `probability`
    combines it with `prior`. `same` is the decision, and `strength` puts the ratio's size into words.
    `reference_writers` is 0 if no reference was used. `passed_over` has each text's spans that were not judged, in the
    order given. Where too little is left, `judged` is false, the ratio is 1, and `warnings` say why.
    """

    same: bool
    probability: float
    prior: float
    log10_likelihood_ratio: float
    strength: str
    words: tuple[int, int]
    shared_habits: tuple[Habit, ...]
    differing_habits: tuple[Habit, ...]
    warnings: tuple[str, ...] = field(default=(), compare=False)
    reference_writers: int = 0
    passed_over: tuple[tuple[PassedOver, ...], ...] = field(default=(), compare=False)
    judged: bool = True


class Verifier:
    """Tells whether one author wrote two texts. Make one with `Verifier.load()`."""

    def __init__(self, model: Comparator, threshold: float, threads: int | None = None) -> None:
        self._threads = threads
        self._model, self._threshold = model, threshold

    @classmethod
    def load(
        cls,
        model: PathLike | None = None,
        *,
        device: str = "auto",
        threads: int | None = None,
        backbone: PathLike | None = None,
    ) -> "Verifier":
        """Open the shipped model, or a folder from `python -m train verifier`. The options are `ChangeDetector`'s."""
        folder = model_folder.read(model, "verifier")
        threshold = float(folder.config["threshold"])
        if folder.config["recipe"] == "paper":
            from styleseam.verification.joined import Joined

            return cls(Joined(folder, device=device, threads=threads), threshold, threads)
        if folder.version == 1:
            from styleseam.format1 import hybrid

            return cls(
                hybrid.Hybrid.load(folder, device=device, threads=threads, backbone=backbone),
                threshold,
                threads,
            )
        return cls(
            Hybrid.load(folder, device=device, threads=threads, backbone=backbone),
            threshold,
            threads,
        )

    def verify(
        self,
        first: Side,
        second: Side,
        *,
        prior: float | None = 0.5,
        reference: Source | None = None,
    ) -> Verification:
        """Compare two sides, each one or several texts by one author. A `str` is a text, and a `Path` names a file.

        `prior` is the probability of one author before the texts are read. None stands for the prior at which the
        decisions had the best F1-macro on the model's labelled pairs.

        `reference` is other writers of the same kind: the path of a corpus, or (author, text) pairs.
        """
        return next(self.verify_many([(first, second)], prior=prior, reference=reference))

    def verify_many(
        self,
        pairs: Iterable[tuple[Side, Side]],
        *,
        prior: float | None = 0.5,
        reference: Source | None = None,
    ) -> Iterator[Verification]:
        """`verify` for a stream of pairs: the same answers, in order, using every thread."""
        belief, model = 1 / (1 + 10**self._threshold) if prior is None else prior, self._model
        if not 0 < belief < 1:
            raise StyleseamError(f"the prior must lie between 0 and 1, and {prior} does not")
        if reference is not None:
            if not isinstance(model, Hybrid):
                raise StyleseamError(
                    "a reference needs a verifier of the default recipe and of format 2, as is shipped"
                )
            model = model.with_reference(reference)

        def size(pair: Pair) -> int:
            return sum(len(document.text) for side in pair for document in side)

        def work(batch: list[Pair]) -> list[Verification]:
            return verifications(model, [_chosen(pair) for pair in batch], belief)

        read = ((as_documents(first), as_documents(second)) for first, second in pairs)
        return map_batches_within(self._threads, work, read, size=size, limit=BATCH_CHARACTERS)


def as_documents(side: Side) -> list[Document]:
    sources = side if isinstance(side, Iterable) and not isinstance(side, str) else [side]
    return [as_document(source) for source in sources]


def _chosen(pair: Pair) -> Sides:
    first, second = ([own_words.choose(document) for document in side] for side in pair)
    return Sides.of(*own_words.between(first, second))


def verifications(model: Comparator, pairs: Sequence[Sides], prior: float) -> list[Verification]:
    """Weighs the pairs that have enough words left, and says of the others what was set aside."""
    found = iter(model.compare([pair for pair in pairs if not _exhausted(pair)]))
    return [_conclude(None if _exhausted(pair) else next(found), pair, prior) for pair in pairs]


def _exhausted(pair: Sides) -> list[OwnWords]:
    """Returns the texts of each side that has no words, or lost so many that too few are left."""
    texts: list[OwnWords] = []
    for side, words in zip((pair.first, pair.second), pair.words, strict=True):
        if not words or (
            words < LEAST_WORDS <= sum(len(text.words) for text in side) and _lost_words(side)
        ):
            texts += side or [own_words.choose(Document.plain("one side", ""))]
    return texts


def _lost_words(side: Sequence[OwnWords]) -> bool:
    return any(text.set_aside for text in side)


def _warnings(pair: Sides) -> Iterator[str]:
    exhausted = _exhausted(pair)
    if not exhausted and min(pair.words) < LEAST_WORDS:
        yield f"one side has {min(pair.words)} words; under {LEAST_WORDS} are too few to judge"
    for text in exhausted:
        yield f"{text.name}: {text.why_empty}, so the texts are not judged"
    for text in pair.both:
        warnings = text.document.warnings if text in exhausted else text.warnings()
        yield from (f"{text.name}: {warning}" for warning in warnings)


def _conclude(found: Evidence | None, pair: Sides, prior: float) -> Verification:
    evidence = found or Evidence(0.0)
    ratio = evidence.log10_ratio
    probability = prior if ratio == 0 else float(expit(logit(prior) + ratio * math.log(10)))
    return Verification(
        same=probability > 0.5,
        probability=probability,
        prior=prior,
        log10_likelihood_ratio=ratio,
        strength=next(
            name for least, name in STRENGTHS if least == 0 or abs(ratio) >= math.log10(least)
        ),
        words=pair.words,
        shared_habits=evidence.shared,
        differing_habits=evidence.differing,
        warnings=tuple(dict.fromkeys([*_warnings(pair), *evidence.warnings])),
        reference_writers=evidence.reference_writers,
        passed_over=tuple(text.passed_over for text in pair.both),
        judged=found is not None,
    )
