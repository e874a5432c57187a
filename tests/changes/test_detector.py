import random
import shutil

import numpy as np
import pytest

from pan_eval.measures import confusion, f1_macro
from styleseam import ChangeDetector, StyleseamError
from styleseam.stylometry.boundaries import REACH, _likeness
from tests.synthetic import sentence

RNG = random.Random(1)
UNITS = [sentence(writer, RNG) for writer in (1, 1, 1, 2, 2, 2)]
ODD = [
    "",
    " ",
    "!",
    "<s>",
    "</s>",
    "a\rb",
    "\u2028",
    "\ud800",
    "😀 é 字",
    "\0",
    "word " * 700,
    "Plain words.",
]


@pytest.mark.parametrize("seed", range(15))
def test_any_text_gives_one_answer_for_each_boundary(detector, seed):
    rng = random.Random(seed)
    units = rng.choices(ODD, k=rng.randint(0, 9))
    result = detector.predict(units)
    assert len(result.decisions) == len(result.probabilities) == max(0, len(units) - 1)
    assert all(0 <= probability <= 1 for probability in result.probabilities)


@pytest.mark.parametrize("level", [None, "medium"])
def test_a_document_alone_gets_the_same_answer_as_in_a_crowd(detector, level):
    crowd = [UNITS * 9, [], UNITS, ["one"], UNITS[:2]] * 5
    assert list(detector.predict_many(crowd, level=level))[:5] == [
        detector.predict(u, level=level) for u in crowd[:5]
    ]


def test_a_blank_unit_continues_the_previous_author(detector):
    clean = detector.predict(UNITS).probabilities
    assert detector.predict(["", *UNITS[:3], " ", *UNITS[3:]]).probabilities == (
        0,
        *clean[:2],
        0,
        *clean[2:],
    )


def test_a_level_picks_its_expert_and_the_gate_finds_it(detector):
    assert detector.predict(UNITS, level="hard").experts == {"hard": 1}
    for level in ("easy", "medium", "hard"):
        weights = detector.predict(
            [sentence(writer, RNG, level) for writer in (1, 1, 2, 2, 3, 3)]
        ).experts
        assert max(weights, key=weights.get) == level


def test_sections_of_a_long_document_line_up(detector):
    writers = [writer for writer in range(130) for _ in range(4)]
    decisions = detector.predict(
        [sentence(writer, RNG) for writer in writers], level="easy"
    ).decisions
    assert f1_macro(confusion(np.diff(writers), decisions)) > 0.8


def test_likeness_equals_the_cosine_of_summed_sides():
    vectors = np.random.default_rng(0).random((7, 5))
    for boundary, row in enumerate(_likeness(vectors @ vectors.T, REACH), 1):
        for (back, ahead), value in zip(REACH, row, strict=True):
            a, b = (
                vectors[max(0, boundary - back) : boundary].sum(0),
                vectors[boundary : boundary + ahead].sum(0),
            )
            assert value == pytest.approx(a @ b / np.linalg.norm(a) / np.linalg.norm(b), abs=1e-6)


@pytest.mark.parametrize(
    ("units", "level", "message"),
    [
        ("a string", None, "not one string"),
        (UNITS, "tough", "unknown level"),
        (["a"] * 100_001, None, "limit"),
    ],
    ids=range(3),
)
def test_misuse_is_named(detector, units, level, message):
    with pytest.raises(StyleseamError, match=message):
        detector.predict(units, level=level)


def test_the_backbone_can_come_from_another_folder(tiny_changes, backbone, detector, tmp_path):
    copy = shutil.copytree(backbone.name, tmp_path / "copy")
    assert ChangeDetector.load(tiny_changes, device="cpu", backbone=copy).predict(
        UNITS
    ) == detector.predict(UNITS)
    with pytest.raises(StyleseamError, match="has no config"):
        ChangeDetector.load(tiny_changes, backbone=tmp_path).predict(UNITS)
