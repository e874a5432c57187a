"""Boxes, indents and character sets, alike in .docx, .odt and RTF."""

import re

import pytest

from benchmarks import samples
from tests.formats.reading import CASES, opened, passed_over, saved, units

FILES = CASES / "files"
FERRY = (
    "The ferry left before we had finished our tea, so we spent the morning on the quay and "
    "watched the gulls quarrel over a crust. Nobody seemed to mind, and by noon the wind had "
    "dropped enough for us to walk home."
)
SEEDS = (
    "My aunt keeps her seed packets in a biscuit tin, sorted by the month in which she means to "
    "sow them. She has never once kept to the plan, but the garden doesn't appear to know that, "
    "and it thrives all the same."
)
QUOTED = (
    "It is to be regretted that the handrail could not be saved, since it had served the parish "
    "for forty years."
)
LEAD = "The committee put it this way:"
DRAW = 'xmlns:draw="urn:oasis:names:tc:opendocument:xmlns:drawing:1.0"'


class Docx:
    name = "a.docx"
    saved = staticmethod(samples.docx)

    def paragraph(self, text, left=0, right=0, first=0):
        opening = f'w:hanging="{-20 * first}"' if first < 0 else f'w:firstLine="{20 * first}"'
        indents = f'<w:ind w:left="{20 * left}" w:right="{20 * right}" {opening}/>'
        return f"<w:p><w:pPr>{indents}</w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>"

    def table(self, rows):
        cells = (
            "".join(f"<w:tc>{''.join(map(self.paragraph, cell))}</w:tc>" for cell in row)
            for row in rows
        )
        return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"

    def anchored(self, before, texts, after):
        box = (
            f"<w:pict><w:txbxContent>{''.join(map(self.paragraph, texts))}</w:txbxContent></w:pict>"
        )
        return f"<w:p><w:r><w:t>{before}</w:t>{box}<w:t>{after}</w:t></w:r></w:p>"


class Odt:
    name = "a.odt"

    def __init__(self):
        self.styles = []

    def saved(self, body):
        return samples.odt(body, "".join(self.styles))

    def paragraph(self, text, left=0, right=0, first=0):
        name = f"P{len(self.styles)}"
        lengths = (
            f'margin-left="{left / 72:.3f}in" margin-right="{right}pt" text-indent="{first}pt"'
        )
        self.styles.append(
            f'<style:style style:name="{name}"><style:paragraph-properties {lengths}/>'
            "</style:style>"
        )
        return f'<text:p text:style-name="{name}">{text}</text:p>'

    def table(self, rows):
        cell_of = "<table:table-cell>{}</table:table-cell>".format
        cells = (
            "".join(cell_of("".join(map(self.paragraph, cell))) for cell in row) for row in rows
        )
        markup = "".join(f"<table:table-row>{row}</table:table-row>" for row in cells)
        return f"<table:table>{markup}</table:table>"

    def anchored(self, before, texts, after):
        box = f"<draw:text-box>{''.join(map(self.paragraph, texts))}</draw:text-box>"
        return f"<text:p>{before}<draw:frame {DRAW}>{box}</draw:frame>{after}</text:p>"


class Rtf:
    name = "a.rtf"
    saved = staticmethod(samples.rtf)

    def paragraph(self, text, left=0, right=0, first=0):
        return rf"\pard\li{20 * left}\ri{20 * right}\fi{20 * first} {text}\par "

    def table(self, rows):
        cells = (
            "".join(r"\pard\intbl " + r"\par ".join(cell) + r"\cell " for cell in row)
            for row in rows
        )
        return "".join(rf"\trowd {row}\row " for row in cells)

    def anchored(self, before, texts, after):
        box = (
            r"{\shp{\*\shpinst{\sp{\sn a}{\sv 1}}{\shptxt "
            + "".join(map(self.paragraph, texts))
            + "}}}"
        )
        return rf"\pard {before}{box}{after}\par "


@pytest.fixture(params=[Docx, Odt, Rtf])
def writer(request):
    return request.param()


def written(folder, writer, *blocks):
    return saved(folder, writer.name, writer.saved("".join(blocks)))


def test_an_essay_in_a_one_cell_table_is_judged():
    path = FILES / "docx-essay-in-a-box.docx"
    assert [unit[:14] for unit in units(path)] == ["The ferry left", "When the libra"]
    assert passed_over(path) == [("table", "Write your essay in the box below.")]


