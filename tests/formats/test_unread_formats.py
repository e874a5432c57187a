"""A format that is not read is named, with what to do about it."""

import pytest

from benchmarks import samples
from styleseam import StyleseamError
from styleseam.formats.documents import read_document
from tests.formats.reading import CASES, saved

PAGES = (CASES / "files/essay.pages").read_bytes()


@pytest.mark.parametrize(
    ("name", "data", "what"),
    [
        ("essay.pages", PAGES, "an Apple Pages document"),
        ("renamed.docx", PAGES, "Apple Pages"),
        ("talk.key", PAGES, "Keynote presentation"),
        ("old.pages", samples.zipped({"index.xml": "<a/>"}), "Apple Pages"),
        ("talk", samples.zipped({"ppt/presentation.xml": "<a/>"}), "PowerPoint"),
        ("essay.gdoc", b'{"doc_id": "1a", "email": "a@example.org"}', "link to a Google Docs"),
        ("essay.wps", b"\xd0\xcf\x11\xe0" + bytes(99), "Works"),
        ("essay", b"\xffWPC" + bytes(99), "WordPerfect"),
    ],
    ids=range(8),
)
def test_the_message_names_the_format(tmp_path, name, data, what):
    with pytest.raises(
        StyleseamError, match=rf"{name}: .*{what}.*; export it as Word \(\.docx\) or PDF"
    ):
        read_document(saved(tmp_path, name, data))


def test_pages_may_save_a_folder(tmp_path):
    (tmp_path / "essay.pages").mkdir()
    with pytest.raises(StyleseamError, match="an Apple Pages document"):
        read_document(tmp_path / "essay.pages")
