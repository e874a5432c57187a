import random

import numpy as np
import pytest

from styleseam import StyleseamError, rolling
from styleseam.comparison import trust
from styleseam.report.rolling import for_terminal
from tests.comparison.corpora import prose, shelf

KNOWN = shelf(["Ann", "Bo", "Cy"])
FIRST = prose("Ann", 900, "new") + ".\r\n\r\n"
SPLICE = FIRST + prose("Bo", 950, "new") + "."


@pytest.mark.parametrize(
    "options",
    [{}, {"words": "50-150", "distance": "burrows"}, {"distance": "eder"}, {"distance": "minmax"}],
)
def test_a_splice_is_followed(options):
    result = rolling(SPLICE, KNOWN, window=400, step=100, **options)
    assert [window.first_word for window in result.windows] == [*range(0, 1500, 100), 1450]
    for window in result.windows:
        assert len(SPLICE[window.start : window.end].split()) == 400
        ranked = sorted(window.distances, key=window.distances.get)
        assert [window.author, window.runner_up] == ranked[:2]
        assert window.margin == window.distances[ranked[1]] - window.distances[ranked[0]]
    ann, bo = result.stretches
    assert (ann.author, bo.author, ann.start, bo.end) == ("Ann", "Bo", 0, len(SPLICE))
    assert ann.end == bo.start and abs(ann.words - 900) <= 150
    assert SPLICE[bo.start :].split()[0] == bo.opening.split()[0]
    assert (result.trust.accuracy, result.trust.works, result.trust.chance) == pytest.approx(
        (1, 9, 1 / 3)
    )


def test_the_distances_equal_values_by_hand():
    """The candidates have 90% and 10% of "a", the windows 70% and 30%, and "b" is the rest.

    The variance is 40² between the candidates. Within one it is a Poisson count's: 5, or 500 in %².
    """
    spread = (40**2 + 500) ** 0.5
    known = {"Ann": "a a a a b a a a a a", "Bo": "b b b b a b b b b b"}
    text = "a b a a b a a b a a " + "b a b b a b b a b b"
    result = rolling(text, known, window=10, step=10, words=2, distance="burrows")
    assert [window.distances for window in result.windows] == [
        pytest.approx({"Ann": 20 / spread, "Bo": 60 / spread}),
        pytest.approx({"Ann": 60 / spread, "Bo": 20 / spread}),
    ]
    assert (result.trust, result.clear_margin) == (None, None)
    assert "Trust: not tested" in for_terminal(result)


@pytest.mark.parametrize("options", [{}, {"features": "words", "ngram": 2, "stop_words": ["bal"]}])
def test_a_window_is_judged_as_its_words_alone_would_be(options):
    for window in rolling(SPLICE, KNOWN, window=300, step=290, **options).windows[1::3]:
        (alone,) = rolling(SPLICE[window.start : window.end], KNOWN, window=300, **options).windows
        assert alone.distances == pytest.approx(window.distances)


def test_much_text_gives_no_head_start():
    known = {"Ann": shelf(["Ann"], 30, own=0.08)["Ann"], **shelf(["Bo"], 2, own=0.08)}
    for author in known:
        result = rolling(prose(author, 3000, "new", own=0.08), known, window=600)
        assert result.shares[author] > 0.8


def test_the_chapters_of_a_work_are_left_out_together(tmp_path):
    """Every work has habits of its own, and its author has none."""
    for author in ("Ann", "Bo", "Cy", "Di"):
        for work in range(3):
            for chapter in range(3):
                path = tmp_path / author / f"novel{work}" / f"{chapter}.txt"
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(prose(f"{author}{work}", 500, chapter, own=0.3))
    result = rolling(SPLICE, tmp_path, window=250)
    assert result.trust.works == 12 and result.trust.low < result.trust.chance
    assert not any(window.clear for window in result.windows)
    assert "do not rely on this result" in " ".join(for_terminal(result).split())
    as_separate_works = [(path.parts[-3], path) for path in tmp_path.glob("*/*/*")]
    assert rolling(SPLICE, as_separate_works, window=250).trust.accuracy > 0.9


def test_a_window_that_straddles_two_hands_is_not_clear():
    result = rolling(SPLICE, shelf(["Ann", "Bo", "Cy"], words=2000), window=400, step=100)
    clear = {window.first_word: window.clear for window in result.windows}
    assert not clear[700] and sum(clear.values()) >= 6
    assert " windows. Clear: " in for_terminal(result).splitlines()[0]


