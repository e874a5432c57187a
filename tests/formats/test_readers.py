"""What each format marks, and the same text however the file was saved."""

import pytest

from benchmarks import samples
from tests.formats.reading import opened, passed_over, saved, units

PARAGRAPHS = [
    "The café by the harbour — “the Old Girl” — doesn’t open before ten, whatever the board "
    "outside it may say to the people who wait there for the first boat. Tea & toast cost £3.",
    (
        "By noon the wind had risen. Two boats came in early, and their crews drifted up to the "
        "shop to argue about rope."
    ),
]
TEXTUAL = [".txt", ".md", ".html", ".xml", ".rtf", ".eml"]


@pytest.mark.parametrize("suffix", samples.WRITERS)
@pytest.mark.parametrize("spell", [str.lower, str.upper])
def test_every_format_gives_the_same_paragraphs(tmp_path, suffix, spell):
    path = saved(tmp_path, spell("a" + suffix), samples.WRITERS[suffix](PARAGRAPHS))
    assert units(path) == PARAGRAPHS
    assert (passed_over(path), opened(path).warnings) == ([], ())


@pytest.mark.parametrize("suffix", sorted(samples.WRITERS.keys() - {".md"}))
def test_a_file_is_known_without_its_ending(tmp_path, suffix):
    assert units(saved(tmp_path, "a", samples.WRITERS[suffix](PARAGRAPHS))) == PARAGRAPHS


@pytest.mark.parametrize("suffix", TEXTUAL)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_change_nothing(tmp_path, suffix, encoding, ending):
    text = samples.WRITERS[suffix](PARAGRAPHS).decode().replace("\n", ending)
    assert units(saved(tmp_path, "a" + suffix, text.encode(encoding))) == PARAGRAPHS


def test_a_declared_encoding_is_used(tmp_path):
    page = '<meta charset="iso-8859-2"><p>She came from Łódź.</p>'.encode("iso-8859-2")
    assert units(saved(tmp_path, "a.html", page)) == ["She came from Łódź."]


def test_a_docx_with_a_page_break_a_fallback_and_a_style_without_a_type(tmp_path):
    run = "<w:r><w:t> Said once.</w:t></w:r>"
    body = '<w:p><w:r><w:t>One ends.</w:t><w:br w:type="page"/><w:t>Two starts.</w:t></w:r>'
    body += (
        f'<mc:AlternateContent xmlns:mc="m"><mc:Choice>{run}</mc:Choice>'
        f"<mc:Fallback>{run}</mc:Fallback>"
    )
    body += (
        '</mc:AlternateContent></w:p><w:p><w:pPr><w:pStyle w:val="Mine"/></w:pPr><w:r>'
        "<w:t>Why?</w:t></w:r></w:p>"
    )
    styles = '<w:style w:styleId="H"><w:name w:val="heading 1"/></w:style>'
    styles += '<w:style w:styleId="Mine"><w:basedOn w:val="H"/></w:style>'
    path = saved(tmp_path, "a.docx", samples.docx(body, styles))
    assert units(path, "sentence") == ["One ends.", "Two starts.", "Said once."]
    assert passed_over(path) == [("heading", "Why?")]


NOTE = ("note", "A note.")
QUOTATION = ("quotation", "Not mine.")
HIDDEN = ("hidden text", "Unseen.")
MARKED = {
    "a.odt": samples.odt(
        "<text:tracked-changes><text:p>Struck out.</text:p></text:tracked-changes>"
        "<text:h>Why?</text:h>"
        "<text:p>The boat<text:note><text:note-citation>1</text:note-citation><text:note-body>"
        "<text:p>A note."
        "</text:p></text:note-body></text:note>"
        '<text:s/>left.<text:span text:style-name="T1">Unseen.</text:span>'
        '</text:p><text:p text:style-name="P1">Not mine.</text:p>',
        '<style:style style:name="P1" style:parent-style-name="Quotations"/>'
        '<style:style style:name="T1"><style:text-properties text:display="none"/></style:style>',
    ),
    "a.rtf": samples.rtf(
        r"{\stylesheet{\s1\b heading 1;}"
        r"{\s2\li720 Quote;}}\pard\s1 Why?\par\pard The {\field{\*\fldinst HYPERLINK "
        r'"x"}{\fldrslt boat}}{\footnote\pard A note.} {\deleted sank }l\'65ft.{\v Unseen.}'
        r"{\pict 0a0b}\par"
        r"\pard\s2 Not mine.\par"
    ),
    "a.html": samples.html(
        '<script>var a = "Run.";</script><h1>Why?</h1><p>The\n'
        '  b<i>oa</i>t<span class="footnote">A note.</span> '
        'left.<!-- No. --><span style="display: none">Unseen.</span><blockquote>'
        "<p>Not mine.</blockquote>"
    ),
}


