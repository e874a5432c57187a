"""The public face of authorship verification."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from scipy.special import expit, logit

from styleseam import model_folder
from styleseam.batching import map_batches
from styleseam.errors import StyleseamError
from styleseam.formats.arguments import as_document
from styleseam.formats.cautions import cautions
from styleseam.formats.document import Document, PassedOver
from styleseam.model_folder import PathLike
from styleseam.style.overlap import Runs
from styleseam.style.tokens import tokens
from styleseam.stylometry.habits import Habit
from styleseam.stylometry.tokens import count_words
from styleseam.tabular import Tabular
from styleseam.verification.evidence import Comparator, Evidence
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
    order given.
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


class Verifier:
    """Tells whether one author wrote two texts. Make one with `Verifier.load()`."""

    def __init__(self, model: Comparator, threshold: float) -> None:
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

            return cls(Joined(folder, device=device, threads=threads), threshold)
        if folder.version == 1:
            from styleseam.format1 import hybrid

            return cls(hybrid.Hybrid.load(folder, device=device, threads=threads, backbone=backbone), threshold)
        return cls(Hybrid.load(folder, device=device, threads=threads, backbone=backbone), threshold)

    def verify(
        self, first: Side, second: Side, *, prior: float | None = 0.5, reference: Source | None = None
    ) -> Verification:
        """Compare two sides, each one or several texts by one author. A `str` is a text, and a `Path` names a file.

        `prior` is the probability of one author before the texts are read. None stands for the prior at which the
        decisions had the best F1-macro on the model's labelled pairs.

        `reference` is other writers of the same kind: the path of a corpus, or (author, text) pairs.
        """
        return next(self.verify_many([(first, second)], prior=prior, reference=reference))

    def verify_many(
        self, pairs: Iterable[tuple[Side, Side]], *, prior: float | None = 0.5, reference: Source | None = None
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

        read = ((as_documents(first), as_documents(second)) for first, second in pairs)
        return map_batches(lambda batch: verifications(model, batch, belief), read, size=size, limit=BATCH_CHARACTERS)


def as_documents(side: Side) -> list[Document]:
    sources = side if isinstance(side, Iterable) and not isinstance(side, str) else [side]
    return [as_document(source) for source in sources]


def verifications(model: Comparator, pairs: Sequence[Pair], prior: float) -> list[Verification]:
    texts = [(_texts(a), _texts(b)) for a, b in pairs]
    words = [(sum(map(count_words, a)), sum(map(count_words, b))) for a, b in texts]
    found = iter(model.compare([pair for pair, sizes in zip(texts, words, strict=True) if all(sizes)]))
    return [
        _conclude(next(found) if all(sizes) else Evidence(0.0), pair, sizes, prior)
        for pair, sizes in zip(pairs, words, strict=True)
    ]


def _texts(side: Sequence[Document]) -> Sequence[str]:
    return sorted({document.prose for document in side})  # neither order nor a repeat is evidence


def _warnings(pair: Pair, sizes: tuple[int, int]) -> Iterator[str]:
    if 0 < min(sizes) < LEAST_WORDS:
        yield f"one side has {min(sizes)} words; under {LEAST_WORDS} are too few to judge"
    for document in (*pair[0], *pair[1]):
        yield from (f"{document.name}: {caution}" for caution in cautions(document))
        if not any(map(str.isalnum, document.prose)):
            yield f"{document.name}: has no words, so it gives no evidence"
    first, second = (sum((Runs.of(tokens(each.prose)) for each in side), Runs.of([])) for side in pair)
    if words := first.shared(second):
        yield f"the two sides share about {words:,} words of long passages; copying is not style, but looks like it"


def _conclude(evidence: Evidence, pair: Pair, words: tuple[int, int], prior: float) -> Verification:
    ratio = evidence.log10_ratio
    probability = prior if ratio == 0 else float(expit(logit(prior) + ratio * math.log(10)))
    strength = next(name for least, name in STRENGTHS if least == 0 or abs(ratio) >= math.log10(least))
    return Verification(
        *(probability > 0.5, probability, prior, ratio, strength, words, evidence.shared, evidence.differing),
        warnings=tuple(dict.fromkeys([*_warnings(pair, words), *evidence.warnings])),
        reference_writers=evidence.reference_writers,
        passed_over=tuple(document.passed_over for side in pair for document in side),
    )
