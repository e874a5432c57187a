from dataclasses import replace
from pathlib import Path

import pytest

from styleseam import AuthorIndex, StyleseamError
from styleseam.report.class_pages import class_page, page_names, pupil_page
from tests.classroom.classes import by_writer, essay, prose, surveyed
from tests.report.test_html import browser  # noqa: F401


@pytest.fixture(scope="module")
def page(full_class, browser, tmp_path_factory):  # noqa: F811
    path = tmp_path_factory.mktemp("page") / "class.html"
    path.write_text(class_page(full_class), encoding="utf-8")
    page = browser.new_page(viewport={"width": 360, "height": 700}, offline=True)
    page.goto(path.as_uri())
    return page


def test_each_question_has_its_flags_beside_those_of_chance(page):
    def cells(question):
        return page.locator(f'#tallies [data-question="{question}"] td').all_inner_texts()[1:]

    assert page.locator("#tallies [data-question]").count() == 4
    flagged, chance = cells("known writer")
    assert (flagged, chance.startswith("about 0."), chance.endswith("0 to 2")) == (
        "1 of 12",
        True,
        True,
    )
    assert cells("copy") == ["1 pair", "under 0.1; usually none"]
    assert "are not tested for being by one hand" in page.locator("#class .verdict").inner_text()


def test_a_copy_is_shown_side_by_side(page):
    left, right = page.locator(".sides > div").all()
    assert (left.locator("h4").inner_text(), right.locator("h4").inner_text()) == (
        "Pupil Fir",
        "Pupil Oak",
    )
    assert left.bounding_box()["y"] == right.bounding_box()["y"]
    for side in (left, right):
        assert prose("formal1")[:80] in side.locator("mark").inner_text()


def test_the_page_shows_who_was_matched_to_what_and_a_files_own_author(page):
    rows = page.locator("#matching tr")
    yew = rows.filter(has_text="Pupil Yew.docx").inner_text()
    assert ("author: Pupil Ash" in yew, "Pupil Yew.txt" in yew) == (True, True)
    assert "Not used: may be Newcomer" in rows.filter(has_text="Stranger.txt").inner_text()
    assert "They are no evidence" in page.locator("#class").inner_text()
    assert "an old .doc" in page.locator("#ranking tr").last.inner_text()


def test_the_table_links_to_each_report_and_fits_a_phone(page, full_class):
    links = page.locator("#ranking td.file a").all()
    for link, row in zip(links[:3], full_class.rows, strict=False):
        link.click()
        assert page.locator(":target").inner_text() == row.submission.name
    assert len(links) == page.locator("article").count() == 13
    assert page.locator("script, img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert str(full_class.rows[0].submission.file.path.parent) not in page.content()


def test_a_saved_page_is_the_pupils_report_as_the_class_page_has_it(page, full_class):
    with page.expect_download() as download:
        page.locator("article", has_text="Ghost.txt").locator("a[download]").click()
    saved = Path(download.value.path()).read_text(encoding="utf-8")
    assert download.value.suggested_filename == "Ghost report.html"
    assert saved == pupil_page(full_class, "Ghost")
    report = saved.partition('<div class="report">')[2].partition("</article>")[0]
    assert "The class was the reference" in report
    assert report in class_page(full_class)


def test_a_pupils_page_has_no_other_name_and_no_other_text_but_the_shared_passage(full_class):
    rows = {writer: row for writer, row in by_writer(full_class).items() if row.analysis}
    for writer in rows:
        saved = pupil_page(full_class, writer)
        assert "Stranger" not in saved
        assert ("share a copied passage" in saved) == (writer in ("Pupil Fir", "Pupil Oak"))
        for other, row in rows.items():
            assert (other in saved) == (other == writer)
            if other != writer:
                paragraphs = set(row.analysis.text.split("\n\n"))
                paragraphs -= set(rows[writer].analysis.text.split("\n\n"))
                assert not any(text[:50] in saved or text[-50:] in saved for text in paragraphs)
    with pytest.raises(StyleseamError, match="no submission that could be read"):
        pupil_page(full_class, "old")


def test_a_name_from_an_index_stays_off_a_pupils_page(tmp_path):
    index = AuthorIndex(tmp_path / "index", style_only=True)
    index.add([(name, essay(n, k)) for n, name in enumerate(["Ann", "Bobby"]) for k in (1, 2)])
    result = surveyed(tmp_path, {"Ann.txt": essay(1, 0)}, index=index)
    assert "Bobby" in class_page(result)
    assert "Bobby" not in pupil_page(result, "Ann")


def test_names_and_properties_stay_text(full_class):
    hostile = "<img src=x>"
    row = full_class.rows[0]
    properties = replace(row.submission.properties, author=hostile)
    file = replace(row.submission.file, name=hostile)
    row = replace(row, submission=replace(row.submission, file=file, properties=properties))
    assert hostile not in class_page(replace(full_class, rows=[*full_class.rows, row]))


def test_each_pupils_file_name_is_plain_and_their_own():
    names = page_names(["a/../b", "a_b", "A_B", "", "x" * 300]).values()
    assert len({name.casefold() for name in names}) == 5
    assert all(Path(name).name == name and len(name) < 100 for name in names)
