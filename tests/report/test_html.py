import hashlib
import json
import re
import shutil

import pytest
from playwright.sync_api import sync_playwright

from styleseam.cli import main
from tests.synthetic import mixed_text

HOSTILE = (
    '<script>document.title = "ran"</script>'
    '<img src="pixel.png" onerror="document.title = 1"> & more.'
)
NAME = "<img src=x> & co.txt"
HEADING = "# Not prose at all"
TEXT = f"{HEADING}\n\n{mixed_text()}\n\nAnd then {HOSTILE}\n\n{'x' * 300}"
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


@pytest.fixture(scope="module")
def report(run, tiny_everyday, tmp_path_factory):
    """Its path, and the JSON of the same run."""
    folder = tmp_path_factory.mktemp("report")
    (folder / NAME).write_text(TEXT)
    options = [
        "--model",
        tiny_everyday,
        "--unit",
        "paragraph",
        "--prior",
        0.4,
        "--json",
        "--html",
        folder / "r.html",
    ]
    return folder / "r.html", json.loads(run(main, "analyze", folder / NAME, *options).stdout)


@pytest.fixture(scope="module")
def browser():
    path = (
        shutil.which("chromium")
        or shutil.which("chromium-browser")
        or shutil.which("google-chrome")
    )
    if not path:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def page(browser, report):
    """As on a phone. It fails any test in which the page requests anything."""
    page = browser.new_page(viewport={"width": 360, "height": 700}, offline=True)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report[0].as_uri())
    yield page
    page.close()
    assert requests == [report[0].as_uri()]


def test_the_users_text_stays_text_and_fits_a_phone(page, report):
    segments = report[1]["segments"]
    assert page.title().endswith(NAME)
    assert page.locator("script, img").count() == 0
    assert page.locator(".text").all_text_contents() == [
        TEXT[s["start"] : s["end"]].rstrip() for s in segments
    ]
    assert [label.split()[1] for label in page.locator(".segment h3").all_text_contents()[:3]] == [
        "A",
        "B",
        "A",
    ]
    assert page.locator(".change").count() == len(segments) - 1
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_it_opens_with_the_verdict_and_ends_with_the_record(page, report):
    finding = report[1]["findings"][0]
    verdict = page.locator(".verdict")
    record = page.locator("dl").inner_text()
    assert verdict.bounding_box()["y"] < 100
    assert verdict.locator("h2").inner_text().lower().startswith(finding["strength"])
    assert verdict.locator("[aria-current]").inner_text() == finding["strength"]
    assert re.search(
        r"(?s)\d+ in 1[0,]+ texts by a single writer.*What to do", verdict.inner_text()
    )
    assert not re.search("prior|[×÷%]", verdict.inner_text())
    assert "at 40% beforehand" in record
    assert hashlib.sha256(TEXT.encode()).hexdigest() in record
    assert re.search(
        r"(?s)\d{4}-\d\d-\d\d.*styleseam \d.*segmentation \w{16} \(from everyday\)"
        r".*unit paragraph.*prior 0.4",
        record,
    )
    assert str(report[0].parent) not in page.content()


def test_the_plot_links_to_each_passage_and_back(page, report):
    found = sum(passage["found"] for passage in report[1]["passages"])
    assert page.locator("svg a").count() == found > 0
    for number in range(found):
        page.locator("svg a text").nth(number).click()
        target = page.locator(":target")
        assert target.get_attribute("aria-label") == f"[Passage {number + 1}"
        assert 0 <= target.bounding_box()["y"] < 700
        target.click()
        assert page.locator(":target > svg").count() == 1


def test_reasons_are_marked_and_what_was_not_judged_is_not_tinted(page, report):
    reasons = {
        reason["description"] for passage in report[1]["passages"] for reason in passage["reasons"]
    }
    marked = {mark.get_attribute("title") for mark in page.locator(".text mark").all()}
    assert set() < marked <= reasons
    passed = page.locator(".passed").first
    assert passed.text_content() == HEADING
    assert (
        colours(passed)[1]
        == colours(page.locator("body"))[1]
        != colours(page.locator(".judged").first)[1]
    )


@pytest.mark.parametrize(
    ("media", "scheme", "dark"),
    [("screen", "light", False), ("screen", "dark", True), ("print", "dark", False)],
)
def test_every_theme_can_be_read(page, media, scheme, dark):
    page.emulate_media(media=media, color_scheme=scheme)
    assert (colours(page.locator("body"))[1] < 0.1) == dark
    for selector in (
        "body",
        ".note",
        ".a0 .judged",
        ".a1 .judged",
        ".a1 h3",
        ".passed",
        ".text mark",
        ".tag",
    ):
        low, high = sorted(colours(page.locator(selector).first))
        assert (high + 0.05) / (low + 0.05) >= 4.5, selector  # WCAG's contrast for text


def colours(element):
    """The luminance of an element's text, and of what lies behind it."""
    found = element.evaluate(
        """e => {
        let behind = e;
        while (getComputedStyle(behind).backgroundColor == "rgba(0, 0, 0, 0)")
            behind = behind.parentElement;
        return [getComputedStyle(e).color, getComputedStyle(behind).backgroundColor]}"""
    )
    channels = ([int(value) / 255 for value in re.findall(r"\d+", colour)] for colour in found)
    linear = (
        [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in each]
        for each in channels
    )
    return [0.2126 * r + 0.7152 * g + 0.0722 * b for r, g, b in linear]
