"""A `str` is a text, and one that names a file is a mistake."""

import pytest

from styleseam import AuthorIndex, ChangeDetector, StyleseamError, Verifier, compare
from styleseam.formats.arguments import as_document
from tests.formats.reading import CASES

NAME = str(CASES / "verse/poem.txt")
TEXT = (CASES / "gutenberg/ferry-bare.txt").read_text()


@pytest.mark.parametrize(
    "name", [NAME, str(CASES / "verse"), "mistyped/essay.DOCX", r"C:\essays\one.pdf"]
)
def test_a_string_that_names_a_file_is_refused(name):
    with pytest.raises(StyleseamError, match=r"pass Path\("):
        as_document(name)


@pytest.mark.parametrize(
    "text", ["a" * 300, "a\0b", ".", "", "Please read notes.txt", "https://example.org/a.html"]
)
def test_any_other_string_is_the_text(text):
    assert as_document(text).text == text


def test_no_job_judges_or_enrols_the_name_of_a_file(tmp_path):
    index = AuthorIndex(tmp_path / "authors.index")
    jobs = [
        lambda: Verifier.load().verify(TEXT, NAME),
        lambda: Verifier.load().verify(TEXT, TEXT, reference=[("someone", NAME)]),
        lambda: ChangeDetector.load().analyze(NAME, fast=True),
        lambda: ChangeDetector.load().analyze(TEXT, known=[NAME], fast=True),
        lambda: index.add([("someone", TEXT), ("someone", NAME)]),
        lambda: compare([TEXT, TEXT, NAME]),
    ]
    for job in jobs:
        with pytest.raises(StyleseamError, match=r"pass Path\("):
            job()
    assert not (tmp_path / "authors.index").exists()
