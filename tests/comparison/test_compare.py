import itertools

import faststylometry
import numpy as np
import pytest
from scipy.cluster.hierarchy import is_valid_linkage
from scipy.spatial.distance import pdist, squareform

from styleseam import StyleseamError, compare
from styleseam.comparison import structure
from styleseam.comparison.words import Vocabulary, split
from styleseam.report.comparison import FIRM
from tests.comparison.corpora import by_writers, from_one_urn

VOCABULARY = ["".join(letters) for letters in itertools.product("bdgk", "aeiou", "lnpt")]
HINDI = ["का", "की", "के", "को", "में", "मैं", "है", "हैं", "नहीं", "किताब"]


@pytest.mark.parametrize("words", [10, 50, 80])
def test_burrows_delta_is_faststylometrys(words):
    """That library pools an author's texts, so each text is its own author.

    It splits and picks the words itself.
    """
    texts = [
        from_one_urn(1, 900 + 400 * seed, VOCABULARY, seed)[0].capitalize() + "."
        for seed in range(7)
    ]
    theirs = faststylometry.Corpus()
    again = faststylometry.Corpus()
    for each in (theirs, again):
        for number, text in enumerate(texts):
            each.add_book(str(number), "book", text)
        each.tokenise(faststylometry.tokenise_remove_pronouns_en)
    expected = faststylometry.calculate_burrows_delta(theirs, again, vocab_size=words).to_numpy()
    result = compare(texts, distance="burrows", words=words)
    assert set(result.frequent_words) == set(theirs.top_tokens)
    np.testing.assert_allclose(result.distances, expected, rtol=0, atol=1e-6)


def test_cosine_delta_is_the_cosine_of_the_z_scores():
    result = compare(from_one_urn(6, 600, VOCABULARY), words=30)
    table = np.array(result.frequencies)
    np.testing.assert_allclose(
        result.distances, squareform(pdist((table - table.mean(0)) / table.std(0), "cosine"))
    )


def test_frequencies_and_culling():
    texts = ["The cat, the cat, the dog.", "the dog and a bird", "A bird; THE end"]
    result = compare(texts, words=3)
    assert result.frequent_words == ("the", "a", "bird")  # ties go by the alphabet
    np.testing.assert_allclose(result.frequencies, [[50, 0, 0], [20, 20, 20], [25, 25, 25]])
    culled = compare(texts, culling=60)
    assert culled.frequent_words == ("the", "a", "bird", "dog")
    assert "only 4 words are left after culling, not 300" in culled.warnings


@pytest.mark.parametrize("distance", ["cosine", "burrows", "style"])
def test_writers_form_firm_clusters_whatever_the_threads(distance):
    result = compare(by_writers(), distance=distance, threads=1)
    assert result == compare(by_writers(), distance=distance, threads=3)
    assert (result.agreement, result.chance) == (1, 0.25)
    assert is_valid_linkage(
        np.array([[c.left, c.right, c.height, c.size] for c in result.clusters])
    )
    bits = structure.members([(each.left, each.right) for each in result.clusters])
    supports = dict(zip(bits, (each.support for each in result.clusters), strict=True))
    assert min(supports[0b111 << 3 * writer] for writer in range(3)) >= FIRM
    first = result.clusters[0]
    assert first.height == pytest.approx(result.distances[first.left][first.right])


@pytest.mark.parametrize("distance", ["cosine", "burrows", "style"])
def test_clusters_that_are_chance_have_little_support(distance):
    texts = from_one_urn(20, 500, ["the", "of", "and", *VOCABULARY])
    assert (
        np.mean([each.support for each in compare(texts, distance=distance).clusters[:-1]]) < 0.45
    )


