"""Fits a verifier's last weights and its threshold to a user's labelled pairs."""

from collections.abc import Iterator

import numpy as np
from scipy import special
from sklearn.model_selection import StratifiedKFold

from pan_eval.measures import f1_macro
from styleseam.model.weights import Weights
from train.style.calibrating import Measured
from train.verifier.base import Base, Fitted

FOLDS = 5


def folds(base: Base, labelled: Measured) -> Iterator[tuple[np.ndarray, Fitted, float]]:
    """Yields each fold's rows, with a verifier and a threshold that were fitted on the others."""
    splitter = StratifiedKFold(FOLDS, shuffle=True, random_state=0)
    for others, rows in splitter.split(labelled.same, labelled.same):
        fitted = base.fit(labelled[others])
        yield rows, fitted, best_threshold(fitted.ratios(labelled[others]), labelled.same[others])


def cross_validate(base: Base, labelled: Measured) -> tuple[np.ndarray, np.ndarray]:
    """Returns each pair's log10 ratio and decision, by a fit that did not see it."""
    ratios = np.zeros(len(labelled.same))
    decisions = np.zeros(len(labelled.same), dtype=bool)
    for rows, fitted, threshold in folds(base, labelled):
        ratios[rows] = fitted.ratios(labelled[rows])
        decisions[rows] = ratios[rows] > threshold
    return ratios, decisions


def fit(base: Base, labelled: Measured | None) -> Weights:
    """Returns the verification part, fitted to all the pairs."""
    fitted = base.fit(labelled)
    threshold = best_threshold(fitted.ratios(labelled), labelled.same) if labelled else 0.0
    return fitted.verifier.weights().with_config(threshold=threshold)


def best_threshold(ratios: np.ndarray, same: np.ndarray) -> float:
    """Returns the log10 ratio that gives the best F1-macro.

    Each pair is blurred a little, so that no single one decides it.
    """
    candidates = np.linspace(-1.5, 1.5, 121)
    said_same = special.expit((ratios - candidates[:, None]) / 0.05)
    said_different = 1 - said_same
    cells = [said_different @ ~same, said_same @ ~same, said_different @ same, said_same @ same]
    counts = np.stack(cells, axis=1)
    return float(candidates[f1_macro(counts).argmax()].round(3))
