"""`rolling`, `imposters` and `contrast` as commands, and every figure in Chromium."""

import csv
import itertools
import json

import lxml.html
import numpy as np
import pytest
from lxml import etree

import styleseam
from styleseam.cli import main
from styleseam.comparison.figures import labels, scatter_plot
from tests.comparison.corpora import prose, shelf
from tests.report.test_html import browser  # noqa: F401

HOSTILE = "=<img src=x> & $y$"
BOXES = "all => all.map(e => [e.textContent, e.getBoundingClientRect().toJSON()])"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stylometry")
    for author, works in shelf([HOSTILE, "Bo", "Cy"]).items():
        (folder / "known" / author).mkdir(parents=True)
        for number, work in enumerate(works):
            (folder / "known" / author / f"{number}.txt").write_text(work)
    (folder / "text.txt").write_text(prose(HOSTILE, 800, "new") + "\n" + prose("Bo", 400, "new"))
    return folder


@pytest.fixture(scope="module")
def outputs(run, folder):
    """Each command's JSON. Its page and its folder are named after it."""
    text = folder / "text.txt"
    sets = [folder / "known" / HOSTILE, folder / "known" / "Bo"]
    commands = {
        "rolling": [text, "--candidates", folder / "known", "--window", 300, "--step", 100],
        "imposters": [text, "--candidates", sets[0], "--candidates", sets[1]],
        "contrast": [*sets, text, "--zeta", "Eder", "--sample", 100],
        "compare": [folder / "known", text, "--words", "50-150:25", "--sample", 500],
    }
    found = {}
    for name, arguments in commands.items():
        options = ["--json", "--html", folder / f"{name}.html", "-o", folder / name]
        found[name] = json.loads(run(main, name, *arguments, *options).stdout)
    return found


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def overlapping(labelled):
    return [
        (first, second)
        for (first, a), (second, b) in itertools.combinations(labelled, 2)
        if min(a["right"], b["right"]) > max(a["left"], b["left"])
        and min(a["bottom"], b["bottom"]) > max(a["top"], b["top"])
    ]


def test_the_tables_hold_the_numbers_of_the_json(folder, outputs):
    windows = outputs["rolling"]["windows"]
    rows = read_csv(folder / "rolling" / "rolling.csv")
    assert [(int(row["Start"]), int(row["End"]), float(row["Distance to Bo"])) for row in rows] == [
        (window["start"], window["end"], window["distances"]["Bo"]) for window in windows
    ]
    assert (windows[0]["author"], rows[0]["Author"]) == (HOSTILE, f"'{HOSTILE}")
    assert windows[-1]["author"] == "Bo"
    scores = [float(row["Score"]) for row in read_csv(folder / "imposters" / "imposters.csv")]
    assert scores == [candidate["score"] for candidate in outputs["imposters"]["candidates"]]
    zetas = [float(row["Eder's Zeta"]) for row in read_csv(folder / "contrast" / "markers.csv")]
    assert zetas == [marker["eder"] for marker in outputs["contrast"]["markers"]]


def test_each_figure_has_its_key_its_settings_and_a_table(folder, outputs):
    settings = {
        "rolling": "Windows of 300 words, 100 apart, by Cosine Delta",
        "imposters": "General Imposters among 2 writers",
        "contrast": "Eder's Zeta on all words, in samples of 100 words",
        "compare": "20 samples of 500 words, compared by Cosine Delta on the 50 to 150 most",
    }
    figures = list(folder.glob("*/*.svg"))
    assert len(figures) == 7
    for path in figures:
        written = " ".join(each.text for each in etree.parse(path).iter("{*}text"))
        assert HOSTILE in written and settings[path.parent.name] in written
        assert read_csv(path.with_suffix(".csv"))


def test_the_consensus_tree_has_the_support_at_each_fork(folder, outputs):
    written = [each.text for each in etree.parse(folder / "compare/consensus.svg").iter("{*}text")]
    supports = [f"{100 * clade['support']:.0f}" for clade in outputs["compare"]["consensus"][:-1]]
    assert [text for text in written if text.isdigit()] == supports != []


