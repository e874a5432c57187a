"""Fits the router, which tells Reddit from all other text, and shuffled sentences from ordered."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from sklearn.utils.extmath import randomized_svd

from styleseam.batching import map_batches
from styleseam.changes.features import Reader
from styleseam.changes.names import SHUFFLED
from styleseam.changes.router import LEAST_SHUFFLED, UNUSUAL, Router, mean_state, order_features
from styleseam.console import progress
from train.changes import scoring
from train.corpus.problems import Problem, Splits
from train.corpus.writers import Writer
from train.shuffled.pool import storytellers
from train.splicing.cuts import split_sentences
from train.states import StateCache

PROBLEMS = 250  # of each of PAN's editions and levels
TYPESET = 0.12  # the share of other documents that are read again with curly quotes
SHUFFLED_LINES = (LEAST_SHUFFLED, 30)
SHUFFLED_RUN = (1, 20)  # sentences by one writer
LEAST_WORDS = 6  # in a shuffled sentence
RANK = 128
FOLDS = 10
KEPT = 0.997  # the share of PAN's problems that are left to its experts, in a flat folder
KEPT_UNDER_LEVEL = (0.999, 1)  # under a level's folder, with sentences and with paragraphs
SHARES = (1, 0.35)  # of the discriminant and the distance, which PAN's own odd problems inflate
STATE_SCALE = 0.1  # against 1 for the features of order, so that order decides and genre only helps


@dataclass(frozen=True)
class Summaries:
    """What the router reads of each problem: its mean state, length, order and units."""

    states: np.ndarray
    log_lengths: np.ndarray
    orders: np.ndarray
    units: np.ndarray
    paragraphs: np.ndarray

    @classmethod
    def of(cls, problems: Sequence[Problem], reader: Reader, cache: StateCache) -> "Summaries":
        """Runs the trunk on the problems, and summarises each."""

        def summarise(batch: list[Problem]) -> list[tuple]:
            all_lines, all_encoded = reader.encode([problem.units for problem in batch], cache)
            rows = []
            for lines, encoded in zip(all_lines, all_encoded, strict=True):
                state, log_length = mean_state(lines.sentences, encoded.units)
                order = order_features(encoded) if encoded.attention else np.zeros(0)
                rows.append((state, log_length, order, len(lines.units), lines.paragraphs))
            return rows

        rows = map_batches(summarise, problems, size=lambda _: 1, limit=24)
        columns = zip(*progress(rows, desc="router", total=len(problems), unit="doc"), strict=True)
        return cls(*map(np.array, columns))

    def __getitem__(self, rows: np.ndarray) -> "Summaries":
        return Summaries(**{name: column[rows] for name, column in vars(self).items()})

    def features(self, router: Router) -> np.ndarray:
        """Returns what a router weighs, (problems, 4)."""
        rows = zip(self.states, self.log_lengths, strict=True)
        return np.array([router.features(state, log_length) for state, log_length in rows])


def pan_problems(splits: Splits) -> list[Problem]:
    """Returns the first fitted problems of each edition and level."""
    groups = scoring.groups(splits.fit).values()
    return [problem for group in groups for problem in group[:PROBLEMS]]


def typeset(problems: Sequence[Problem]) -> list[Problem]:
    """Returns some of the problems with curly quotes and real dashes.

    The router must not take those for a mark of Reddit.
    """
    chosen = [problem for problem in problems if random.Random(problem.units[0]).random() < TYPESET]
    return [replace(problem, units=tuple(map(_typeset_unit, problem.units))) for problem in chosen]


def _typeset_unit(unit: str) -> str:
    unit = unit.replace("--", "—")
    unit = re.sub(r'(?<![^\s(])"', "“", unit)
    return unit.replace('"', "”").replace("'", "’")


def shuffled_problems(writers: Sequence[Writer], count: int) -> list[Problem]:
    """Draws a few writers' sentences in random order.

    The shuffled expert's own gate knows chains of long sentences. These teach the router the rest.
    """
    tellers = storytellers(writers, ())
    rng = random.Random(0)
    problems = []
    for _ in range(count):
        size = rng.randint(*SHUFFLED_LINES)
        units: list[str] = []
        for writer in rng.choices(tellers, k=size):
            sentences = split_sentences(rng.choice(writer.passages)).sentences
            kept = [sentence for sentence in sentences if len(sentence.split()) >= LEAST_WORDS]
            units += rng.sample(kept, min(len(kept), rng.randint(*SHUFFLED_RUN)))
            if len(units) >= size:
                problems.append(Problem(SHUFFLED, SHUFFLED, tuple(units[:size]), changes=()))
                break
    return problems


def fit_router(pan: Summaries, other: Summaries, shuffled: np.ndarray) -> Router:
    """Draws the line close round PAN's problems, so that an unseen genre falls outside it.

    `shuffled` marks those of the `other` problems whose sentences are out of order.
    """
    features = _cross_validated_features(pan, other)
    # The first two features are standardised, less their trend with the length and the constant.
    trend = np.linalg.lstsq(features[:, 2:], features[:, :2])[0]
    scale = SHARES / (features[:, :2] - features[:, 2:] @ trend).std(0)
    weights = np.concatenate([scale, -trend @ scale])
    weights[-1] -= np.quantile(features @ weights, KEPT)
    margins = []
    for paragraphs, kept in enumerate(KEPT_UNDER_LEVEL):
        scores = features[pan.paragraphs == paragraphs] @ weights
        margins.append(np.quantile(np.append(scores, 0), kept))
    unusual = np.quantile(features @ weights, [1 - UNUSUAL])
    router = replace(
        _unweighted(pan, other),
        weights=weights,
        margins=np.maximum(margins, 0),
        unusual=np.minimum(unusual, 0),
    )
    long_enough = other.units >= LEAST_SHUFFLED
    return _with_order(router, other[long_enough], shuffled[long_enough])


def _cross_validated_features(pan: Summaries, other: Summaries) -> np.ndarray:
    """Measures each of PAN's problems with a router that was fitted without it."""
    features = np.zeros((len(pan.states), 4))
    folds = KFold(min(FOLDS, len(pan.states)), shuffle=True, random_state=0)
    for fit, test in folds.split(pan.states):
        features[test] = pan[test].features(_unweighted(pan[fit], other))
    return features


