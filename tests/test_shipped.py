"""The shipped weights on slices of real data.

Each bound lies a little beyond what they score on that slice.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from benchmarks.shuffled import problems as shuffled_problems
from pan_eval.measures import confusion, f1_macro
from pan_eval.verification import auc, cllr
from styleseam import AuthorIndex, ChangeDetector, Verifier, app
from styleseam.formats.pairs import read_labelled
from styleseam.formats.problems import read_changes, read_units
from styleseam.formats.records import read_jsonl
from styleseam.model.folder import SHIPPED
from styleseam.model.weights import PARTS
from styleseam.trunk.backbone import SENTENCE_ENCODER, pin
from styleseam.trunk.encoder import Encoder
from tests.model.folders import parts_of
from train.attribution.benchmark import index_accuracy
from train.attribution.sessions import build_sessions, read_parts
from train.corpus.writers import by_genre, read_genres
from train.splicing.problems import of_genre
from train.splicing.splicer import Splicer

PROBLEMS = 25
EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture(scope="module")
def shipped():
    return ChangeDetector.load(device="cpu")


def answered(detector, folder, count=PROBLEMS, **options):
    """Each problem's truth and answer."""
    numbers = range(1, count + 1)
    documents = (read_units(folder / "validation" / f"problem-{number}.txt") for number in numbers)
    truths = [
        read_changes(folder / "validation" / f"truth-problem-{number}.json") for number in numbers
    ]
    return truths, list(detector.predict_many(documents, **options))


def f1(truths, answers):
    return f1_macro(
        confusion(np.concatenate(truths), np.concatenate([answer.decisions for answer in answers]))
    )


def skill(truths, answers):
    """Returns the Brier skill: 1 if perfect, and 0 for always stating the share of changes."""
    truth = np.concatenate(truths)
    return (
        1
        - np.mean((np.concatenate([answer.probabilities for answer in answers]) - truth) ** 2)
        / truth.var()
    )


def share(expert, answers):
    return np.mean([answer.experts.get(expert, 0) for answer in answers])


@pytest.mark.parametrize(
    ("name", "level", "known", "least_f1", "least_skill"),
    [
        ("pan25", "easy", True, 0.93, 0.82),
        ("pan25", "medium", True, 0.835, 0.59),
        ("pan25", "hard", True, 0.82, 0.54),
        ("pan25", "hard", False, 0.81, 0.52),
        ("pan24", "medium", True, 0.835, 0.6),
    ],
)
def test_pans_experts_hold_their_scores(corpus, shipped, name, level, known, least_f1, least_skill):
    truths, answers = answered(shipped, corpus(name) / level, hint=level if known else None)
    assert f1(truths, answers) >= least_f1
    assert skill(truths, answers) >= least_skill
    assert share(level, answers) >= (0.95 if known else 0.8)


@pytest.mark.parametrize(
    ("genre", "least_f1", "least_skill", "least_found", "most_false"),
    [("blog", 0.78, 0.42, 0.75, 0.36), ("fiction", 0.69, 0.36, 0.45, 0.1)],
)
def test_ordinary_text_reaches_the_everyday_expert_which_holds_its_scores(
    corpus, shipped, genre, least_f1, least_skill, least_found, most_false
):
    truths, answers = answered(shipped, corpus("everyday") / genre, 2 * PROBLEMS)
    mixed, alarms = (
        np.array([any(truth) for truth in truths]),
        np.array([any(each.decisions) for each in answers]),
    )
    assert share("everyday", answers) >= 0.85
    assert f1(truths, answers) >= least_f1
    assert skill(truths, answers) >= least_skill
    assert alarms[~mixed].mean() <= most_false
    assert alarms[mixed].mean() >= least_found


def test_chained_fan_fiction_reaches_its_expert_which_holds_its_scores(corpus, shipped):
    writers = by_genre(read_genres([corpus("genres") / "measure"]))["fanfiction"]
    encoder = Encoder(pin(SENTENCE_ENCODER, top=0).whole(), device="cpu")
    levels = shuffled_problems(writers, encoder, count=4)
    for level, least_f1 in (("easy", 0.97), ("hard", 0.65)):
        documents = levels[level]
        answers = list(shipped.predict_many(each.units for each in documents))
        assert share("shuffled", answers) == 1
        assert f1([each.changes for each in documents], answers) >= least_f1


def test_one_ordinary_document_alone_is_told_from_reddit(corpus, shipped):
    splicer = Splicer(read_genres([corpus("genres") / "measure"]))
    documents = [each for genre in ("essays", "news") for each in of_genre(splicer, genre, 10, "0")]
    answers = list(shipped.predict_many(each.units for each in documents))
    assert share("everyday", answers) >= 0.75


def test_a_chatbots_essay_is_found_and_students_essays_are_not(corpus, shipped):
    chatbot = Path(app.__file__).parent / "examples" / "Essay 3" / "Di Example.txt"
    assert shipped.analyze(chatbot).machine.verdict == "found"
    students = by_genre(read_genres([corpus("genres") / "measure"]))["essays"]
    essays = [passage for student in students for passage in student.passages]
    answers = shipped.analyze_many(essays[:60], fast=True)
    assert sum(answer.machine.verdict == "found" for answer in answers) <= 1


def test_the_verifier_holds_its_scores(corpus):
    """The fusion has seen these pairs, so this catches breakage and measures nothing."""
    pairs, same = zip(*read_labelled(corpus("ling582") / "train.csv")[:150], strict=True)
    answers = list(Verifier.load(device="cpu").verify_many(pair.texts for pair in pairs))
    ratios = [answer.log10_likelihood_ratio for answer in answers]
    assert auc(same, ratios) >= 0.73
    # Saying nothing costs 1. Unlike the AUC, this sees a wrong scale or offset.
    assert cllr(same, ratios) <= 0.9


