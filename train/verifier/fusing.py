"""Fits a verifier's last weights and its threshold to a user's labelled pairs."""

import numpy as np
from scipy import special
from sklearn.model_selection import StratifiedKFold

from pan_eval.measures import f1_macro
from styleseam.model.weights import Weights
from train.style.calibrating import Measured
from train.verifier.base import Base

FOLDS = 5


def cross_validate(base: Base, labelled: Measured) -> tuple[np.ndarray, np.ndarray]:
    """Each pair's log10 ratio and decision, from weights and a threshold fitted on the other folds."""
    ratios, decisions = np.zeros(len(labelled.same)), np.zeros(len(labelled.same), dtype=bool)
    for fit, test in StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(
        ratios, labelled.same
    ):
        fitted = base.fit(labelled[fit])
        ratios[test] = fitted.ratios(labelled[test])
        decisions[test] = ratios[test] > best_threshold(
            fitted.ratios(labelled[fit]), labelled.same[fit]
        )
    return ratios, decisions


def fit(base: Base, labelled: Measured | None) -> Weights:
    """Returns the verification part, fitted to all the pairs."""
    fitted = base.fit(labelled)
    threshold = best_threshold(fitted.ratios(labelled), labelled.same) if labelled else 0.0
    return fitted.verifier.weights().with_config(threshold=threshold)


def best_threshold(ratios: np.ndarray, same: np.ndarray) -> float:
    """The log10 ratio with the best F1-macro. Each pair is blurred a little, so that no single one decides it."""
    candidates = np.linspace(-1.5, 1.5, 121)
    said = special.expit((ratios - candidates[:, None]) / 0.05)
    counts = np.stack([(1 - said) @ ~same, said @ ~same, (1 - said) @ same, said @ same], axis=1)
    return float(candidates[f1_macro(counts).argmax()].round(3))
