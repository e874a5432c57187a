import io
import random
import textwrap
import zipfile
from unittest import mock

import docx
import pytest
from fpdf import FPDF

from styleseam import StyleseamError
from styleseam.formats.corpus import read_corpus
from styleseam.formats.document import Document
from styleseam.formats.documents import STDIN, read_document
from styleseam.formats.units import split_units
from styleseam.stylometry.tokens import neutral

PARAGRAPHS = [
    "The harbour was quiet when Mr. Okafor came down to open the chandlery. He lifted the "
    "shutters one at a time, as he had for thirty years, and then he stood looking at the water. "
    "Nothing moved on it.",
    "By noon the wind had risen. Two boats came in early, and their crews, who had nothing else "
    "to do, drifted up to the shop to argue about rope. He let them argue.",
]


def units(source, unit="paragraph"):
    document = Document.plain("t", source) if isinstance(source, str) else read_document(source)
    found = split_units(document, unit)
    assert all(
        document.text[each.start :].lstrip("-* ").startswith(each.text[:2]) for each in found
    )
    return [each.text for each in found]


def write_pdf(path, pages, password=None):
    pdf = FPDF()
    pdf.set_font("helvetica", size=11)
    if password:
        pdf.set_encryption(owner_password=password, user_password=password)
    for text in pages:
        pdf.add_page()
        pdf.multi_cell(0, 6, text)
    pdf.output(path)
    return path


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("between", [1, 2])
@pytest.mark.parametrize("width", [50, 72, 1000])
def test_wrapping_and_line_ends_change_no_unit(ending, between, width):
    text = ("\n" * between).join(textwrap.fill(p, width) for p in PARAGRAPHS).replace("\n", ending)
    assert units(text, "sentence") == units("\n\n".join(PARAGRAPHS), "sentence")
    assert len(units(text, "sentence")) == 6
    assert between == 1 or units(text) == PARAGRAPHS


def test_plain_texts_headings_code_and_tables_are_not_units():
    noise = "2. METHODS\n\n```\nprint('Hi.')\n```\n\nName\tAge\tTown\nAda\t36\tLeeds"
    noise += "\n\nif (x[0] == y) {\n  f(z);\n}\n\n* * *"
    assert units(f"A Title\n\n{PARAGRAPHS[0]}\n\n{noise}\n\n{PARAGRAPHS[1]}") == PARAGRAPHS


def test_markdown_keeps_its_offsets_and_only_its_prose(tmp_path):
    noise = (
        "## Why? A heading.\n\n    Indented code. Two sentences.\n\n| A. | B. |\n"
        "|--|--|\n| C. | D. |"
    )
    noise += "\n\n> Quoted words.\n\n#\xa0A heading too?"
    linked = PARAGRAPHS[1].replace("rope", "[rope](https://example.org/a_b.c)")
    text = f"---\ntitle: Notes.\n\nsum: Up.\n---\n\n{PARAGRAPHS[0]}\n\n{noise}\n\n- {linked}\n"
    text = text.replace("\n", "\r\n")
    (tmp_path / "a.MD").write_bytes(text.encode("utf-16"))
    assert read_document(tmp_path / "a.MD").text == text
    assert units(tmp_path / "a.MD") == PARAGRAPHS
    assert "heading" not in read_document(tmp_path / "a.MD").prose


def test_a_docx_gives_its_prose_with_tracked_changes_accepted(tmp_path):
    document = docx.Document()
    document.add_heading("Is this a sentence? It is.")
    document.add_paragraph(PARAGRAPHS[0])
    document.add_table(1, 1).cell(0, 0).text = "A cell with a sentence."
    paragraph = document.add_paragraph(PARAGRAPHS[1][:20])
    for tag, text in (("w:del", "struck out"), ("w:ins", PARAGRAPHS[1][20:])):
        change = docx.oxml.OxmlElement(tag)
        change.append(paragraph.add_run(text)._r)
        paragraph._p.append(change)
    (tmp_path / "ann").mkdir()
    document.save(tmp_path / "ann" / "a.docx")
    assert units(tmp_path / "ann" / "a.docx") == PARAGRAPHS
    assert "A cell" in read_document(tmp_path / "ann" / "a.docx").text
    assert [(author, text.prose) for author, text in read_corpus(tmp_path)] == [
        ("ann", "\n\n".join(PARAGRAPHS))
    ]


def test_a_pdf_is_rejoined_across_lines_and_pages(tmp_path):
    text = "\n".join(PARAGRAPHS)
    cut = text.index(" who had")
    path = write_pdf(
        tmp_path / "a.pdf",
        [f"Harbour Notes\n{text[:cut]}\n1", f"Harbour Notes\n{text[cut + 1 :]}\n2"],
    )
    assert units(path, "sentence") == units(text, "sentence")


def zipped(path, name, data):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)


@pytest.mark.parametrize(
    ("name", "write", "cause"),
    [
        ("a.pdf", lambda path: write_pdf(path, [" ", " "]), "scanned"),
        ("a.pdf", lambda path: write_pdf(path, PARAGRAPHS, "secret"), "encrypted"),
        ("a.pdf", lambda path: path.write_bytes(b"%PDF-1.4 and no more"), "damaged PDF"),
        ("a.pdf", lambda path: write_pdf(path, [" "] * 2001), "limit of 2,000"),
        ("a.docx", lambda path: path.write_bytes(b"PK\x03\x04 cut short"), "damaged .docx"),
        ("a.docx", lambda path: zipped(path, "other.xml", "<a/>"), "not a Word document"),
        (
            "a.docx",
            lambda path: zipped(path, "word/document.xml", bytes(50_000_001)),
            "limit of 50 MB",
        ),
        ("a.docx", lambda path: path.write_bytes(b"\xd0\xcf\x11\xe0" + bytes(99)), "old .doc"),
        ("a.txt", lambda path: path.write_bytes(random.Random(0).randbytes(3000)), "not text"),
        ("a.txt", lambda path: path.write_bytes(b"a" * 20_000_001), "limit of 20 MB"),
        ("a.txt", lambda path: path.mkdir(), "cannot read"),
    ],
)
def test_a_bad_file_gets_one_line_with_its_cause(tmp_path, name, write, cause):
    write(tmp_path / name)
    with pytest.raises(StyleseamError, match=cause) as caught:
        read_document(tmp_path / name)
    assert name in str(caught.value)
    assert "\n" not in str(caught.value)


def test_standard_input_is_read_like_a_file():
    with mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO("Café.".encode("utf-16")))):
        assert read_document(STDIN).text == "Café."


def test_a_paragraph_longer_than_the_splitter_takes_is_split_whole():
    assert units("It rained all day. " * 3000, "sentence") == ["It rained all day."] * 3000


def test_too_many_units_are_refused():
    with pytest.raises(StyleseamError, match="limit of 100,000 units"):
        units("Go.\n\n" * 100_001)


def test_house_styles_look_alike():
    british = "‘It’s the boys’ — _really_ it is . . . Mr Dale,’ she said."
    assert neutral(british) == neutral("\"It's the boys'--really it is ... Mr. Dale,\" she said.")


def test_space_between_a_pdfs_paragraphs_parts_them_when_the_last_line_is_full(tmp_path):
    full = "\n".join(["He lifted the shutters one at a time, as he had done for thirty years."] * 3)
    pdf = FPDF()
    pdf.add_page()
    pdf.set_font("times", size=11)
    for _ in range(3):
        pdf.multi_cell(0, 6, full)
        pdf.ln(3)
    pdf.output(tmp_path / "a.pdf")
    assert units(tmp_path / "a.pdf") == [full.replace("\n", " ")] * 3
