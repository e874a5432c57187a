"""How the verifier fared on whole texts by held-out writers."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from styleseam.reliability import WEAKEST, ErrorRates, at_size, discounted


@dataclass(frozen=True)
class TrialRecord:
    """The verifier's record, either without a reference or with one.

    The fusion was fitted on samples that join several texts, and those are more typical of their
    writer than one long text is. So it overstates the evidence against a writer in long texts.

    bars: for each of the rates' sizes, the log10 ratio against a writer that counts as 2 to 1.
    rates: measured after that discount.
    """

    bars: Sequence[float]
    rates: ErrorRates

    @classmethod
    def read(cls, settings: Mapping[str, Any]) -> "TrialRecord":
        return cls(settings["bars"], ErrorRates(**settings["rates"]))

    def stored(self) -> dict[str, Any]:
        """Returns the settings that `read` takes."""
        return asdict(self)

    def discounted(self, log10_ratio: float, size: float) -> float:
        """Lowers evidence against one author to what it is worth in texts of this size."""
        bar = at_size(size, self.rates.sizes, self.bars)
        return -float(discounted(-log10_ratio, bar, WEAKEST))
