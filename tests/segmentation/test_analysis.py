import itertools
import random
import re

import numpy as np
import pytest

from pan_eval.verification import auc
from styleseam import AuthorIndex, StyleseamError
from styleseam.segmentation import naming
from styleseam.segmentation.earlier import is_presumed
from tests.synthetic import mixed_text, passage

ODD = [
    "",
    " ",
    "\n",
    "\n\n",
    "\r\n",
    "# ",
    "```",
    "<s>",
    "\u2028",
    "\ud800",
    "😀 é 字. ",
    "| a | b |",
    "- ",
    "1. ",
    "\t",
    '"',
]
MODES = pytest.mark.parametrize("fast", [False, True])


def written(*writers, seed=0):
    rng = random.Random(seed)
    return "\n\n".join(passage(writer, rng, 5) for writer in writers)


def authors(result):
    return [segment.author for segment in result.segments]


@MODES
def test_a_guest_is_found_and_located_and_one_writer_is_left_alone(full, fast):
    texts = [
        written(w, w, w, guest, w, w, seed=w) for w in range(900, 920) for guest in (w, w + 50)
    ]
    results = list(full.analyze_many(texts, fast=fast))
    assert auc([False, True] * 20, [result.log10_likelihood_ratio for result in results]) > 0.95
    assert sum(result.verdict == "found" for result in results[::2]) <= 4
    firsts = [
        (r.text[r.passages[0].start : r.passages[0].end], r.text.split("\n\n")[3])
        for r in results[1::2]
    ]
    assert sum(found == guest for found, guest in firsts) >= 15


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        ((901, 901, 902, 902, 901, 901), "ABA"),
        ((901, 901, 901, 902, 902, 902), "AB"),
        ((901, 901, 902, 901, 901, 904, 901, 901), "ABACA"),
        ((901, 901, 902, 901, 901, 902, 901, 901), "ABABA"),
    ],
)
def test_guests_and_co_authors_are_told_apart(full, order, expected):
    result = full.analyze(written(*order), unit="paragraph")
    assert "".join(authors(result)) == expected
    assert (
        result.authors_range[0] <= result.authors == len(set(expected)) <= result.authors_range[1]
    )
    assert all(boundary.habits for boundary in result.boundaries if boundary.change)


@pytest.mark.parametrize("seed", range(20))
def test_any_text_rejoins_and_the_words_agree_with_the_numbers(full, seed):
    rng = random.Random(seed)
    parts = rng.choices(ODD, k=rng.randint(0, 20)) + [
        passage(rng.randint(1, 3), rng, 4) + " " for _ in range(seed % 5)
    ]
    text, options = (
        "".join(rng.sample(parts, len(parts))),
        {"prior": rng.random(), "sensitivity": rng.random()},
    )
    result = full.analyze(
        text, unit=rng.choice(["sentence", "paragraph"]), fast=seed % 3 == 0, **options
    )
    assert "".join(text[segment.start : segment.end] for segment in result.segments) == text
    assert [b.offset for b in result.boundaries if b.change] == [
        segment.start for segment in result.segments[1:]
    ]
    assert all(a.author != b.author for a, b in itertools.pairwise(result.segments))
    assert all(0 <= boundary.probability <= 1 for boundary in result.boundaries)
    assert (
        (result.verdict == "found")
        == (result.authors > 1)
        == any(each.found for each in result.passages)
    )
    assert (result.verdict == "not judged") == (result.probability is None)
    for each in result.passages:
        weights = [reason.weight for reason in each.reasons]
        assert sum(weights) == pytest.approx(each.log10_likelihood_ratio)
    if result.verdict in ("found", "none found"):
        assert (
            (result.verdict == "found")
            == (result.probability > 0.5)
            == (result.log10_likelihood_ratio > 0)
        )


