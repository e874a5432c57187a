"""What is asked about a document."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from styleseam.errors import StyleseamError
from styleseam.formats.units import UNITS
from styleseam.own_words import OwnWords

if TYPE_CHECKING:
    from styleseam.attribution.index import AuthorIndex
    from styleseam.verification.population import Source

LEAST_WORDS = 40
Case = tuple[OwnWords, Sequence[OwnWords]]  # a document, with its writer's earlier work


@dataclass(frozen=True)
class Question:
    """The arguments of `ChangeDetector.analyze` that all documents share."""

    unit: str = "sentence"
    sensitivity: float = 0.5
    index: "AuthorIndex | None" = None
    prior: float = 0.5
    fast: bool = False
    reference: "Source | None" = None

    def __post_init__(self) -> None:
        if self.unit not in UNITS:
            raise StyleseamError(f"unknown unit {self.unit!r}; use {' or '.join(UNITS)}")
        check_share("sensitivity", self.sensitivity)
        check_share("prior", self.prior)

    def why_not_judged(self, text: OwnWords) -> str:
        """Says why a text gets no verdict, in words that follow its name."""
        cause = text.why_too_short
        return f"{cause}; a verdict takes two {self.unit}s and {LEAST_WORDS} words of prose"


def check_share(name: str, value: float) -> None:
    """Refuses a setting that does not lie strictly between 0 and 1."""
    if not 0 < value < 1:
        raise StyleseamError(f"the {name} must lie between 0 and 1, and {value} does not")
