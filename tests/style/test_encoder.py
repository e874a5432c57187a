"""On the shipped encoder, which needs no backbone."""

import random
from pathlib import Path

import numpy as np
import pytest
import torch

from styleseam.model.loader import Model
from styleseam.style.encoder import StyleEncoder
from styleseam.style.model import StyleModel
from styleseam.style.tokens import token_spans, tokens
from train.style.crops import CropBatch
from train.style.network import StyleNetwork

TEXT = (Path(__file__).parents[2] / "examples" / "allotment.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def encoder():
    return StyleModel.read(Model.load().part("style")).encoder


def test_it_sees_small_words_and_marks_but_not_the_subject(encoder):
    def vector(text):
        return encoder.embed([text]).vector

    plain = vector("The brindling was quarfed by Maudric, as usual.")
    np.testing.assert_array_equal(vector("The volcaning was stromed by Oswadic, as usual."), plain)
    for other in (
        "A brindling was quarfed by Maudric, as usual.",
        "The brindling was quarfed by Maudric; as usual.",
    ):
        assert np.linalg.norm(vector(other) - plain) > 0.1


@pytest.mark.parametrize(
    ("typeset", "typed"),
    [
        ("“It’s so” — she said…", '"It\'s so"--she said...'),
        ("as shown (Smith et al., 2004: 12) here [3, 4].", "as shown here."),
        ("a *very*  long\r\nline", "a very long line"),
        ("cafe\u0301 \ufb01ne co\u00adop", "café fine coop"),
        ("Mr. Brown", "Mr Brown"),
    ],
)
def test_what_a_word_processor_or_a_house_style_decides_is_neutral(typeset, typed):
    assert tokens(typeset) == tokens(typed)


def test_tokens_know_where_they_are():
    assert [(token, "I said – no."[a:b]) for token, a, b in token_spans("I said – no.")][2:4] == [
        ("--", "–"),
        ("no", "no"),
    ]


@pytest.mark.parametrize("seed", range(5))
def test_spans_add_up_and_a_score_splits_into_a_share_for_each_token(encoder, seed):
    masked = encoder.mask(TEXT)
    edges = sorted([0, len(masked), *random.Random(seed).choices(range(len(masked)), k=8)])
    totals = encoder.totals(masked, edges)
    direction = np.random.default_rng(seed).normal(size=encoder.size)
    np.testing.assert_allclose(totals.sum(0), encoder.embed([TEXT]).total, atol=0.05)
    shares = np.cumsum([0, *encoder.along(masked, direction[None])[:, 0]])
    np.testing.assert_allclose(np.diff(shares[edges]), totals @ direction, rtol=1e-3, atol=0.5)


def test_several_texts_make_one_embedding_that_knows_how_they_differ(encoder):
    parts = TEXT[:1200], TEXT[1200:]
    a, b = (encoder.embed([part]) for part in parts)
    both = encoder.embed(parts)
    gap = a.vector - b.vector
    assert (both.tokens, both.texts, a.between) == (
        a.tokens + b.tokens,
        2,
        pytest.approx(0, abs=1e-6),
    )
    assert both.between == pytest.approx(gap @ gap / (1 / a.tokens + 1 / b.tokens))
    assert both.scatter == pytest.approx(a.scatter + b.scatter + both.between, rel=1e-4)


def test_numpy_runs_the_network_that_torch_trains(encoder):
    torch.manual_seed(0)
    network = StyleNetwork(encoder.masks)
    masked = encoder.mask(TEXT)
    network.places.data.normal_()
    shapes = np.lib.stride_tricks.sliding_window_view(masked.shapes, 3)
    pooled = network.pooled(CropBatch(shapes, masked.places, np.array([len(masked)]), np.zeros(1)))
    arrays = (
        getattr(network, name).detach().numpy()[None]
        for name in ("attributes", "convolution", "places", "projection")
    )
    copy = StyleEncoder(encoder.masks, *arrays, np.zeros(network.projection.shape[1]))
    np.testing.assert_allclose(
        copy.embed([TEXT]).vector, (pooled @ network.projection)[0].detach(), atol=1e-4
    )


def test_the_networks_own_backward_pass_is_the_gradient(encoder):
    torch.manual_seed(0)
    network = StyleNetwork(encoder.masks).double()
    masked = encoder.mask(TEXT[:300])
    shapes = np.lib.stride_tricks.sliding_window_view(masked.shapes, 3)
    batch = CropBatch(shapes, masked.places, np.array([20, len(masked) - 20]), np.zeros(2))
    step = 1e-7
    before = network.pooled(batch).square().sum()
    before.backward()
    direction = torch.randn_like(network.attributes)
    network.attributes.data += step * direction
    slope = (network.pooled(batch).square().sum() - before).item() / step
    assert (network.attributes.grad * direction).sum().item() == pytest.approx(slope, rel=1e-3)
