"""The pages of `compare` and `verify`, in Chromium."""

import hashlib
import itertools
import json
import re

import pytest

from styleseam.cli import main
from styleseam.report.wording import percent
from tests.comparison.corpora import by_writers
from tests.report.test_html import browser, colours  # noqa: F401

HOSTILE = "<img src=x> & co"
THEMES = [("screen", "light", False), ("screen", "dark", True), ("print", "dark", False)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages") / "texts"
    names = {"w0": HOSTILE, "w1": "Wm" * 60, "w9": "unknown"}
    for number, (author, text) in enumerate(by_writers(10, 2)):
        (path := folder / names.get(author, author) / f"{number}.txt").parent.mkdir(
            parents=True, exist_ok=True
        )
        path.write_text(text)
    (folder / "<script>.txt").write_text("")
    return folder


@pytest.fixture(scope="module")
def compared(run, folder):
    """Its path, and the JSON of the same run."""
    path = folder.parent / "compared.html"
    return path, json.loads(
        run(main, "compare", folder, "--culling", 10, "--json", "--html", path, status=1).stdout
    )


@pytest.fixture(scope="module")
def verified(run, folder, tiny_verifier):
    path = folder.parent / "verified.html"
    files = [*sorted((folder / "w2").iterdir()), folder.parent / f"{HOSTILE}.md"]
    files[-1].write_text("# A heading\n\n" + files[0].read_text())
    options = ["--model", tiny_verifier, "--device", "cpu", "--prior", 0.2, "--json"]
    result = run(main, "verify", *files, *options, "--html", path)
    return path, json.loads(result.stdout), files


@pytest.fixture
def show(browser):  # noqa: F811
    """It fails any test in which a page requests anything."""
    page, requests, opened = browser.new_page(offline=True), [], []
    page.on("request", lambda request: requests.append(request.url))

    def at(path, width=360):
        page.set_viewport_size({"width": width, "height": 700})
        opened.append(path.as_uri())
        page.goto(path.as_uri())
        return page

    yield at
    page.close()
    assert requests == opened


def boxes(elements):
    return elements.evaluate_all("all => all.map(e => e.getBoundingClientRect().toJSON())")


def contrast(element):
    low, high = sorted(colours(element))
    return (high + 0.05) / (low + 0.05)


@pytest.mark.parametrize("width", [360, 1000])
def test_each_figure_shows_once_with_every_name_legible_and_inside_it(show, compared, width):
    page = show(compared[0], width)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    for figure in ("#tree", "#map"):
        (frame,) = boxes(page.locator(f"{figure} svg:visible"))
        for box in boxes(page.locator(f"{figure} svg:visible text")):
            assert min(box["height"], 2 * box["width"]) >= 10
            assert frame["left"] - 1 <= box["left"] and box["right"] <= frame["right"] + 1
        titles = page.locator(f"{figure} svg:visible title").all_text_contents()
        assert sorted(titles) == sorted(text["name"] for text in compared[1]["texts"])
    names = sorted(
        boxes(page.locator("#tree svg:visible title + text")), key=lambda box: box["top"]
    )
    assert all(above["bottom"] <= below["top"] for above, below in itertools.pairwise(names))


def test_the_figures_show_the_results_numbers(show, compared):
    page, result = show(compared[0], 1000), compared[1]
    numbers = [
        each
        for each in page.locator("#tree svg:visible text").all_text_contents()
        if re.fullmatch(r"\d\d+", each)
    ]
    supports = [
        f"{100 * each['support']:.0f}" for each in result["clusters"][:-1] if each["support"] >= 0.5
    ]
    assert numbers == supports != []
    points = page.locator("#map svg:visible g:has(> title)").evaluate_all(
        "all => all.map(e => [e.firstChild.textContent, e.querySelector('use').x.baseVal.value])"
    )
    across = [text["name"] for text in sorted(result["texts"], key=lambda text: text["x"])]
    assert [name for name, _ in sorted(points, key=lambda point: point[1])] == across


def test_the_comparison_opens_with_a_summary_and_keeps_names_as_text(show, compared, folder):
    page, result = show(compared[0]), compared[1]
    assert page.locator("script, img").count() == 0
    assert page.locator(".verdict").bounding_box()["y"] < 100
    assert (
        page.locator(".warning").first.inner_text() == "Left out: texts/<script>.txt: has no words."
    )
    assert page.locator("#nearest td:first-child bdi").all_text_contents() == [
        t["name"] for t in result["texts"]
    ]
    assert page.locator("#candidates td:first-child").all_text_contents() == [
        "unknown/18.txt",
        "unknown/19.txt",
    ]
    record = " ".join(page.locator("dl").all_inner_texts())
    assert "distance cosine; sample none; features words; ngram 1; words " in record
    assert hashlib.sha256((folder / "w2" / "4.txt").read_bytes()).hexdigest() in record
    assert str(folder.parent) not in page.content()


@pytest.mark.parametrize(("media", "scheme", "dark"), THEMES)
def test_every_theme_can_be_read(show, compared, verified, media, scheme, dark):
    page = show(compared[0])
    page.emulate_media(media=media, color_scheme=scheme)
    assert (colours(page.locator("body"))[1] < 0.1) == dark
    labels = page.locator("#tree svg:visible text")
    inks = labels.evaluate_all("all => all.map(e => e.style.color = getComputedStyle(e).fill)")
    assert len(set(inks)) == 10  # eight for authors, and two greys
    assert (
        min(contrast(labels.nth(inks.index(ink))) for ink in set(inks)) >= 4.5
    )  # WCAG's contrast for text
    page = show(verified[0])
    assert (
        min(
            contrast(page.locator(each).first) for each in ("h1", ".verdict h2", ".habits li", "dd")
        )
        >= 4.5
    )


def test_the_verification_has_its_verdict_habits_and_record(show, verified):
    page, (path, result, files) = show(verified[0]), verified
    assert page.locator("script, img").count() == 0
    assert page.title().endswith(f"{HOSTILE}.md")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.locator(".verdict").bounding_box()["y"] < 120
    assert page.locator(".verdict h2").inner_text().lower().startswith(result["strength"])
    assert not re.search("prior|[×÷%]", page.locator(".verdict").inner_text())
    assert f"it is {percent(result['probability'])}" in page.locator("#files").inner_text()
    shared = [tally for tally in result["tallies"] if tally["shared"]]
    for item, tally in zip(page.locator(".habits li").all_inner_texts(), shared, strict=True):
        assert item.lower().startswith(f"{tally['name'].lower()}: {tally['second']} in these")
    assert shared
    assert "a copy of another text" in page.locator(".warning").last.inner_text()
    record = " ".join(page.locator("dl").all_inner_texts())
    assert re.search(
        r"(?s)\d{4}-\d\d-\d\d.*styleseam \d.*verification \w{16} \(from verifier\)"
        r".*prior 0.2.*Not judged: heading",
        record,
    )
    assert all(hashlib.sha256(file.read_bytes()).hexdigest() in record for file in files)
    assert str(path.parent) not in page.content()


def test_verify_writes_over_no_text(run, verified):
    files = verified[2]
    assert "the input" in run(main, "verify", *files, "--html", files[0], status=1).stderr
    assert (
        "not this command's" in run(main, "verify", *files[1:], "--html", files[0], status=1).stderr
    )
    run(main, "verify", "--csv", files[0], "--html", "x.html", status=2)
