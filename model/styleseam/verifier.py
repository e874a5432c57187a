"""`Verifier`, the public interface of authorship verification."""

from collections.abc import Iterable, Iterator, Sequence

from styleseam import assembly, own_words
from styleseam.errors import StyleseamError
from styleseam.formats.arguments import Texts, as_documents
from styleseam.formats.document import Document
from styleseam.model.loader import Model
from styleseam.model.weights import VERIFICATION, PathLike
from styleseam.segmentation.machine_text import MachineQuestion
from styleseam.threads import map_batches_within
from styleseam.verification.evidence import Comparator, Sides
from styleseam.verification.machines import WaryOfMachines
from styleseam.verification.population import Source
from styleseam.verification.result import Verification, verifications
from styleseam.verification.style_verifier import StyleVerifier

DocumentPair = tuple[Sequence[Document], Sequence[Document]]
BATCH_CHARACTERS = 24_000


class Verifier:
    """Tells whether one author wrote two texts. Make one with `Verifier.load()`.

    `threshold` is the log10 ratio that gave the best F1-macro on the model's labelled pairs.
    """

    def __init__(
        self,
        comparator: Comparator,
        threshold: float,
        threads: int | None = None,
        machine: MachineQuestion | None = None,
    ) -> None:
        self._comparator = comparator
        self._threshold = threshold
        self._threads = threads
        self._machine = machine

    @classmethod
    def load(
        cls,
        model: PathLike | None = None,
        *,
        device: str = "auto",
        threads: int | None = None,
        backbone: PathLike | None = None,
    ) -> "Verifier":
        """Opens the shipped model, or a folder from `python -m train verifier`.

        The options are those of `ChangeDetector.load`.
        """
        return verifier_of(Model.load(model, device=device, threads=threads, backbone=backbone))

    def verify(
        self,
        first: Texts,
        second: Texts,
        *,
        prior: float | None = 0.5,
        reference: Source | None = None,
    ) -> Verification:
        """Compares two sides, each of which is one or several texts by one author.

        A `str` is a text, and a `Path` names a file.

        prior: the probability of one author before the texts are read. None stands for the prior at
            which the decisions had the best F1-macro on the model's labelled pairs.
        reference: other writers of the same kind, as the path of a corpus or (author, text) pairs.
        """
        return next(self.verify_many([(first, second)], prior=prior, reference=reference))

    def verify_many(
        self,
        pairs: Iterable[tuple[Texts, Texts]],
        *,
        prior: float | None = 0.5,
        reference: Source | None = None,
    ) -> Iterator[Verification]:
        """Verifies a stream of pairs in order, using every thread."""
        belief = 1 / (1 + 10**self._threshold) if prior is None else prior
        if not 0 < belief < 1:
            raise StyleseamError(f"the prior must lie between 0 and 1, and {prior} does not")
        comparator = self._comparator if reference is None else self._with_reference(reference)
        if self._machine:
            comparator = WaryOfMachines(comparator, self._machine.probability)

        def work(batch: list[DocumentPair]) -> list[Verification]:
            return verifications(comparator, [_own_words(pair) for pair in batch], belief)

        read = ((as_documents(first), as_documents(second)) for first, second in pairs)
        return map_batches_within(self._threads, work, read, size=_size, limit=BATCH_CHARACTERS)

    def _with_reference(self, reference: Source) -> Comparator:
        if not isinstance(self._comparator, StyleVerifier):
            raise StyleseamError(
                "a reference needs a verifier with a style encoder, as the shipped one has"
            )
        return self._comparator.with_reference(reference)


def verifier_of(model: Model) -> Verifier:
    """Returns the verifier of a model that is already open."""
    threshold = float(model.part(VERIFICATION).config["threshold"])
    machine = assembly.machine_question(model, fast=True)
    return Verifier(assembly.comparator(model), threshold, model.threads, machine)


def _size(pair: DocumentPair) -> int:
    return sum(len(document.text) for side in pair for document in side)


def _own_words(pair: DocumentPair) -> Sides:
    first = [own_words.choose(document) for document in pair[0]]
    second = [own_words.choose(document) for document in pair[1]]
    return Sides.of(*own_words.between(first, second))