def _unweighted(pan: Summaries, other: Summaries) -> Router:
    """Fits a router's discriminant and components, and leaves its weights at zero."""
    centre = pan.states.mean(0)
    spread = pan.states.std(0) + 1e-3
    inside = (pan.states - centre) / spread
    outside = (other.states - centre) / spread
    model = LogisticRegression(C=0.003, class_weight="balanced", max_iter=500)
    model.fit(np.concatenate([inside, outside]), [0] * len(inside) + [1] * len(outside))
    rank = min(RANK, min(inside.shape) // 4)
    _, _, components = randomized_svd(inside, rank, random_state=0)
    return Router(
        centre=centre,
        spread=spread,
        discriminant=model.coef_[0].astype(np.float32),
        components=components.T,
        weights=np.zeros(4),
    )


def _with_order(router: Router, other: Summaries, shuffled: np.ndarray) -> Router:
    """Adds the classifier of shuffled text, if there are examples of both kinds."""
    if not other.orders.size or shuffled.all() or not shuffled.any():
        return router
    orders = other.orders[:, :-1]  # without the constant
    spread = orders.std(0) + 1e-6
    states = STATE_SCALE * (other.states - router.centre) / router.spread
    model = LogisticRegression(C=0.1, class_weight="balanced", max_iter=1000)
    model.fit(np.c_[orders / spread, states], shuffled)
    order_weights, state_weights = np.split(model.coef_[0], [len(spread)])
    order = np.append(order_weights / spread, model.intercept_)
    return replace(router, order=order, story=STATE_SCALE * state_weights)
