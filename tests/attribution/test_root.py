import numpy as np
import pytest
from scipy.linalg import cholesky, lapack

from styleseam.attribution.root import Root


@pytest.mark.parametrize(("size", "panel"), [(1, 512), (7, 512), (64, 16), (101, 40), (9, 1)])
@pytest.mark.parametrize("count", [1, 5, 150])
def test_it_grows_and_solves_as_the_whole_matrix_does(monkeypatch, size, panel, count):
    monkeypatch.setattr("styleseam.attribution.root.PANEL", panel)
    old, new, targets = (
        np.random.default_rng(size).normal(size=(3, count, size)).astype(np.float32) / size**0.5
    )
    matrix, kept = (old.T @ old).astype(np.float64) + np.eye(size), np.array([new, targets])
    root = Root(lapack.strttp(cholesky(matrix))[0])
    for _ in range(2):
        root.add(new)
        matrix += new.T @ new
        np.testing.assert_allclose(
            Root(root.packed).solve(targets), np.linalg.solve(matrix, targets.T).T, atol=2e-5
        )
    assert np.array_equal(kept, [new, targets])
    assert root.solve(targets[:0]).shape == (0, size)
