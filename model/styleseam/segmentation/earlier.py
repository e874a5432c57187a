"""Sets a document against its supposed writer's earlier work."""

import functools
import itertools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from styleseam.own_words import OwnWords
from styleseam.reliability import WEAKEST, at_size
from styleseam.segmentation.analysis import Portion
from styleseam.segmentation.layout import Layout
from styleseam.style.tokens import tokens
from styleseam.stylometry.tokens import count_words
from styleseam.verification.evidence import Evidence, Sides
from styleseam.verification.population import Population
from styleseam.verification.profiles import Profile, total
from styleseam.verification.result import Verification, verifications
from styleseam.verification.style_verifier import StyleVerifier

ADVISED_WORDS = 300
PORTION_WORDS = 250  # the fewest that say much, on average
MOST_PORTIONS = 12
# The log10 ratio above which a text is taken to be its supposed writer's, by its number of words.
# Seven in ten texts by unseen training writers pass it. It never reaches 2 to 1 against them.
PRESUMED_WORDS = (300, 750)
PRESUMED_RATIOS = (-0.02, -0.16)


def is_presumed(log10_ratio: float, words: int) -> bool:
    """Says whether a text is like enough to the earlier work to be taken as that writer's."""
    return log10_ratio > at_size(words, PRESUMED_WORDS, PRESUMED_RATIOS)


class EarlierWork:
    """A writer's earlier texts, less what they share with the document. There may be none."""

    def __init__(self, texts: Sequence[OwnWords], verifier: StyleVerifier) -> None:
        self._texts = texts
        self._verifier = verifier
        self._profile = functools.cache(verifier.profile)

    def verify(self, layout: Layout) -> tuple[Verification | None, list[str]]:
        """Says whether the whole document is this writer's, and gives warnings."""
        if not self._texts:
            return None, []
        sides = Sides.of(self._texts, [layout.own], questioned=layout.text(0, len(layout.prose)))
        (result,) = verifications(self, [sides], 0.5)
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

    def compare(self, pairs: Sequence[Sides]) -> list[Evidence]:
        """Weighs pairs as the verifier does, and keeps their profiles for the later questions."""
        return [self._verifier.compare_with(self._profile, pair) for pair in pairs]

    def likeliest(self, texts: Sequence[str], population: Population | None) -> int | None:
        """Says which of the authors' texts is taken to be this writer's, if any is.

        A short passage is near even odds whoever wrote it. So it displaces whoever wrote the most
        only with real evidence.
        """
        if not self._known:
            return None
        ratios = [self._ratio(text, population) for text in texts]
        best = int(np.argmax(ratios))
        if ratios[best] >= WEAKEST:
            return best
        words = [count_words(text) for text in texts]
        main = int(np.argmax(words))
        return main if is_presumed(ratios[main], words[main]) else None

    def portions(self, layout: Layout, population: Population | None) -> tuple[Portion, ...]:
        """Sets each portion of a document against the earlier work. A short one has none."""
        if not self._known:
            return ()
        edges = _portion_edges(layout)
        if len(edges) < 3:
            return ()
        return tuple(
            Portion(
                *layout.span(start, stop),
                words=int(layout.words[stop] - layout.words[start]),
                log10_likelihood_ratio=self._ratio(layout.text(start, stop), population),
            )
            for start, stop in itertools.pairwise(edges)
        )

    @functools.cached_property
    def _known(self) -> Profile | None:
        usable = sorted({text.prose for text in self._texts if tokens(text.prose)})
        return total(map(self._profile, usable)) if usable else None

    def _ratio(self, text: str, population: Population | None) -> float:
        assert self._known
        return self._verifier.ratio(self._known, self._profile(text), population)


def _portion_edges(layout: Layout) -> list[int]:
    """Returns the first sentence of each portion, and then the number of sentences.

    The portions are about equal, and start with a paragraph where one starts nearby.
    """
    words = layout.words
    count = min(MOST_PORTIONS, int(words[-1]) // PORTION_WORDS)
    if count < 2:
        return []
    length = words[-1] / count
    detour = np.where(layout.prose.opens, 0, length / 3)
    starts = {int(np.argmin(abs(words[:-1] - step * length) + detour)) for step in range(count)}
    return sorted({0, *starts, len(layout.units)})
