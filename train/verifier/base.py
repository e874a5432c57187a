"""A verifier before its last fit.

Long pairs then adjust its fusion, and short ones its weights for snippets.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from styleseam.console import progress
from styleseam.formats.pairs import Pair
from styleseam.style.calibration import Calibration, log10_ratios
from styleseam.verification.snippets import MEASURES, SHORT_KNOTS, Snippets, is_short
from styleseam.verification.style_verifier import StyleVerifier, lengths
from train.style.calibrating import Measured, fit_calibration
from train.verifier import trials

LABELLED_WEIGHT = 3  # against 1 for a trial, because trials reuse the same few writers


@dataclass(frozen=True)
class Fitted:
    """A verifier that has met the pairs, and its log10 ratios for pairs that have been measured."""

    ratios: Callable[[Measured], np.ndarray]
    verifier: StyleVerifier


@dataclass
class Base:
    """A verifier that can be fitted to labelled pairs.

    If it has just been trained, `pairs` are trials among the held-out writers of `genres`. Its
    measures of a pair are the fusion's, and then the snippets'.
    """

    verifier: StyleVerifier
    snippets: Snippets
    pairs: Sequence[trials.TrialPair] = ()
    genres: Sequence[str] = ()
    _trials: Measured | None = field(default=None, init=False)

    def measure(self, pairs: Sequence[tuple[Pair, bool]]) -> Measured:
        """Measures labelled pairs, and notes which genres the short ones resemble."""
        profiled = []
        for pair, same in pairs:
            first, second = map(self.verifier.profile, pair.texts)
            profiled.append(trials.TrialPair("", pair.texts, (first, second), same))
        shares = [self._genre_shares(pair) for pair in profiled if _is_short(pair)]
        if shares:
            mean = np.mean(shares, 0)
            genres = np.maximum(self.snippets.genres, mean / mean.max())
            self.snippets = replace(self.snippets, genres=genres)
        rows = [
            np.append(self.verifier.measures(*pair.profiles), self._snippet_measures(pair))
            for pair in progress(profiled, unit="pair")
        ]
        return trials.measured(profiled, rows)

    def fit(self, labelled: Measured | None) -> Fitted:
        """Fits the fusion and the snippets' calibration to the trials and the labelled pairs."""
        own_trials = [self._measured_trials()] if self.pairs else []
        given = []
        if labelled:
            weight = LABELLED_WEIGHT if self.pairs else 1
            given.append(replace(labelled, weights=labelled.weights * weight))

        fusion = self.verifier.alone
        long = _usable([pairs[~is_short(pairs.tokens)] for pairs in given])
        if long:
            joined = Measured.joined(own_trials + long)
            fusion_measures = replace(joined, measures=joined.measures[:, :-MEASURES])
            fusion = fit_calibration(fusion_measures, fusion)

        for_snippets = self.snippets.calibration
        short = _usable([pairs[is_short(pairs.tokens)] for pairs in own_trials + given])
        if short:
            inputs = _snippet_inputs(Measured.joined(short), fusion)
            for_snippets = fit_calibration(inputs, for_snippets, SHORT_KNOTS)

        def ratios(pairs: Measured) -> np.ndarray:
            measures = _snippet_inputs(pairs, fusion).measures
            short_logits = for_snippets.logits(measures, pairs.tokens)
            logits = np.where(is_short(pairs.tokens), short_logits, measures[:, 0])
            return log10_ratios(logits, pairs.tokens)

        # A user's own long pairs show what is usual in their genre, however remote it is.
        knows_the_genre = bool(long) and not self.pairs
        verifier = replace(
            self.verifier,
            alone=fusion,
            allowance=0.0 if knows_the_genre else self.verifier.allowance,
            snippets=replace(self.snippets, calibration=for_snippets),
            records={},  # They were those of the earlier fusion.
        )
        return Fitted(ratios, verifier)

    def _measured_trials(self) -> Measured:
        """Measures the trials once, each with its genre known and with its genre new."""
        if self._trials is None:
            fused = trials.seen_and_new(
                self.verifier,
                self.genres,
                self.pairs,
                lambda model, pair: model.measures(*pair.profiles),
            )
            pairs = progress(self.pairs, desc="short trials", unit="pair")
            snippets = [self._snippet_measures(pair) for pair in pairs]
            measures = np.column_stack([fused.measures, snippets + snippets])
            self._trials = replace(fused, measures=measures)
        return self._trials

    def _genre_shares(self, pair: trials.TrialPair) -> np.ndarray:
        return self.verifier.scorer.genres(*(profile.embedding for profile in pair.profiles))

    def _snippet_measures(self, pair: trials.TrialPair) -> np.ndarray:
        if not _is_short(pair):
            return np.zeros(MEASURES)
        first, second = pair.texts
        masks = self.verifier.encoder.masks
        return self.snippets.measures(([first], [second]), masks, self._genre_shares(pair))


def _is_short(pair: trials.TrialPair) -> bool:
    return bool(is_short(lengths(*pair.profiles))[0])


def _usable(sets: Sequence[Measured]) -> list[Measured]:
    """Returns the sets that have pairs of both labels, each balanced."""
    return [pairs.balanced() for pairs in sets if 0 < pairs.same.sum() < len(pairs.same)]


def _snippet_inputs(pairs: Measured, fusion: Calibration) -> Measured:
    """Returns what the snippets' calibration takes: the fusion's logit, and their own measures."""
    logits = fusion.logits(pairs.measures[:, :-MEASURES], pairs.tokens)
    return replace(pairs, measures=np.column_stack([logits, pairs.measures[:, -MEASURES:]]))
