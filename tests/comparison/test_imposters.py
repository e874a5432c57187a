import itertools

import numpy as np
import pytest

from styleseam import StyleseamError, imposters, rolling
from styleseam.comparison.imposters import win_chances
from styleseam.report.imposters import for_terminal
from tests.comparison.corpora import prose, shelf

CANDIDATES = shelf(["Ann", "Bo"], works=6, words=600)
OTHERS = shelf([f"writer {number}" for number in range(14)], works=2, words=600)


@pytest.mark.parametrize("rivals", [1, 2, 5, 6])
def test_the_chance_of_a_win_is_that_of_every_draw_of_imposters(rivals):
    draws = list(itertools.combinations(range(rivals), (rivals + 1) // 2))
    expected = [np.mean([min(draw) >= nearer for draw in draws]) for nearer in range(rivals + 1)]
    np.testing.assert_allclose(win_chances(rivals), expected)


@pytest.mark.parametrize("options", [{}, {"words": 150, "distance": "minmax"}])
def test_a_candidates_text_gets_a_yes(options):
    result = imposters(prose("Bo", 600, "new", own=0.2), CANDIDATES, OTHERS, **options)
    verdicts = [(candidate.author, candidate.verdict) for candidate in result.candidates]
    assert verdicts == [("Bo", "yes"), ("Ann", "no")]
    assert (result.nearest, result.writers, result.sample, result.trust.works) == (
        "Bo",
        16,
        600,
        12,
    )
    assert for_terminal(result).startswith("Yes: the text is steadily nearest to Bo")


def test_an_outsider_has_a_nearest_candidate_and_gets_no_yes():
    texts = [prose(f"outsider {number}", 600) for number in range(6)]
    verdicts = [imposters(text, CANDIDATES, OTHERS, words=150).verdict for text in texts]
    assert "yes" not in verdicts and verdicts.count("no") >= 4


def test_no_yes_when_the_method_fails_on_the_candidates_own_works():
    """An imposter has the candidate's words in another order, and so wins every held-out work."""
    works = CANDIDATES["Bo"][:2]
    twin = {"twin": [" ".join(reversed(" ".join(works).split()))]}
    result = imposters(prose("Bo", 600, "new", own=0.2), {"Bo": works}, OTHERS | twin, words=150)
    (candidate,) = result.candidates
    assert candidate.score > 0.5 and candidate.false_alarm_rate <= 0.1
    assert (result.trust.accuracy, result.verdict) == (0, "inconclusive")


def test_few_writers_cannot_rule_an_outsider_out():
    result = imposters(prose("Bo", 600, "new", own=0.2), CANDIDATES)
    assert (result.nearest, result.verdict) == ("Bo", "inconclusive")
    assert result.candidates[0].score > 0.9 and result.candidates[0].false_alarm_rate is None
    assert "Add imposters" in " ".join(for_terminal(result).split())


def test_one_candidates_folder_may_lie_among_the_imposters(tmp_path):
    for author, works in (CANDIDATES | OTHERS).items():
        (tmp_path / author).mkdir()
        for title, work in zip("ABCDEF", works, strict=False):
            (tmp_path / author / f"{title}_House.txt").write_text(work)
    (tmp_path / "Di").mkdir()
    (tmp_path / "Di" / "note.txt").write_text("Too short.")
    result = imposters(tmp_path / "Ann" / "A_House.txt", tmp_path / "Ann", tmp_path, words=150)
    assert [(each.author, each.verdict) for each in result.candidates] == [("Ann", "yes")]
    assert result.writers == 16
    assert result.warnings[0].startswith("Ann/A_House.txt: is left out, because it is the quest")
    assert result.warnings[1].startswith("Di: is no imposter, having less text than a sample")


@pytest.mark.parametrize(
    ("candidates", "options", "message"),
    [
        (shelf(["Ann"]), {}, "Ann is the only candidate"),
        (CANDIDATES | {"Di": "So short."}, {}, "Di has too little text"),
        (CANDIDATES, {"sample": 700}, "600 words that count, too few for a sample of 700"),
    ],
)
def test_refusals(candidates, options, message):
    with pytest.raises(StyleseamError, match=message):
        imposters(prose("Bo", 600, "new"), candidates, **options)


def test_the_worked_case_of_the_federalist(corpus):
    known = corpus("federalist") / "known"
    for number, author in ((51, "madison"), (64, "jay")):
        paper = known.parent / "questioned" / f"no{number}.txt"
        assert rolling(paper, known, words=300).shares[author] == 1
        assert imposters(paper, known, words=300).nearest == author
