"""Author indexes of format 3 open, grow, shrink, and give the answers that they gave."""

import json
import shutil
from pathlib import Path

import pytest

from styleseam import AuthorIndex

STORED = Path(__file__).parents[1] / "fixtures" / "format-3"
RECORD = json.loads((STORED / "answers.json").read_text())


def answers(index):
    """Returns each answer's probabilities by author, with that of none under an empty name."""
    return [
        {"": answer.none_probability}
        | {each.author: each.probability for each in answer.candidates}
        for answer in index.attribute_many(RECORD["asked"])
    ]


def close_to(stored):
    return [pytest.approx(answer, abs=2e-4) for answer in stored]


@pytest.mark.parametrize("name", ["factor", "root", "style-only", "pooled"])
def test_an_index_answers_grows_and_shrinks_as_it_did(name, tmp_path):
    index = AuthorIndex(shutil.copy(STORED / f"{name}.index", tmp_path))
    assert answers(index) == close_to(RECORD[name]["answers"])
    assert index.add(RECORD["known"] + RECORD["more"]) == len(RECORD["more"])
    assert answers(index) == close_to(RECORD[name]["grown"])
    index.remove(RECORD["removed"])
    assert answers(index) == close_to(RECORD[name]["shrunk"])


@pytest.mark.parametrize("name", ["factor", "root", "style-only"])
def test_the_stored_fingerprints_still_find_each_text(name):
    index = AuthorIndex(STORED / f"{name}.index")
    found = index.attribute_many(f"{text} So it ends." for _, text in RECORD["known"])
    assert [answer.left_out for answer in found] == [(author,) for author, _ in RECORD["known"]]
