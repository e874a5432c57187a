import random
from unittest import mock

import numpy as np
import pytest

from pan_eval.measures import b_cubed, confusion, f1_macro
from styleseam import ChangeDetector, atomic
from styleseam.changes.router import Router
from styleseam.cli import main as styleseam
from tests.model.folders import parts_of, saved
from tests.synthetic import sentence


def stream(writers, rng, subject="kitchen"):
    return [sentence(writer, rng, subject) for writer in writers for _ in range(6)]


def test_the_expert_learns_changes_and_leaves_one_author_alone(full):
    rng = random.Random(0)
    mixed = list(
        full.predict_many((stream([w, w + 50, w], rng) for w in range(900, 920)), level="everyday")
    )
    truth = np.diff(np.repeat([0, 1, 0], 6)) != 0
    assert (
        f1_macro(confusion(np.tile(truth, 20), [said for each in mixed for said in each.decisions]))
        > 0.8
    )
    alone = [stream([w], rng) + stream([w], rng, "voyage") for w in range(900, 920)]
    assert sum(any(each.decisions) for each in full.predict_many(alone, level="everyday")) <= 5


def test_the_router_overrules_a_hint_but_not_a_level(full):
    rng = random.Random(0)
    ordinary, pan = stream([900, 901], rng), stream([900, 901], rng, "medium")
    assert full.predict(ordinary) == full.predict(ordinary, level="everyday")
    assert full.predict(ordinary, hint="hard").experts == {"everyday": 1}
    assert full.predict(ordinary, level="hard").experts == {"hard": 1}
    assert full.predict(pan, hint="hard") == full.predict(pan, level="hard", hint="hard")
    assert list(full.predict_many([pan, ordinary, [], pan])) == [
        full.predict(each) for each in (pan, ordinary, [], pan)
    ]


def test_a_higher_sensitivity_never_finds_less(full):
    documents = [stream([w, w + w % 2], random.Random(w)) for w in range(900, 912)]
    counts = [
        [
            sum(each.decisions)
            for each in full.predict_many(documents, level="everyday", sensitivity=sensitivity)
        ]
        for sensitivity in (1e-12, 0.5, 1 - 1e-12)
    ]
    assert (np.diff(counts, axis=0) >= 0).all()
    assert sum(counts[0]) < sum(counts[1])


def test_a_detector_in_the_image_keeps_its_own_expert(
    full, tiny_everyday, tiny_shuffled, tmp_path, monkeypatch
):
    shipped = saved(tmp_path, parts_of(tiny_everyday) | parts_of(tiny_shuffled))
    monkeypatch.setattr("styleseam.model.folder.SHIPPED", shipped)
    units = stream([900, 901], random.Random(0))
    assert ChangeDetector.load(device="cpu").predict(units) == full.predict(units)


def test_b_cubed_worked_by_hand():
    assert b_cubed([1, 1, 2, 2], [7, 7, 8, 8]) == 1
    assert b_cubed([1, 1, 2, 2], [7, 7, 7, 8]) == pytest.approx(
        2 * (2 / 3) * (3 / 4) / (2 / 3 + 3 / 4)
    )


def test_an_answer_does_not_depend_on_the_other_problems_in_its_folder(
    run, tiny_everyday, download, tmp_path
):
    reddit = (download / "hard" / "validation" / "problem-1.txt").read_bytes()
    atomic.write_bytes(tmp_path / "alone" / "problem-1.txt", reddit)
    atomic.write_bytes(tmp_path / "in-company" / "problem-1.txt", reddit)
    for number in range(2, 30):
        ordinary = "\n".join(stream([900, 900 + number], random.Random(number)))
        atomic.write_text(tmp_path / "in-company" / f"problem-{number}.txt", ordinary)
    routers = []
    route = Router.route

    def watched(router, *arguments, **options):
        routers.append(router.weights.tolist())
        return route(router, *arguments, **options)

    solutions = []
    with mock.patch.object(Router, "route", watched):
        for name in ("alone", "in-company"):
            output = tmp_path / f"out-{name}"
            run(styleseam, "predict", "--model", tiny_everyday, "-i", tmp_path / name, "-o", output)
            solutions.append((output / "solution-problem-1.json").read_text())
    assert solutions[0] == solutions[1]
    assert routers == [routers[0]] * 30
