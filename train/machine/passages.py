"""Fits the weights that tell a machine's passage by how it stands out from a person's text."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression

from styleseam.machine.scan import REST_WORDS, Scored
from train.machine.splices import GUEST_WORDS

# The weight of passages that another person wrote, among those that no machine wrote. Without
# them, any careful passage in a careless text would be called a machine's.
STRANGERS = 0.2
DRAWS = 4  # passages of each person's text
LEAST_PASSAGES = 30  # of each kind


@dataclass(frozen=True)
class WithGuest:
    """A text's scores, and the sentences that are in question."""

    scored: Scored
    rows: slice


def fit_passage_weights(
    spliced: Sequence[WithGuest], people: Sequence[Scored]
) -> np.ndarray | None:
    """Returns `SpanScorer.passage_weights`, or None if too few texts are long enough."""
    rng = random.Random(0)
    hosts = [text for text in people if text.words.sum() >= GUEST_WORDS[1] + REST_WORDS]
    own = [WithGuest(host, _drawn_rows(host, rng)) for host in hosts for _ in range(DRAWS)]
    strangers = [_with_stranger(host, rng.choice(hosts), rng) for host in hosts]
    kinds = [_contrasts(passages) for passages in (spliced, own, strangers)]
    sizes = np.array([len(kind) for kind in kinds])
    if sizes.min() < LEAST_PASSAGES:
        return None
    by_machine = np.repeat([True, False, False], sizes)
    weights = np.repeat(np.array([1, 1 - STRANGERS, STRANGERS]) * sizes[0] / sizes, sizes)
    model = LogisticRegression(fit_intercept=False, C=10, max_iter=1000)
    return model.fit(np.concatenate(kinds), by_machine, weights).coef_[0]


def _drawn_rows(text: Scored, rng: random.Random) -> slice:
    """Draws a run of sentences that is as long as a guest's."""
    words = rng.randint(*GUEST_WORDS)
    before = np.cumsum([0, *text.words])
    start = rng.randint(0, int(np.searchsorted(before, before[-1] - words, "right")) - 1)
    return slice(start, int(np.searchsorted(before, before[start] + words)))


def _with_stranger(host: Scored, stranger: Scored, rng: random.Random) -> WithGuest:
    guest = stranger[_drawn_rows(stranger, rng)]
    return WithGuest(Scored.joined([guest, host]), slice(0, len(guest)))


def _contrasts(passages: Sequence[WithGuest]) -> np.ndarray:
    rows = []
    for each in passages:
        span = np.array([[each.rows.start, each.rows.stop]])
        features, has_rest = each.scored.contrasts(span, np.ones(len(each.scored), dtype=bool))
        rows += list(features[has_rest])
    return np.array(rows)
