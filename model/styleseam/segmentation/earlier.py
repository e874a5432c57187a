"""Sets a document against its supposed writer's earlier work."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from styleseam.formats.cautions import cautions, is_english
from styleseam.formats.document import Document
from styleseam.segmentation.layout import Layout
from styleseam.style.overlap import Runs
from styleseam.style.tokens import tokens
from styleseam.verification.hybrid import Hybrid
from styleseam.verification.population import Population
from styleseam.verification.profiles import total
from styleseam.verification.verifier import Verification, verifications

ADVISED_WORDS = 300


class EarlierWork:
    """There may be none."""

    def __init__(self, documents: Sequence[Document], verifier: Hybrid) -> None:
        self._documents, self._verifier = documents, verifier
        self.runs = [Runs.of(tokens(document.prose)) for document in documents]

    def verify(self, layout: Layout, split: Sequence[str]) -> tuple[Verification | None, list[str]]:
        """Whether the whole document, whose tokens are `split`, is this writer's, and warnings."""
        if not self._documents:
            return None, []
        prose = layout.text(0, len(layout.prose))
        whole = Document(layout.document.name, prose, ((0, len(prose)),))
        (result,) = verifications(self._verifier, [(self._documents, [whole])], 0.5)
        warnings = [f"earlier work, {each.name}: {caution}" for each in self._documents for caution in cautions(each)]
        if result.words[0] < ADVISED_WORDS:
            warnings.append(f"the earlier work has {result.words[0]} words; under {ADVISED_WORDS} say little")
        own = Runs.of(split)
        for document, runs in zip(self._documents, self.runs, strict=True):
            if words := own.shared(runs):
                warnings.append(
                    f"shares about {words:,} words with earlier work, {document.name}; copying is not style"
                )
        return replace(result, passed_over=(*result.passed_over[:-1], layout.passed_over)), warnings

    def likeliest(self, texts: Sequence[str], population: Population | None) -> int | None:
        """Which of the authors' texts is this writer's, if the evidence favours any."""
        usable = sorted({each.prose for each in self._documents if tokens(each.prose) and is_english(each.prose)})
        if not usable:
            return None
        known = total(map(self._verifier.profile, usable))
        ratios = [self._verifier.ratio(known, self._verifier.profile(t), population) * is_english(t) for t in texts]
        return int(np.argmax(ratios)) if max(ratios) >= np.log10(2) else None
