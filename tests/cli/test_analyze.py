import json
import os
import random
import subprocess
import sys
from unittest import mock

import docx
import pytest

from styleseam.cli import main
from styleseam.segmentation.analyzer import Analyzer
from tests.synthetic import mixed_text, passage, write_corpus


@pytest.fixture
def analyze(run, tiny_everyday):
    return lambda *arguments, **options: run(
        main, "analyze", "--model", tiny_everyday, *arguments, **options
    )


def test_every_kind_of_file_gives_the_same_segments(analyze, tmp_path):
    text, document = mixed_text(), docx.Document()
    (tmp_path / "a.txt").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    (tmp_path / "a.md").write_text(text)
    for paragraph in text.split("\n\n"):
        document.add_paragraph(paragraph)
    document.save(tmp_path / "a.docx")
    files = [tmp_path / "a.txt", tmp_path / "a.md", tmp_path / "a.docx", "-"]
    printed = analyze(
        *files, "--json", "--unit", "paragraph", "--html", tmp_path / "r.html", input=text
    ).stdout
    results = [json.loads(line) for line in printed.splitlines()]
    assert [result["file"] for result in results] == list(map(str, files))
    words = [
        [result["text"][s["start"] : s["end"]].split() for s in result["segments"]]
        for result in results
    ]
    assert len(words[0]) == 3
    assert words == [words[0]] * 4
    assert (tmp_path / "r.html").read_text(encoding="utf-8").count("<article>") == 4


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_the_terminal_counts_lines_however_they_end(analyze, tmp_path, end):
    (tmp_path / "a.txt").write_bytes(mixed_text().replace("\n", end).encode())
    rows = [
        line.split()[:2]
        for line in analyze(tmp_path / "a.txt", "--unit", "paragraph").stdout.splitlines()
    ]
    assert [row for row in rows if row[:1] in (["A"], ["B"]) and row[1].isdigit()] == [
        ["A", "1"],
        ["B", "5"],
        ["A", "9"],
    ]


def test_a_bad_file_is_named_and_the_rest_are_shown(analyze, tmp_path):
    (tmp_path / "a.doc").write_bytes(b"old")
    (tmp_path / "b.txt").write_text("\x1b[2JShort.")
    result = analyze(tmp_path / "a.doc", tmp_path / "b.txt", status=1)
    assert "a.doc: an old .doc" in result.stderr
    assert "b.txt: is too short" in result.stderr
    assert "?[2JShort." in result.stdout


def test_the_report_never_overwrites_a_document(analyze, tmp_path):
    for name in ("a.txt", "b.txt", "c.html"):
        (tmp_path / name).write_text("Mine.")
    analyze(tmp_path / "a.txt", "--html", tmp_path / "a.txt", status=1)
    analyze("--html", tmp_path / "a.txt", tmp_path / "b.txt", status=1)
    analyze(tmp_path / "a.txt", "--html", tmp_path / "c.html", status=1)
    assert {path.read_text() for path in tmp_path.iterdir()} == {"Mine."}
    for _ in range(2):
        analyze(tmp_path / "a.txt", "--html", tmp_path / "report.html")


def test_a_corpus_skips_bad_records_and_resumes_without_doubling(analyze, tmp_path):
    corpus, out = write_corpus(tmp_path / "c.jsonl", 6), tmp_path / "out.jsonl"
    corpus.write_text('{"id": "x", "text": 5}\n{broken\n' + corpus.read_text())
    whole = analyze(corpus, status=1)
    assert "line 1: the id" in whole.stderr
    assert "line 2: not a JSON" in whole.stderr
    lines = whole.stdout.splitlines(keepends=True)
    assert [json.loads(line)["id"] for line in lines] == list(range(6))
    out.write_text("".join(lines[:4]) + lines[4][:30])
    seen, real = [], Analyzer.analyze
    with mock.patch.object(
        Analyzer, "analyze", lambda self, cases: seen.extend(cases) or real(self, cases)
    ):
        analyze(corpus, "-o", out, status=1)
        analyze(corpus, "-o", out, status=1)
    assert len(seen) == 2
    assert "name a new file" in analyze(corpus, "-o", out, "--sensitivity", 0.6, status=1).stderr
    assert out.read_text() == whole.stdout


def test_earlier_work_comes_from_files_a_folder_or_a_record(analyze, tmp_path):
    known = [passage(901, random.Random(seed), 20) for seed in (11, 12)]
    (tmp_path / "earlier").mkdir()
    files = [tmp_path / "earlier" / name for name in ("a.txt", "b.md")]
    for path, text in zip([*files, tmp_path / "q.txt"], [*known, mixed_text()], strict=True):
        path.write_text(text)
    (tmp_path / "c.jsonl").write_text(json.dumps({"id": 1, "text": mixed_text(), "known": known}))
    results = [
        json.loads(analyze(*arguments, "--json", "--unit", "paragraph").stdout)
        for arguments in (
            (tmp_path / "q.txt", "--known", files[0], "--known", files[1]),
            (tmp_path / "q.txt", "--known", tmp_path / "earlier"),
            (tmp_path / "c.jsonl",),
        )
    ]
    assert [[segment["author"] for segment in result["segments"]] for result in results] == [
        ["known", "A", "known"]
    ] * 3
    assert len({result["known"]["log10_likelihood_ratio"] for result in results}) == 1
    assert (
        "absent.txt: cannot read"
        in analyze(tmp_path / "q.txt", "--known", tmp_path / "absent.txt", status=1).stderr
    )
    analyze(tmp_path / "q.txt", "--known", files[0], "--html", files[0], status=1)
    assert files[0].read_text() == known[0]


def test_a_closed_pipe_and_an_ascii_terminal_give_no_traceback(tiny_everyday, tmp_path):
    command = [sys.executable, "-m", "styleseam", "analyze", "--model", tiny_everyday]
    process = subprocess.Popen(
        [*command, write_corpus(tmp_path / "c.jsonl", 3)], stdout=-1, stderr=-1
    )
    process.stdout.close()
    assert b"Error" not in process.stderr.read()
    assert process.wait() == 1
    (tmp_path / "a.txt").write_text("字 and more.", encoding="utf-8")
    done = subprocess.run(
        [*command, tmp_path / "a.txt"], env=os.environ | {"PYTHONIOENCODING": "cp1252"}, stdout=-1
    )
    assert "字 and more.".encode() in done.stdout
