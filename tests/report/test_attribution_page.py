import hashlib
import json
import random

import pytest

from styleseam import Attribution, AuthorIndex, Candidate
from styleseam.cli import main
from styleseam.report.attribution import headline
from styleseam.report.wording import percent
from tests.report.test_html import browser, colours  # noqa: F401
from tests.synthetic import passage

RNG = random.Random(0)
HOSTILE = '<img src=x onerror="document.title = 1"> & co'
TEXTS = [
    (name, passage(writer, RNG))
    for writer, name in enumerate([HOSTILE, "Wm" * 60, "Cy"], 901)
    for _ in range(3)
]


@pytest.fixture(scope="module")
def report(run, tmp_path_factory):
    """Its folder, and the JSON of the same run."""
    folder = tmp_path_factory.mktemp("attribution")
    AuthorIndex(folder / "index").add(TEXTS)
    texts = {"<script>.txt": passage(901, RNG), "copy.txt": TEXTS[3][1], "empty.txt": ""}
    for name, text in texts.items():
        (folder / name).write_text(text)
    files = [folder / name for name in [*texts, "absent.txt"]]
    printed = run(
        main, "attribute", folder / "index", *files, "--json", "--html", folder / "r.html", status=1
    ).stdout
    return folder, [json.loads(line) for line in printed.splitlines()]


@pytest.fixture
def page(browser, report):  # noqa: F811
    """As on a phone. It fails any test in which the page requests anything."""
    page, requests = browser.new_page(viewport={"width": 360, "height": 700}, offline=True), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((report[0] / "r.html").as_uri())
    yield page
    page.close()
    assert requests == [(report[0] / "r.html").as_uri()]


def test_names_stay_text_and_the_figures_are_the_answers(page, report):
    assert page.locator("script, img").count() == 0
    assert page.locator("#text-1 h2").inner_text() == f"<script>.txt: most like {HOSTILE}"
    for number, result in enumerate(report[1][:2], 1):
        cells = [
            cell
            for c in result["candidates"]
            for cell in (c["author"], "3", percent(c["probability"]), "")
        ]
        assert page.locator(f"#text-{number} td").all_text_contents() == cells
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_it_says_what_did_not_count_and_records_but_names_no_folder(page, report):
    assert "which did not count: 1 under WmWm" in page.locator("#text-2").inner_text()
    assert page.locator("#text-3 h2").inner_text() == "empty.txt: not judged"
    assert page.locator("#text-3 td").count() == 0
    assert "has no words" in page.locator("#text-3").inner_text()
    page.locator("#summary a").nth(1).click()
    assert hashlib.sha256(TEXTS[3][1].encode()).hexdigest() in page.locator(":target").inner_text()
    record = page.locator("dl").inner_text()
    assert hashlib.sha256((report[0] / "index").read_bytes()).hexdigest() in record
    assert "index: 9 texts by 3 authors" in record
    assert str(report[0]) not in page.content()


@pytest.mark.parametrize(("media", "dark"), [("screen", True), ("print", False)])
def test_a_dark_theme_and_print_can_be_read(page, media, dark):
    page.emulate_media(media=media, color_scheme="dark")
    assert (colours(page.locator("body"))[1] < 0.1) == dark
    for selector in ("td", ".note", "#summary a"):
        low, high = sorted(colours(page.locator(selector).first))
        assert (high + 0.05) / (low + 0.05) >= 4.5, selector


def test_only_an_earlier_report_is_replaced(run, report):
    index, text, other = (report[0] / name for name in ("index", "copy.txt", "<script>.txt"))
    for target in (index, text, other):
        before = target.read_bytes()
        assert (
            "name a new file"
            in run(main, "attribute", index, text, "--html", target, status=1).stderr
        )
        assert target.read_bytes() == before
    for source in (other, text):
        run(main, "attribute", index, source, "--html", report[0] / "again.html")
    assert "copy.txt" in (report[0] / "again.html").read_text()


def test_the_headline_does_not_assert_a_stranger_under_even_odds():
    def said(none):
        return headline(Attribution((Candidate("Cy", 0.9),), none > 0.4, none, 500))

    assert [*map(said, (0.3, 0.45, 0.6))] == [
        "most like Cy",
        "may be by none of these authors",
        "fits none of these authors",
    ]
