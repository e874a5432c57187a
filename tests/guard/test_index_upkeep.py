"""A released index, which holds only sums, can still be grown, questioned and cut down."""

import itertools
import json
import random
import shutil
from dataclasses import replace
from unittest import mock

import numpy as np
import pytest
from click.testing import CliRunner
from safetensors import safe_open
from safetensors.numpy import load_file

from styleseam import AuthorIndex, StyleseamError, own_words
from styleseam.cli import main
from tests.attribution.indexes import as_format_2, contents
from tests.attribution.test_copies import CHANGES, REAL
from tests.attribution.test_index import TEXTS, chances
from tests.attribution.test_own_words import GERMAN, KNOWN, QUOTATION
from tests.attribution.test_removal import (
    GONE,
    GONE_OTHERWISE,
    LATER,
    OTHERS,
    assert_same_answers,
    either_rank,  # noqa: F401
)
from tests.guard.probes import STORED
from tests.synthetic import passage


@pytest.fixture(params=[1, 2], ids=["format 1", "format 2"])
def released(request, tmp_path):
    """Returns a function that builds an index which holds only sums."""
    numbers = itertools.count()

    def build(texts):
        path = tmp_path / f"{next(numbers)}.index"
        features = STORED.with_name(f"format-{request.param}") / "features"
        AuthorIndex(path, model=features).add(texts)
        return path if request.param == 1 else as_format_2(path)

    return build


@pytest.mark.usefixtures("either_rank")
def test_a_released_index_keeps_nothing_that_depends_on_the_authors_texts(released):
    paths = [released(OTHERS + GONE), released(OTHERS + GONE_OTHERWISE)]
    for path in paths:
        result = CliRunner().invoke(main, ["authors", "remove", str(path), "Bo"])
        assert result.exit_code == 0
        assert "that pooled part was erased" in result.stderr
        assert "enrol their texts in a new index" in result.stderr
    assert contents(paths[0]) == contents(paths[1])
    assert np.array_equal(load_file(paths[0])["means"], load_file(released(OTHERS))["means"])
    index = AuthorIndex(paths[0])
    assert index.attribute(passage(901, random.Random(2))).candidates[0].author == "Cy"
    assert index.add(OTHERS + LATER) == len(LATER)


@pytest.mark.usefixtures("either_rank")
def test_a_released_index_loses_nothing_with_an_author_of_one_text(released, caplog):
    path = released(OTHERS + GONE[:1])
    AuthorIndex(path).remove("Bo")
    assert_same_answers(path, released(OTHERS))
    assert not caplog.text


def test_a_released_index_loses_nothing_if_the_scatter_was_the_authors_alone(released, caplog):
    path = released(OTHERS[::4] + GONE)
    AuthorIndex(path).remove("Bo")
    assert_same_answers(path, released(OTHERS[::4]))
    assert not len(load_file(path)["factor"])
    assert not caplog.text


@pytest.mark.parametrize(
    "name", ["format-1/authors.index", "format-2/factor.index", "format-2/root.index"]
)
def test_a_stored_index_is_left_without_a_scatter(name, tmp_path):
    path = shutil.copy(STORED.parent / name, tmp_path)
    gone, *others = AuthorIndex(path).authors()
    AuthorIndex(path).remove(gone)
    assert list(AuthorIndex(path).authors()) == others
    assert not len(load_file(path)["factor"])
    AuthorIndex(path).remove(*others)
    assert AuthorIndex(path).add(OTHERS) == len(OTHERS)


def test_a_released_index_knows_a_repeat_that_it_enrolled_with_its_quotations(released):
    texts = [(name, f"{text}\n\n{QUOTATION}\n\n{GERMAN}") for name, text in KNOWN]
    choose = own_words.choose

    def every_word(document):
        pieces = tuple((start, end, None) for start, end in document.blocks)
        return replace(choose(document), pieces=pieces)

    with mock.patch.object(own_words, "choose", every_word):
        path = released(texts)
    assert AuthorIndex(path).add(texts) == 0
    assert "is itself enrolled" in AuthorIndex(path).attribute(texts[0][1]).not_judged


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("known", [REAL, REAL[::2]], ids=["two texts each", "one text each"])
def test_a_released_index_gives_no_evidence_for_a_copy(released, known, change):
    path = released(known)
    answer = AuthorIndex(path).attribute(CHANGES[change](REAL[2][1]))
    assert "is itself enrolled, under formal, or a near copy is" in answer.not_judged
    assert [candidate.probability for candidate in answer.candidates] == [0.5, 0.5]
    assert answer.none_of_them
    assert answer.left_out == ("formal",)


def test_format_1_has_no_style_and_stays_format_1(tmp_path):
    old = shutil.copy(STORED / "authors.index", tmp_path / "old")
    with pytest.raises(StyleseamError, match="old: is from the first release"):
        AuthorIndex(old, style_only=True).attribute("Some words.")
    with pytest.raises(StyleseamError, match="features: is from the first release"):
        AuthorIndex(tmp_path / "new", model=STORED / "features", style_only=True).add(OTHERS)
    for path in (old, tmp_path / "new"):
        assert AuthorIndex(path, model=STORED / "features").add(OTHERS) == len(OTHERS)
        assert safe_open(path, "numpy").metadata()["format_version"] == "1"


def test_format_1_features_cannot_check_authors(tmp_path):
    source = tmp_path / "texts.jsonl"
    source.write_text("\n".join(json.dumps({"author": a, "text": t}) for a, t in OTHERS))
    arguments = ["authors", "check", str(source), "--model", str(STORED / "features")]
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == 1
    assert "is from the first release" in result.stderr


@pytest.mark.parametrize("most_rows", [2048, 7], ids=["low rank", "full rank"])
def test_format_1_gives_the_same_answers_in_any_order_or_grouping(tmp_path, most_rows):
    whole = AuthorIndex(tmp_path / "whole", model=STORED / "features")
    whole.add(TEXTS)
    shuffled = random.Random(0).sample(TEXTS + TEXTS[:9], len(TEXTS) + 9)
    index = AuthorIndex(tmp_path / "parts", model=STORED / "features")
    with mock.patch("styleseam.attribution.scatter.MOST_ROWS", most_rows):
        added = [index.add(shuffled[start : start + 11]) for start in range(0, len(shuffled), 11)]
    assert sum(added) == len(TEXTS)
    assert np.log(chances(index)) == pytest.approx(np.log(chances(whole)), abs=1e-2)
