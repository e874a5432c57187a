"""Sets a document against its supposed writer's earlier work."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from styleseam.own_words import OwnWords
from styleseam.segmentation.layout import Layout
from styleseam.style.tokens import tokens
from styleseam.verification.evidence import Sides
from styleseam.verification.population import Population
from styleseam.verification.profiles import total
from styleseam.verification.result import Verification, verifications
from styleseam.verification.style_verifier import StyleVerifier

ADVISED_WORDS = 300


class EarlierWork:
    """A writer's earlier texts, less what they share with the document. There may be none."""

    def __init__(self, texts: Sequence[OwnWords], verifier: StyleVerifier) -> None:
        self._texts = texts
        self._verifier = verifier

    def verify(self, layout: Layout) -> tuple[Verification | None, list[str]]:
        """Says whether the whole document is this writer's, and gives warnings."""
        if not self._texts:
            return None, []
        sides = Sides.of(self._texts, [layout.own], questioned=layout.text(0, len(layout.prose)))
        (result,) = verifications(self._verifier, [sides], 0.5)
        warnings = [
            f"earlier work, {text.name}: {warning}"
            for text in self._texts
            for warning in text.warnings()
        ]
        if result.judged and result.words[0] < ADVISED_WORDS:
            warnings.append(
                f"the earlier work has {result.words[0]} words; under {ADVISED_WORDS} say little"
            )
        # The layout passes over more of the document than the choice of its own words did.
        passed_over = (*result.passed_over[:-1], layout.passed_over)
        return replace(result, passed_over=passed_over), warnings

    def likeliest(self, texts: Sequence[str], population: Population | None) -> int | None:
        """Says which of the authors' texts is this writer's, if the evidence favours any."""
        usable = sorted({text.prose for text in self._texts if tokens(text.prose)})
        if not usable:
            return None
        known = total(map(self._verifier.profile, usable))
        ratios = [
            self._verifier.ratio(known, self._verifier.profile(text), population) for text in texts
        ]
        return int(np.argmax(ratios)) if max(ratios) >= np.log10(2) else None
