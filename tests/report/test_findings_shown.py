"""How the terminal, the page and a corpus show each question, on constructed results."""

import itertools
import json
import re
from dataclasses import asdict, replace
from unittest import mock

import pytest

from styleseam import Analysis, Passage, Portion, Segment, Tally, Verification
from styleseam.cli import main
from styleseam.machine.result import MachinePassage, MachineText
from styleseam.report.html import render
from styleseam.report.terminal import for_terminal
from styleseam.segmentation.machine_text import MachineQuestion
from styleseam.segmentation.renaming import with_machines_named
from tests.report.test_html import browser, colours  # noqa: F401
from tests.synthetic import mixed_text

OWN = "I don't like rain. " * 20
WRITTEN = "Rain is a vital resource. " * 40
TEXT = f"{OWN}\n\n{WRITTEN}\n\n{OWN}"
START = TEXT.index(WRITTEN)
END = START + len(WRITTEN)
MACHINE = MachineText(
    verdict="found",
    log10_likelihood_ratio=2.2,
    passages=(MachinePassage(START, END, 200, 2.2),),
    share=0.55,
    false_alarm_rate=0.004,
    worst_false_alarm_rate=0.02,
    misleading_rate=0.002,
)
ONE_HAND = Analysis(
    authors=1,
    probability=0.1,
    segments=(Segment(0, len(TEXT), "known", 360),),
    boundaries=(),
    warnings=(),
    text=TEXT,
    verdict="none found",
    log10_likelihood_ratio=-1.2,
    authors_range=(1, 1),
)
GUEST = replace(
    ONE_HAND,
    authors=2,
    segments=(
        Segment(0, START, "known", 80),
        Segment(START, END, "A", 200),
        Segment(END, len(TEXT), "known", 80),
    ),
    passages=(Passage(START, END, 200, True, 1.1, ()),),
    verdict="found",
    log10_likelihood_ratio=1.1,
    authors_range=(2, 2),
)


def known(ratio, **fields):
    return Verification(ratio > 0, 0.5, 0.5, ratio, "", (900, 360), (), (), **fields)


@pytest.fixture
def show(browser):  # noqa: F811
    page = browser.new_page(viewport={"width": 360, "height": 700}, offline=True)

    def shown(analysis):
        page.set_content(render([("essay.txt", analysis, {})], {}))
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        for scale in page.locator(".steps").all():
            assert scale.evaluate("scale => scale.scrollWidth <= scale.clientWidth")
        return page

    yield shown
    page.close()


def test_a_guest_that_is_a_machines_is_named_so(show):
    result = with_machines_named(replace(GUEST, machine=MACHINE))
    assert [segment.author for segment in result.segments] == ["known", "machine", "known"]
    assert result.passages[0].machine
    page = show(result)
    assert "a machine (AI) wrote" in page.locator(".verdict h2").inner_text()
    assert "".join(page.locator(".text .written").all_text_contents()).strip() == WRITTEN.strip()
    assert page.locator(".segment h3").nth(1).inner_text().startswith("Reads like a machine's")
    page.locator("svg a text", has_text="M1").click()
    assert page.locator(":target").get_attribute("aria-label").startswith("[M1")
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        low, high = sorted(colours(page.locator(".text .written").first))
        assert (high + 0.05) / (low + 0.05) >= 4.5


def test_a_guest_elsewhere_keeps_its_letter():
    elsewhere = replace(MACHINE, passages=(MachinePassage(0, START + 30, 85, 2.2),))
    result = with_machines_named(replace(GUEST, machine=elsewhere))
    assert [segment.author for segment in result.segments] == ["machine", "A", "known"]
    assert not result.passages[0].machine
    assert result.authors == result.authors_range[1] == 3


def test_a_machines_text_is_nowhere_called_the_known_writers(show):
    whole = replace(MACHINE, passages=(MachinePassage(0, len(TEXT), 360, 2.2),), share=1.0)
    portions = (Portion(0, START, 80, 1.5), Portion(START, len(TEXT), 280, 1.5))
    alike = known(2.5, tallies=(Tally("commas", 9, 9, shared=True),))
    result = with_machines_named(replace(ONE_HAND, machine=whole, known=alike, portions=portions))
    assert [segment.author for segment in result.segments] == ["machine"]
    for said in (show(result).locator("article").inner_text(), for_terminal("a", result)):
        assert "evidence that the known writer wrote" not in said
        assert "like the known work" not in said
        assert "both use" not in said


