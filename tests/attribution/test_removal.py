"""A removed author leaves no trace, in an index of any format."""

import random

import numpy as np
import pytest
from safetensors.numpy import load_file

from styleseam import AuthorIndex
from tests.attribution.indexes import as_format_2, assert_alike, contents
from tests.synthetic import passage

RNG = random.Random(0)
OTHERS = [
    (name, passage(900 + i % 2, RNG, 3))
    for i, name in enumerate(["Ann", "Cy", "Di"])
    for _ in range(4)
]
GONE = [("Bo", passage(905, RNG, 3, "voyage")) for _ in range(4)]
GONE_OTHERWISE = [("Bo", passage(906, RNG, 5, "hard")) for _ in range(6)]
LATER = [(name, passage(900, RNG, 3)) for name in ("Ann", "Ann", "Ed", "Ed")]
ASKED = [passage(900 + i % 2, RNG, 1) for i in range(4)]


@pytest.fixture(params=[2048, 5], ids=["low rank", "full rank"])
def either_rank(request, monkeypatch):
    monkeypatch.setattr("styleseam.attribution.scatter.MOST_ROWS", request.param)


def assert_same_answers(path, expected):
    for text in ASKED:
        assert_alike(AuthorIndex(path).attribute(text), AuthorIndex(expected).attribute(text))


@pytest.mark.usefixtures("either_rank")
@pytest.mark.parametrize("style_only", [False, True])
def test_the_file_holds_the_very_bytes_of_an_index_built_without_the_author(
    build, style_only, caplog
):
    texts = random.Random(1).sample(OTHERS + GONE, len(OTHERS + GONE))
    path = build(texts[:7], style_only=style_only)
    AuthorIndex(path).add(texts[7:])
    AuthorIndex(path).remove("Bo")
    assert contents(path) == contents(build(OTHERS, style_only=style_only))
    assert not caplog.text


def test_a_large_index_becomes_small_again(build, monkeypatch):
    monkeypatch.setattr("styleseam.attribution.scatter.MOST_ROWS", 10)
    path = build(OTHERS + GONE)
    assert "root" in load_file(path)
    AuthorIndex(path).remove("Bo")
    assert contents(path) == contents(build(OTHERS))


def test_a_released_index_without_ngrams_loses_nothing(build, caplog):
    path = as_format_2(build(OTHERS + GONE, style_only=True))
    AuthorIndex(path).remove("Bo")
    assert_same_answers(path, build(OTHERS, style_only=True))
    assert not caplog.text


@pytest.mark.usefixtures("either_rank")
@pytest.mark.parametrize("pooled", [0, 1])
def test_an_author_who_joined_a_released_index_later_leaves_it_as_it_would_be(
    build, pooled, caplog
):
    path = as_format_2(build(OTHERS + GONE[:pooled]))
    AuthorIndex(path).add(GONE + LATER)
    AuthorIndex(path).remove("Bo")
    expected = build(OTHERS + LATER)
    assert_same_answers(path, expected)
    assert not caplog.text
    found = load_file(path)
    wanted = load_file(expected)
    assert found["rows"] == wanted["rows"]
    if "root" in wanted:
        assert found["root"] == pytest.approx(wanted["root"], abs=1e-5)
    else:
        assert found["factor"].shape == wanted["factor"].shape
        assert (
            np.abs(
                found["factor"].T @ found["factor"] - wanted["factor"].T @ wanted["factor"]
            ).max()
            < 1e-6
        )


def test_only_the_first_removal_costs_the_others_anything(build, caplog):
    path = as_format_2(build(OTHERS + GONE))
    AuthorIndex(path).add(LATER)
    AuthorIndex(path).remove("Bo")
    assert load_file(path)["rows"] == 3  # those of the later texts, which have records
    caplog.clear()
    AuthorIndex(path).remove("Di")
    assert load_file(path)["rows"] == 3
    assert not caplog.text