@pytest.mark.parametrize("width", [360, 1000])
def test_the_pages_fit_and_no_text_of_a_figure_covers_another(browser, folder, outputs, width):  # noqa: F811
    page = browser.new_page(offline=True, viewport={"width": width, "height": 700})
    for name in outputs:
        page.goto((folder / f"{name}.html").as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.locator("script, img").count() == 0 and str(folder) not in page.content()
        assert "Trust: with whole works left out" in page.locator(".verdict").inner_text()
        for figure in page.locator("svg:visible").all():
            frame = figure.bounding_box()
            labelled = figure.locator("text").evaluate_all(BOXES)
            assert overlapping(labelled) == []
            for text, box in labelled:
                assert frame["x"] - 1 <= box["left"], text
                assert box["right"] <= frame["x"] + frame["width"] + 1, text
    page.close()


@pytest.mark.parametrize("spread", [1, 0.05])
def test_a_map_of_85_texts_names_each_beside_its_own_mark(browser, tmp_path, spread):  # noqa: F811
    """With the smaller spread, each author's texts lie in a heap."""
    rng = np.random.default_rng(0)
    points = rng.normal(size=(5, 2)).repeat(17, axis=0) + spread * rng.normal(size=(85, 2))
    texts = tuple(
        styleseam.ComparedText(f"Ann{n // 17}_Novel {n}.txt", f"Ann{n // 17}", 9, "", 1, x, y, "")
        for n, (x, y) in enumerate(points.tolist())
    )
    (tmp_path / "map.svg").write_text(scatter_plot.draw(texts, (0.5, 0.4), "", 736))
    page = browser.new_page(offline=True)
    page.goto((tmp_path / "map.svg").as_uri())
    labelled = page.locator("text").evaluate_all(BOXES)
    marks = dict(page.locator("g:has(> title)").evaluate_all(BOXES))
    lines = page.locator("path[style*='stroke-width: 0.5']").evaluate_all(BOXES)
    page.close()
    assert overlapping(labelled) == []

    def touch(a, b):
        gaps = [a["left"] - b["right"], b["left"] - a["right"]]
        return max(*gaps, a["top"] - b["bottom"], b["top"] - a["bottom"]) <= 3

    for text in texts:
        (box,) = (box for name, box in labelled if name == text.name.removesuffix(".txt"))
        assert any(touch(line, box) and touch(line, marks[text.name]) for _, line in lines)


def test_no_two_labels_are_the_same():
    names = [f"{'x' * 40}{middle}{'y' * 40}.txt" for middle in "abc"] + ["a.txt", "a.md", "b.txt"]
    found = labels.distinct(names, 150)
    assert len(set(found)) == 6 and found[3:] == ["a.txt", "a.md", "b"]
    assert max(map(labels.text_width, found)) <= 150


def test_the_terminal_and_a_bad_file(run, folder, tmp_path):
    (tmp_path / "Di").mkdir()
    (tmp_path / "Di" / "bad.pdf").write_text("no PDF")
    (tmp_path / "Di" / "good.txt").write_text(prose("Di", 900))
    candidates = ["--candidates", folder / "known" / "Bo", "--candidates", tmp_path / "Di"]
    done = run(main, "rolling", "-", *candidates, input=prose("Bo", 1200, "new"), status=1)
    assert "bad.pdf: " in done.stderr
    assert done.stdout.startswith("Nearest: Bo in 100% of 11 windows.")
    assert "Not tested, for want of enough text in a second work: Di." in done.stdout
    assert ["1-1,200", "Bo", "Di"] in [line.split()[:3] for line in done.stdout.splitlines()]
    alone = run(main, "rolling", folder / "text.txt", *candidates[:2], status=1)
    assert "Bo is the only candidate" in alone.stderr


def test_an_earlier_output_is_replaced_and_a_users_file_is_not(run, folder, outputs, tmp_path):
    sets = [folder / "known" / "Cy", folder / "known" / "Bo"]
    (tmp_path / "markers.csv").write_text("Feature,Mine\n")
    assert "not this command's" in run(main, "contrast", *sets, "-o", tmp_path, status=1).stderr
    (tmp_path / "markers.csv").write_bytes((folder / "contrast" / "markers.csv").read_bytes())
    assert run(main, "contrast", *sets, "-o", tmp_path).stdout.startswith("Cy prefers")
    assert "In Cy" in read_csv(tmp_path / "markers.csv")[0]


def test_the_results_show_in_a_notebook(folder):
    text = folder / "text.txt"
    known = folder / "known"
    for result, column in (
        (styleseam.rolling(text, known), "runner_up"),
        (styleseam.imposters(text, known), "verdict"),
        (styleseam.contrast(known / HOSTILE, known / "Bo", text), "craig"),
    ):
        shown = lxml.html.fromstring(result._repr_html_())
        assert (
            HOSTILE in shown.text_content() and "With whole works left out" in shown.text_content()
        )
        assert all(source.startswith("data:image/svg") for source in shown.xpath("//img/@src"))
        assert len(shown.xpath("//img")) == len(result.figures()) and column in result.to_frame()