@pytest.mark.parametrize(
    "machine",
    [
        MACHINE,
        replace(MACHINE, verdict="none found", log10_likelihood_ratio=-1.0, passages=()),
        replace(MACHINE, verdict="inconclusive", log10_likelihood_ratio=1.0, passages=()),
    ],
)
def test_the_page_gives_the_limits_of_the_test_for_machines(show, machine):
    page = show(replace(ONE_HAND, machine=machine))
    about = page.locator(".about-machines").inner_text()
    for words in ("4 in 1,000", "2 in 100", "Learners", "clears nobody", "2025", "only polished"):
        assert words in about
    accuses = "evidence that a machine" in page.locator(".verdict").inner_text()
    assert accuses == (machine.verdict == "found")


def test_a_machine_that_was_not_judged_says_why():
    result = replace(ONE_HAND, machine=MachineText(why_not_judged="it is too short"))
    assert "wrote any of it.\n  It is too short." in for_terminal("a", result)


def test_a_ghost_written_text_is_headed_so_and_shows_where_and_how(show):
    tallies = (Tally("contractions", 1, 40, shared=False), Tally("semicolons", 14, 0, shared=False))
    portions = (Portion(0, START, 80, -1.1), Portion(START, len(TEXT), 280, 0.1))
    result = replace(
        ONE_HAND, known=known(-0.5, tallies=tallies, misleading_rate=0.08), portions=portions
    )
    page = show(result)
    headline = "Weak evidence that the known writer did not write this text."
    assert page.locator(".verdict h2").inner_text() == headline
    assert for_terminal("a", result).startswith(f"a: {headline}")
    assert "8 in 100 texts by the same writer" in page.locator(".lead").inner_text()
    assert "do not act on it alone" in page.locator(".next").inner_text()
    assert page.locator(".habits li").all_inner_texts() == [
        "More use of contractions: 40 in these 360 words, 1 in the known 900 (boxed)",
        "Less use of semicolons: none in these 360 words, 14 in the known 900",
    ]
    assert page.locator(".text .unlike").all_inner_texts() == ["don't"] * 40
    page.locator(".parts a").first.click()
    assert "unlike the known work (moderate" in page.locator(":target").get_attribute("aria-label")


@pytest.mark.parametrize("earlier_work", [None, known(0.1)])
def test_an_inconclusive_page_says_why_and_what_would_settle_it_and_marks_nothing(
    show, earlier_work
):
    passages = (Passage(START, END, 200, False, 0.2, ()),)
    open_question = replace(
        ONE_HAND, verdict="inconclusive", log10_likelihood_ratio=0.2, passages=passages
    )
    page = show(replace(open_question, known=earlier_work))
    assert re.search(r"(?s)^Inconclusive.*one writer", page.locator(".lead").inner_text())
    assert "To help settle it" in page.locator(".next").inner_text()
    assert page.locator("mark, .tag, svg").count() == 0


def test_the_smallest_passages_can_be_read_and_clicked(show):
    starts = [0, 4, 8, 600, 604, len(TEXT) - 4]
    passages = tuple(Passage(start, start + 2, 1, True, 1.1, ()) for start in starts)
    page = show(replace(GUEST, passages=passages))
    boxes = [button.bounding_box() for button in page.locator("svg .button").all()]
    assert len(boxes) == len(starts)
    for box in boxes:
        assert min(box["width"], box["height"]) >= 24  # WCAG's least size of a target
        assert 0 <= box["x"] <= 360 - box["width"]
    for a, b in itertools.combinations(boxes, 2):
        assert abs(a["x"] - b["x"]) >= a["width"] or abs(a["y"] - b["y"]) >= a["height"]


def test_a_corpus_record_has_the_findings_and_the_machines_name(run, tiny_everyday, tmp_path):
    text = mixed_text()
    machine = replace(MACHINE, passages=(MachinePassage(0, len(text), 270, 2.2),))
    (tmp_path / "c.jsonl").write_text(json.dumps({"id": 1, "text": text}))
    with mock.patch.object(MachineQuestion, "answer", return_value=machine):
        printed = run(main, "analyze", "--model", tiny_everyday, tmp_path / "c.jsonl").stdout
    record = json.loads(printed)
    assert asdict(machine.finding) in record["findings"]
    assert {segment["author"] for segment in record["segments"]} == {"machine", "machine 2"}


def test_a_page_names_no_folder(run, tiny_everyday, tmp_path):
    folder = tmp_path / "private folder"
    folder.mkdir()
    (folder / "essay.txt").write_text(mixed_text())
    (folder / "old.txt").write_text("Der Hafen lag still im Morgenlicht, als er kam. " * 8)
    options = ["--model", tiny_everyday, "--known", folder / "old.txt", "--fast"]
    run(main, "analyze", folder / "essay.txt", *options, "--html", tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text()
    assert "earlier work, old.txt: " in page
    assert "private folder" not in page
