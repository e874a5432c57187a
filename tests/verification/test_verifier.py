import random
import textwrap

import numpy as np
import pytest

from pan_eval.verification import auc, cllr
from styleseam import StyleseamError, assembly
from styleseam.model.loader import Model
from styleseam.stylometry.tokens import plain
from tests.synthetic import labelled_pairs, passage

PAIRS = labelled_pairs(60, seed=1)
A, B = PAIRS[0][:2]


def test_a_tiny_verifier_learns_and_gives_useful_ratios(verifier):
    ratios = [
        result.log10_likelihood_ratio
        for result in verifier.verify_many((a, b) for a, b, _ in PAIRS)
    ]
    same = [same for _, _, same in PAIRS]
    assert auc(same, ratios) > 0.95
    assert cllr(same, ratios) < 0.6


def test_swapping_the_sides_or_the_company_changes_nothing(verifier):
    swapped = verifier.verify_many((b, a) for a, b, _ in PAIRS)
    assert [verifier.verify(a, b).probability for a, b, _ in PAIRS] == [
        result.probability for result in swapped
    ]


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
    assert (result.probability, result.log10_likelihood_ratio, result.strength) == (
        0.5,
        0,
        "inconclusive",
    )


def test_a_word_or_two_is_inconclusive(verifier):
    assert verifier.verify("Yes.", "Yes.").strength == "inconclusive"
    assert "too few to judge" in verifier.verify(A, "Yes, indeed.").warnings[0]


def test_several_known_texts_add_up_in_any_order(verifier):
    known = [passage(7, random.Random(seed)) for seed in range(3)]
    result = verifier.verify(known, B)
    assert result.words[0] == 3 * 8 * 9
    assert result == verifier.verify([*reversed(known), known[0]], B)


def test_habits_are_rates_of_real_words(verifier):
    result = verifier.verify("upon upon upon very " * 10, "while while while very " * 10)
    assert {(h.name, h.first, h.second) for h in result.differing_habits} == {
        ("upon", 750, 0),
        ("while", 0, 750),
    }
    assert [(h.name, h.first, h.second) for h in result.shared_habits] == [("very", 250, 250)]


def test_another_language_is_inconclusive(verifier):
    german = "Der Hafen lag still im Morgenlicht, als er kam, und niemand wartete auf ihn. " * 30
    other = "Am Abend gingen wir durch den Garten, weil die Kinder noch nicht müde waren. " * 30
    result = verifier.verify(german, other)
    assert (result.log10_likelihood_ratio, result.strength) == (0, "inconclusive")
    assert "English" in result.warnings[0]
    assert (
        verifier.verify([A, german], B).log10_likelihood_ratio
        == verifier.verify(A, B).log10_likelihood_ratio
    )


def test_a_shared_passage_is_set_aside_whatever_its_marks(verifier):
    first, second, copied = (passage(writer, random.Random(writer), 20) for writer in (1, 2, 3))
    result = verifier.verify(f"{first} {copied}", f"{copied.swapcase().replace('.', ';')} {second}")
    assert result == verifier.verify(first, second)
    assert [[span.reason for span in spans] for spans in result.passed_over] == [
        ["shared text"]
    ] * 2


def reference(writers):
    return [
        (f"w{writer}", passage(writer, random.Random(writer), 14))
        for writer in range(7000, 7000 + writers)
    ]


def test_a_reference_is_used_and_counted_in_any_order(verifier):
    pairs, same = [pair[:2] for pair in PAIRS], [pair[2] for pair in PAIRS]
    results = list(verifier.verify_many(pairs, reference=reference(25)))
    assert auc(same, [result.log10_likelihood_ratio for result in results]) > 0.95
    assert (results[0].reference_writers, verifier.verify(A, B).reference_writers) == (25, 0)
    assert results[0].log10_likelihood_ratio != verifier.verify(A, B).log10_likelihood_ratio
    assert results[0] == verifier.verify(A, B, reference=reference(25)[::-1])


def test_a_references_own_text_is_not_encoded_again(tiny_verifier):
    model = assembly.comparator(Model.load(tiny_verifier, device="cpu"))
    referenced, text = model.with_reference(reference(12)), reference(12)[3][1]
    assert referenced.profile(text) is referenced.profile(text.replace(". ", ".\n"))
    np.testing.assert_array_equal(
        referenced.profile(text).embedding.total, model.profile(text).embedding.total
    )


def test_a_compared_text_is_left_out_of_the_reference(verifier):
    result = verifier.verify(
        A, B, reference=[*reference(12), ("Ann", A), ("Ann", passage(1000, random.Random(1)))]
    )
    assert result == verifier.verify(A, B, reference=reference(12))
    assert [warning.split(",")[0] for warning in result.warnings] == [
        "Ann is left out of the reference"
    ]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (reference(9), "needs 10 writers with 100 words of English each, and this has 9"),
        ([(name, text[:200]) for name, text in reference(30)], "this has 0"),
        (["a text with no author"], r"list of \(author, text\) pairs"),
        ("no-such-folder", "no-such-folder"),
    ],
    ids=["few", "short", "no authors", "missing"],
)
def test_a_bad_reference_is_refused(verifier, source, message):
    with pytest.raises(StyleseamError, match=message):
        verifier.verify(A, B, reference=source)