def test_the_map_recovers_points_in_a_plane():
    points = np.random.default_rng(0).normal(size=(8, 2))
    places, shares = structure.places(squareform(pdist(points, "sqeuclidean")))
    np.testing.assert_allclose(pdist(places), pdist(points))
    assert shares[0] > shares[1] == pytest.approx(1 - shares[0])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("मैं किताब नहीं पढ़ता। हैं", ["मैं", "किताब", "नहीं", "पढ़ता", "हैं"]),
        ("Cafe\u0301, CAFÉ; ca\u00adfé", ["café"] * 3),
        ("ΟΔΟΣ οδος", ["οδος"] * 2),
        ("İki iki", ["iki"] * 2),
        ("می\u200cروم", ["می\u200cروم"]),
        ("l’homme don't well-known 1787 _so_", ["l", "homme", "don", "t", "well", "known", "so"]),
    ],
)
def test_words(text, words):
    assert split(text) == words
    vocabulary = Vocabulary()
    assert list(vocabulary.spelt(vocabulary.of_text(text))) == words


def test_delta_is_for_any_language_and_the_encoder_for_english():
    texts = [("a", text) for text in from_one_urn(2, 600, HINDI)] + [
        ("b", t) for t in from_one_urn(2, 600, HINDI[::-1])
    ]
    result = compare(texts, words=10)
    assert (set(result.frequent_words), result.agreement, result.warnings) == (set(HINDI), 1, ())
    with pytest.raises(StyleseamError, match="for English only"):
        compare(texts, distance="style")
    mixed = compare([*by_writers(), texts[0]], distance="style")
    assert mixed.left_out[0].endswith("a language other than English")
    assert len(mixed.texts) == len(by_writers())


def test_a_language_without_spaces_is_warned_of_until_it_is_segmented():
    texts = from_one_urn(3, 600, ["我们", "的", "是", "不", "在", "没有"])
    assert compare(texts, words=6).warnings == ()
    unspaced = [
        "。".join(text.replace(" ", "")[at : at + 12] for at in range(0, 600, 12)) for text in texts
    ]
    assert "no spaces between its words" in compare(unspaced).warnings[0]


@pytest.mark.parametrize("distance", ["cosine", "burrows", "style"])
def test_copies_and_tiny_texts_give_numbers_and_warnings(distance):
    result = compare(["So it is.", "So it is.", "It.", "It was not so, was it?"], distance=distance)
    assert np.isfinite(result.distances).all()
    assert (result.texts[0].nearest, result.texts[0].distance, result.agreement) == (
        "text 2",
        0,
        None,
    )
    assert result.warnings[0].startswith(
        "text 1, text 2, text 3 and 1 more: each has under 500 words"
    )
    assert result.warnings[1].startswith("text 1, text 2: each is at no distance")


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (["a b", "b c"], {}, "needs 3 readable texts, and has 2"),
        (["a b c"] * 3, {}, "do not differ"),
        (["a", "b", "c"], {"culling": 100}, "no word occurs in 100%"),
        ([], {"distance": "manhattan"}, "one of cosine, burrows, eder, minmax, style"),
        ([], {"words": 1}, "from 2 to 5,000"),
        ([], {"culling": float("nan")}, "percentage"),
        ([], {"model": "x"}, "Delta needs none"),
        ([("a", "b", "c")], {}, "item 1"),
        (5, {}, "give the path"),
        ("no such corpus", {}, "no such file or folder"),
    ],
)
def test_refusals(source, options, message):
    with pytest.raises(StyleseamError, match=message):
        compare(source, **options)


def test_a_novel_is_counted_whole_and_a_treatise_without_its_quotations():
    cited = ' As Hume writes, "reason is the slave of the passions" (Hume 1739).\n\n'
    story = 'She turned and smiled at him. "Are you coming?" she asked. He looked away.\n\n'
    essay = "These rules are such that people can also have more, because that is fair.\n\n"
    texts = [story * 1400 + cited, essay * 1400 + cited.replace("reason", "thought"), cited + essay]
    assert [bool(text.passed_over) for text in compare(texts).texts] == [False, True, True]
