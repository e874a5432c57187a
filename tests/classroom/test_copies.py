import pytest

from styleseam.classroom.common import common_passages
from styleseam.classroom.copies import find_copies
from styleseam.classroom.opening import open_class
from styleseam.classroom.progress import unheard
from styleseam.classroom.submissions import read_class
from styleseam.report import class_words
from tests.classroom.classes import by_writer, essay, inserted, prose, surveyed, write

PASSAGE = " ".join(prose("formal1").split()[:100])
SHEET = (
    "Name: Pupil {0}\nNumber: 40{0}7\n\nI, Pupil {0}, declare that this essay is my own work, that "
    "I have named every source which I used, and that I have not handed it in before. I know that "
    "the school may keep a copy of it, and may compare it with the work of others.\n\n"
)


def read(tmp_path, changed, earlier=None, size=12):
    """Returns the copies and the common passages of a class in which some essays are changed."""
    now = {f"{n}.txt": changed.get(n, str)(essay(n, 0)) for n in range(size)}
    known = [write(tmp_path / "earlier", earlier)] if earlier else []
    submissions, _ = read_class(open_class(write(tmp_path / "now", now), known), unheard)
    return find_copies(submissions, 1e-4), common_passages(submissions)


def pairs(copies):
    return {(copy.first.name, copy.second.name) for copy in copies}


def within(passage):
    return lambda text: inserted(text, passage)


def edited(passage):
    words = passage.upper().split()
    words[12::12] = ["indeed"] * len(words[12::12])
    return " ".join(words)


def quoting(passage):
    words = passage.split()
    return " ".join([*words[:15], '"' + words[15], *words[16:80], words[80] + '"', *words[81:]])


@pytest.mark.parametrize(
    ("original", "copied"),
    [(PASSAGE, PASSAGE), (PASSAGE, edited(PASSAGE)), (quoting(PASSAGE), quoting(PASSAGE))],
    ids=["as it is", "edited", "with a quotation"],
)
def test_a_copy_of_100_words_is_listed_with_where_it_is(tmp_path, original, copied):
    (copy,), _ = read(tmp_path, {2: within(original), 5: within(copied)})
    assert (copy.first.name, copy.second.name, copy.finding.casts_doubt) == ("2.txt", "5.txt", True)
    assert 90 <= copy.words <= 105
    for side, ((start, end),) in ((copy.first, copy.first_spans), (copy.second, copy.second_spans)):
        shared = side.text.document.text[start:end]
        assert shared.lower().startswith(PASSAGE[:30].lower())


@pytest.mark.parametrize(
    "shared", [f'"{PASSAGE}"', " ".join(PASSAGE.split()[:35])], ids=["quotation", "sentence"]
)
def test_a_quotation_or_a_sentence_that_two_chose_is_no_copy(tmp_path, shared):
    assert read(tmp_path, dict.fromkeys([2, 5], within(shared)))[0] == []


@pytest.mark.parametrize("copier", [2, 5])
def test_the_headline_names_both_pupils_of_a_copy_alike(tmp_path, copier):
    now = {f"{n}.txt": essay(n, 0) for n in range(8)}
    now[f"{copier}.txt"] = inserted(
        now[f"{copier}.txt"], " ".join(essay(7 - copier, 0).split()[:130])
    )
    now["blank.txt"] = ""
    result = surveyed(tmp_path, now)
    said = class_words.strongest(result)
    assert said.endswith("2.txt and 5.txt share a copied passage. That does not say who copied.")
    assert "1 submission could not be judged." in class_words.gaps(result)
    assert any("is empty" in warning for warning in result.rows[-1].analysis.warnings)


def test_three_who_copy_are_not_taken_for_the_class(tmp_path):
    copies, common = read(tmp_path, dict.fromkeys([2, 5, 7], within(PASSAGE)))
    assert pairs(copies) == {("2.txt", "5.txt"), ("2.txt", "7.txt"), ("5.txt", "7.txt")}
    assert common == []


def test_one_essay_that_a_whole_small_class_hands_in_is_a_copy(tmp_path):
    copies, _ = read(tmp_path, dict.fromkeys(range(3), lambda _: essay(9, 0)), size=3)
    assert len(copies) == 3


@pytest.mark.parametrize(
    ("pupils", "change"),
    [([2, 5, 7], lambda text: f"{PASSAGE}\n\n{text}"), ([2, 3, 5, 7, 8], within(PASSAGE))],
    ids=["a few paste the question", "many have a set text"],
)
def test_what_the_class_shares_is_set_aside_and_named(tmp_path, pupils, change):
    copies, (common,) = read(tmp_path, dict.fromkeys(pupils, change))
    assert copies == []
    assert common.files == tuple(f"{n}.txt" for n in pupils)
    assert common.excerpt in PASSAGE


def test_a_short_opening_that_only_two_have_is_listed_but_not_flagged(tmp_path):
    question = " ".join(PASSAGE.split()[:60])
    (copy,), _ = read(tmp_path, dict.fromkeys([2, 5], lambda text: f"{question}\n\n{text}"))
    assert (copy.opens_both, copy.finding.answer) == (True, "inconclusive")


def test_another_pupils_earlier_work_can_be_copied_but_not_ones_own(tmp_path):
    earlier = {"2/a.txt": inserted(essay(2, 1), PASSAGE), "3/a.txt": essay(3, 0)}
    (copy,), _ = read(tmp_path, {5: within(PASSAGE)}, earlier)
    assert (copy.first.name, copy.second.name, copy.second_is_earlier) == ("5.txt", "2/a.txt", True)


def test_a_cover_sheet_on_every_essay_changes_no_answer(tmp_path):
    answers = []
    for name, sheet in (("bare", ""), ("covered", SHEET)):
        now = {f"{n}.txt": sheet.format(n) + essay(n if n else 40, 0) for n in range(10)}
        earlier = {f"{n}.txt": sheet.format(n) + essay(n, 1) for n in range(10)}
        result = surveyed(tmp_path / name, now, earlier)
        assert (result.is_own_reference, result.copies) == (True, [])
        rows = by_writer(result).items()
        answers.append(
            {
                writer: (row.submission.text.prose, [f.answer for f in row.findings])
                for writer, row in rows
            }
        )
    assert answers[0] == answers[1]
