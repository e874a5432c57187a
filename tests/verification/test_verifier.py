import random
import textwrap

import numpy as np
import pytest

from pan_eval.verification import auc, cllr
from styleseam import StyleseamError, Verifier
from styleseam.stylometry.tokens import plain
from styleseam.trunk.windows import Windower
from styleseam.verification.fusion import knot_shares
from styleseam.verification.profiles import style_windows
from tests.synthetic import labelled_pairs, passage

PAIRS = labelled_pairs(60, seed=1)
A, B = PAIRS[0][:2]


@pytest.fixture(scope="module")
def verifier(tiny_verifier):
    return Verifier.load(tiny_verifier, device="cpu")


def test_a_tiny_verifier_learns_and_gives_useful_ratios(verifier):
    ratios = [result.log10_likelihood_ratio for result in verifier.verify_many((a, b) for a, b, _ in PAIRS)]
    same = [same for _, _, same in PAIRS]
    assert auc(same, ratios) > 0.95
    assert cllr(same, ratios) < 0.6


def test_swapping_the_sides_or_the_company_changes_nothing(verifier):
    swapped = verifier.verify_many((b, a) for a, b, _ in PAIRS)
    assert [verifier.verify(a, b).probability for a, b, _ in PAIRS] == [result.probability for result in swapped]


@pytest.mark.parametrize("width", range(18, 60, 7))
def test_typography_and_wrapping_do_not_move_the_score(verifier, width):
    straight = f'"It\'s a well-known half-truth--or so," she said... {A} -- and well-nigh over.'
    curly = f"“It’s a well-known half-truth—or so,” she said… {A} – and well-nigh over."
    edited = textwrap.fill(curly, width).replace("\n", "\r\n")
    assert verifier.verify(edited, B) == verifier.verify(straight, B)
    assert plain(plain(edited)) == plain(edited)


def test_the_prior_moves_the_probability_and_not_the_ratio(verifier):
    even, sceptical = verifier.verify(A, B), verifier.verify(A, B, prior=0.1)
    odds = 10**even.log10_likelihood_ratio / 9
    assert sceptical.log10_likelihood_ratio == even.log10_likelihood_ratio
    assert sceptical.probability == pytest.approx(odds / (1 + odds))
    with pytest.raises(StyleseamError, match="between 0 and 1"):
        verifier.verify(A, B, prior=1)


@pytest.mark.parametrize("empty", ["", " \n", "?!", []])
def test_an_empty_side_is_no_evidence(verifier, empty):
    result = verifier.verify(empty, B)
    assert (result.probability, result.log10_likelihood_ratio, result.strength) == (0.5, 0, "inconclusive")


def test_a_word_or_two_is_inconclusive(verifier):
    assert verifier.verify("Yes.", "Yes.").strength == "inconclusive"


def test_several_known_texts_add_up_in_any_order(verifier):
    known = [passage(7, random.Random(seed)) for seed in range(3)]
    result = verifier.verify(known, B)
    assert result.words[0] == 3 * 8 * 9
    assert result == verifier.verify([*reversed(known), known[0]], B)


def test_habits_are_rates_of_real_words(verifier):
    result = verifier.verify("upon upon upon flour " * 10, "while while while flour " * 10)
    assert {(h.name, h.first, h.second) for h in result.differing_habits} == {("upon", 750, 0), ("while", 0, 750)}
    assert [(h.name, h.first, h.second) for h in result.shared_habits] == [("flour", 250, 250)]


def test_a_long_text_is_read_to_its_end(backbone):
    windower, text = Windower(backbone.folder()), passage(1, random.Random(0), 300)
    assert [t for window in style_windows(windower, text) for t in window.ids[1:-1]] == windower.tokens(text)


def test_lengths_are_shared_between_neighbouring_knots():
    shares = knot_shares(np.array([[5, 5], [40, 40], [300, 300], [9000, 9000]]))
    np.testing.assert_allclose(shares, [[1, 0, 0, 0], [0.5, 0.5, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]], atol=1e-9)
