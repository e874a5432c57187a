import random

import numpy as np
import pytest

from styleseam.classroom.calibration import ClassCalibration
from styleseam.model.loader import Model
from styleseam.reliability import WEAKEST
from tests import synthetic
from train.__main__ import main as train
from train.classroom import classes, fitting
from train.classroom.classes import ScoredClass
from train.corpus.writers import Writer


def simulated(count, seed):
    rng = np.random.default_rng(seed)
    for _ in range(count):
        honest = rng.random(30) > 0.15
        scores = rng.normal(honest * rng.uniform(1.5, 3.5), np.where(honest, 1.3, 1))
        yield ScoredClass(scores, rng.integers(300, 1500, (30, 2)), honest)


def test_the_rates_that_a_fit_gives_hold_in_other_classes():
    scored = list(simulated(300, 0))
    fusion = fitting.fit_fusion(scored)
    bars, rates = fitting.bars_and_rates(fusion, scored, writers=1000)
    stored = ClassCalibration(fusion, rates, bars, 1e-4, [1, 1]).weights()
    calibration = ClassCalibration.read(stored)

    others = list(simulated(300, 1))
    weighed = [one for each in others for one in calibration.weigh(each.scores, each.lengths)]
    honest = np.concatenate([each.honest for each in others])
    doubted = np.array([each.log10_ratio <= -WEAKEST for each in weighed])
    expected = np.mean([each.false_alarm_rate for each in weighed])
    assert doubted[honest].mean() == pytest.approx(expected, abs=0.01)
    assert expected == pytest.approx(fitting.DOUBTED, abs=0.01)
    assert doubted[~honest].mean() > 0.5


def test_a_drawn_class_has_one_assignment_and_outsiders_who_are_not_in_it():
    writers = [Writer("g", str(n), ("a", "b", "c"), ("one", "two", None)) for n in range(30)]
    assignment, _ = classes.assignments(writers, earlier=2)
    pupils = classes.draw(assignment, 2, 20, 0.3, random.Random(0))
    members = {pupil.earlier[0].writer.name for pupil in pupils}
    outsiders = {pupil.submission.writer.name for pupil in pupils if not pupil.is_honest}
    assert (len(members), len(outsiders) > 2, members & outsiders) == (20, True, set())
    assert {pupil.submission.topic for pupil in pupils} == {"one"}
    assert {work.topic for pupil in pupils for work in pupil.earlier} == {"two", None}


def test_the_command_writes_a_part_that_is_fitted_on_the_segmenters_style(
    tiny_classroom, tiny_everyday
):
    part = Model.load(tiny_classroom).part("classroom")
    assert part.fitted_on == Model.load(tiny_everyday).part("segmentation").fitted_on
    (outsider, honest, *_) = ClassCalibration.read(part).weigh(
        np.array([0.0, *[5] * 11]), np.full((12, 2), 200)
    )
    assert outsider.log10_ratio < 0 < honest.log10_ratio


def test_too_few_writers_are_refused(run, tmp_path):
    writers = synthetic.write_writers(tmp_path / "writers", 60)
    done = run(train, "classroom", "--writers", writers, "--output", tmp_path / "m", status=1)
    assert "needs a genre with over 10 held-out writers" in done.stderr
