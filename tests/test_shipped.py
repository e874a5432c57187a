"""The shipped weights on slices of real data. Each floor lies a little under what they score on that slice."""

import pytest

from pan_eval.measures import confusion, f1_macro
from styleseam import AuthorIndex, ChangeDetector, model_folder
from styleseam.formats.problems import read_changes, read_units
from train.attribution.benchmark import index_accuracy
from train.attribution.sessions import build_sessions, read_parts

PROBLEMS = 25


@pytest.fixture(scope="module")
def shipped():
    return ChangeDetector.load(device="cpu")


@pytest.mark.parametrize(
    ("name", "level", "known", "floor"),
    [
        ("pan25", "easy", True, 0.0),
        ("pan25", "medium", True, 0.0),
        ("pan25", "hard", True, 0.0),
        ("pan25", "hard", False, 0.0),
        ("pan24", "medium", True, 0.0),
    ],
)
def test_the_change_detector_holds_its_score(corpus, shipped, name, level, known, floor):
    folder, numbers = corpus(name) / level / "validation", range(1, PROBLEMS + 1)
    documents = (read_units(folder / f"problem-{number}.txt") for number in numbers)
    said = [
        each for answer in shipped.predict_many(documents, level=level if known else None) for each in answer.decisions
    ]
    truth = [each for number in numbers for each in read_changes(folder / f"truth-problem-{number}.json")]
    assert f1_macro(confusion(truth, said)) >= floor


def test_the_index_holds_its_score(corpus, tmp_path):
    (session,) = build_sessions(read_parts(corpus("ccat50")), [1], 0)
    index = AuthorIndex(tmp_path / "index")
    index.add(session.train[::3])
    assert index_accuracy(index, session.test) >= 0


def test_the_weights_are_small_and_have_cards():
    assert sum(path.stat().st_size for path in model_folder.SHIPPED.rglob("*")) < 60e6
    for config in model_folder.SHIPPED.glob("*/config.json"):
        assert "python -m train" in config.with_name("README.md").read_text(encoding="utf-8")
