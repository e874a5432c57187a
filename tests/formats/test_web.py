"""A page gives its writer's prose, and a novel its characters' letters."""

import pytest

from benchmarks import samples
from tests.formats.reading import CASES, opened, passed_over, saved, units

FILES = CASES / "files"
PROSE = [
    "The ferry left before we had finished our tea, so we spent the morning on the quay and "
    "watched the gulls quarrel over a crust. Nobody seemed to mind, and by noon the wind had "
    "dropped.",
    "My aunt keeps her seed packets in a biscuit tin, sorted by the month in which she means to "
    "sow them. She has never once kept to the plan, but the garden doesn't appear to know that.",
    "When the library closed for repairs, the reading group moved to the back room of the bakery. "
    "We read less there than we used to, and we ate a good deal more than was wise.",
]
POST = "".join(f"<p>{paragraph}</p>" for paragraph in PROSE)
OTHER = (
    "<p>All tenants shall remove their bicycles from the stairwell by Friday, or the caretaker "
    "will do it for them.</p>"
)


def page(tmp_path, body):
    return saved(tmp_path, "a.html", samples.html(body))


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("unclosed-aside", PROSE),
        ("empty-main", PROSE),
        ("blogger-noscript", PROSE),
        ("comment-thread", PROSE),
        ("google-docs", PROSE[:2]),
        ("del", ["The ferry left early, so we stayed on the quay.", *PROSE]),
        ("one-bad-byte", [f"“It’s a café,” she said. {PROSE[0]}", PROSE[1]]),
        ("one-bad-byte-mojibake", [f"It’s a café, she said. {PROSE[0]}", PROSE[1]]),
    ],
)
def test_saved_pages(case, expected):
    assert units(FILES / f"html-{case}.html") == expected


@pytest.mark.parametrize(
    "opening",
    [
        *(
            f"<{tag}>"
            for tag in [
                "aside",
                "nav",
                "header",
                "footer",
                "h1",
                "button",
                "figcaption",
                "blockquote",
                "s",
            ]
        ),
        *(
            f'<div class="{label}">'
            for label in ["sidebar", "has-comments", "comments-wrapper", "comment", "navbar"]
        ),
        '<article><div class="comment-content">',
        '<div class="sidebar"><div id="footer">',
        '<div style="visibility: hidden">',
        "<table><tr><td>",
        "<main><h1>Notes</h1></main>",
        '<script src="a.js"/><title/>',
        "<noscript>Please switch JavaScript on.</noscript>",
    ],
)
def test_no_wrapper_or_open_tag_takes_the_prose(tmp_path, opening):
    assert units(page(tmp_path, opening + POST)) == PROSE


@pytest.mark.parametrize("wrapper", ["post", "sidebar", "post comments-open"])
@pytest.mark.parametrize(
    "replies",
    [
        f'<div id="comments">{OTHER * 20}</div>',
        '<ol class="commentlist">' + f'<li class="comment">{OTHER}</li>' * 20 + "</ol>",
        f'<section class="comment-section">{OTHER * 3}</section>',
        f"<aside>{OTHER}</aside>",
    ],
    ids=range(4),
)
def test_what_follows_a_post_is_not_its_writers(tmp_path, wrapper, replies):
    assert units(page(tmp_path, f'<div class="{wrapper}">{POST}</div>{replies}')) == PROSE


def test_a_picture_with_replies_has_no_prose(tmp_path):
    assert (
        opened(
            page(tmp_path, f'<h1>Gulls</h1><img src="a.png"><div id="comments">{OTHER * 3}</div>')
        ).prose
        == ""
    )


def test_a_page_of_data_has_no_prose(tmp_path):
    assert opened(page(tmp_path, "<table>" + "<tr><td>Ada<td>Leeds" * 200)).prose == ""


@pytest.mark.parametrize(
    "struck",
    ["<s>{}</s>", '<span style="text-decoration: line-through">{}</span>', "<b class=c4>{}</b>"],
)
def test_struck_words_are_left_out(tmp_path, struck):
    sheet = "<style>.c3{color:red}.c4{text-decoration:line-through}</style>"
    body = f"{sheet}<p class=c3>It {struck.format('sank ')}left."
    assert opened(page(tmp_path, body)).text == "It left."


def test_a_chapter_that_is_one_letter_is_judged():
    assert units(FILES / "epub-letters.epub")[:3] == PROSE


@pytest.mark.parametrize(
    ("label", "judged"), [('class="letter"', True), ('class="epigraph"', False), ("", False)]
)
def test_a_books_letter_is_judged_and_its_quotation_is_not(tmp_path, label, judged):
    book = samples.epub([f"{POST}<blockquote {label}>{OTHER}</blockquote>"])
    assert ("tenants" in opened(saved(tmp_path, "a.epub", book)).prose) == judged


@pytest.mark.parametrize(
    ("subject", "judged"),
    [("Sea stories -- Fiction", True), ("Fiction -- History and criticism", False)],
)
def test_a_novel_needs_no_label_on_its_letters(tmp_path, subject, judged):
    book = samples.zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="a.opf"/></container>',
            "a.opf": f"<package><metadata><subject>{subject}</subject></metadata><manifest>"
            '<item id="a" href="a.xhtml"/></manifest><spine><itemref idref="a"/></spine></package>',
            "a.xhtml": f"{POST}<blockquote>{OTHER}</blockquote>",
        }
    )
    assert ("tenants" in opened(saved(tmp_path, "a.epub", book)).prose) == judged


@pytest.mark.parametrize(
    "letter",
    [
        f'<quote type="letter">{POST}</quote>',
        f'<quote><floatingText><body><div type="letter">{POST}</div></body></floatingText></quote>',
    ],
    ids=range(2),
)
def test_a_letter_in_tei_is_judged(tmp_path, letter):
    path = saved(tmp_path, "a.xml", samples.tei(f"{letter}<quote>{OTHER}</quote>"))
    assert units(path) == PROSE
    assert [reason for reason, _ in passed_over(path)] == ["quotation"]


def test_a_notice_above_a_loosely_labelled_post_is_not_the_post(tmp_path):
    assert (
        units(page(tmp_path, f'{OTHER}<div class="content-comments-wrap">{POST}</div>'))[1:]
        == PROSE
    )


def test_a_long_reply_to_a_short_post_is_a_reply(tmp_path):
    assert (
        units(page(tmp_path, f'<p>{PROSE[0]}</p><div class="comment">{OTHER * 20}</div>'))
        == PROSE[:1]
    )