def test_the_verifier_follows_the_writer_and_not_the_subject(corpus):
    cases = [
        fields
        for _, fields in read_jsonl(corpus("genres") / "cases" / "checks.jsonl", ["pair", "same"])
    ][::3]
    answers = Verifier.load().verify_many(case["pair"] for case in cases)
    same, ratios = (
        np.array([case["same"] for case in cases]),
        np.array([a.log10_likelihood_ratio for a in answers]),
    )
    assert auc(same, ratios) >= 0.8
    assert cllr(same, ratios) <= 0.83
    assert (ratios[~same] > 1).mean() <= 0.02


def test_jay_is_not_called_hamilton(corpus):
    known = {
        path.name.lower(): sorted(path.iterdir())
        for path in (corpus("federalist") / "known").iterdir()
    }
    own, *others = known["hamilton"][:21]
    answers = list(Verifier.load().verify_many((others, path) for path in [own, *known["jay"]]))
    assert [answer.same for answer in answers] == [True, False, False, False, False]
    assert "other writers of that kind as a reference (--reference)" in answers[0].warnings[-1]


@pytest.mark.parametrize(("fast", "least_auc"), [(False, 0.8), (True, 0.65)])
def test_the_segmenter_holds_its_scores(corpus, shipped, fast, least_auc):
    cases = [
        fields
        for _, fields in read_jsonl(
            corpus("genres") / "cases" / "documents.jsonl", ["text", "kind"]
        )
    ]
    cases = [case for case in cases if case["kind"] != "own"][::7]
    answers = list(shipped.analyze_many((case["text"] for case in cases), fast=fast))
    guests = np.array([case["kind"] == "guest" for case in cases])
    assert auc(guests, [answer.log10_likelihood_ratio for answer in answers]) >= least_auc
    assert np.array([answer.verdict == "found" for answer in answers])[~guests].mean() <= 0.15


@pytest.mark.parametrize(
    "arguments",
    [
        ["analyze", "--fast", EXAMPLES / "allotment.md"],
        ["verify", EXAMPLES / "allotment.md", "others.txt"],
    ],
)
def test_style_needs_neither_torch_nor_the_backbone(arguments, tmp_path):
    others = [path.read_text(encoding="utf-8") for path in sorted(EXAMPLES.glob("authors/*/*"))]
    (tmp_path / "others.txt").write_text("\n\n".join(others), encoding="utf-8")
    command = [sys.executable, "-X", "importtime", "-m", "styleseam", *arguments, "--json"]
    bare = os.environ | {"HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    done = subprocess.run(
        command, cwd=tmp_path, env=bare, capture_output=True, text=True, check=True
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert imported & {"numpy", "torch", "onnxruntime"} == {"numpy"}
    assert json.loads(done.stdout)["log10_likelihood_ratio"]


def test_help_imports_no_numerical_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "styleseam", "-h"],
        capture_output=True,
        text=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert imported & {"click", "numpy", "torch"} == {"click"}


def test_the_index_holds_its_scores(corpus, tmp_path):
    (session,) = build_sessions(read_parts(corpus("ccat50")), [1], 0)
    index = AuthorIndex(tmp_path / "index")
    index.add(session.train[::3])
    assert index_accuracy(index, session.test) >= 77
    index.remove(*session.authors[::2])
    strange = np.array([author in session.authors[::2] for author, _ in session.test])
    none = np.array(
        [answer.none_of_them for answer in index.attribute_many(text for _, text in session.test)]
    )
    assert none[strange].mean() >= 0.14
    assert none[~strange].mean() <= 0.09


def test_the_index_names_the_author_of_the_example(tmp_path):
    """This one needs neither a corpus nor the backbone."""
    index = AuthorIndex(tmp_path / "index")
    index.add((path.parent.name, path) for path in EXAMPLES.glob("authors/*/*.txt"))
    best = index.attribute(EXAMPLES / "questioned.txt").candidates[0]
    assert best.author == "formal"
    assert best.probability > 0.99


def test_every_part_ships_and_together_they_are_small():
    assert tuple(parts_of(SHIPPED)) == PARTS
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*")) < 60e6


def test_the_style_encoder_ships_once():
    parts = parts_of(SHIPPED)
    largest = max(parts["style"].under("encoder.").values(), key=np.size)
    holders = [
        name
        for name, part in parts.items()
        for array in part.arrays.values()
        if np.array_equal(array, largest)
    ]
    assert holders == ["style"]
    assert {path.relative_to(SHIPPED).as_posix() for path in SHIPPED.rglob("*.safetensors")} == {
        f"{name}.safetensors" for name in PARTS
    }


def test_make_rebuilds_each_part_as_the_card_says():
    dry_run = ["make", "--dry-run", "weights", "DATA=data"]
    recipe = subprocess.check_output(dry_run, cwd=EXAMPLES.parent, text=True)
    # Where the scratch files go has no bearing on the weights.
    scratch = re.compile(r" --work \S+")
    made = {line.strip() for line in re.findall(r"python -m train .*", scratch.sub("", recipe))}
    card = scratch.sub("", (SHIPPED / "README.md").read_text(encoding="utf-8"))
    chapters = dict(re.findall(r"(?ms)^## The `(\w+)` part$(.*?)(?=^## )", card))
    assert tuple(chapters) == PARTS
    for chapter in chapters.values():
        assert set() < set(re.findall(r"(?m)^python -m train .*", chapter)) <= made
