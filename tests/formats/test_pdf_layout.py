"""Columns, running heads and feet, inset blocks and TeX's letters in a PDF."""

import itertools
import textwrap

import pytest
from fpdf import FPDF

from tests.formats.reading import CASES, opened, passed_over, saved, units

FILES = CASES / "files"
TEXT = " ".join((CASES / "gutenberg/ferry-bare.txt").read_text().split())
QUOTED = (
    "It is to be regretted that the handrail could not be saved, since it had served the parish "
    "for forty years, and since no joiner in the county will now undertake to make another like "
    "it."
)
LETTER_WIDTH = 6  # points, in Courier of size 10
STEP = 12


def wrapped(text, width):
    return textwrap.wrap(text, width, break_on_hyphens=False)


def printed(folder, pages):
    """Saves pages of (x, y, text) or (x, y, text, size), in points from the top left of A4."""
    pdf = FPDF(unit="pt")
    for page in pages:
        pdf.add_page()
        for x, y, text, *size in page:
            pdf.set_font("courier", size=size[0] if size else 10)
            pdf.text(x, y, text)
    return saved(folder, "a.pdf", bytes(pdf.output()))


def placed(lines, x, y):
    return [(x, y + STEP * row, line) for row, line in enumerate(lines)]


def shared_out(lines, count):
    size = -(-len(lines) // count)
    return [lines[start : start + size] for start in range(0, len(lines), size)]


def test_columns_stored_by_rows_give_the_text_of_columns_stored_whole():
    assert (
        opened(FILES / "pdf/stored-by-rows.pdf").text
        == opened(FILES / "pdf/stored-by-columns.pdf").text
    )


@pytest.mark.parametrize(("count", "width"), [(2, 40), (3, 26)])
@pytest.mark.parametrize("drop", [0, 5])
def test_columns_between_a_full_width_abstract_and_ending(tmp_path, count, width, drop):
    columns = [
        placed(lines, 40 + LETTER_WIDTH * (width + 3) * number, 160 + drop * number)
        for number, lines in enumerate(shared_out(wrapped(TEXT, width), count))
    ]
    rows = [line for row in itertools.zip_longest(*columns) for line in row if line]
    opening = [(200, 80, "On the ferry and its keepers", 14), *placed(wrapped(QUOTED, 84), 40, 110)]
    ending = placed(["Ending", *wrapped(QUOTED, 84)], 40, max(y for _, y, _ in rows) + 40)
    path = printed(tmp_path, [opening + rows + ending])
    assert (
        opened(path).text.split()
        == f"On the ferry and its keepers {QUOTED} {TEXT} Ending {QUOTED}".split()
    )


def test_a_table_is_read_by_rows(tmp_path):
    rows = [(f"Boat number {row}", f"Left the quay at {row}") for row in range(20, 90, 9)]
    cells = [
        (50 + 200 * side, 200 + STEP * row, rows[row][side])
        for row in range(len(rows))
        for side in (0, 1)
    ]
    assert opened(printed(tmp_path, [cells])).text.split() == " ".join(map(" ".join, rows)).split()


LONG = "Ann Lee, History of the Parish, handed in to the tutor on the day that it was due"
TITLES = ["The Quay", "Rope and Tar", "Winter", "The Bridge", "Going Home"]
BODY_TOP = 110
BODY_FOOT = 740
FURNITURE = {
    "page of pages": lambda page: [(250, 800, f"Page {page} of 9")],
    "changing date": lambda page: [(50, 800, f"Printed on {page + 8}/03/2024 at 10:{page}5")],
    "roman number": lambda page: [(50, 770, f"Preface {['i', 'ii', 'iii', 'iv', 'v'][page - 1]}")],
    "alternating": lambda page: [
        (50, 50, "Ann Lee" if page % 2 else "On the ferry and its keepers")
    ],
    "alternating with numbers": lambda page: [
        (50, 80, f"Ann Lee {page}" if page % 2 else f"{page} On the ferry")
    ],
    "a title for each page": lambda page: [(50, 50, TITLES[page - 1])],
    "close to the body": lambda page: [(50, BODY_FOOT + STEP, LONG)],
    "close, with its number": lambda page: [(50, BODY_FOOT + STEP, f"{LONG} {page}")],
    "in three parts": lambda page: [
        (500, 800, str(page)),
        (50, 800, "Ann Lee"),
        (250, 801, "History"),
    ],
    "small sentence": lambda page: [
        (50, 810, "This copy is for the use of the examiners only.", 8)
    ],
    "browser": lambda page: [
        (25, 22, "3/4/24, 9:15 AM", 8),
        (250, 22, "On the ferry", 8),
        (25, 826, "https://example.org/essays/ferry", 8),
        (550, 826, f"{page}/9", 8),
    ],
}


@pytest.mark.parametrize("kind", FURNITURE)
@pytest.mark.parametrize("count", [2, 5])
@pytest.mark.parametrize("stored_first", [True, False])
def test_running_heads_and_feet_leave_the_body(tmp_path, kind, count, stored_first):
    pages = []
    for number, lines in enumerate(shared_out(wrapped(TEXT, 45), count), 1):
        furniture = FURNITURE[kind](number)
        body = placed(
            lines,
            50,
            BODY_TOP if furniture[0][1] < BODY_TOP else BODY_FOOT - STEP * (len(lines) - 1),
        )
        pages.append(furniture + body if stored_first else body + furniture)
    path = printed(tmp_path, pages)
    assert opened(path).prose.split() == TEXT.split()
    assert [reason for reason, _ in passed_over(path)] == ["page furniture"]


@pytest.mark.parametrize("kind", ["page of pages", "small sentence", "browser", "in three parts"])
def test_a_single_page_loses_its_footer(tmp_path, kind):
    path = printed(tmp_path, [placed(wrapped(TEXT, 70), 50, BODY_TOP) + FURNITURE[kind](1)])
    assert opened(path).prose.split() == TEXT.split()


def test_a_footer_that_follows_the_body_up_the_page(tmp_path):
    lines = wrapped(TEXT, 70)
    pages = [
        placed([*part, "Printed at the harbour"], 50, BODY_TOP) for part in (lines[:9], lines[9:])
    ]
    assert opened(printed(tmp_path, pages)).prose.split() == TEXT.split()


def test_lone_lines_of_the_body_at_the_edges_of_pages_are_kept(tmp_path):
    pages = [
        [
            (50, 40, f"and so we came to {title}."),
            *placed(lines, 50, 64),
            (50, 800, f"{title} {LONG[9:]}"),
        ]
        for title, lines in zip(TITLES, shared_out(wrapped(TEXT, 70), 4), strict=False)
    ]
    assert opened(printed(tmp_path, pages)).passed_over == ()


@pytest.mark.parametrize(
    ("width", "citation", "gap"), [(58, "", 8), (58, "", 0), (64, " (Dale, 1999, p. 4)", 0)]
)
def test_an_inset_block_is_a_quotation(tmp_path, width, citation, gap):
    page = placed(wrapped(f"{TEXT} The committee put it this way:", 70), 50, BODY_TOP)
    page += placed(wrapped(QUOTED + citation, width), 86, page[-1][1] + STEP + gap)
    page += placed(wrapped(TEXT[:400], 70), 50, page[-1][1] + STEP + gap)
    assert passed_over(printed(tmp_path, [page])) == [("quotation", QUOTED + citation)]


@pytest.mark.parametrize("bullets", [["1. ", "2. "], ["", ""], ["- "]])
def test_an_inset_list_is_the_writers(tmp_path, bullets):
    page = placed(wrapped(f"{TEXT} I noticed this:", 70), 50, BODY_TOP)
    for bullet in bullets:
        page += placed(wrapped(bullet + QUOTED, 64), 86, page[-1][1] + 2 * STEP)
    page += placed(wrapped(TEXT[:400], 70), 50, page[-1][1] + 2 * STEP)
    assert opened(printed(tmp_path, [page])).passed_over == ()


def test_accents_that_are_drawn_apart_join_their_letters():
    assert units(FILES / "pdf-tex-accents.pdf") == [
        "We met at the café, and she read my résumé aloud to the whole room."
    ]


@pytest.mark.parametrize("name", ["outline-ot1.pdf", "bitmap-ot1.pdf", "bitmap-t1.pdf"])
def test_pdftex_gives_its_accents_and_ligatures(name):
    """The files were made from letters.tex, which lies beside them."""
    assert opened(CASES / "pdf-tex" / name).prose == (
        "At the café, naïve Émile read my résumé by the façade of the hôtel, à la Dvořák, to "
        "Erdős, Gödel, Peña, Ångström, Çelik, Erdoğan, Żywiec, Tōkyō, Łukasz, Białystok, Øre, "
        "Straße, œuvre, Martín, Über, ḥadith and Škoda. The office staff find the “fluffy” waffle "
        "difficult — see pages 3–4."
    )


def test_an_accent_that_is_typed_beside_a_letter_stays(tmp_path):
    text = "It doesn´t run `ls` in ~ann, and 2^n is large."
    assert opened(printed(tmp_path, [[(50, 200, text)]])).text == text
