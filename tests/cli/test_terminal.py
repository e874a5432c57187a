import csv
import io
import json
from unittest import mock

import pytest

from styleseam import console
from styleseam.cli import main

RED = "\x1b[31mRed<b>x</b>"


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_an_authors_name_is_shown_as_text_and_stored_whole(run, enrol, cases, tmp_path):
    enrol(cases / "terminal" / "escape-author.jsonl")
    index, text = tmp_path / "index", tmp_path / "\x1b[2J.txt"
    text.write_text("The pond lies at the foot of the field.")
    assert (
        json.loads(run(main, "authors", "list", index, "--json").stdout.splitlines()[0])["author"]
        == RED
    )
    for arguments, status in [
        (["authors", "list", index], 0),
        (["attribute", index, text, tmp_path / "\x1b[2Jabsent"], 1),
        (["authors", "remove", index, RED], 0),
        (["authors", "remove", index, RED], 1),
    ]:
        printed = run(main, *arguments, status=status, color=True).output
        assert r"\x1b[31mRed<b>x</b>" in printed
        assert "\x1b" not in printed


def test_ids_come_back_whole_in_a_file_or_a_pipe_and_as_text_in_messages(tiny, cases, tmp_path):
    arguments = ["verify", "--csv", cases / "terminal" / "ids.csv"]
    piped = tiny(*arguments, status=1)
    assert r"the id \x1b[31mx is repeated" in piped.stderr
    tiny(*arguments, "-o", tmp_path / "labels.csv", status=1)
    written = (tmp_path / "labels.csv").read_bytes()
    assert written == piped.stdout_bytes
    assert b'\n"a\rb",' in written
    rows = csv.reader(io.StringIO(written.decode(), newline=""))
    assert [row[0] for row in rows] == ["ID", "'=1+1", "\x1b[31mx", "a\rb"]


def test_a_terminal_gets_ids_as_text():
    with mock.patch("sys.stdout", Terminal()) as terminal:
        console.echo_data('\x1b[31mx,1\n"a\rb",0\n')
    assert terminal.getvalue() == '\\x1b[31mx,1\n"a\\rb",0\n'


def test_only_what_controls_a_terminal_is_spelt_out():
    assert console.shown("a\x9b\u202e\n\udc80") == r"a\x9b\u202e\n\udc80"
    name = "Zoë\xa0李 a\u200cb C:\\texts"
    assert console.shown(name) == name


@pytest.mark.parametrize(("stream", "bar"), [(Terminal, True), (io.StringIO, False)])
def test_only_a_terminal_gets_a_progress_bar(stream, bar):
    with mock.patch("sys.stderr", stream()) as stderr:
        assert list(console.progress(range(3))) == [0, 1, 2]
    assert bool(stderr.getvalue()) == bar
