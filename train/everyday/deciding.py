"""Fits the everyday expert's rules, on documents by writers whom its heads have not seen."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from pan_eval.measures import b_cubed
from styleseam.changes import seams
from styleseam.changes.everyday import Rules
from styleseam.changes.grouping import group
from styleseam.verification.hybrid import Hybrid
from train.changes.calibration import best_threshold
from train.everyday.splicing import Spliced

FALSE_ALARMS = 0.07  # among one-author documents; under the 10% promised, to allow for other writers
ROUNDS = 2
Case = tuple[Spliced, seams.Pieces]


def fit_rules(cases: Sequence[Case], verifier: Hybrid) -> Rules:
    mixed = [(document, pieces) for document, pieces in cases if any(document.changes)]
    truth = np.array([document.changes[cut] for document, pieces in mixed for cut in pieces.cuts])
    cut = np.array([1.0, -1.0, 0.0, 0.0])
    for _ in range(ROUNDS):  # the weights decide which cuts are closed, and so what the signs are
        cut = _logistic(np.concatenate([seams.weigh_cuts(pieces, verifier, cut) for _, pieces in mixed]), truth, cut)
    logits = [seams.refined(pieces, seams.weigh_cuts(pieces, verifier, cut), cut) for _, pieces in cases]
    several = np.array([any(document.changes) for document, _ in cases])
    signs = np.array([seams.document_signs(p, z, verifier) for (_, p), z in zip(cases, logits, strict=True)])
    document = _logistic(signs, several, np.eye(signs.shape[1])[0])
    own = [z for z, is_mixed in zip(logits, several, strict=True) if is_mixed]
    cut_threshold = best_threshold(1 / (1 + np.exp(-np.concatenate(own))))
    return Rules(
        cut.tolist(),
        document.tolist(),
        cut_threshold,
        float(np.quantile(signs[~several] @ document, 1 - FALSE_ALARMS)),
        _group_threshold(mixed, [z > cut_threshold for z in own], verifier),
    )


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
