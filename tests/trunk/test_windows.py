import random

import numpy as np
import pytest
from tokenizers import Tokenizer

from styleseam.trunk.windows import UNIT_TOKENS, WINDOW_TOKENS, Windower, pool


@pytest.fixture(scope="module")
def windower(backbone):
    return Windower(backbone.folder())


@pytest.mark.parametrize("seed", range(20))
def test_every_boundary_is_inside_a_window_and_pooling_finds_each_unit(windower, seed):
    rng = random.Random(seed)
    units = [[10 + i] * rng.choice([1, 7, 40, 200, UNIT_TOKENS]) for i in range(rng.randint(2, 60))]
    windows = windower.pack(units)
    assert max(len(window.ids) for window in windows) <= WINDOW_TOKENS
    assert {b for w in windows for b in range(w.units.start, w.units.stop - 1)} == set(
        range(len(units) - 1)
    )
    pooled = pool(windows, [window.ids[:, None].astype(np.float32) for window in windows])[:, :, 0]
    np.testing.assert_allclose(pooled, [[unit[0]] * 3 + [2] for unit in units], rtol=1e-5)


def test_special_tokens_in_a_text_are_text(windower):
    assert min(windower.tokens("<s> a </s> <mask> <pad> \ud800")) > 4


def test_a_long_unit_keeps_its_head_and_tail(windower):
    text = "garden " + "vote " * 20_000 + "clutch"
    (window,) = windower.windows([text])
    tokens = windower.tokens(text)
    assert list(window.ids[1:-1]) == tokens[:127] + tokens[-127:]


def test_a_long_text_gets_the_tokens_that_it_would_get_whole(windower, backbone):
    text = "".join(
        random.Random(0).choices(
            ["garden", "vote", "'s", ".", " ", " ", "  ", "\n", "é"], k=100_000
        )
    )
    whole = Tokenizer.from_file(str(backbone.folder() / "tokenizer.json")).encode(
        text, add_special_tokens=False
    )
    assert windower.tokens(text) == whole.ids
