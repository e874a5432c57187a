"""The options that the methods share, and the distances, against values worked by hand."""

import random

import numpy as np
import pytest

from styleseam import StyleseamError, compare
from styleseam.comparison import structure
from styleseam.comparison.features import parse_sizes
from tests.comparison.corpora import by_writers

# The percentages of "a" are 60, 50 and 40, and of "b" 20, 40 and 30. Both have a standard
# deviation of 10, so the z-scores are (1, -1), (0, 1) and (-1, 0).
BY_HAND = ["a a a a a a b b c d", "a b a b a b a b a e", "f b a a g b a a h b"]


@pytest.mark.parametrize(
    ("distance", "expected"),
    [
        ("burrows", [(1 + 2) / 2, (2 + 1) / 2, (1 + 1) / 2]),
        ("eder", [1 * 1.5 + 2 * 1, 2 * 1.5 + 1 * 1, 1 * 1.5 + 1 * 1]),  # weights 3/2 and 2/2
        ("cosine", [1 + 0.5**0.5, 1 + 0.5**0.5, 1]),
        ("minmax", [1 - 70 / 100, 1 - 60 / 90, 1 - 70 / 90]),
    ],
)
def test_each_distance_equals_its_value_by_hand(distance, expected):
    found = compare(BY_HAND, distance=distance, words=2).distances
    assert [found[0][1], found[0][2], found[1][2]] == pytest.approx(expected)


def test_character_ngrams_run_across_words_with_one_space():
    result = compare(["Ab, AB!", "ab\nba", "bab"], features="characters", ngram=2, words=3)
    assert result.frequent_words == ("ab", "b ", "ba")
    np.testing.assert_allclose(result.frequencies, [[50, 25, 0], [25, 25, 25], [50, 0, 50]])
    assert result.method.endswith("the 3 most frequent character 2-grams")


def test_word_ngrams():
    result = compare(["so it is so it", "it is so", "so it"], ngram=2, words=2)
    assert result.frequent_words == ("so it", "is so")
    np.testing.assert_allclose(result.frequencies, [[50, 25], [0, 50], [100, 0]])


def test_a_stop_word_takes_out_every_feature_that_touches_it_and_stays_in_the_total(tmp_path):
    path = tmp_path / "stop.txt"
    path.write_text("# names\r\nPip, don’t\r\n", encoding="utf-16")
    texts = ["so pip so it", "it don't so", "so it is"]
    result = compare(texts, stop_words=path)
    assert result.features.stop_words == ("don", "pip", "t")
    assert result.frequent_words == ("so", "it", "is")
    assert result.frequencies[0] == (50, 25, 0)
    assert compare(texts, stop_words=["PIP", "don't"]) == result
    assert set(compare(texts, ngram=2, stop_words=path).frequent_words) == {"so it", "it is"}
    pairs = compare(texts, features="characters", ngram=2, stop_words=path).frequent_words
    assert set(pairs) == {"so", "o ", " s", " i", "it", "t ", "is"}


@pytest.mark.parametrize(
    ("given", "sizes"),
    [
        ("300", (300,)),
        ("100-400", (100, 200, 300, 400)),
        ("100 - 350:100", (100, 200, 300, 350)),
        ("20-40", (20, 30, 40)),
        (range(30, 9, -10), (10, 20, 30)),
        (np.int64(7), (7,)),
    ],
)
def test_sizes(given, sizes):
    assert parse_sizes(given) == sizes


def test_a_range_gives_the_mean_distance_and_the_groups_that_most_steps_have():
    texts = by_writers()
    result = compare(texts, words="6-18:4")
    steps = [compare(texts, words=size) for size in (6, 10, 14, 18)]
    np.testing.assert_allclose(result.distances, np.mean([step.distances for step in steps], 0))
    assert steps[0].consensus == ()
    trees = [structure.members([(c.left, c.right) for c in step.clusters]) for step in steps]
    supports = {group: sum(group in tree for tree in trees) / 4 for tree in trees for group in tree}
    found = {sum(1 << text for text in clade.texts): clade.support for clade in result.consensus}
    assert found == {group: share for group, share in supports.items() if share > 0.5}
    assert found.keys() >= {0b111, 0b111000, 0b111000000} and len(found) < len(supports)


@pytest.mark.parametrize("distance", ["cosine", "style"])
def test_samples_are_consecutive_and_a_short_text_is_left_out(distance):
    texts = [*by_writers(2, 2, 50), ("w0", "Far too short.")]  # of 450 words each
    result = compare(texts, sample=200, distance=distance)
    assert [text.name for text in result.texts[:3]] == [
        "w0/text 1 #1",
        "w0/text 1 #2",
        "w0/text 2 #1",
    ]
    assert [text.words for text in result.texts] == [200] * 8
    assert result.left_out == ("w0/text 5: has 3 words, too few for a sample of 200",)
    assert (result.trust.accuracy, result.trust.samples, result.trust.works) == (1, 8, 4)


def test_a_samples_own_work_is_no_evidence_for_its_author():
    """Each work has words of its own, and its author's name means nothing."""
    rng = random.Random(0)
    works = [[a + b for b in "bcdfghjklm"] for a in "aeio"]
    works[2] = works[0][:5] + works[2][:5]
    works[3] = works[1][:5] + works[3][:5]
    texts = [" ".join(rng.choices(own, k=400)) for own in works]
    result = compare(zip("AABB", texts, strict=True), sample=100)
    assert (result.agreement, result.trust.accuracy) == (0, 0)
    assert result.texts[0].nearest.startswith("B/text 3 #")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"words": "many"}, "a range such as 100-1000"),
        ({"words": "500-100"}, "must rise"),
        ({"words": "2-999999999:1"}, "from 2 to 5,000"),
        ({"words": "2-500:1"}, "1 to 50 steps, and has 499"),
        ({"words": "100-300", "distance": "style"}, "counts no words"),
        ({"features": "letters"}, "one of words, characters"),
        ({"ngram": 0}, "from 1 to 10"),
        ({"ngram": 10, "sample": 10, "culling": 100}, "no word 10-gram occurs in 100%"),
        ({"stop_words": "the"}, "a list of words"),
        ({"stop_words": list("abcdefgh")}, "the stop list leaves no word"),
        ({"sample": 11}, "needs 3 samples, and has 0"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(StyleseamError, match=message):
        compare(BY_HAND, **options)
