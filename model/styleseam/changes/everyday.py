"""What the detector asks of its experts for ordinary documents, which may well have one author."""

from collections.abc import Callable, Sequence
from typing import Protocol

from styleseam.segmentation.analysis import Analysis
from styleseam.segmentation.question import Case, Question

EVERYDAY, SHUFFLED = "everyday", "shuffled"


class EverydayPredictor(Protocol):
    def predict(
        self, documents: Sequence[Sequence[str]], sensitivity: float, *, several: bool
    ) -> list[tuple[list[float], list[bool]]]:
        """A probability and a decision for each boundary. Each document has two or more units, none of them blank.

        With `several`, each is known to have a change.
        """


class EverydayExpert(EverydayPredictor, Protocol):
    def analyzer(self, question: Question) -> Callable[[Sequence[Case]], list[Analysis]]:
        """Refuses a question that it cannot answer, and reads what all the documents will share."""
