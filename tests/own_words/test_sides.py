"""What texts share with each other is nobody's own, and a copy is no evidence."""

import random

import pytest

from styleseam import Verifier, compare, own_words
from styleseam.formats.document import Document
from tests.formats.reading import CASES
from tests.synthetic import passage

CHATTY, CHATTY_2, FORMAL, FORMAL_2 = (
    (CASES / f"others/text/{name}.txt").read_text().strip()
    for name in ("chatty1", "chatty2", "formal1", "formal2")
)
PROMPT = (CASES / "others/prompt/formal.txt").read_text().split("\n\n")[0]


def chosen(*texts):
    return [own_words.choose(Document.plain("t", text)) for text in texts]


def left(first, second):
    return [
        [text.prose for text in side] for side in own_words.between(chosen(*first), chosen(*second))
    ]


def edited(text, share, seed):
    rng = random.Random(seed)
    return " ".join("thing" if rng.random() < share else word for word in text.split(" "))


def test_a_cover_sheet_goes_with_the_names_on_it():
    sheet = (
        "I declare that this work is my own, and that I, {}, have read the rules of the school "
        "on cheating."
    )
    texts = (
        [f"{sheet.format('Ann Lee')}\n\n{CHATTY}"],
        [f"{sheet.format('Bo Ray').upper()}\n\n{FORMAL}"],
    )
    assert left(*texts) == [[CHATTY], [FORMAL]]


def test_the_lines_above_a_cover_sheets_declaration_go_too():
    sheet = "Name: {0}\r\nNumber: {1}\r\n\r\nI, {0}, declare that this essay is all my own work."
    texts = [f"{sheet.format('Ann', 1)}\n\n{CHATTY}"], [f"{sheet.format('Bo', 2)}\n\n{FORMAL}"]
    assert left(*texts) == [[CHATTY], [FORMAL]]


@pytest.mark.parametrize("share", [0, 0.05, 0.1])
@pytest.mark.parametrize("seed", range(5))
def test_a_near_copy_among_the_known_texts_goes_and_its_original_stays(share, seed):
    known = [edited(CHATTY, share, seed), FORMAL]
    assert left(known, [CHATTY]) == [["", FORMAL], [CHATTY]]
    assert left([CHATTY], known) == [[CHATTY], ["", FORMAL]]


def test_a_copy_leaves_not_even_the_marks_of_its_quotations():
    essay = f'{FORMAL} We call it "the old span", and "unsafe."'
    assert left([essay, CHATTY], [essay])[0] == ["", CHATTY]


def test_a_copy_inside_a_longer_file_is_cut_out_of_it():
    (known,), (questioned,) = left([f"{FORMAL}\n\n{CHATTY}\n\n{FORMAL_2}"], [CHATTY])
    assert (known.split(), questioned) == (f"{FORMAL} {FORMAL_2}".split(), CHATTY)


def test_texts_by_one_writer_lose_nothing():
    assert left([CHATTY], [CHATTY_2]) == [[CHATTY], [CHATTY_2]]


def test_a_text_against_itself_is_not_judged_and_the_answer_says_why():
    result = Verifier.load().verify(CHATTY, CHATTY)
    assert (result.judged, result.log10_likelihood_ratio, result.strength) == (
        False,
        0,
        "inconclusive",
    )
    assert "a copy of another text" in result.warnings[0]


def test_a_corpus_loses_what_several_writers_share_but_not_what_one_repeats():
    texts = [f"{PROMPT}\n\n{text}" for text in (CHATTY, FORMAL, FORMAL_2)]
    assert [text.prose for text in own_words.among(chosen(*texts), "abc")] == [
        CHATTY,
        FORMAL,
        FORMAL_2,
    ]
    assert [text.prose for text in own_words.among(chosen(*texts), "aab")] == texts


def test_a_prompt_and_a_quotation_do_not_move_a_comparison():
    texts = [CHATTY, CHATTY_2, FORMAL, FORMAL_2]
    changed = [
        f"{PROMPT}\n\n{CHATTY}",
        CHATTY_2,
        f"{PROMPT}\n\n{FORMAL}",
        f'{FORMAL_2}\n\n"We quote a few words."',
    ]
    result = compare(changed)
    assert result.distances == compare(texts).distances
    reasons = [[span.reason for span in text.passed_over] for text in result.texts]
    assert reasons == [["shared text"], [], ["shared text"], ["quotation"]]


def test_a_comparison_leaves_out_a_known_copy_of_a_questioned_text():
    texts = [("chatty", CHATTY), ("formal", FORMAL), ("formal", FORMAL_2), CHATTY_2]
    result = compare([*texts, ("formal", edited(CHATTY_2, 0.05, 0))])
    assert result.distances == compare(texts).distances
    assert "a copy of another text" in result.left_out[0]


@pytest.fixture(scope="module")
def others():
    return [(f"w{writer}", passage(writer, random.Random(writer), 30)) for writer in range(12)]


def test_a_writer_with_a_near_copy_is_left_out_of_the_reference(others):
    verifier = Verifier.load()
    expected = verifier.verify(CHATTY, FORMAL, reference=others)
    suspect = [("suspect", edited(FORMAL, 0.1, 0)), ("suspect", FORMAL_2)]
    assert verifier.verify(CHATTY, FORMAL, reference=others + suspect) == expected
    assert expected.reference_writers == len(others)


def test_a_suspect_is_left_out_of_the_reference_by_the_name_of_their_folder(others, tmp_path):
    known = tmp_path / "Ann Lee" / "essay.txt"
    known.parent.mkdir()
    known.write_text(CHATTY)
    result = Verifier.load().verify(known, FORMAL, reference=[*others, ("ann_lee", CHATTY_2)])
    assert result == Verifier.load().verify(known, FORMAL, reference=others)


def test_a_prompt_in_every_text_of_the_reference_changes_nothing(others):
    prompted = [(writer, f"{PROMPT}\n\n{text}") for writer, text in others]
    result = Verifier.load().verify(
        f"{PROMPT}\n\n{CHATTY}", f"{PROMPT}\n\n{FORMAL}", reference=prompted
    )
    expected = Verifier.load().verify(CHATTY, FORMAL, reference=others)
    assert result.log10_likelihood_ratio == pytest.approx(
        expected.log10_likelihood_ratio, abs=0.005
    )
