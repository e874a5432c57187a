import hashlib
import json
import random

import pytest

from styleseam import Attribution, AuthorIndex, Candidate
from styleseam.cli import main
from styleseam.report.attribution import describe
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
    assert page.locator("#text-1 h3").inner_text() == "<script>.txt"
    assert page.locator("#text-1 h2").inner_text().endswith(f"that {HOSTILE} wrote this text.")
    for number, result in enumerate(report[1][:2], 1):
        outsider = result["none_probability"]
        rows = [(c["probability"] * (1 - outsider), c["author"], "3") for c in result["candidates"]]
        rows.append((outsider, "someone else", ""))
        assert sum(chance for chance, *_ in rows) == pytest.approx(1)
        rows.sort(key=lambda row: -row[0])
        cells = [cell for chance, *row in rows for cell in (*row, percent(chance), "")]
        assert page.locator(f"#text-{number} td").all_text_contents() == cells
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_it_says_what_did_not_count_and_records_but_names_no_folder(page, report):
    assert "which did not count: 1 under WmWm" in page.locator("#text-2").inner_text()
    assert page.locator("#text-3 h2").inner_text() == "Not judged: who wrote this text."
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


def test_the_summary_has_the_runner_up_the_outsider_and_every_file(page, report):
    rows = page.locator("#summary tr").all_inner_texts()[1:]
    assert [row.split()[0] for row in rows] == [
        "<script>.txt",
        "copy.txt",
        "empty.txt",
        "absent.txt",
    ]
    result = report[1][0]
    assert f"{HOSTILE} {percent(result['probability'])}" in rows[0]
    assert result["runner_up"] == result["candidates"][1]
    assert result["runner_up"]["author"] in rows[0]
    assert f"someone else {percent(result['none_probability'])}" in rows[0]
    assert "not read" in rows[3]
    assert "No such file" in rows[3]


@pytest.mark.parametrize(
    ("outsider", "headline", "chances"),
    [
        (0.05, "Weak evidence that Cy wrote", "Cy 88%, Di 7%, someone else 5%"),
        (0.32, "Inconclusive", "Cy 63%, Di 5%, someone else 32%"),
        (0.6, "Inconclusive", "Cy 37%, Di 3%, someone else 60%"),
        (0.8, "Weak evidence that none of", "Cy 19%, Di 1%, someone else 80%"),
    ],
)
def test_the_headline_figure_allows_for_an_outsider(outsider, headline, chances):
    result = Attribution(
        (Candidate("Cy", 0.93),), outsider > 0.4, outsider, 500, runner_up=Candidate("Di", 0.07)
    )
    said = " ".join(describe("a.txt", result).split())
    assert said.startswith(f"a.txt: {headline}")
    assert chances in said
    assert "93%" not in said