@pytest.mark.parametrize("name", MARKED)
def test_what_a_format_marks_is_listed_and_cuts_no_sentence(tmp_path, name):
    path = saved(tmp_path, name, MARKED[name])
    assert units(path) == ["The boat left."]
    assert passed_over(path) == [("heading", "Why?"), NOTE, HIDDEN, QUOTATION]


def test_tei_gives_its_authors_reading(tmp_path):
    body = (
        "<head>Why?</head><p>The <choice><sic>baot</sic><corr>boat</corr></choice>"
        "<note>A note.</note>"
    )
    body += ' le\n<lb break="no"/>'
    path = saved(
        tmp_path, "a.xml", samples.tei(body + "ft<del> early</del>.</p><quote>Not mine.</quote>")
    )
    assert units(path) == ["The boat left."]
    assert passed_over(path) == [("heading", "Why?"), NOTE, QUOTATION]


def test_a_page_gives_its_main_part(tmp_path):
    page = samples.html(
        "<div>Accept our cookies.</div><main><p>The boat left.</p></main><p>Subscribe now.</p>"
    )
    assert units(saved(tmp_path, "a.htm", page)) == ["The boat left."]


def test_an_epub_is_read_in_the_order_of_its_spine(tmp_path):
    book = samples.epub([f"<p>This is part {i}.</p>" for i in range(12)])
    assert units(saved(tmp_path, "a.epub", book)) == [f"This is part {i}." for i in range(12)]


def test_a_mail_gives_its_senders_words_once_and_tells_of_attachments(tmp_path):
    message = samples.mail(
        "The boat left.\n\nOn Monday, Ann wrote:\n> Not mine.\n\n-- \nBen Dale, who mends boats."
    )
    message.add_alternative("<p>The boat left.</p>", subtype="html")
    message.add_attachment("Someone else's essay.", filename="essay.txt")
    path = saved(tmp_path, "a.eml", message.as_bytes())
    assert units(path) == ["The boat left."]
    assert [reason for reason, _ in passed_over(path)] == ["quotation", "signature"]
    assert opened(path).warnings == ("has 1 attachment, which styleseam did not read",)


def test_a_mail_in_html_alone(tmp_path):
    message = samples.mail("")
    page = '<div>The café shut.</div><div class="gmail_quote">Not mine.</div>'
    message.set_content(page, subtype="html", charset="iso-8859-1", cte="base64")
    path = saved(tmp_path, "a.eml", message.as_bytes())
    assert (units(path), passed_over(path)) == (["The café shut."], [QUOTATION])


def test_spaces_after_a_mails_soft_line_break_cut_no_word(tmp_path):
    message = (
        b"From: a@example.org\nContent-Transfer-Encoding: quoted-printable\n\n"
        b"The bo= \t\r\nat left.\n"
    )
    assert units(saved(tmp_path, "a.eml", message)) == ["The boat left."]


def test_markdowns_quotations_end_where_commonmark_ends_them(tmp_path):
    path = saved(tmp_path, "a.md", b"> # a\nMine.\n" * 500 + b"> Not\nmine.\n\nThe end.")
    assert units(path) == ["Mine."] * 500 + ["The end."]