def test_ngrams_that_follow_the_subject_are_not_clear():
    """The text has Ann's common words, and many rare long words that only Bo's subject has."""
    rng = random.Random(0)
    subject = ["".join(rng.choices("cfhjqvwxyz", k=12)) for _ in range(40)]

    def with_subject(text):
        words = text.split()
        for place in range(0, len(words), 6):  # each with a new ending, so that no word recurs
            words[place] = rng.choice(subject) + "".join(rng.choices("cfhjqvwxyz", k=3))
        return " ".join(words)

    known = KNOWN | {"Bo": list(map(with_subject, KNOWN["Bo"]))}
    result = rolling(with_subject(prose("Ann", 1500, "new", own=0.3)), known, window=500)
    assert (result.shares["Bo"], result.words_agree) == (1, 0)
    assert not any(window.clear for window in result.windows)
    assert "may follow the subject" in " ".join(for_terminal(result).split())


def test_the_questioned_text_among_the_candidates_is_left_out():
    clean = rolling(SPLICE, KNOWN)
    copied = KNOWN | {"Cy": [*KNOWN["Cy"], SPLICE.upper()], "Anon": SPLICE, "Di": FIRST}
    result = rolling(SPLICE, copied)
    assert result.windows == clean.windows and result.left_out == ()
    assert result.warnings[0].startswith("Cy/text 10, Anon/text 11, Di/text 12: each is left out")
    assert result.warnings[1] == "Anon, Di: each has no text left, and so is no candidate"


def test_the_source_of_a_splice_loses_the_passage_and_the_splice_does_not():
    result = rolling(SPLICE, KNOWN | {"Cy": [KNOWN["Cy"][0] + " " + FIRST, *KNOWN["Cy"][1:]]})
    assert (
        result.warnings[0] == "Cy/text 7: has passages of the questioned text, which are left out"
    )
    assert (result.questioned.words, result.shares["Cy"]) == (1850, 0)


def test_offsets_skip_what_is_set_aside_in_a_language_without_spaces():
    def chinese(text):
        characters = [
            chr(0x4E00 + sum(map(ord, word)) * ord(word[0]) % 997) for word in text.split()
        ]
        return "。".join("".join(characters[at : at + 15]) for at in range(0, len(characters), 15))

    licence = "*** START OF THE PROJECT GUTENBERG EBOOK X ***\n"
    known = {author: list(map(chinese, works)) for author, works in KNOWN.items()}
    result = rolling(licence + chinese(SPLICE), known, window=450, step=450)
    assert [window.author for window in result.windows] == ["Ann", "Ann", "Bo", "Bo", "Bo"]
    assert (result.windows[0].start, result.windows[1].start) == (len(licence), len(licence) + 480)


@pytest.mark.parametrize(
    ("candidates", "options", "message"),
    [
        (KNOWN, {"window": 2000}, "1,850 words that count, so a window of 2,000 is longer than"),
        (KNOWN, {"window": 100, "step": 101}, "would skip some of the text"),
        (KNOWN, {"window": 2.5}, "window must be a whole number"),
        (KNOWN, {"distance": "style"}, "one of cosine, burrows, eder, minmax,"),
        (shelf(["Ann"]), {}, "Ann is the only candidate"),
        (KNOWN["Ann"], {}, "no candidate's text with an author"),
        (KNOWN | {"Di": "So short."}, {}, "Di has too little text: 2 words, for a window of 900"),
        ({"Ann": KNOWN["Ann"], "Bo": SPLICE}, {}, "Bo has no text left"),
        ({"Ann": "a b " * 500, "Bo": "c d " * 500}, {"culling": 100}, "lower the culling"),
        ({"Ann": "a b " * 500, "Bo": "b a " * 500}, {"words": 2}, "do not differ"),
    ],
)
def test_refusals(candidates, options, message):
    with pytest.raises(StyleseamError, match=message):
        rolling(SPLICE, candidates, **options)


def test_too_many_windows_are_refused_before_the_candidates_are_read():
    with pytest.raises(StyleseamError, match="limit of 20,000 windows; choose a step of 2 or more"):
        rolling("so it is " * 7000, "no such folder", window=100, step=1)


def test_trust_weighs_authors_alike_and_counts_works():
    trials = [trust.Trial("Ann", f"work {n % 5}", True, 0.5) for n in range(100)]
    trials += [trust.Trial("Bo", f"work {n}", n < 3, 0.5) for n in range(5)]
    found = trust.measure(trials, ["Ann", "Bo", "Cy"])
    assert (found.accuracy, found.works, found.untested) == (0.8, 10, ("Cy",))
    np.testing.assert_allclose([found.low, found.high], [0.490, 0.943], atol=1e-3)  # 8 of 10
