"""The public face of authorship verification."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from styleseam import model_folder
from styleseam.batching import map_batches
from styleseam.errors import StyleseamError
from styleseam.formats.documents import as_document
from styleseam.model_folder import PathLike
from styleseam.stylometry.habits import Habit
from styleseam.stylometry.tokens import count_words
from styleseam.verification.hybrid import Evidence, Hybrid, Sides, Weigher

Side = PathLike | Sequence[PathLike]
BATCH_CHARACTERS = 24_000
# The least likelihood ratio, either way, for each word. From 10 up this is the scale that forensic reports use.
STRENGTHS = ((100, "moderately strong"), (10, "moderate"), (2, "weak"), (0, "inconclusive"))


@dataclass(frozen=True)
class Verification:
    """The evidence that one author wrote both sides.

    `log10_likelihood_ratio` is positive when the texts are likelier from one author than from two. `probability`
    combines it with `prior`. `same` is the decision, and `strength` puts the ratio's size into words.
    """

    same: bool
    probability: float
    prior: float
    log10_likelihood_ratio: float
    strength: str
    words: tuple[int, int]
    shared_habits: tuple[Habit, ...]
    differing_habits: tuple[Habit, ...]


class Verifier:
    """Tells whether one author wrote two texts. Make one with `Verifier.load()`."""

    def __init__(self, weigher: Weigher, threshold: float) -> None:
        self._weigher, self._threshold = weigher, threshold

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
        with model_folder.opened(model, "verifier") as folder:
            threshold = float(folder.config["threshold"])
            if folder.config["recipe"] == "paper":
                from styleseam.verification.joined import Joined

                return cls(Joined(folder, device=device, threads=threads), threshold)
            return cls(Hybrid.load(folder, device=device, threads=threads, backbone=backbone), threshold)

    def verify(self, first: Side, second: Side, *, prior: float | None = 0.5) -> Verification:
        """Compare two sides, each one or several texts by one author. A `str` is a text, and a `Path` names a file.

        `prior` is the probability of one author before the texts are read. None stands for the prior at which the
        decisions had the best F1-macro on the model's labelled pairs.
        """
        return next(self.verify_many([(first, second)], prior=prior))

    def verify_many(self, pairs: Iterable[tuple[Side, Side]], *, prior: float | None = 0.5) -> Iterator[Verification]:
        """`verify` for a stream of pairs: the same answers, in order, using every thread."""
        belief = 1 / (1 + 10**self._threshold) if prior is None else prior
        if not 0 < belief < 1:
            raise StyleseamError(f"the prior must lie between 0 and 1, and {prior} does not")

        def work(batch: list[Sides]) -> list[Verification]:
            words = [(sum(map(count_words, a)), sum(map(count_words, b))) for a, b in batch]
            found = iter(self._weigher.weigh([pair for pair, sizes in zip(batch, words, strict=True) if all(sizes)]))
            return [_conclude(next(found) if all(sizes) else Evidence(0.0), sizes, belief) for sizes in words]

        sides = ((_texts(first), _texts(second)) for first, second in pairs)
        return map_batches(work, sides, size=lambda p: sum(map(len, [*p[0], *p[1]])), limit=BATCH_CHARACTERS)


def _texts(side: Side) -> Sequence[str]:
    sources = side if isinstance(side, Iterable) and not isinstance(side, str) else [side]
    return sorted({as_document(source).prose for source in sources})  # neither order nor a repeat is evidence


def _conclude(evidence: Evidence, words: tuple[int, int], prior: float) -> Verification:
    ratio = evidence.log10_ratio
    probability = (
        prior if ratio == 0 else (1 + math.tanh((math.log(prior / (1 - prior)) + ratio * math.log(10)) / 2)) / 2
    )
    strength = next(name for least, name in STRENGTHS if least == 0 or abs(ratio) >= math.log10(least))
    return Verification(
        probability > 0.5, probability, prior, ratio, strength, words, evidence.shared, evidence.differing
    )
