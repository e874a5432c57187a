import random
import zipfile

import pytest

from benchmarks import samples
from styleseam import StyleseamError
from styleseam.formats.documents import read_document
from tests.formats.reading import opened, saved

LAUGHS = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(9))
MULTIPART = "".join(
    f"Content-Type: multipart/mixed; boundary=b{i}x\n\n--b{i}x\n" for i in range(30)
)
LOCK = '<encryption><CipherReference URI="book/part%200.xhtml"/></encryption>'
BAD = [
    ("a.xml", lambda: samples.tei("<p>Cut short."), "not well-formed XML"),
    ("a.xml", lambda: b"<orders><order>Rope.</order></orders>", "not TEI"),
    ("a.xml", lambda: samples.tei("<div>" * 300 + "</div>" * 300), "256 levels"),
    (
        "a.xml",
        lambda: samples.tei("<p>&e9;</p>", f'<!DOCTYPE TEI [<!ENTITY e0 "ha">{LAUGHS}]>'),
        "entities",
    ),
    ("a.html", lambda: samples.html("<div>" * 3000 + "Deep."), "2,048 levels"),
    (
        "a.md",
        lambda: "".join("  " * i + "- An item.\n" for i in range(52)).encode(),
        "limit of 50 levels",
    ),
    ("a.rtf", lambda: samples.rtf("Cut short.")[:-3], "damaged RTF"),
    ("a.rtf", lambda: samples.rtf("{" * 300 + "}" * 300), "limit of 256 levels"),
    ("a.odt", lambda: samples.odt("<text:p>Cut short.</text:p>")[:-30], "damaged .odt"),
    (
        "a.odt",
        lambda: samples.zipped({"content.xml": "<a><body><spreadsheet/></body></a>"}),
        "not a text",
    ),
    (
        "a.odt",
        lambda: samples.zipped(
            {"content.xml": "", "META-INF/manifest.xml": "<a><encryption-data/></a>"}
        ),
        "encrypted",
    ),
    ("a.epub", lambda: samples.epub(["<p>Locked.</p>"], encryption=LOCK), "DRM"),
    (
        "a.epub",
        lambda: samples.zipped(dict.fromkeys(map(str, range(10_001)), "")),
        "limit of 10,000 files",
    ),
    ("a.zip", lambda: samples.zipped({"a.txt": "Words."}), "a ZIP archive"),
    ("a.eml", lambda: b"Just some words.", "no header"),
    ("a.eml", lambda: f"From: a@example.org\n{MULTIPART}\nDeep.".encode(), "limit of 20"),
    ("a.eml", lambda: b"Content-Type: application/pkcs7-mime\n\nAAAA", "encrypted"),
    (
        "a.mbox",
        lambda: b"From a Mon Jan  1 10:00:00 2001\nTo: b\n\nOne.\n\n" * 2,
        "several messages",
    ),
]


@pytest.mark.parametrize(("name", "content", "cause"), BAD, ids=[cause for _, _, cause in BAD])
def test_a_bad_file_gets_one_line_with_its_name_and_the_cause(tmp_path, name, content, cause):
    with pytest.raises(StyleseamError) as caught:
        read_document(saved(tmp_path, name, content()))
    assert str(caught.value).startswith(f"{tmp_path / name}: ")
    assert cause in str(caught.value).removeprefix(str(tmp_path))
    assert "\n" not in str(caught.value)


def test_an_archive_is_refused_by_the_sizes_that_it_declares(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.epub", "w") as archive:
        archive.writestr("picture.png", "")
        archive.getinfo("picture.png").file_size = 300_000_001
    with pytest.raises(StyleseamError, match="limit of 300 MB"):
        read_document(tmp_path / "a.epub")


@pytest.mark.parametrize("kind", ["inner", "file", "dtd", "include", "html", "epub"])
def test_no_entity_is_expanded_and_no_other_file_is_read(tmp_path, kind):
    outside = saved(tmp_path, "outside.txt", b"OUTSIDE").as_uri()
    definitions = saved(tmp_path, "outside.dtd", b'<!ENTITY mine "OUTSIDE">').as_uri()
    declared = f'<!DOCTYPE TEI [<!ENTITY mine SYSTEM "{outside}">]>'
    body = "<p>The boat left.&mine;</p>"
    include = (
        f'<p>The boat left.<include xmlns="http://www.w3.org/2001/XInclude" href="{outside}" '
        'parse="text"/></p>'
    )
    files = {
        "inner": ("a.xml", samples.tei(body, '<!DOCTYPE TEI [<!ENTITY mine "OUTSIDE">]>')),
        "file": ("a.xml", samples.tei(body, declared)),
        "dtd": ("a.xml", samples.tei(body, f'<!DOCTYPE TEI SYSTEM "{definitions}">')),
        "include": ("a.xml", samples.tei(include)),
        "html": ("a.html", f'{declared}{body}<iframe src="{outside}"></iframe>'.encode()),
        "epub": ("a.epub", samples.epub([f'{body}<object data="{outside}"></object>'])),
    }
    document = opened(saved(tmp_path, *files[kind]))
    assert "The boat left." in document.prose
    assert "OUTSIDE" not in document.text
    assert any("&mine;" in warning for warning in document.warnings) == (
        kind in ("inner", "file", "dtd")
    )


@pytest.mark.parametrize("suffix", samples.WRITERS)
def test_a_damaged_file_is_read_or_refused_in_one_line(tmp_path, suffix):
    rng = random.Random(0)
    whole = samples.WRITERS[suffix](["The café shut. It rained.", "The boat left."])
    for _ in range(60):
        at = rng.randrange(len(whole))
        data = (
            whole[:at] + rng.randbytes(2) + whole[at + rng.choice([2, 2, 2, 0, 40, len(whole)]) :]
        )
        try:
            opened(saved(tmp_path, "a" + suffix, data))
        except StyleseamError as error:
            assert str(error).startswith(str(tmp_path / "a"))
            assert "\n" not in str(error)
