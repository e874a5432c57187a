import itertools

import numpy as np
import pytest

from styleseam.segmentation.verdict import CalibrationRecord, Decision

# Short documents: a tenth of those with one writer, and 60% of the others, are found.
# Long ones are never mistaken.
LOGITS = np.repeat([2, -2, 2, -2, -2, 2], [20, 180, 120, 80, 200, 200])
RECORD = CalibrationRecord(
    LOGITS,
    np.repeat([300, 5000], 400),
    np.tile(np.repeat([False, True], 200), 2),
    np.array([1, 1, 1.8]),
)
SHARES = (1e-6, 0.1, 0.5, 0.9, 1 - 1e-6)


@pytest.mark.parametrize(("prior", "sensitivity"), [*itertools.product(SHARES, SHARES)])
def test_a_verdict_never_disagrees_with_the_probability_or_the_evidence(prior, sensitivity):
    decision = Decision(RECORD, prior, sensitivity, 300)
    evidence = np.linspace(-40, 40, 801)
    verdicts = np.array([decision.verdict(each) for each in evidence])
    assert [name for name, _ in itertools.groupby(verdicts)] == [
        "none found",
        "inconclusive",
        "found",
    ]
    least = evidence[verdicts == "found"].min()
    most = evidence[verdicts == "none found"].max()
    assert least > 0 > most
    assert decision.probability(least) > 0.5 > 1 / 3 >= decision.probability(most)


def test_the_sensitivity_and_the_length_move_the_threshold():
    assert [Decision(RECORD, 0.5, 0.5, tokens).verdict(1.5) for tokens in (700, 9000)] == [
        "found",
        "inconclusive",
    ]
    assert [Decision(RECORD, 0.5, each, 300).verdict(0.5) for each in (0.5, 0.7)] == [
        "inconclusive",
        "found",
    ]
    assert [Decision(RECORD, 0.5, each, 300).verdict(1.5) for each in (0.3, 0.5)] == [
        "inconclusive",
        "found",
    ]


def test_error_rates_follow_the_length_and_the_prior():
    even = Decision(RECORD, 0.5, 0.5, 250)
    sceptical = Decision(RECORD, 0.3, 0.5, 250)
    assert even.rates("found") == pytest.approx((0.1 / 0.7, 0.1), abs=0.01)
    assert even.rates("none found")[0] == pytest.approx(0.4 / 1.3, abs=0.01)
    assert sceptical.rates("found")[0] == pytest.approx(0.07 / 0.25, abs=0.01)
    assert 0 < Decision(RECORD, 0.5, 0.5, 4000).rates("found")[0] < 0.01
    assert even.rates("inconclusive")[0] is None


def test_one_ratio_has_one_verdict_at_every_length():
    evidence = np.linspace(-4, 6, 200)
    for tokens in (100, 1500, 2200, 9000):
        decision = Decision(RECORD, 0.5, 0.5, tokens)
        ratios = np.array([decision.log10_ratio(each) for each in evidence])
        verdicts = np.array([decision.verdict(each) for each in evidence])
        probabilities = np.array([decision.probability(each) for each in evidence])
        assert (np.diff(ratios) > 0).all()
        assert ((verdicts == "found") == (ratios >= np.log10(2))).all()
        assert ((verdicts == "none found") == (ratios <= -np.log10(2))).all()
        assert probabilities == pytest.approx(1 / (1 + 10**-ratios))


def test_the_misleading_rate_counts_the_documents_of_the_other_kind():
    decision = Decision(RECORD, 0.5, 0.5, 250)
    assert decision.misleading_rate(1.5) == pytest.approx(0.1, abs=0.01)
    assert decision.misleading_rate(-1.5) == pytest.approx(0.4, abs=0.01)
    assert 0 < decision.misleading_rate(3) < 0.01
