import csv
import json
import random
import shutil

import pytest

from styleseam.cli import main
from tests.formats.reading import CASES
from tests.report.test_html import browser  # noqa: F401
from tests.synthetic import mixed_text, passage

HOSTILE = "=1+1 <img src=x>"


def essay(writer, seed):
    rng = random.Random(f"{writer} {seed}")
    return "\n\n".join(passage(writer, rng, 6) for _ in range(7))


def write(folder, texts):
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Twelve honest writers, one with a guest, and one whose essay w3 wrote.

    The earlier work lies inside the folder.
    """
    texts = {f"w{n}.txt": essay(n, 0) for n in range(12)} | {
        f"earlier/W{n}/a.txt": essay(n, 1) for n in range(12)
    }
    texts |= {
        f"{HOSTILE}.txt": mixed_text(),
        "cheat/essay.md": essay(3, 2),
        "earlier/cheat_1.txt": essay(50, 0),
    }
    return write(tmp_path_factory.mktemp("class"), texts | {"old.doc": "old"})


@pytest.fixture(scope="module")
def analyze(run, tiny_everyday):
    return lambda *arguments, **options: run(
        main, "analyze", "--model", tiny_everyday, "--fast", *arguments, **options
    )


@pytest.fixture(scope="module")
def result(analyze, folder):
    """Of a second run, which must not read the first one's outputs as submissions."""
    asked = [folder, "--known", folder / "earlier", "--json"]
    analyze(*asked, "--html", folder / "r.html", "-o", folder / "t.csv", status=1)
    return json.loads(analyze(*asked, status=1).stdout)


def test_the_strongest_evidence_comes_first_and_an_unread_file_last(result):
    rows = result["submissions"]
    assert len(rows) == 15
    assert {row["writer"] for row in rows[:2]} == {HOSTILE, "cheat"}
    assert (rows[-1]["file"], rows[-1]["analysis"]) == ("old.doc", None)
    assert rows[-1]["error"].startswith("an old .doc")
    rates = [row["analysis"]["false_alarm_rate"] for row in rows[:-1]]
    assert result["expected_false_alarms"] == pytest.approx(sum(rates))


def test_each_writer_gets_their_own_earlier_work_and_the_others_as_a_reference(result):
    rows = {row["writer"]: row for row in result["submissions"]}
    assert [rows[name]["earlier"] for name in ("w1", "cheat", HOSTILE)] == [
        ["W1/a.txt"],
        ["cheat_1.txt"],
        [],
    ]
    honest, cheat, new = (rows[name]["analysis"] for name in ("w1", "cheat", HOSTILE))
    assert honest["known"]["log10_likelihood_ratio"] > 0 > cheat["known"]["log10_likelihood_ratio"]
    assert (honest["known"]["reference_writers"], honest["warnings"]) == (13, [])
    assert (new["verdict"], new["known"]) == ("found", None)
    assert "has no earlier work" in new["warnings"][0]


def test_two_submissions_by_one_hand_are_listed(result):
    assert [(p["first"], p["second"], p["shared_words"]) for p in result["pairs"]] == [
        ("cheat/essay.md", "w3.txt", 0)
    ]


def test_names_stay_text_in_the_spreadsheet(result, folder):
    with (folder / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["File"].removeprefix("'") for row in rows] == [
        row["file"] for row in result["submissions"]
    ]
    assert {"File": f"'{HOSTILE}.txt", "Verdict": "found"} in [
        {k: row[k] for k in ("File", "Verdict")} for row in rows
    ]


