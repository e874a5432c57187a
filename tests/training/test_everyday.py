import itertools
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from styleseam.changes.everyday import SHORT, Opinion
from train.corpus.writers import read_writers
from train.everyday.heads import FALSE_ALARMS, calibrate
from train.everyday.routing import Summaries, fit_router
from train.splicing.problems import problems


def test_spliced_problems_have_true_labels(writers):
    fit = read_writers([writers]).fit
    made = problems(fit, 150, "seed")
    for document in made:
        names = [
            {w.name for w in fit if any(unit in passage for passage in w.passages)}
            for unit in document.units
        ]
        assert [int(not a & b) for a, b in itertools.pairwise(names)] == list(document.changes)
    assert 0.2 < np.mean([not any(document.changes) for document in made]) < 0.4


def test_fiction_gets_further_problems_and_the_others_stay(writers):
    fit = read_writers([writers]).fit
    fit += [replace(writer, genre="fiction") for writer in fit]
    plain, more = problems(fit, 40, "seed"), problems(fit, 40, "seed", fiction=3)
    assert {each.units for each in plain} < {each.units for each in more}
    assert Counter(document.corpus for document in more) == pytest.approx(
        {"generated": 20, "fiction": 60}, abs=3
    )


def test_false_alarms_keep_their_rate_and_do_not_grow_past_a_short_documents_length():
    rng = np.random.default_rng(0)

    def made(size, several):
        truth = np.arange(size) == size // 2 if several else np.zeros(size, dtype=bool)
        return Opinion(rng.normal(-3, 1.5, size) + 4 * truth, np.zeros(size), 0, False), truth

    sizes = SHORT * 2 ** np.arange(4)
    calibration = calibrate(
        *zip(*(made(size, i % 10 < 7) for size in sizes for i in range(600)), strict=True)
    )
    alarms = [
        np.mean([any(calibration.decide(made(size, False)[0], 0.5, False)[1]) for _ in range(400)])
        for size in sizes
    ]
    assert abs(np.mean(alarms) - FALSE_ALARMS) < 0.04
    assert (np.diff(alarms) <= 0).all()
    assert alarms[2] <= FALSE_ALARMS
    assert (
        np.mean([any(calibration.decide(made(5, False)[0], 0.5, False)[1]) for _ in range(400)])
        <= alarms[0]
    )


def test_style_decides_between_boundaries_that_the_heads_find_alike():
    rng, suspected = np.random.default_rng(0), np.arange(12) % 4 == 3

    def made(several):
        truth = (np.arange(12) == rng.choice([3, 7, 11])) & several
        return Opinion(
            rng.normal(-4, 0.1, 12) + 4 * suspected, rng.normal(1, 0.1, 12) - 3 * truth, 0, False
        ), truth

    calibration = calibrate(*zip(*(made(i % 2 == 0) for i in range(300)), strict=True))
    for opinion, truth in (made(True) for _ in range(20)):
        assert calibration.decide(opinion, 0.5, False)[1] == truth.tolist()
    assert not any(any(calibration.decide(made(False)[0], 0.5, False)[1]) for _ in range(40))


def test_the_router_is_surer_under_a_levels_folder_and_learns_order():
    rng = np.random.default_rng(0)

    def summaries(count, shift, disorder):
        orders = np.c_[rng.normal(size=(count, 3)) + 4 * disorder[:, None], np.ones(count)]
        states, lengths = rng.normal(size=(count, 8)) + shift, rng.uniform(6, 8, count)
        return Summaries(states, lengths, orders, np.full(count, 20), np.arange(count) % 2 == 0)

    shuffled = np.arange(200) < 50
    pan, other = summaries(2000, 0, np.zeros(2000)), summaries(200, 3, shuffled)
    router = fit_router(pan, other, shuffled)
    inside, outside = (each.features(router) @ router.weights for each in (pan, other))
    assert (inside > 0).mean() < 0.006
    assert (inside[pan.paragraphs] > router.margins[1]).sum() < (inside[pan.paragraphs] > 0).sum()
    assert (outside > router.margins.max()).all()
    scaled = (other.states - router.centre) / router.spread
    assert ((other.orders @ router.order + scaled @ router.story > 0) == shuffled).mean() > 0.98
