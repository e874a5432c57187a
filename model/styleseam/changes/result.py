"""What `predict` answers for one problem."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from styleseam.tabular import Tabular


@dataclass(frozen=True)
class Changes(Tabular):
    """A probability and a decision for each boundary. Boundary i lies between units i and i + 1.

    The decision's threshold is the one that is best for F1-macro, and is seldom 0.5. `experts` has
    the weight of each expert that answered, and is empty if there was nothing to judge.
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