def test_the_table_links_to_each_report_and_back(result, folder, browser):  # noqa: F811
    page, requests = browser.new_page(viewport={"width": 360, "height": 700}, offline=True), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((folder / "r.html").as_uri())
    assert "false alarms would be expected" in page.locator("#class .verdict").inner_text()
    assert "an old .doc" in page.locator("#class tr").last.inner_text()
    for number, row in enumerate(result["submissions"][:-1]):
        page.locator("#class td a").nth(number).click()
        assert page.locator(":target").inner_text() == row["file"]
        page.locator(":target + nav a").click()
        assert page.locator(":target table").count() == 1
    assert page.locator("script, img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert str(folder) not in page.content()
    assert len(requests) == 1


def test_a_small_class_is_no_reference_and_a_copy_is_called_one(analyze, tmp_path):
    write(
        tmp_path,
        {"new/a\x1b[2J.txt": essay(1, 0), "new/b.txt": essay(1, 0), "old/b.txt": essay(1, 1)},
    )
    done = analyze(tmp_path / "new", "--known", tmp_path / "old")
    assert "too small to be a reference" in done.stderr
    assert "a\\x1b[2J.txt and b.txt: they share 378 words" in done.stdout
    assert "no earlier work" in done.stdout


def test_a_cover_sheet_on_every_essay_changes_no_answer(analyze, tmp_path):
    sheet = (CASES / "others/prompt/formal.txt").read_text().split("\n\n")[0]
    answers = []
    for name, opening in (("bare", ""), ("covered", f"{sheet}\n\n")):
        folder = write(tmp_path / name, {f"w{n}.txt": opening + essay(n, 0) for n in range(4)})
        rows = json.loads(analyze(folder, "--json").stdout)["submissions"]
        answers.append({row["file"]: row["analysis"]["log10_likelihood_ratio"] for row in rows})
    assert answers[0] == answers[1]


def test_a_passage_that_three_pupils_share_is_named_with_who_has_it(analyze, tmp_path):
    copied = (CASES / "others/text/formal1.txt").read_text().strip()
    texts = {f"w{n}.txt": essay(n, 0) + (f"\n\n{copied}" if n < 3 else "") for n in range(5)}
    (warning,) = json.loads(analyze(write(tmp_path, texts), "--json").stdout)["warnings"]
    assert "set aside in w0.txt, w1.txt, w2.txt;" in warning
    assert warning.endswith('be expected to carry them alone."')


def test_the_page_tells_of_doubtful_and_unused_earlier_work(analyze, tmp_path, browser):  # noqa: F811
    texts = {
        "new/Ann.txt": essay(1, 0),
        "old/ann_lee/a.txt": essay(2, 0),
        "old/<b>cy/a.txt": essay(3, 0),
    }
    texts |= {
        "new/Bo Li.txt": essay(4, 0),
        "old/bo_li_1.txt": essay(4, 1),
        "old/bo_li_2.doc": "x",
        "old/bo_li_3.txt": "",
    }
    write(tmp_path, texts)
    done = analyze(
        tmp_path / "new",
        "--known",
        tmp_path / "old",
        "--html",
        tmp_path / "r.html",
        "--json",
        status=1,
    )
    assert [row["earlier"] for row in json.loads(done.stdout)["submissions"]] == [
        ["bo_li_1.txt"],
        [],
    ]
    page = browser.new_page(offline=True)
    page.goto((tmp_path / "r.html").as_uri())
    bo, ann = page.locator("#class tr.note").all_inner_texts()
    assert "ann_lee may be another person's, so it is not used" in ann
    assert "another person" not in bo
    assert "bo_li_2.doc is not used: an old .doc" in bo
    assert "bo_li_3.txt is not used: it has no words" in bo
    assert (
        page.locator("#class .warning").first.inner_text().endswith("or several: <b>cy, ann_lee.")
    )


def test_bad_folders_and_outputs_are_refused(analyze, tmp_path):
    assert "holds no files" in analyze(tmp_path, status=1).stderr
    assert (
        "clas: no such file"
        in analyze(tmp_path / "clas", "-o", tmp_path / "t.csv", status=1).stderr
    )
    write(tmp_path, {"a.txt": "Mine.", "b.txt": "Also mine."})
    assert (
        "a.txt: not a folder" in analyze(tmp_path, "--known", tmp_path / "a.txt", status=1).stderr
    )
    assert (
        "is not this command's output"
        in analyze(tmp_path, "-o", tmp_path / "a.txt", status=1).stderr
    )
    assert "is the class itself" in analyze(tmp_path, "--known", tmp_path, status=1).stderr
    analyze(tmp_path, tmp_path / "a.txt", status=2)
    for number in range(999):
        shutil.copy(tmp_path / "a.txt", tmp_path / f"{number}.txt")
    assert "has 1,001 files, and the limit is 1,000" in analyze(tmp_path, status=1).stderr
