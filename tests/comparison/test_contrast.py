import random

import pytest

from styleseam import Marker, StyleseamError, contrast
from styleseam.report.contrast import place_rows
from tests.comparison.corpora import prose, shelf


def samples(*contents):
    """A text of 10-word samples. Each is filled up with the same seven words, in a new order."""
    rng = random.Random(str(contents))
    words = []
    for content in contents:
        sample = [*content.split(), *"bcdefgh", "b", "b", "b"][:10]
        words += rng.sample(sample, 10)
    return " ".join(words)


# "upon" is in 4 of 4 samples against 1 of 5, "while" in 2 against 0, and "on" in 1 against 4.
FIRST = samples("upon upon while", "upon on", "while upon", "upon") + " whilst"
SECOND = samples("on upon", "whilst on", "on whilst whilst", "on", "whilst")


def test_both_zetas_equal_their_values_by_hand():
    result = contrast([FIRST], [SECOND], samples("upon whilst on"), sample=10)
    expected = [
        Marker("upon", "A", 1, 0.2, 1.8, 0.8 / 1.2),
        Marker("while", "A", 0.5, 0, 1.5, 1),
        Marker("whilst", "B", 0, 0.6, 0.4, -1),  # the first set's last word fills no sample
        Marker("on", "B", 0.25, 0.8, 0.45, -0.55 / 1.05),
    ]
    assert [vars(marker) for marker in result.markers] == [pytest.approx(vars(m)) for m in expected]
    (text,) = result.questioned
    assert (text.first, text.second, text.nearer) == (0.5, 1, "B")
    # The sets' mean differences of shares are 0.625 and -0.6, and the text's is -0.5.
    assert text.position == pytest.approx((0.625 + 0.5) / (0.625 + 0.6))
    assert result.trust is None and place_rows(result)[0][1] == "nearer B, unproven"


def test_eders_ranking_drops_what_one_set_lacks_and_the_options_narrow_the_markers():
    def features(**options):
        return [
            marker.feature for marker in contrast([FIRST], [SECOND], sample=10, **options).markers
        ]

    assert features(zeta="eder") == ["upon", "on"]
    assert features(markers=1) == ["upon", "whilst"]
    assert features(culling=50) == features(words=9) == ["upon", "on"]
    assert features(stop_words=["upon"]) == ["while", "whilst", "on"]


def test_questioned_texts_are_placed_on_the_scale_of_held_out_works():
    known = shelf(["Ann", "Bo"], works=5, own=0.3)
    ann, bo = (prose(author, 1000, "new", own=0.3) for author in known)
    blend = prose("Ann", 2000, "blend", own=0.3) + " " + prose("Bo", 2000, "blend", own=0.3)
    result = contrast(
        *known.values(), [ann, bo, blend], names=("Ann", "Bo"), sample=100, markers=20
    )
    assert [text.position for text in result.questioned] == pytest.approx([0, 1, 0.5], abs=0.15)
    assert [row[1][:7] for row in place_rows(result)] == ["with An", "with Bo", "between"]
    assert result.trust.accuracy > 0.9 and result.trust.works == 10


def test_two_halves_of_one_writer_have_markers_and_earn_no_trust():
    works = shelf(["Ann"], works=12)["Ann"]
    result = contrast(works[:6], works[6:], sample=100)
    assert len(result.markers) > 100
    assert result.trust.low < 0.5 and result.trust.accuracy < 0.65


def test_files_name_the_sets_and_a_questioned_copy_is_left_out(tmp_path):
    for author, works in shelf(["Ann", "Bo"], works=4).items():
        (tmp_path / author).mkdir()
        for name, work in zip(["Bleak_1", "Bleak_2", "Hard_1", "Drood"], works, strict=True):
            (tmp_path / author / f"{name}.txt").write_text(work)
    result = contrast(tmp_path / "Ann", tmp_path / "Bo", tmp_path / "Bo" / "Drood.txt")
    assert (result.first, result.second, result.sample, result.trust.works) == ("Ann", "Bo", 200, 5)
    assert result.warnings[0].startswith("Bo/Drood.txt: is left out, because it is the questioned")


@pytest.mark.parametrize(
    ("first", "options", "message"),
    [
        ([FIRST], {"sample": 30}, "the set A has too little text: 41 words"),
        ([FIRST], {"sample": 10, "text": "So short."}, "has 2 words that count, too few"),
        ([FIRST], {"sample": 10, "ngram": 10, "culling": 100}, "lower the culling"),
        ([FIRST], {"words": "10-50"}, "not a range"),
        ([FIRST], {"names": ("A", "A")}, "two different names"),
        ([samples("", "")], {"sample": 10}, "no feature is in more of the samples of A"),
        ([SECOND], {"sample": 10}, "the set B has no text left"),
        ("no such folder", {}, "no such file or folder"),
    ],
)
def test_refusals(first, options, message):
    with pytest.raises(StyleseamError, match=message):
        contrast(first, [SECOND], **options)
