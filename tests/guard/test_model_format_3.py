"""Model folders of format 3 open, and give the answers of the folders that they were made from."""

import json
import shutil

import numpy as np
import pytest

from styleseam import AuthorIndex
from tests.guard.probes import ARCHIVE_2, STORED, Models, differences, questions_in
from tests.guard.test_index_format_2 import RECORD, answers

ARCHIVE_3 = STORED.with_name("format-3") / "models.zip"
FOLDERS = ("verifier", "segmentation")
QUESTIONS = {
    name: question
    for name, question in questions_in(ARCHIVE_2).items()
    # Only in format 2 does a segmenter's folder answer `predict` too.
    if question["model"] in FOLDERS and question["method"] != "predict_many"
}


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    models = Models(tmp_path_factory.mktemp("probes"), ARCHIVE_2)
    for name in FOLDERS:
        shutil.rmtree(models.folder / name)
    shutil.unpack_archive(ARCHIVE_3, models.folder)
    return models


@pytest.mark.parametrize("name", QUESTIONS)
def test_each_part_gives_its_stored_answers(stored, name):
    question = QUESTIONS[name]
    config = json.loads((stored.folder / question["model"] / "config.json").read_bytes())
    assert config["format_version"] == 3
    assert not list(differences(stored.ask_in_float32(question), question["answers"], 2e-4))


def test_the_attribution_part_makes_the_same_index(stored, tmp_path):
    index = AuthorIndex(tmp_path / "index", model=stored.folder / "features")
    index.add(RECORD["known"])
    assert answers(index) == pytest.approx(np.array(RECORD["factor"]["answers"]), abs=2e-4)
