"""A hybrid verifier before its last fit: long pairs adjust its fusion, and short ones the weights for snippets."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from styleseam.console import progress
from styleseam.formats.pairs import Pair
from styleseam.style.calibration import Calibration, log10_ratios
from styleseam.verification.hybrid import Hybrid, lengths
from styleseam.verification.snippets import MEASURES, SHORT_KNOTS, Snippets, is_short
from train.style.calibrating import Measured, fit_calibration
from train.verifier import trials

LABELLED_WEIGHT = 3  # against 1 for a trial, because trials reuse the same few writers


@dataclass(frozen=True)
class Fitted:
    """A verifier that has met the pairs, and its log10 ratios for pairs that have been measured."""

    ratios: Callable[[Measured], np.ndarray]
    verifier: Hybrid


@dataclass
class Base:
    """`pairs` are trials among the held-out writers of `genres`, if it has just been trained.

    Its measures are the fusion's, and then the snippets'.
    """

    hybrid: Hybrid
    snippets: Snippets
    pairs: Sequence[trials.Pair] = ()
    genres: Sequence[str] = ()
    _trials: Measured | None = field(default=None, init=False)

    def measure(self, pairs: Sequence[tuple[Pair, bool]]) -> Measured:
        """It also notes which of the background's genres the short pairs resemble."""
        hybrid = self.hybrid
        read = [
            trials.Pair("", p.texts, (hybrid.profile(p.texts[0]), hybrid.profile(p.texts[1])), s)
            for p, s in pairs
        ]
        if shares := [self._shares(pair) for pair in read if is_short(lengths(*pair.profiles))[0]]:
            genres = np.maximum(self.snippets.genres, np.mean(shares, 0) / np.mean(shares, 0).max())
            self.snippets = replace(self.snippets, genres=genres)
        rows = [
            np.append(hybrid.measures(*pair.profiles), self._short(pair))
            for pair in progress(read, unit="pair")
        ]
        return trials.measured(read, rows)

    def fit(self, labelled: Measured | None) -> Fitted:
        if self.pairs and not self._trials:
            fused = trials.seen_and_new(
                self.hybrid, self.genres, self.pairs, lambda model, p: model.measures(*p.profiles)
            )
            more = [
                self._short(pair) for pair in progress(self.pairs, desc="short trials", unit="pair")
            ]
            self._trials = replace(fused, measures=np.column_stack([fused.measures, 2 * more]))
        given = (
            [replace(labelled, weights=labelled.weights * LABELLED_WEIGHT ** bool(self.pairs))]
            if labelled
            else []
        )
        known, fusion, last = (
            [self._trials] if self._trials else [],
            self.hybrid.alone,
            self.snippets.calibration,
        )
        if long := _usable([each[~is_short(each.tokens)] for each in given]):
            measured = Measured.joined(known + long)
            fusion = fit_calibration(
                replace(measured, measures=measured.measures[:, :-MEASURES]), fusion
            )
        if short := _usable([each[is_short(each.tokens)] for each in known + given]):
            last = fit_calibration(_second(Measured.joined(short), fusion), last, SHORT_KNOTS)

        def ratios(pairs: Measured) -> np.ndarray:
            second = _second(pairs, fusion).measures
            logits = np.where(
                is_short(pairs.tokens), last.logits(second, pairs.tokens), second[:, 0]
            )
            return log10_ratios(logits, pairs.tokens)

        # Long labelled pairs of the user's own show what is usual in their genre, however remote it is.
        cautious = self.hybrid.cautious and not (long and not self.pairs)
        snippets = replace(self.snippets, calibration=last)
        verifier = replace(self.hybrid, alone=fusion, cautious=cautious, snippets=snippets)
        return Fitted(ratios, verifier)

    def _shares(self, pair: trials.Pair) -> np.ndarray:
        return self.hybrid.scorer.genres(*(profile.embedding for profile in pair.profiles))

    def _short(self, pair: trials.Pair) -> np.ndarray:
        if not is_short(lengths(*pair.profiles))[0]:
            return np.zeros(MEASURES)
        return self.snippets.measures(
            ([pair.texts[0]], [pair.texts[1]]), self.hybrid.encoder.masks, self._shares(pair)
        )


def _usable(sets: Sequence[Measured]) -> list[Measured]:
    return [each.balanced() for each in sets if 0 < each.same.sum() < len(each.same)]


def _second(pairs: Measured, fusion: Calibration) -> Measured:
    """What the snippets' calibration takes: the fusion's logit, and their own measures."""
    logits = fusion.logits(pairs.measures[:, :-MEASURES], pairs.tokens)
    return replace(pairs, measures=np.column_stack([logits, pairs.measures[:, -MEASURES:]]))
