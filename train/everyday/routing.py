"""Fits the router, which tells PAN's kind of text from every other."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from sklearn.utils.extmath import randomized_svd

from styleseam.changes.everyday import EVERYDAY
from styleseam.changes.router import Router, mean_state
from train.changes import scoring
from train.changes.data import Document, Splits
from train.segmentation.splices import Splicer
from train.states import StateCache
from train.writers import Writer

PROBLEMS = 250  # of each of PAN's editions and levels
RANK = 128
FOLDS = 10
KEPT = 0.997  # the share of PAN's problems that stay with PAN's experts
SHARES = (1, 0.35)  # of the discriminant and the distance, which PAN's own odd problems inflate


@dataclass(frozen=True)
class Means:
    """states: (documents, 2 * width). log_lengths: (documents,)."""

    states: np.ndarray
    log_lengths: np.ndarray

    @classmethod
    def of(cls, documents: Sequence[Document], cache: StateCache) -> "Means":
        windows = [cache.windower.windows(document.units) for document in documents]
        cache.fill(windows)
        rows = [mean_state(d.units, cache.units(each)) for d, each in zip(documents, windows, strict=True)]
        return cls(*map(np.array, zip(*rows, strict=True)))

    def __getitem__(self, rows: np.ndarray) -> "Means":
        return Means(self.states[rows], self.log_lengths[rows])

    def signs(self, router: Router) -> np.ndarray:
        return np.array([router.signs(*row) for row in zip(self.states, self.log_lengths, strict=True)])


def pan_means(splits: Splits, cache: StateCache) -> Means:
    groups = scoring.groups(splits.held_out + splits.fit).values()
    return Means.of([document for group in groups for document in group[:PROBLEMS]], cache)


def other_documents(writers: Sequence[Writer], count: int) -> list[Document]:
    """`count` from each genre, as users' files come."""
    splicer = Splicer(writers)
    strips = [strip for genre in splicer.genres for strip in splicer.strips(genre, count, "router")]
    return typeset([Document(strip.genre, EVERYDAY, strip.prose.sentences, ()) for strip in strips])


def typeset(documents: Sequence[Document]) -> list[Document]:
    """Half get curly quotes and real dashes, which the router must not take for a sign of Reddit."""

    def curl(unit: str) -> str:
        unit = re.sub(r'(?<![^\s(])"', "“", unit.replace("--", "—"))
        return unit.replace('"', "”").replace("'", "’")

    rng = random.Random(0)
    return [replace(d, units=tuple(map(curl, d.units))) if rng.random() < 0.5 else d for d in documents]


def fit_router(pan: Means, other: Means) -> Router:
    """The line is drawn close round PAN's problems, so a genre that nobody has seen falls outside it.

    Each problem is placed by a router that was fitted without it.
    """
    folds = KFold(min(FOLDS, len(pan.states)), shuffle=True, random_state=0).split(pan.states)
    signs = np.concatenate([pan[test].signs(_unweighted(pan[fit], other)) for fit, test in folds])
    trend = np.linalg.lstsq(signs[:, 2:], signs[:, :2])[0]
    scale = SHARES / (signs[:, :2] - signs[:, 2:] @ trend).std(0)
    weights = np.concatenate([scale, -trend @ scale])
    weights[-1] -= np.quantile(signs @ weights, KEPT)
    return replace(_unweighted(pan, other), weights=weights)


def _unweighted(pan: Means, other: Means) -> Router:
    centre, spread = pan.states.mean(0), pan.states.std(0) + 1e-3
    inside, outside = ((means.states - centre) / spread for means in (pan, other))
    model = LogisticRegression(C=0.003, class_weight="balanced", max_iter=500)
    model.fit(np.concatenate([inside, outside]), [0] * len(inside) + [1] * len(outside))
    components = randomized_svd(inside, min(RANK, min(inside.shape) // 4), random_state=0)[2].T
    return Router(centre, spread, model.coef_[0].astype(np.float32), components, np.zeros(4))
