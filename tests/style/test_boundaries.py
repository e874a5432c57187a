import random

import numpy as np
import pytest

from styleseam.model.loader import Model
from styleseam.style.boundaries import side_logits
from styleseam.style.model import StyleModel
from styleseam.trunk.sections import SECTION_MARGIN
from tests.synthetic import sentence


@pytest.fixture(scope="module")
def logits():
    style = StyleModel.read(Model.load().part("style"))
    return lambda units: side_logits(style.encoder, style.scorer, units)


def test_the_sides_are_least_alike_where_the_writer_changes(logits):
    rng = random.Random(0)
    curves = [
        logits([sentence(w, rng) for w in (first, first + 50) for _ in range(10)])
        for first in range(12)
    ]
    assert np.mean(curves, axis=0).argmin() == 9


def test_far_units_count_for_nothing_so_sections_agree(logits):
    rng = random.Random(0)
    units = [sentence(number // 5, rng) for number in range(30)]
    assert logits(units[3:])[SECTION_MARGIN:] == pytest.approx(
        logits(units)[3 + SECTION_MARGIN :], abs=1e-3
    )


def test_units_without_tokens_still_get_a_number(logits):
    found = logits(["\u200b", "...", "One.", "\u200b"])
    assert found.shape == (3,)
    assert np.isfinite(found).all()
