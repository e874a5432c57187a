"""In a genre that the model does not know, no likeness is evidence for one author."""

import math

import numpy as np
import pytest

from styleseam.verification.style_verifier import _shrunk

ALLOWANCE = 1.5
LOGITS = np.linspace(-8, 8, 161)


def test_a_remote_pair_never_reaches_two_to_one():
    assert max(_shrunk(logit, 1, ALLOWANCE) for logit in LOGITS) < math.log(2)


def test_what_remote_strangers_reach_does_not_even_lean_towards_one_author():
    assert _shrunk(ALLOWANCE, 1, ALLOWANCE) == 0 < _shrunk(ALLOWANCE + 0.1, 1, ALLOWANCE)


@pytest.mark.parametrize("remoteness", [0, 0.3, 1])
def test_order_is_kept_and_evidence_against_one_author_stays(remoteness):
    shrunk = np.array([_shrunk(logit, remoteness, ALLOWANCE) for logit in LOGITS])
    assert (np.diff(shrunk) >= 0).all()
    assert (shrunk[LOGITS < 0] == LOGITS[LOGITS < 0]).all()
    assert (shrunk == LOGITS).all() == (remoteness == 0)
