"""The app as a user meets it, in Chromium. Each job's numbers must equal its command's."""

import csv
import json
import re
import shutil
import zipfile
from pathlib import Path

import pypdfium2
import pytest
from playwright.sync_api import expect, sync_playwright

from styleseam.app import forms
from styleseam.cli import main
from tests.app.texts import EARLIER, ESSAY, NOW, PATIENCE, until, zipped
from tests.report.test_html import QUIET

HOSTILE = "<img src=x onerror=\"document.title='ran'\">"
BO = NOW / "Bo Example.txt"


@pytest.fixture(scope="module")
def tab():
    path = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), 0
    )
    if not path:
        pytest.skip("needs Chromium on the PATH")
    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        tab = browser.new_page(viewport={"width": 360, "height": 700}, color_scheme="dark")
        tab.set_default_timeout(1000 * PATIENCE)
        tab.on("dialog", lambda dialog: dialog.accept())
        yield tab


@pytest.fixture
def page(tab, app):
    """The first page, on a phone. A blocked load, an error or a request elsewhere fails a test."""
    faults = []

    def on_request(request):
        if not request.url.startswith((app.link, "data:")):
            faults.append(request.url)

    def on_console(message):
        if message.type == "error":
            faults.append(message.text)

    listeners = {
        "request": on_request,
        "console": on_console,
        "pageerror": lambda e: faults.append(e),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.goto(app.link)
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not faults


@pytest.fixture
def command(run):
    """Returns a function that gives a command's JSON."""
    return lambda *words: json.loads(run(main, *words, "--json", "--threads", 1).stdout)


def numbers(value):
    """Lists the numbers in some JSON, in order."""
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return [number for item in items for number in numbers(item)]
    return [value] if isinstance(value, int | float) else []


def assert_same_numbers(saved, expected):
    assert len(numbers(expected)) > 5
    assert numbers(saved) == pytest.approx(numbers(expected), rel=1e-6, abs=1e-9)


def follow(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name, exact=True).click()


def press(page, name):
    assert_usable(page)
    with page.expect_navigation():
        page.get_by_role("button", name=name).first.click()


def assert_usable(page):
    """Checks that every control has a name, and that nothing is wider than the screen."""
    unlabelled = """[...document.querySelectorAll("input, select, textarea")]
        .filter((control) => ![...control.labels].some((label) => label.textContent.trim()))"""
    assert page.evaluate(f"{unlabelled}.length") == 0
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def choose(page, label, path):
    """Chooses a file or a folder for the field of this label."""
    button = "Choose a folder" if path.is_dir() else "Choose (a file|files)"
    field = page.get_by_role("group", name=label)
    field.get_by_label(re.compile(button)).set_input_files(path)
    expect(field.locator(".entries")).to_contain_text(path.stem)


def report(page):
    """Waits for the result, and returns its report's body."""
    body = page.frame_locator("iframe").locator("body")
    expect(body.locator("h1, h2").first).to_be_visible()
    assert_usable(page)
    return body


def downloaded(page, link):
    with page.expect_download() as download:
        link.click()
    return Path(download.value.path())


def save(page, label):
    link = page.get_by_role("link", name=label, exact=True)
    return downloaded(page, link).read_bytes().decode("utf-8-sig")


def saved_json(page):
    report(page)
    return json.loads(save(page, "Save as JSON"))


def test_one_document_is_checked_saved_printed_and_deleted(page, command, run, tmp_path):
    known = EARLIER / "Cy Example"
    assert_usable(page)
    follow(page, "Check one document")
    choose(page, "The document", ESSAY)
    choose(page, "The writer's earlier work", known)
    page.get_by_label("Use the fast check").check()
    press(page, "Check the document")
    written = tmp_path / "report.html"
    expected = command("analyze", ESSAY, "--known", known, "--fast", "--html", written)
    assert_same_numbers(saved_json(page), expected)

    def timeless(text):
        return re.sub(r"\d\d:\d\d UTC|Settings</dt>.*", "", text)

    assert timeless(save(page, "Save the page")) == timeless(written.read_text("utf-8"))
    # The report's own styles must get past the policy.
    expect(report(page)).to_have_css("background-color", "rgb(22, 24, 27)")

    page.evaluate("() => { document.title = ''; frames[0].print = () => document.title += 'P'; }")
    page.get_by_role("button", name="Print").click()
    expect(page).to_have_title("P")
    report(page).locator("h1, h2").first.click()
    page.keyboard.press("Control+p")
    expect(page).to_have_title("PP")
    sheets = pypdfium2.PdfDocument(page.pdf())
    printed = " ".join(" ".join(each.get_textpage().get_text_range().split()) for each in sheets)
    assert report(page).inner_text().split()[-1] in printed.split()[-5:]
    assert "Save as JSON" not in printed

    address = page.url
    press(page, "Delete")
    expect(page.get_by_role("heading", name="Results", exact=True)).to_be_visible()
    assert page.request.get(address).status == 404


def moodle(files):
    """Returns a download from Moodle, with each pupil's file."""
    return zipped(
        {
            f"{pupil}_{48213 + number}_assignsubmission_file/essay.txt": path
            for number, (pupil, path) in enumerate(files.items())
        }
    )


def test_a_class_is_checked_from_its_zip_with_a_corrected_match(page, command, tmp_path):
    pupils = {"Ann Lee": "Ann Example", "Bo Ray": "Bo Example", "Cyril Fox": "Cy Example"}
    now = {pupil: NOW / f"{name}.txt" for pupil, name in pupils.items()}
    before = {pupil: EARLIER / name / "A place I know.txt" for pupil, name in pupils.items()}
    (tmp_path / "now.zip").write_bytes(moodle(now))
    (tmp_path / "right.zip").write_bytes(moodle(before))
    before["Tiger Moss"] = before.pop("Cyril Fox")
    (tmp_path / "before.zip").write_bytes(moodle(before))

    follow(page, "Check a class")
    choose(page, "This assignment", tmp_path / "now.zip")
    choose(page, "Earlier assignments", tmp_path / "before.zip")
    page.get_by_label("Use the fast check").check()
    press(page, "Next")
    expect(page.locator("main")).to_contain_text("3 files by 3 pupils. 1 pupil has no earlier work")
    with page.expect_response(lambda response: response.url.endswith("?keep")):
        page.get_by_label("Tiger Moss").select_option(label="Cyril Fox")
    page.reload()
    expect(page.locator("main")).to_contain_text("Every pupil has earlier work")
    page.get_by_role("textbox", name="Bo Ray").fill("Robert Ray")
    page.keyboard.press("Enter")
    press(page, "Check the class")

    saved = saved_json(page)
    earlier = {row["writer"]: row["earlier"] for row in saved["submissions"]}
    assert earlier["Cyril Fox"] == ["Tiger Moss_48215_assignsubmission_file/essay.txt"]
    assert earlier["Robert Ray"] == ["Bo Ray_48214_assignsubmission_file/essay.txt"]
    options = ["--known", tmp_path / "right.zip", "--fast"]
    assert_same_numbers(saved, command("analyze", tmp_path / "now.zip", *options))
    rows = list(csv.DictReader(save(page, "Save as CSV").splitlines()))
    assert [row["File"] for row in rows] == [row["file"] for row in saved["submissions"]]

    archive = downloaded(page, page.get_by_role("link", name="Save each pupil's page"))
    pupils_pages = [path.read_bytes() for path in zipfile.Path(archive).iterdir()]
    assert len(pupils_pages) == 3
    # The sandbox must let the report's own links save a file.
    assert downloaded(page, report(page).locator("a[download]").first).read_bytes() in pupils_pages


def test_two_pasted_texts_are_compared_by_keyboard_alone(page, command, tmp_path):
    # Short texts would need the backbone.
    for name in ("Ann", "Bo"):
        paths = [*sorted(EARLIER.glob(f"{name}*/*")), NOW / f"{name} Example.txt"]
        (tmp_path / f"{name}.txt").write_bytes(b"\n".join(path.read_bytes() for path in paths))

    def tab_to(locator):
        for _ in range(20):
            page.keyboard.press("Tab")
            if locator.evaluate("(element) => element === document.activeElement"):
                return
        pytest.fail(f"Tab never reaches {locator}")

    tab_to(page.get_by_role("link", name="Are two texts by one writer?"))
    with page.expect_navigation():
        page.keyboard.press("Enter")
    tab_to(page.get_by_label("Choose files: The first text"))
    with page.expect_file_chooser() as chooser:
        page.keyboard.press("Space")
    chooser.value.set_files(tmp_path / "Ann.txt")
    tab_to(page.get_by_label("Or paste the text"))
    page.keyboard.insert_text((tmp_path / "Bo.txt").read_text("utf-8"))
    tab_to(page.get_by_role("button", name="Compare the texts"))
    page.keyboard.press("Enter")
    report(page)
    tab_to(page.get_by_role("link", name="Save as JSON"))
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    assert download.value.suggested_filename.endswith(" - result.json")
    saved = json.loads(Path(download.value.path()).read_bytes())
    assert_same_numbers(saved, command("verify", tmp_path / "Ann.txt", tmp_path / "Bo.txt"))


def test_an_author_is_named_among_the_known_ones(page, command, run, tmp_path):
    follow(page, "Which of these authors wrote it?")
    choose(page, "The text in question", BO)
    choose(page, "Texts by the possible authors", EARLIER)
    press(page, "Next")
    expect(page.get_by_label("Di Example/A place")).to_have_value("Di Example")
    press(page, "Find the author")
    run(main, "authors", "add", tmp_path / "index", EARLIER, "--threads", 1)
    expected = command("attribute", tmp_path / "index", BO)
    assert_same_numbers(saved_json(page), expected)
    _, *rows = csv.reader(save(page, "Save as CSV").splitlines())
    assert [row[0] for row in rows] == [each["author"] for each in expected["candidates"]]


def test_a_corpus_is_mapped_and_goes_on_to_the_other_methods(page, command, run, tmp_path):
    archive = tmp_path / "essays.zip"
    files = {str(path.relative_to(EARLIER.parent)): path for path in EARLIER.glob("*/*")}
    archive.write_bytes(zipped(files))
    follow(page, "Map a corpus")
    choose(page, "The corpus", archive)
    page.get_by_label("How many to count").fill("50")
    page.get_by_label("Consensus tree").fill("80")
    press(page, "Draw the map")
    saved = saved_json(page)
    assert saved["consensus"]
    assert_same_numbers(saved, command("compare", EARLIER, "--words", "50-80"))
    page.get_by_text("Save a table").click()
    _, *rows = csv.reader(save(page, "distances.csv").splitlines())
    assert [list(map(float, row[1:])) for row in rows] == saved["distances"]

    follow(page, "Change and run again")
    follow(page, "Rolling Delta")
    choose(page, "The text in question", ESSAY)
    page.get_by_label("Length of a window").fill("80")
    press(page, "Follow the text")
    expected = command("rolling", ESSAY, "--candidates", EARLIER, "--window", 80)
    assert_same_numbers(saved_json(page), expected)

    follow(page, "Change and run again")
    follow(page, "Imposters")
    press(page, "Test the candidates")
    assert_same_numbers(saved_json(page), command("imposters", ESSAY, "--candidates", EARLIER))

    follow(page, "Change and run again")
    follow(page, "Contrast (Zeta)")
    follow(page, forms.CONTRAST.examples[0].label)
    press(page, "Contrast the sets")
    printed = run(main, "contrast", EARLIER / "Ann Example", EARLIER / "Bo Example", BO, "--json")
    assert_same_numbers(saved_json(page), json.loads(printed.stdout))


def test_each_example_fills_its_form_and_says_that_a_model_wrote_it(app):
    for form in forms.FORMS.values():
        assert form.examples
        for number, example in enumerate(form.examples):
            text = app.get(app.new_form(f"{form.key}/example/{number}")).text
            assert "A language model wrote all its texts" in text
            for field in form.fields:
                assert field.key in example.files or not field.missing
                assert all(Path(name).name in text for name in example.files.get(field.key, ()))


def drop(page, selector, *paths):
    """Drags files or folders from the desktop on to an element."""
    page.locator(selector).scroll_into_view_if_needed()
    box = page.locator(selector).bounding_box()
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    session = page.context.new_cdp_session(page)
    for kind in ("dragEnter", "dragOver", "drop"):
        event = {"type": kind, "x": box["x"] + 9, "y": box["y"] + 9, "data": data}
        session.send("Input.dispatchDragEvent", event)


def test_dropped_files_are_kept_or_refused_beside_their_field(page, tmp_path):
    (tmp_path / "empty.txt").touch()
    with (tmp_path / "large.txt").open("wb") as file:
        file.truncate(20_000_001)
    follow(page, "Check one document")
    page.get_by_label("Or paste the text").fill("Words that must be kept.")
    same_names = [EARLIER / name / "A place I know.txt" for name in ("Ann Example", "Bo Example")]
    drop(page, "#earlier .drop", *same_names, NOW, *tmp_path.glob("*.txt"))
    faults = page.locator("#earlier").get_by_role("alert")
    expect(faults).to_contain_text("empty.txt: is empty")
    expect(faults).to_contain_text("large.txt: larger than the limit of 20 MB")
    drop(page, "#text .drop", NOW)
    expect(page.locator("#text").get_by_role("alert")).to_contain_text("Essay 3: a folder")

    with page.expect_response(lambda response: response.request.method == "DELETE"):
        page.get_by_role("button", name="Remove A place I know.txt").click()
    until(lambda: "must be kept" in page.request.get(page.url).text())
    page.reload()
    names = page.locator("#earlier .entries li > :first-child")
    expect(names).to_have_text([re.compile(r"A place I know \(\d\)\.txt"), "Essay 3"])
    expect(page.get_by_label("Or paste the text")).to_have_value("Words that must be kept.")


def test_names_and_texts_stay_text(page):
    name = f"{HOSTILE}.txt"
    text = f"{ESSAY.read_text('utf-8')}\n</textarea>{HOSTILE} is how it ends."
    follow(page, "Check a class")
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    page.get_by_label("Choose files: This assignment").set_input_files(file)
    expect(page.locator("#submissions .entries")).to_contain_text(name)
    page.get_by_label("Use the fast check").check()
    press(page, "Next")
    expect(page.locator(".rows")).to_contain_text(name)
    press(page, "Check the class")
    expect(report(page)).to_contain_text(name)
    assert report(page).locator("img").count() == 0
    assert "<img src=x" not in save(page, "Save the page")
    page.get_by_role("link", name="Results").click()
    expect(page.get_by_role("link", name=name)).to_be_visible()
    assert page.locator("img").count() == 0


def test_a_download_shows_progress_survives_reload_and_back_and_is_cancelled(page, slow_hub):
    follow(page, "a chatbot's essay")
    press(page, "Check the document")
    stage = page.get_by_role("status")
    expect(stage).to_contain_text("10 of 30")
    page.reload()
    page.go_back()
    expect(page.locator("#text .entries")).to_contain_text("Di Example.txt")
    page.go_forward()
    expect(page.get_by_role("progressbar")).to_have_attribute("value", "10")
    press(page, "Cancel")
    expect(page.locator("main")).to_contain_text("was cancelled")


def test_a_failed_download_offers_the_fast_check(page):
    follow(page, "a chatbot's essay")
    press(page, "Check the document")
    expect(page.locator(".fault")).to_contain_text("could not be downloaded")
    press(page, "Use the fast check")
    expect(report(page)).to_contain_text("digital landscape")
    page.reload()
    expect(report(page)).to_contain_text("digital landscape")
