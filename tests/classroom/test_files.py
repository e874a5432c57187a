import datetime
import io
import zipfile
from unittest import mock

import docx
import fpdf
import pytest

from styleseam import StyleseamError
from styleseam.classroom.opening import open_class
from styleseam.classroom.progress import unheard
from styleseam.classroom.submissions import read_class
from styleseam.formats.properties import Properties, read_properties
from tests.classroom.classes import pack, write

WHEN = datetime.datetime(2025, 3, 3, 9, 12, tzinfo=datetime.UTC)


@pytest.mark.parametrize("name", ["../a.txt", "b/../../a.txt", "/a.txt", "C:\\a.txt", "..\\a.txt"])
def test_an_archive_with_a_path_that_leaves_it_is_refused(tmp_path, name):
    with pytest.raises(StyleseamError, match=r"class\.zip: has a path that leaves the archive"):
        open_class(pack(tmp_path / "class.zip", {"Ann.txt": "Text.", name: "Text."}))


@pytest.mark.parametrize(
    ("limit", "value", "message"),
    [
        ("files.MOST_ARCHIVE_BYTES", 100_000, "unpacks to more than the limit"),
        ("files.MOST_ARCHIVE_BYTES", 100, "larger than the limit"),
        ("files.MOST_ARCHIVE_ENTRIES", 2, "has 3 entries, and the limit is 2"),
        ("opening.MOST_FILES", 2, "has 3 files, and the limit is 2"),
    ],
)
def test_an_archive_past_a_limit_is_refused_before_anything_is_unpacked(
    tmp_path, limit, value, message
):
    archive = pack(tmp_path / "class.zip", {f"{n}.txt": "a" * 50_000 for n in range(3)})
    with (
        mock.patch(f"styleseam.classroom.{limit}", value),
        mock.patch.object(zipfile.ZipFile, "open", side_effect=AssertionError),
        pytest.raises(StyleseamError, match=message),
    ):
        open_class(archive)


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda data: data[:60], "not a ZIP archive, or a damaged one"),
        (lambda data: b"", "not a ZIP archive, or a damaged one"),
        (lambda data: data.replace(b"Bob.txt", b"Ann.txt"), "has two files named Ann.txt"),
        (lambda data: data.replace(b"\x14\0\0\0\x08\0", b"\x14\0\x01\0\x08\0"), "has a password"),
    ],
)
def test_a_bad_archive_gets_its_cause(tmp_path, harm, message):
    archive = pack(tmp_path / "class.zip", {"Ann.txt": "Text.", "Bob.txt": "Text."})
    archive.write_bytes(harm(archive.read_bytes()))
    with pytest.raises(StyleseamError, match=message):
        open_class(archive)


def test_a_bad_file_in_an_archive_costs_only_its_own_row(tmp_path):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        archive.writestr("Ann.txt", "This one is whole.")
        archive.writestr("Bo.txt", "This one is broken.")
        archive.writestr("Cy.txt", "Text.", zipfile.ZIP_BZIP2)
        archive.writestr("Di.txt", "a" * 20_000_001, zipfile.ZIP_DEFLATED)
    path = tmp_path / "class.zip"
    path.write_bytes(path.read_bytes().replace(b"broken", b"BROKEN"))
    (ann, bo, cy, di), faults = read_class(open_class(path), unheard)
    assert ann.text.prose == "This one is whole."
    assert ("damaged" in bo.error, "rare method" in cy.error, "20 MB" in di.error) == (True,) * 3
    assert faults[0].startswith(f"{path}/Bo.txt: ")


def test_a_name_in_utf8_without_its_flag_keeps_its_accent(tmp_path):
    archive = pack(tmp_path / "class.zip", {"Zo__.txt": "Text."})
    archive.write_bytes(archive.read_bytes().replace(b"Zo__", "Zoë".encode()))
    assert open_class(archive).writers == ["Zoë"]


@pytest.mark.parametrize("form", [write, pack])
def test_an_earlier_report_is_nobodys_work(tmp_path, form):
    texts = {
        "Ann.html": "<p>Text.</p>",
        "class.html": '<!doctype html><meta name="generator" content="styleseam">',
        "class.csv": "\ufeffFile,Writer,Verdict,",
    }
    roll = open_class(form(tmp_path / ("class.zip" if form is pack else "class"), texts))
    assert (roll.writers, len(roll.ignored)) == (["Ann"], 2)


def word_file():
    document = docx.Document()
    core = document.core_properties
    core.author = " Ann\n Lee "
    core.last_modified_by = "Bo Ray"
    core.created = WHEN
    core.modified = WHEN + datetime.timedelta(days=1)
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()


def test_a_word_file_gives_its_author_and_dates():
    assert read_properties(word_file()) == Properties(
        "Ann Lee", "Bo Ray", "2025-03-03 09:12 UTC", "2025-03-04 09:12 UTC"
    )


def test_a_pdf_gives_its_author_and_its_date_with_the_zone():
    pdf = fpdf.FPDF()
    pdf.add_page()
    pdf.set_author("Zoë Łuk")
    pdf.set_creation_date(WHEN.astimezone(datetime.timezone(datetime.timedelta(hours=5.5))))
    expected = Properties("Zoë Łuk", created="2025-03-03 14:42 UTC+05:30")
    assert read_properties(bytes(pdf.output())) == expected


def test_an_open_document_gives_its_first_and_last_author(tmp_path):
    meta = (
        '<d xmlns:m="m" xmlns:dc="dc"><m:initial-creator>Ann</m:initial-creator>'
        "<dc:creator>Bo</dc:creator><dc:date>2025-03-03T09:12:01.5</dc:date></d>"
    )
    data = pack(tmp_path / "a.odt", {"meta.xml": meta}).read_bytes()
    assert read_properties(data) == Properties("Ann", "Bo", None, "2025-03-03 09:12")


def test_damaged_properties_are_none(tmp_path):
    unclosed = pack(tmp_path / "a.docx", {"docProps/core.xml": "<a>"}).read_bytes()
    for data in (unclosed, word_file()[:500], b"%PDF-1.4 no more", b"Plain text."):
        assert read_properties(data) == Properties()
