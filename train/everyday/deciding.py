"""Fits the everyday expert's rules, on documents by writers whom its heads have not seen."""

import itertools
from collections.abc import Sequence

import numpy as np
from scipy import optimize, special
from sklearn.linear_model import LogisticRegression

from pan_eval.measures import b_cubed
from styleseam.changes import seams
from styleseam.changes.contrasts import Contrasts
from styleseam.changes.everyday import Rules
from styleseam.changes.grouping import group
from styleseam.verification.hybrid import Hybrid
from styleseam.verification.profiles import total
from train.changes.calibration import best_threshold
from train.everyday.splicing import Spliced

FALSE_ALARMS = 0.07  # among one-author documents; under the 10% promised, to allow for other writers
ROUNDS = 2
PENALTY = 0.1
Case = tuple[Spliced, seams.Pieces]


def fit_comparer(cases: Sequence[Case], verifier: Hybrid) -> seams.Comparer:
    """Each genre's register runs from the others' mean state to its own, in a step of 1. One genre alone has none."""
    states = np.array([verifier.profiler.standardised(total(pieces.profiles)).ravel() for _, pieces in cases])
    genres = np.array([document.corpus for document, _ in cases])
    members = [genres == genre for genre in np.unique(genres)]
    gaps = [states[own].mean(0) - states[~own].mean(0) for own in members if not own.all()]
    registers = np.array([gap / (gap @ gap) for gap in gaps], dtype=np.float32)
    return seams.Comparer(verifier, registers.reshape(-1, states.shape[1]))


def fit_rules(cases: Sequence[Case], comparer: seams.Comparer) -> Rules:
    mixed = [(document, pieces) for document, pieces in cases if any(document.changes)]
    truth = np.array([document.changes[cut] for document, pieces in mixed for cut in pieces.cuts])
    cut = np.array([1.0, -1.0, 0.0, 0.0, 0.0])
    for _ in range(ROUNDS):  # the weights decide which cuts are closed, and so what the signs are
        cut = _logistic(np.concatenate([seams.weigh_cuts(pieces, comparer, cut) for _, pieces in mixed]), truth, cut)
    contrasts = [Contrasts.of(p, seams.weigh_cuts(p, comparer, cut) @ cut, comparer) for _, p in cases]
    several = np.array([any(document.changes) for document, _ in cases])
    document = fit_any([each.signs for each in contrasts], several).tolist()
    verdicts = np.array([each.verdict(document) for each in contrasts])
    signs = [each.cut_signs(document) for each in itertools.compress(contrasts, several)]
    edge = _logistic(np.concatenate(signs), truth, np.array([1.0, 0.0, 0.0]))
    own = [pieces.refined(each @ edge) for (_, pieces), each in zip(mixed, signs, strict=True)]
    cut_threshold = best_threshold(1 / (1 + np.exp(-np.concatenate(own))))
    return Rules(
        cut.tolist(),
        document,
        edge.tolist(),
        cut_threshold,
        float(np.quantile(verdicts[~several], 1 - FALSE_ALARMS)),
        _group_threshold(mixed, [z > cut_threshold for z in own], comparer.verifier),
    )


def fit_any(signs: Sequence[np.ndarray], truth: np.ndarray) -> np.ndarray:
    """Logistic regression in which a document's odds are the sum of its rows' odds, so that any one row can convict."""
    rows, sizes, sign = np.concatenate(signs), [len(each) for each in signs], np.where(truth, 1.0, -1.0)
    starts = np.cumsum(sizes) - sizes

    def cost(weights: np.ndarray) -> tuple[float, np.ndarray]:
        own = rows @ weights
        logits = np.logaddexp.reduceat(own, starts)
        blame = np.exp(own - logits.repeat(sizes)) * (sign * special.expit(-sign * logits)).repeat(sizes)
        return np.logaddexp(0, -sign * logits).sum() + PENALTY * weights @ weights / 2, PENALTY * weights - blame @ rows

    return optimize.minimize(cost, np.zeros(rows.shape[1]), jac=True, method="L-BFGS-B").x


def unit_authors(changes: Sequence[int], authors: Sequence[int], units: int) -> np.ndarray:
    """From the boundaries that are changes, and each segment's author."""
    return np.repeat(authors, np.diff([-1, *changes, units - 1]))


def _logistic(signs: np.ndarray, truth: np.ndarray, otherwise: np.ndarray) -> np.ndarray:
    if truth.min() == truth.max():
        return otherwise
    return LogisticRegression(fit_intercept=False, max_iter=1000).fit(signs, truth).coef_[0]


def _group_threshold(cases: Sequence[Case], decisions: Sequence[np.ndarray], verifier: Hybrid) -> float:
    candidates = np.linspace(-0.75, 0.75, 7)
    quality = np.zeros(len(candidates))
    for (document, pieces), said in zip(cases, decisions, strict=True):
        changes = [cut for cut in pieces.cuts if said[cut]]
        segments = pieces.between(changes)
        for i, threshold in enumerate(candidates if len(changes) > 1 else []):
            authors = group(segments, verifier, threshold)
            quality[i] += b_cubed(document.authors, unit_authors(changes, authors, len(document.units)))
    return float(np.median(candidates[quality == quality.max()]))
