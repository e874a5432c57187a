"""Files that were once misread, each with its right value."""

import pytest

from tests.formats.reading import CASES, opened, passed_over, units

FERRY = "gutenberg/ferry-bare.txt"


@pytest.mark.parametrize(
    ("case", "bare", "reasons"),
    [
        ("gutenberg/ferry.txt", FERRY, ["licence", "licence"]),
        ("gutenberg/tap.txt", "gutenberg/tap-bare.txt", ["licence", "licence"]),
        ("tei-xml/ferry.xml", "tei-xml/ferry.txt", ["header"]),
        ("tei-xml/tap.xml", "tei-xml/tap.txt", ["header"]),
        ("email-reply/reply.txt", "email-reply/own-words.txt", ["quotation"]),
        ("odt/ferry.odt", FERRY, []),
        ("docx-strict/strict.docx", FERRY, []),
        ("docx-dangling-link/bookmark-link.docx", FERRY, []),
        ("docx-dangling-link/null-image.docx", FERRY, []),
        ("pdf-line-numbers/plain.pdf", FERRY, []),
        ("pdf-line-numbers/numbered.pdf", FERRY, []),
        ("pdf-paragraphs/one-column.pdf", "pdf-paragraphs/pdf-source.txt", ["page furniture"]),
        ("pdf-paragraphs/two-column.pdf", "pdf-paragraphs/pdf-source.txt", ["page furniture"]),
    ],
)
def test_a_file_gives_the_words_and_paragraphs_of_its_bare_text(case, bare, reasons):
    assert opened(CASES / case).prose.split() == (CASES / bare).read_text(encoding="utf-8").split()
    assert units(CASES / case) == units(CASES / bare)
    assert [reason for reason, _ in passed_over(CASES / case)] == reasons


def test_a_mail_is_decoded():
    expected = (CASES / "tei-xml/tap.txt").read_text(encoding="utf-8").replace("'", "’")
    assert opened(CASES / "email-reply/message.eml").prose.split() == expected.split()


@pytest.mark.parametrize("name", ["brackets.txt", "superscripts.txt"])
def test_a_sentence_ends_before_the_mark_of_a_note(name):
    assert len(plain := units(CASES / "footnote-marks/plain.txt", "sentence")) == 6
    assert units(CASES / "footnote-marks" / name, "sentence") == plain
    assert [reason for reason, _ in passed_over(CASES / "footnote-marks" / name)] == [
        "note mark"
    ] * 6


@pytest.mark.parametrize(
    ("case", "unit", "count"),
    [
        ("footnote-marks/dropped.txt", "sentence", 3),
        ("abbreviation-vol/cited.txt", "sentence", 2),
        ("pdf-paragraphs/pdf-source.txt", "paragraph", 40),
    ],
)
def test_units_are_counted(case, unit, count):
    assert len(units(CASES / case, unit)) == count


def test_verse_after_prose_is_kept_in_stanzas():
    stanzas = [
        " ".join(each.split()) for each in (CASES / "verse/poem.txt").read_text().split("\n\n")
    ]
    assert (
        units(CASES / "verse/poem.txt")
        == units(CASES / "verse/poem-after-prose.txt")[2:]
        == stanzas
    )


def test_line_numbers_are_left_out_with_a_warning():
    plain, numbered = (
        opened(CASES / f"pdf-line-numbers/{name}.pdf") for name in ("plain", "numbered")
    )
    assert numbered.text == plain.text
    assert (plain.warnings, numbered.warnings) == ((), ("has line numbers, which were left out",))


def test_only_a_typesetters_hyphen_is_taken_out():
    assert {"well-tempered", "inconvenient"} <= set(
        opened(CASES / "pdf-hyphen/hyphen.pdf").prose.split()
    )


def test_a_docx_from_libreoffice():
    assert units(CASES / "docx-styles/libreoffice.docx") == [
        "The body has a link text and a note in it. It has inserted words too.",
        "The committee that met in March agreed to the plan.",
        "Body text in a style named Protocol Text is ordinary prose.",
        "Body text in a new style with its default name is ordinary prose.",
        "Visible text.",
        "Anchor sentence.",
        "A control holds controlled words here.",
    ]
    reasons = [reason for reason, _ in passed_over(CASES / "docx-styles/libreoffice.docx")]
    assert reasons == [
        "heading",
        "quotation",
        "code",
        "hidden text",
        "text box",
        "table",
        "note",
        "comment",
    ]


def test_a_docx_from_pandoc():
    assert units(CASES / "docx-styles/pandoc-quote.docx") == ["Body sentence one is here."]
    assert [why for why, _ in passed_over(CASES / "docx-styles/pandoc-quote.docx")] == [
        "quotation",
        "code",
        "note",
    ]


def test_markdown_goes_on_after_a_deep_list():
    found = units(CASES / "markdown/deep-list.md")
    assert found.count("An item.") == 10
    assert found[-1].startswith("The harvest, when it came")
