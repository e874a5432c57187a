"""The shipped weights on slices of real data. Each floor lies a little under what they score on that slice."""

import numpy as np
import pytest

from pan_eval.measures import confusion, f1_macro
from pan_eval.verification import auc
from styleseam import AuthorIndex, ChangeDetector, Verifier, model_folder
from styleseam.formats.pairs import read_labelled
from styleseam.formats.problems import read_changes, read_units
from train.attribution.benchmark import index_accuracy
from train.attribution.sessions import build_sessions, read_parts

PROBLEMS = 25


@pytest.fixture(scope="module")
def shipped():
    return ChangeDetector.load(device="cpu")


def answered(detector, folder, count=PROBLEMS, **options):
    """The truths and the decisions, a list for each problem."""
    numbers = range(1, count + 1)
    documents = (read_units(folder / "validation" / f"problem-{number}.txt") for number in numbers)
    truths = [read_changes(folder / "validation" / f"truth-problem-{number}.json") for number in numbers]
    return truths, [answer.decisions for answer in detector.predict_many(documents, **options)]


def f1(truths, decisions):
    return f1_macro(confusion(np.concatenate(truths), np.concatenate(decisions)))


@pytest.mark.parametrize(
    ("name", "level", "known", "floor"),
    [
        ("pan25", "easy", True, 0.93),
        ("pan25", "medium", True, 0.835),
        ("pan25", "hard", True, 0.82),
        ("pan25", "hard", False, 0.81),
        ("pan24", "medium", True, 0.835),
    ],
)
def test_pans_experts_hold_their_scores(corpus, shipped, name, level, known, floor):
    assert f1(*answered(shipped, corpus(name) / level, hint=level if known else None)) >= floor


@pytest.mark.parametrize(("genre", "floor"), [("blog", 0.76), ("fiction", 0.69)])
def test_the_everyday_expert_holds_its_scores_under_a_wrong_folder(corpus, shipped, genre, floor):
    truths, decisions = answered(shipped, corpus("everyday") / genre, 2 * PROBLEMS, hint="hard")
    assert f1(truths, decisions) >= floor
    assert np.mean([any(said) for truth, said in zip(truths, decisions, strict=True) if not any(truth)]) <= 0.2


def test_the_verifier_holds_its_score(corpus):
    """The fusion has seen these pairs, so this catches breakage and measures nothing."""
    pairs, same = zip(*read_labelled(corpus("ling582") / "train.csv")[:150], strict=True)
    answers = Verifier.load(device="cpu").verify_many(pair.texts for pair in pairs)
    assert auc(np.array(same), np.array([answer.probability for answer in answers])) >= 0.78


def test_the_index_holds_its_score(corpus, tmp_path):
    (session,) = build_sessions(read_parts(corpus("ccat50")), [1], 0)
    index = AuthorIndex(tmp_path / "index")
    index.add(session.train[::3])
    assert index_accuracy(index, session.test) >= 77


def test_the_weights_are_small_and_have_cards():
    assert sum(path.stat().st_size for path in model_folder.SHIPPED.rglob("*")) < 60e6
    for config in model_folder.SHIPPED.glob("*/config.json"):
        assert "python -m train" in config.with_name("README.md").read_text(encoding="utf-8")
