"""Fits the router, which tells Reddit from every other kind of text, and shuffled sentences from ordered ones."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from sklearn.utils.extmath import randomized_svd

from styleseam.batching import map_batches
from styleseam.changes.everyday import SHUFFLED
from styleseam.changes.features import Reader
from styleseam.changes.router import LEAST_SHUFFLED, UNUSUAL, Router, mean_state, order_signs
from styleseam.console import progress
from train.changes import scoring
from train.corpus.problems import Document, Splits
from train.corpus.writers import Writer
from train.shuffled.pool import Pool, storytellers
from train.shuffled.problems import Drawer, cropped
from train.states import StateCache

PROBLEMS = 250  # of each of PAN's editions and levels
TYPESET = 0.12  # the share of other documents that are read again with curly quotes
SHUFFLED_LINES = (LEAST_SHUFFLED, 30)
RANK = 128
FOLDS = 10
KEPT = (
    0.997,
    0.999,
    1,
)  # of PAN's problems: in a flat folder; and under a level's, with sentences and with paragraphs
SHARES = (1, 0.35)  # of the discriminant and the distance, which PAN's own odd problems inflate


@dataclass(frozen=True)
class Summaries:
    """What the router reads of each document: its `mean_state` and `order_signs`, and its number and kind of units."""

    states: np.ndarray
    log_lengths: np.ndarray
    orders: np.ndarray
    units: np.ndarray
    paragraphs: np.ndarray

    @classmethod
    def of(cls, documents: Sequence[Document], reader: Reader, cache: StateCache) -> "Summaries":
        def work(batch: list[Document]) -> list[tuple]:
            return [
                (
                    *mean_state(a.sentences, b.units),
                    order_signs(b) if b.attention else [],
                    len(a.units),
                    a.paragraphs,
                )
                for a, b in zip(
                    *reader.encode([document.units for document in batch], cache), strict=True
                )
            ]

        rows = map_batches(work, documents, size=lambda _: 1, limit=24)
        return cls(
            *map(
                np.array,
                zip(*progress(rows, desc="router", total=len(documents), unit="doc"), strict=True),
            )
        )

    def __getitem__(self, rows: np.ndarray) -> "Summaries":
        return Summaries(*(each[rows] for each in vars(self).values()))

    def signs(self, router: Router) -> np.ndarray:
        return np.array(
            [router.signs(*row) for row in zip(self.states, self.log_lengths, strict=True)]
        )


def pan_problems(splits: Splits) -> list[Document]:
    return [
        document for group in scoring.groups(splits.fit).values() for document in group[:PROBLEMS]
    ]


def typeset(documents: Sequence[Document]) -> list[Document]:
    """Some of them with curly quotes and real dashes, which the router must not take for a sign of Reddit."""

    def curl(unit: str) -> str:
        unit = re.sub(r'(?<![^\s(])"', "“", unit.replace("--", "—"))
        return unit.replace('"', "”").replace("'", "’")

    chosen = [
        document for document in documents if random.Random(document.units[0]).random() < TYPESET
    ]
    return [replace(document, units=tuple(map(curl, document.units))) for document in chosen]


def shuffled_problems(writers: Sequence[Writer], count: int) -> list[Document]:
    """Short stretches of them, which show the disorder well enough."""
    pool, rng, made = Pool.of(storytellers(writers, ()), [], 300_000), random.Random(0), []
    drawer = Drawer(pool.authors, np.array([len(sentence.split()) for sentence in pool.sentences]))
    for _ in range(count if drawer.genres else 0):
        (problem,) = drawer.batch(1, rng)
        rows = cropped(problem, min(len(problem.rows), rng.randint(*SHUFFLED_LINES)), rng).rows
        made.append(Document(SHUFFLED, SHUFFLED, tuple(pool.sentences[row] for row in rows), ()))
    return made


def fit_router(pan: Summaries, other: Summaries, shuffled: np.ndarray) -> Router:
    """The line is drawn close round PAN's problems, so a genre that nobody has seen falls outside it.

    Each problem is placed by a router that was fitted without it. `shuffled` marks those of the `other` documents.
    """
    signs = np.zeros((len(pan.states), 4))
    for fit, test in KFold(min(FOLDS, len(pan.states)), shuffle=True, random_state=0).split(
        pan.states
    ):
        signs[test] = pan[test].signs(_unweighted(pan[fit], other))
    trend = np.linalg.lstsq(signs[:, 2:], signs[:, :2])[0]
    scale = SHARES / (signs[:, :2] - signs[:, 2:] @ trend).std(0)
    weights = np.concatenate([scale, -trend @ scale])
    weights[-1] -= np.quantile(signs @ weights, KEPT[0])
    margins = [
        np.quantile(np.append(signs[pan.paragraphs == i] @ weights, 0), KEPT[1 + i]) for i in (0, 1)
    ]
    unusual = np.minimum(np.quantile(signs @ weights, 1 - np.array(UNUSUAL)), 0)
    router = replace(
        _unweighted(pan, other), weights=weights, margins=np.maximum(margins, 0), unusual=unusual
    )
    judged = other.units >= LEAST_SHUFFLED
    return _with_order(router, other[judged], shuffled[judged])


def _unweighted(pan: Summaries, other: Summaries) -> Router:
    centre, spread = pan.states.mean(0), pan.states.std(0) + 1e-3
    inside, outside = ((each.states - centre) / spread for each in (pan, other))
    model = LogisticRegression(C=0.003, class_weight="balanced", max_iter=500)
    model.fit(np.concatenate([inside, outside]), [0] * len(inside) + [1] * len(outside))
    components = randomized_svd(inside, min(RANK, min(inside.shape) // 4), random_state=0)[2].T
    return Router(centre, spread, model.coef_[0].astype(np.float32), components, np.zeros(4))


def _with_order(router: Router, other: Summaries, shuffled: np.ndarray) -> Router:
    """The states are scaled down, so that order decides and genre only helps."""
    if not other.orders.size or shuffled.all() or not shuffled.any():
        return router
    spread, scale = other.orders[:, :-1].std(0) + 1e-6, 0.1
    signs = np.c_[
        other.orders[:, :-1] / spread, scale * (other.states - router.centre) / router.spread
    ]
    model = LogisticRegression(C=0.1, class_weight="balanced", max_iter=1000).fit(signs, shuffled)
    order, story = np.split(model.coef_[0], [len(spread)])
    return replace(router, order=np.append(order / spread, model.intercept_), story=scale * story)