def test_passages_are_ranked_and_listed_even_when_none_is_found(full):
    result = full.analyze(written(*[901] * 6))
    ratios = [each.log10_likelihood_ratio for each in result.passages]
    assert (result.verdict, result.authors_range, len(ratios)) == ("none found", (1, 1), 3)
    assert ratios == sorted(ratios, reverse=True)
    assert ratios[0] == result.log10_likelihood_ratio


def test_the_prior_moves_the_probability_and_not_the_ratio(full):
    even, sceptical = (full.analyze(mixed_text(), prior=prior) for prior in (0.5, 1e-4))
    odds = 10**even.log10_likelihood_ratio / 9999
    assert sceptical.log10_likelihood_ratio == even.log10_likelihood_ratio
    assert sceptical.probability == pytest.approx(odds / (1 + odds))
    assert (even.verdict, sceptical.verdict) == ("found", "inconclusive")
    with pytest.raises(StyleseamError, match="prior must lie between 0 and 1"):
        full.analyze("A text.", prior=1)


@pytest.mark.parametrize("marks", ['""', "“”", "‘’", "«»"])
def test_a_quotation_is_no_author(full, marks):
    before, quoted, after = (
        written(901, 901),
        passage(902, random.Random(0), 8),
        written(901, 901, seed=1),
    )
    assert full.analyze(f"{before} {quoted} {after}").verdict == "found"
    result = full.analyze(f"{before} {marks[0]}{quoted}{marks[1]} {after}")
    assert result.authors == 1
    assert [(result.text[p.start : p.end], p.reason) for p in result.passed_over] == [
        (f"{marks[0]}{quoted}{marks[1]}", "quotation")
    ]


def test_reasons_mark_what_they_name(full):
    result = full.analyze(mixed_text(), fast=True)
    first = result.passages[0]
    named = [reason for reason in first.reasons if reason.description.startswith("More use of “")]
    assert named
    for reason in named:
        assert reason.weight > 0
        assert {result.text[a:b].lower() for a, b in reason.marks} == {
            reason.description.split("“")[1].split("”")[0]
        }
        assert all(first.start <= a < b <= first.end for a, b in reason.marks)
        word = re.search("“(.*)”", reason.description)[1]
        here = len(re.findall(rf"(?i)\b{word}\b", result.text[first.start : first.end]))
        elsewhere = len(re.findall(rf"(?i)\b{word}\b", result.text)) - here
        counts = f": {here} in these {first.words} words, {elsewhere or 'none'} in the other "
        assert counts in reason.description


@MODES
def test_short_and_foreign_texts_get_no_verdict(full, fast):
    for text, cause in (("", "is empty"), ("Far too short. Really.", "too short")):
        short = full.analyze(text, fast=fast)
        assert (short.verdict, len(short.segments), short.probability, short.authors_range) == (
            "not judged",
            1,
            None,
            None,
        )
        assert cause in short.warnings[-1]
    foreign = full.analyze("Der Hafen lag still im Morgenlicht, als er kam. " * 8, fast=fast)
    assert foreign.verdict == "not judged"
    assert "English" in foreign.warnings[0]
    assert not full.analyze(mixed_text(), fast=fast).warnings


def test_earlier_work_answers_for_the_whole_and_names_its_segments(full):
    known = [passage(901, random.Random(seed), 20) for seed in (11, 12)]
    own, other = (full.analyze(written(*[writer] * 4), known=known) for writer in (901, 902))
    assert own.known.log10_likelihood_ratio > 0.5 > -0.5 > other.known.log10_likelihood_ratio
    assert (authors(own), authors(other), own.warnings) == (["known"], ["A"], ())
    guest = passage(902, random.Random(11), 40)
    assert authors(full.analyze(mixed_text(), unit="paragraph", known=guest)) == ["A", "known", "A"]