def test_an_essay_in_a_form_is_judged_and_the_labels_are_not(tmp_path, writer):
    rows = [[["Name"], ["Ann Lee"]], [["Your essay"], [FERRY, "Then it rained.", SEEDS]]]
    path = written(tmp_path, writer, writer.table(rows))
    assert units(path) == [FERRY, "Then it rained.", SEEDS]
    assert passed_over(path) == [("table", "Name Ann Lee Your essay")]


def test_a_table_of_data_is_passed_over_although_its_cells_hold_sentences(tmp_path, writer):
    rows = [[["Dale 1999"], [FERRY], ["12"]], [["Okafor 2004"], [SEEDS], ["40"]]]
    path = written(tmp_path, writer, writer.paragraph(QUOTED), writer.table(rows))
    assert units(path) == [QUOTED]
    assert [reason for reason, _ in passed_over(path)] == ["table"]


def test_an_essay_in_a_text_box_is_judged_and_cuts_no_sentence(tmp_path, writer):
    path = written(tmp_path, writer, writer.anchored("Here is ", [FERRY, SEEDS], "my essay."))
    assert units(path) == ["Here is my essay.", FERRY, SEEDS]


def test_a_sidebar_and_a_boxed_declaration_are_passed_over(tmp_path, writer):
    body = [writer.paragraph(FERRY)] * 6
    path = written(
        tmp_path,
        writer,
        writer.table([[[SEEDS]]]),
        *body,
        writer.anchored("It ", [SEEDS], "rained."),
    )
    assert passed_over(path) == [("table", SEEDS), ("text box", SEEDS)]


def test_a_content_control_gives_its_answer_and_not_its_prompt(tmp_path):
    control = "<w:sdt><w:sdtPr>{}</w:sdtPr><w:sdtContent>{}</w:sdtContent></w:sdt>".format
    empty = control("<w:showingPlcHdr/>", Docx().paragraph("Click here to enter text."))
    assert (
        opened(written(tmp_path, Docx(), empty, control("", Docx().table([[[FERRY]]])))).prose
        == FERRY
    )


def test_an_answer_in_an_opendocument_form_is_judged(tmp_path):
    form = (
        f'<office:forms><form><textarea current-value="{FERRY}&#10;{SEEDS}"/></form></office:forms>'
    )
    assert units(written(tmp_path, Odt(), form)) == [FERRY, SEEDS]


def test_an_essay_in_a_nested_rtf_table_is_judged(tmp_path):
    inner = (
        rf"\pard\intbl\itap2 {FERRY}\nestcell{{\*\nesttableprops\trowd\nestrow}}"
        r"{\nonesttables\par}"
    )
    path = written(tmp_path, Rtf(), rf"\pard\intbl Essay\cell {inner}\pard\intbl\cell\row")
    assert units(path) == [FERRY]
    assert passed_over(path) == [("table", "Essay")]


def test_a_shapes_text_cuts_no_sentence():
    assert (
        units(FILES / "odt-shape-text.fodt")[0] == "The ferry left before we had finished our tea."
    )
    assert passed_over(FILES / "odt-shape-text.fodt") == [("text box", "Harbour map")]


@pytest.mark.parametrize(
    "shape", ["ellipse", "line", "polygon", "path", "connector", "caption", "custom-shape"]
)
def test_any_shape_in_a_group_is_set_aside(tmp_path, shape):
    group = (
        f"<draw:g {DRAW}><draw:{shape}><desc>A picture</desc><text:p>Map</text:p>"
        f"</draw:{shape}></draw:g>"
    )
    path = written(tmp_path, Odt(), f"<text:p>The boat {group}left.</text:p>")
    assert units(path) == ["The boat left."]
    assert passed_over(path) == [("text box", "Map")]


@pytest.mark.parametrize(
    ("lead", "left", "right"), [(LEAD, 36, 0), (LEAD, 18, 18), (SEEDS, 36, 36), (SEEDS, 72, 0)]
)
def test_an_indented_block_is_a_quotation(tmp_path, writer, lead, left, right):
    before = [writer.paragraph(FERRY, first=36), writer.paragraph(lead)]
    path = written(
        tmp_path, writer, *before, writer.paragraph(QUOTED, left, right), writer.paragraph(FERRY)
    )
    assert passed_over(path) == [("quotation", QUOTED)]


