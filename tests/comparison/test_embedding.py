from pathlib import Path

import numpy as np
import pytest

from styleseam import StyleseamError, embed

CASES = Path(__file__).parents[1] / "fixtures" / "cases" / "others"
PATHS = [CASES / "text" / f"{name}.txt" for name in ("chatty1", "chatty2", "formal1", "formal2")]


def test_a_writers_texts_are_nearest_and_each_row_is_its_texts_alone():
    vectors = embed(PATHS, threads=1)
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    assert (units @ units.T - 2 * np.eye(4)).argmax(1).tolist() == [1, 0, 3, 2]
    np.testing.assert_allclose(embed(PATHS[2].read_text(encoding="utf-8")), vectors[2:3], atol=1e-6)
    assert embed([]).shape == (0, vectors.shape[1])


def test_a_foreign_text_is_refused_and_not_skipped():
    with pytest.raises(StyleseamError, match=r"text 2, .*de1.txt: .*other than English"):
        embed([PATHS[0], CASES / "lang" / "de1.txt"])