def test_each_portion_is_set_against_the_earlier_work(full):
    known = [passage(901, random.Random(seed), 20) for seed in (11, 12)]
    result = full.analyze(written(*[901] * 12, *[902] * 12), known=known, fast=True)
    is_like = [portion.log10_likelihood_ratio > 0 for portion in result.portions]
    assert [like for like, _ in itertools.groupby(is_like)] == [True, False]
    joined = " ".join(result.text[portion.start : portion.end] for portion in result.portions)
    assert joined.split() == result.text.split()
    assert full.analyze(written(901, 901), known=known, fast=True).portions == ()


@pytest.mark.parametrize("words", [40, 500, 50_000])
def test_nobody_is_called_known_against_the_finding(words):
    assert is_presumed(0, words)
    assert not is_presumed(-np.log10(2), words)


def test_short_earlier_work_gets_a_warning_and_what_it_shares_is_set_aside(full):
    shared = mixed_text().split("\n\n")[0]
    result = full.analyze(mixed_text(), known=f"{shared}\n\n{passage(901, random.Random(11), 10)}")
    assert "under 300 say little" in result.warnings[0]
    assert [(result.text[p.start : p.end], p.reason) for p in result.passed_over] == [
        (shared, "shared text")
    ]


def test_a_reference_is_counted_and_loses_the_documents_own_writer(full):
    others = [(f"w{writer}", passage(writer, random.Random(writer), 14)) for writer in range(12)]
    result = full.analyze(mixed_text(), reference=[*others, ("Ann", mixed_text())])
    assert (result.verdict, result.reference_writers) == ("found", 12)
    assert "Ann is left out" in result.warnings[0]
    assert result.log10_likelihood_ratio != full.analyze(mixed_text()).log10_likelihood_ratio


def test_an_index_names_the_authors_and_follows_them_along_the_text(full, tiny_features, tmp_path):
    index, rng = AuthorIndex(tmp_path / "index", model=tiny_features), random.Random(5)
    names = {901: "Ann", 902: "Bo", **{writer: f"w{writer}" for writer in range(910, 920)}}
    index.add(
        (name, passage(writer, rng, 12, "kitchen"))
        for writer, name in names.items()
        for _ in range(4)
    )
    assert authors(full.analyze(mixed_text(), unit="paragraph", index=index)) == [
        "Ann",
        "Bo",
        "Ann",
    ]
    result = full.analyze(written(*[901] * 10, *[902] * 10), index=index)
    along = [window.attribution.candidates[0].author for window in result.rolling]
    assert [name for name, _ in itertools.groupby(along)] == ["Ann", "Bo"]
    assert (
        "".join(result.text[window.start : window.end] for window in result.rolling) == result.text
    )


def test_a_long_text_that_is_half_anothers_gets_no_name(tiny_features, full, tmp_path):
    index = AuthorIndex(tmp_path / "index", model=tiny_features)
    rng = random.Random(5)
    index.add((f"w{n}", passage(n, rng, 55)) for n in range(901, 909) for _ in range(4))
    first, second, third = (passage(writer, rng, 170) for writer in (901, 901, 902))
    assert naming.names([f"{first} {second}"], index) == ["w901"]
    assert naming.names([f"{first} {second} {third}"], index) == ["A"]
    warnings = full.analyze(f"{first} {third}", index=index, fast=True).warnings
    assert naming.ABOUT_LONG_TEXTS in warnings


def test_a_document_alone_gets_the_same_answer_as_in_a_crowd(full):
    crowd = [mixed_text(1), "", written(*range(40)), "Short.", mixed_text(2)]
    assert list(full.analyze_many(crowd)) == [full.analyze(text) for text in crowd]


def test_a_guest_in_a_long_document_is_found(full):
    paragraphs = written(*[901] * 150, 902, 902, *[901] * 200).split("\n\n")
    first = full.analyze("\n\n".join(paragraphs), fast=True).passages[0]
    expected = np.cumsum([len(paragraph) + 2 for paragraph in paragraphs])[[149, 151]] - [0, 2]
    assert [first.start, first.end] == expected.tolist()
