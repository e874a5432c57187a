from unittest import mock

import numpy as np
import pytest

from styleseam.attribution import scatter
from styleseam.attribution.discriminant import Discriminant, scores, standardise
from styleseam.attribution.features import Features

SIZE, RIDGE = 40, 0.5
RNG = np.random.default_rng(0)
FEATURES = Features(*[np.zeros(0)] * 4, RNG.normal(0, 0.1, SIZE).astype(np.float32))
VECTORS = (RNG.normal(0, 0.1, (30, 1, SIZE)) + RNG.normal(0, 0.13, (30, 4, SIZE))).astype(
    np.float32
)
ASKED = RNG.normal(0, 0.16, (5, SIZE))


def by_the_book(vectors):
    within = np.concatenate(vectors - vectors.mean(1, keepdims=True)).astype(float)
    ridge = scatter.ridge_for(RIDGE, len(within) - len(vectors), SIZE)
    centre = (vectors.mean(1).sum(0) + 2 * FEATURES.centre) / (len(vectors) + 2)
    means, offsets = vectors.mean(1) - centre, ASKED - centre
    weights = np.linalg.solve(within.T @ within + ridge * np.eye(SIZE), means.T).T
    weights /= np.sqrt((weights * means).sum(1, keepdims=True))
    weights /= np.sqrt((weights**2).sum(1).mean())
    return standardise(offsets @ weights.T / np.linalg.norm(offsets, axis=1, keepdims=True))


@pytest.mark.parametrize(
    ("most_rows", "step"), [(2048, 1), (7, 1), (7, 5)], ids=["factor", "root updated", "root anew"]
)
def test_the_scores_are_the_discriminants_after_every_update(most_rows, step):
    """On the way, the ridge takes two steps."""
    names, stored = [], {}
    with mock.patch.multiple(scatter, MOST_ROWS=most_rows, BLOCK=16):
        for end in range(step, len(VECTORS) + 1, step):
            discriminant = Discriminant(FEATURES, RIDGE, names, stored)
            for author, earlier in np.ndindex(step, 4):
                discriminant.add(
                    str(end - step + author), earlier, VECTORS[end - step + author, earlier]
                )
            stored = discriminant.finish(names := [str(author) for author in range(end)])
            if end > 1:
                assert scores(ASKED - FEATURES.centre, stored) == pytest.approx(
                    by_the_book(VECTORS[:end]), abs=1e-3
                )
    assert ("root" in stored) == (most_rows == 7)
    assert scatter.ridge_for(RIDGE, stored["rows"].item(), SIZE) > RIDGE


def test_a_small_update_solves_only_for_what_is_new():
    names = [str(author) for author in range(len(VECTORS))]
    with mock.patch.object(scatter, "MOST_ROWS", 7):
        first = Discriminant(FEATURES, RIDGE, [], {})
        for author, earlier in list(np.ndindex(30, 4))[:-2]:
            first.add(str(author), earlier, VECTORS[author, earlier])
        second = Discriminant(FEATURES, RIDGE, names, first.finish(names))
    for earlier in (2, 3):
        second.add(names[-1], earlier, VECTORS[-1, earlier])
    with mock.patch.object(
        scatter.Scatter, "solve", autospec=True, side_effect=scatter.Scatter.solve
    ) as solve:
        stored = second.finish(names)
    assert [len(call.args[1]) for call in solve.call_args_list] == [3]  # two rows and one author
    assert scores(ASKED - FEATURES.centre, stored) == pytest.approx(by_the_book(VECTORS), abs=1e-3)
