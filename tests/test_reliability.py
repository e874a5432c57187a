"""Rates of misleading evidence, and the discount on evidence against a writer."""

import math

import numpy as np
import pytest
from scipy.special import ndtri

from styleseam.reliability import WEAKEST, discounted
from train.rates.counting import Outcomes, error_rates
from train.rates.pairs import fit_record


def outcomes(shift_when_long=0.0):
    """Log10 ratios of N(±0.5, 0.6), in texts of 50 and of 1,500 tokens."""
    is_yes = np.tile([True, False], 20_000)
    sizes = np.repeat([50, 1500], 20_000)
    noise = np.tile(ndtri((np.arange(10_000) + 0.5) / 10_000).repeat(2), 2)
    ratios = np.where(is_yes, 0.5, -0.5) + 0.6 * noise + shift_when_long * (sizes > 50)
    return Outcomes(ratios, is_yes, sizes, np.ones(len(sizes)))


def beyond(distance):
    return math.erfc(distance / 0.6 / math.sqrt(2)) / 2


@pytest.mark.parametrize("ratio", [0.31, 0.6, 1.0])
def test_the_rates_are_the_tails_of_the_opposite_cases_at_each_size(ratio):
    rates = error_rates(outcomes(shift_when_long=-0.5), [50, 1500])
    assert rates.misleading_rate(ratio, 50) == pytest.approx(beyond(ratio + 0.5), rel=0.2)
    assert rates.misleading_rate(-ratio, 50) == pytest.approx(beyond(ratio + 0.5), rel=0.2)
    assert rates.misleading_rate(-ratio, 9000) == pytest.approx(beyond(ratio), rel=0.1)
    assert rates.misleading_rate(0.29, 50) is None
    assert 0 < rates.misleading_rate(9, 50) < 0.001


def test_only_sizes_that_overstate_the_evidence_against_a_writer_are_discounted():
    trials = outcomes(shift_when_long=-0.7)
    record = fit_record(trials)
    assert record.discounted(-1.0, 50) == -1.0
    assert record.discounted(0.8, 1500) == 0.8
    own = trials.ratios[trials.is_yes & (trials.sizes == 1500)][::5]
    doubted = np.mean([record.discounted(ratio, 1500) <= -WEAKEST for ratio in own])
    assert np.mean(own <= -WEAKEST) > 0.4
    assert doubted == pytest.approx(beyond(0.5 + WEAKEST), abs=0.05)  # as without the shift
    assert record.rates.misleading_rate(-WEAKEST, 1500) == pytest.approx(doubted, abs=0.02)


def test_a_discount_keeps_the_order_and_the_side():
    ratios = np.linspace(-3, 3, 61)
    lowered = discounted(ratios, 1.0, 0.3)
    assert (np.diff(lowered) > 0).all()
    assert (np.sign(lowered) == np.sign(ratios)).all()
    assert discounted(1.0, 1.0, 0.3) == pytest.approx(0.3)
    assert (discounted(ratios, 0.2, 0.3) == ratios).all()
