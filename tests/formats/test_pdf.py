import textwrap

import pytest
from fpdf import FPDF

from benchmarks import samples
from styleseam.formats.readers.hyphens import Hyphens
from tests.formats.reading import CASES, opened, passed_over, saved, units

TEXT = " ".join((CASES / "gutenberg/ferry-bare.txt").read_text().split())
LINES = textwrap.wrap(TEXT, 70, break_on_hyphens=False)


def typeset(folder, around, pages=3):
    """Makes a PDF whose body runs on from page to page.

    `around(pdf, page, rows)` adds to each page, given each line's place.
    """
    pdf = FPDF()
    size = -(-len(LINES) // pages)
    for page in range(pages):
        pdf.add_page()
        pdf.set_font("courier", size=10)
        rows = {
            number: 200 - 5 * size + 5 * (number % size)
            for number in range(len(LINES))[page * size :][:size]
        }
        for number, y in rows.items():
            pdf.text(30, y, LINES[number])
        around(pdf, page + 1, rows)
    return saved(folder, "a.pdf", bytes(pdf.output()))


@pytest.mark.parametrize("pages", [1, 3])
@pytest.mark.parametrize("depth", [2, 3])
def test_a_footer_of_several_lines_cuts_no_sentence(tmp_path, pages, depth):
    lines = [
        "Proceedings of the Society of Ferrymen, which met in May of that year, on the quay,",
        "pages 1-20. It may be copied.",
    ][: depth - 1]

    def footer(pdf, page, _):
        for row, line in enumerate([*lines, f"Printed at the harbour {page}"]):
            pdf.text(20, 275 + 4 * row, line)

    path = typeset(tmp_path, footer, pages)
    assert opened(path).prose.split() == TEXT.split()
    expected = " ".join(
        f"{' '.join(lines)} Printed at the harbour {page + 1}" for page in range(pages)
    )
    assert passed_over(path) == [("page furniture", expected)]


def test_a_footnote_cuts_no_sentence(tmp_path):
    def note(pdf, page, _):
        pdf.set_font_size(8)
        if page == 1:
            pdf.text(30, 220, "1 The timetable is in the parish chest.")

    path = typeset(tmp_path, note)
    assert opened(path).prose.split() == TEXT.split()
    assert passed_over(path) == [("note", "1 The timetable is in the parish chest.")]


@pytest.mark.parametrize(("x", "restart"), [(15, False), (15, True), (195, False)])
def test_line_numbers_that_are_stored_apart_are_left_out(tmp_path, x, restart):
    def numbers(pdf, _, rows):
        for number, y in rows.items():
            pdf.text(x, y, str(number + 1 - restart * min(rows)))

    assert opened(typeset(tmp_path, numbers)).text.split() == TEXT.split()


def test_a_few_numbered_lines_keep_their_numbers(tmp_path):
    paragraphs = [TEXT, *(f"{count} boats came in that day." for count in range(1, 7)), TEXT]
    assert units(saved(tmp_path, "a.pdf", samples.pdf(paragraphs))) == paragraphs


def test_references_are_passed_over_and_an_appendix_is_not(tmp_path):
    entries = [
        "Dale, B. (1999). Ferries of the north, and the families that have worked them since the "
        "bridge was first declined. Journal of Small Boats, 3, 14-19.",
        "Okafor, A. (2004). Rope. Leeds: Harbour Press.",
    ]
    path = saved(tmp_path, "a.pdf", samples.pdf([TEXT, "References", *entries, "Appendix", TEXT]))
    assert units(path) == [TEXT, TEXT]
    assert passed_over(path) == [
        ("references", " ".join(["References", *entries])),
        ("heading", "Appendix"),
    ]


def test_a_page_without_text_gets_a_warning(tmp_path):
    path = typeset(tmp_path, lambda pdf, *_: pdf.add_page(), pages=1)
    assert opened(path).warnings == ("has no text on 1 of its 2 pages, which may be scanned",)


@pytest.mark.parametrize(
    ("line", "following", "elsewhere", "expected"),
    [
        ("a card-", "board box", "", "a cardboard box"),
        ("a card-", "board box", "one card-board lid", "a card-board box"),
        ("long-", "term", "", "long-term"),
        ("long-", "term", "the longterm", "longterm"),
        ("the neigh-", "bour", "", "the neighbour"),
        ("anti-", "Semitic", "", "anti-Semitic"),
        ("pages 14-", "19", "", "pages 14-19"),
        ("well\xad", "come", "", "wellcome"),
        ("so -", "then", "", "so - then"),
    ],
)
def test_hyphens_at_the_end_of_a_line(line, following, elsewhere, expected):
    assert Hyphens([line, following, elsewhere]).ended(line, following) + following == expected
