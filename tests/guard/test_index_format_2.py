"""Author indexes and features of format 2 open, grow, and give the answers that they gave."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from styleseam import AuthorIndex

STORED = Path(__file__).parents[1] / "fixtures" / "format-2"
RECORD = json.loads((STORED / "answers.json").read_text())


def answers(index):
    found = index.attribute_many(RECORD["asked"])
    return [
        [a.none_probability, *(c.probability for c in sorted(a.candidates, key=lambda c: c.author))]
        for a in found
    ]


@pytest.mark.parametrize("name", ["factor", "root", "style-only"])
def test_an_index_answers_and_grows_as_it_did(name, tmp_path):
    index = AuthorIndex(shutil.copy(STORED / f"{name}.index", tmp_path))
    assert answers(index) == pytest.approx(np.array(RECORD[name]["answers"]), abs=2e-4)
    assert index.add(RECORD["known"] + RECORD["more"]) == len(RECORD["more"])
    assert answers(index) == pytest.approx(np.array(RECORD[name]["grown"]), abs=2e-4)


def test_the_features_make_the_same_index(tmp_path):
    index = AuthorIndex(tmp_path / "index", model=STORED / "features")
    index.add(RECORD["known"])
    assert answers(index) == pytest.approx(np.array(RECORD["factor"]["answers"]), abs=2e-4)