@pytest.mark.parametrize(
    "paragraphs",
    [
        pytest.param([(LEAD, 36, 36), (FERRY, 36, 36), (SEEDS, 36, 36)], id="all indented"),
        pytest.param([(LEAD,), (FERRY, 0, 0, 36), (SEEDS,)], id="first line"),
        pytest.param([(FERRY,), (LEAD,), (QUOTED, 36, 0, -18), (SEEDS,)], id="hanging"),
        pytest.param([(FERRY,), (LEAD,), (f"a) {QUOTED}", 36), (SEEDS,)], id="typed list"),
        pytest.param([(FERRY,), ("Why did it leave?",), (QUOTED, 36), (SEEDS,)], id="answer"),
        pytest.param([(FERRY,), ("The second day",), (QUOTED, 36), (SEEDS,)], id="under a heading"),
        pytest.param(
            [(FERRY,), (SEEDS,), (FERRY, 36), (SEEDS, 36), (FERRY,)], id="pasted with other margins"
        ),
        pytest.param([(LEAD,), (FERRY, 36), (SEEDS, 36)], id="most of the essay"),
    ],
)
def test_a_writers_own_indented_prose_is_kept(tmp_path, writer, paragraphs):
    path = written(tmp_path, writer, *(writer.paragraph(*each) for each in paragraphs))
    assert opened(path).passed_over == ()


def test_a_docx_paragraph_has_the_indents_of_its_style(tmp_path):
    styles = '<w:style w:styleId="A"><w:pPr><w:ind w:start="720" w:end="720"/></w:pPr></w:style>'
    styles += '<w:style w:styleId="B"><w:basedOn w:val="A"/></w:style>'
    quoted = f'<w:p><w:pPr><w:pStyle w:val="B"/></w:pPr><w:r><w:t>{QUOTED}</w:t></w:r></w:p>'
    path = saved(tmp_path, "a.docx", samples.docx(Docx().paragraph(FERRY) + quoted, styles))
    assert passed_over(path) == [("quotation", QUOTED)]


def test_docx_paragraphs_run_on_over_deleted_marks(tmp_path):
    joined = "<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr><w:r><w:t>{}</w:t></w:r></w:p>".format
    path = written(tmp_path, Docx(), joined("The "), joined("boat "), Docx().paragraph("left."))
    assert opened(path).text == "The boat left."


def test_rtf_from_a_mac():
    assert opened(FILES / "rtf-mac-charset.rtf").text.startswith(
        "“It doesn’t matter,” she said at the café."
    )


def test_plain_goes_back_to_the_default_font():
    assert opened(FILES / "rtf-plain-resets-font.rtf").text == "да\n\nThe café is shut."


@pytest.mark.parametrize(
    ("header", "font", "codec", "text"),
    [
        (r"\pc", "", "cp437", "café"),
        (r"\pca", "", "cp850", "Øre"),
        (r"\mac\ansicpg10000", "", "mac_roman", "café"),
        (r"\ansi\ansicpg1251", r"\fcharset1", "cp1251", "да"),
        (r"\ansi\ansicpg1251", r"\fcharset0", "cp1252", "café"),
        (r"\ansi\ansicpg65001", "", "utf-8", "Łódź"),
        (r"\ansi", r"\cpg1250", "cp1250", "Łódź"),
        (r"\ansi", r"\fcharset77", "mac_roman", "“café”"),
        (r"\ansi", r"\fcharset78", "shift_jis", "日本"),
        (r"\ansi", r"\fcharset88", "mac_latin2", "Łódź"),
        (r"\ansi", r"\fcharset89", "mac_cyrillic", "Да"),
        (r"\ansi", r"\fcharset128", "cp932", "表示"),
        (r"\ansi", r"\fcharset134", "gbk", "中文"),
        (r"\ansi", r"\fcharset161", "cp1253", "λόγος"),
        (r"\ansi", r"\fcharset238", "cp1250", "Dvořák"),
    ],
)
@pytest.mark.parametrize("escaped", [True, False])
def test_rtf_is_decoded_in_the_charset_of_its_font(tmp_path, header, font, codec, text, escaped):
    data = text.encode(codec)
    body = (
        "".join(f"\\'{byte:02x}" for byte in data).encode()
        if escaped
        else re.sub(rb"[\\{}]", rb"\\\g<0>", data)
    )
    opening = rf"{{\rtf1{header}\deff1{{\fonttbl\f0\fcharset204 A;\f1{font} B;}}"
    assert opened(saved(tmp_path, "a.rtf", opening.encode() + body + b"}")).text == text


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (r"{\fonttbl{\f1\fcharset2 Symbol;}}The {\f1 a} ray.", "The α ray."),
        (r"{\uc2\u26085\'93\'fa}\u233e!", "日é!"),
        (r"\u-10179?\u-8704?", "😀"),
        (r"{\listtext\'b7\tab}A {\pict\bin2 }}}boat.", "A boat."),
    ],
)
def test_rtf_symbols_and_escapes(tmp_path, body, text):
    assert opened(written(tmp_path, Rtf(), body)).text == text
