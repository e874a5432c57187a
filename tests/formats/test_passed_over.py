"""What is passed over in any text, whether it comes as a file, a string or a record."""

import json

import pytest

from styleseam import AuthorIndex
from styleseam.cli import main
from styleseam.formats.arguments import as_document
from styleseam.formats.units import LONGEST_UNIT
from tests.formats.reading import CASES, opened, passed_over, units

FERRY, TAP = (
    (CASES / f"gutenberg/{name}-bare.txt").read_text().strip() for name in ("ferry", "tap")
)
ENTRIES = (
    "Dale, B. (1999). Ferries of the north.\nLeeds: Harbour Press.\n"
    "Okafor, A. (2004). Rope. Boats, 3, 14-19."
)
WRAPPED = {
    "licence": (CASES / "gutenberg/ferry.txt").read_text(),
    "quotation": f"{FERRY}\n\n> Not mine.\n>> Nor this.",
    "references": f"{FERRY}\n\nWorks Cited\n\n{ENTRIES}",
}


@pytest.mark.parametrize("reason", WRAPPED)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_string_loses_what_a_file_would(reason, ending):
    document = as_document(WRAPPED[reason].replace("\n", ending))
    assert document.prose.split() == FERRY.split()
    assert {each.reason for each in document.passed_over} == {reason}


def test_a_licence_changes_no_answer(verifier, tmp_path):
    index = AuthorIndex(tmp_path / "i")
    bare = verifier.verify(FERRY, TAP).log10_likelihood_ratio
    assert (
        verifier.verify(WRAPPED["licence"], CASES / "gutenberg/tap.txt").log10_likelihood_ratio
        == bare
    )
    assert (
        index.add(
            [("clerk", FERRY), ("lodger", TAP), *(("clerk", text) for text in WRAPPED.values())]
        )
        == 2
    )


def test_a_records_json_lists_each_span(run, tiny_everyday, tmp_path):
    table = "\n\n" + "Name\tAge\tTown\n" * 200
    texts = [*WRAPPED.values(), FERRY + table]
    (tmp_path / "a.jsonl").write_text(
        "\n".join(json.dumps({"id": i, "text": text}) for i, text in enumerate(texts))
    )
    options = ["--model", tiny_everyday, "--device", "cpu"]
    results = [
        json.loads(line)
        for line in run(main, "analyze", tmp_path / "a.jsonl", *options).stdout.splitlines()
    ]
    assert [result["passed_over"][-1]["reason"] for result in results] == [*WRAPPED, "table"]
    assert results[1]["passed_over"] == [
        {"start": len(FERRY) + 2, "end": len(texts[1]), "reason": "quotation"}
    ]
    assert len({result["probability"] for result in results}) == 1
    assert ["is mostly set aside: table" in result["warnings"] for result in results[1:]] == [
        False,
        False,
        True,
    ]


@pytest.mark.parametrize(
    "text",
    [
        "We counted them.\n>5 boats came in.",
        "On 3 May, Darwin wrote:\nThe barnacles are doing well.",
        "References\n\nShe had none to give, and so in 1999 the post went to somebody who had.",
        "He read it on Project Gutenberg. It was *** good.",
        FERRY * 12 + "\n\nFrom: Ann\nTo: Ben\nSubject: rope\n\nBuy some.\n\nBen never did.",
    ],
    ids=range(5),
)
def test_what_only_resembles_apparatus_is_prose(text):
    assert opened(text).prose == text


def test_outlooks_earlier_mail_is_a_quotation():
    text = (
        "The boat left.\n\n-----Original Message-----\nFrom: Ann\nSent: Monday\nTo: Ben\n\n"
        "Has it left?"
    )
    assert opened(text).prose.strip() == "The boat left."


def test_two_books_in_one_file_keep_both_texts():
    text = WRAPPED["licence"] + (CASES / "gutenberg/tap.txt").read_text()
    assert opened(text).prose.split() == (FERRY + " " + TAP).split()


@pytest.mark.parametrize(
    "sentences",
    [
        ["It is in ch. 4, para. 6 and eq. (2) of vol. II.", "Read it."],
        ["See Rope, ed. Dale, trans. Okafor.", "I read the vol.", "It was long."],
        ["Version 2.5 is out.", "Use x[0] for the first."],
    ],
)
def test_citations_end_no_sentence(sentences):
    assert units(" ".join(sentences), "sentence") == sentences


@pytest.mark.parametrize(
    "mark", ["[12]", "[1][2]", "[3, 4]", "[^dale]", "¹²", "†", "12", "[citation needed]"]
)
def test_the_mark_of_a_note_is_no_part_of_a_sentence(mark):
    assert units(f"The boat sailed.{mark} It returned.{mark}", "sentence") == [
        "The boat sailed.",
        "It returned.",
    ]


def test_a_heading_above_prose_is_not_verse():
    assert passed_over(f"How the ferry is worked\n{FERRY}") == [
        ("heading", "How the ferry is worked")
    ]


def test_verse_with_commas_is_kept():
    couplet = "The nets are dry upon the wall,\nAnd no one comes to mend at all."
    assert units(f"{FERRY}\n\n{couplet}")[-1] == couplet.replace("\n", " ")


def test_the_middle_of_an_enormous_unit_is_passed_over():
    text = "first " + "vote " * LONGEST_UNIT + "last."
    (unit,) = units(text)
    assert (unit[:5], unit[-5:]) == ("first", "last.")
    assert len(unit) <= LONGEST_UNIT + 1
    assert [reason for reason, _ in passed_over(text)] == ["too long"]


@pytest.mark.parametrize("source", ["a.jsonl", "folder"])
def test_a_text_that_is_all_quotation_does_not_fail_an_enrolment(run, tmp_path, source):
    texts = {"clerk": FERRY, "ann": "> Not mine."}
    (tmp_path / "a.jsonl").write_text(
        "\n".join(json.dumps({"author": a, "text": t}) for a, t in texts.items())
    )
    (tmp_path / "folder").mkdir()
    for author, text in texts.items():
        (tmp_path / "folder" / f"{author}_1.txt").write_text(text)
    result = run(main, "authors", "add", tmp_path / "i", tmp_path / source)
    assert "is all quotation" in result.stderr
    assert "ann" in result.stderr
    assert AuthorIndex(tmp_path / "i").add(texts.items()) == 0
    assert AuthorIndex(tmp_path / "i").authors() == {"clerk": 1}
