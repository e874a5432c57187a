import csv
import io
import json
import os
import random
import re
import subprocess
import sys

import pytest

from pan_eval.__main__ import main as pan_eval
from styleseam.formats.spreadsheet import escaped, unescaped

LOCALES = [
    {"PYTHONIOENCODING": "cp1252"},
    {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
]


def ids_of(text):
    return [row[0] for row in csv.reader(io.StringIO(text, newline=""))][1:]


def write_table(path, header, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def python(locale, *arguments):
    command = [sys.executable, "-X", "warn_default_encoding", "-m", *map(str, arguments)]
    done = subprocess.run(command, env=os.environ | locale, capture_output=True)
    assert not re.search(
        rb"(styleseam|pan_eval|train)/[\w/]+\.py:\d+: EncodingWarning", done.stderr
    )
    return done


def test_an_id_that_looks_like_a_formula_stays_text(tiny, cases):
    printed = tiny("verify", "--csv", cases / "files" / "formula-ids.csv").stdout
    assert ids_of(printed) == ["'=1+1", "'+1+2", "'-1+3", "'@SUM(1,2)"]


def test_a_number_comes_back_as_it_is_and_the_scorer_matches_every_id(run, tiny, tmp_path):
    ids = ["-5", "+5", "-0.5", "007", "it's", "=1", "'=1", "a;=1", "-x"]
    table = write_table(
        tmp_path / "pairs.csv", ["ID", "TEXT"], [[each, "a cat [SNIPPET] a dog"] for each in ids]
    )
    written = ids_of(tiny("verify", "--csv", table).stdout)
    assert written == [*ids[:5], "'=1", "''=1", "a;'=1", "'-x"]
    labels = [number % 2 for number in range(len(ids))]
    truth = write_table(tmp_path / "truth.csv", ["ID", "LABEL"], zip(ids, labels, strict=True))
    for given in (written, ids):
        answers = write_table(
            tmp_path / "answers.csv", ["ID", "LABEL"], zip(given, labels, strict=True)
        )
        result = run(pan_eval, "verification", "-p", answers, "-t", truth, "--json")
        assert (json.loads(result.stdout)["c@1"], result.stderr) == (1, "")


def test_any_text_is_safe_in_a_cell_and_can_be_restored():
    rng = random.Random(0)
    for _ in range(5000):
        text = "".join(rng.choices("a=-@'\" ;\t\n", k=rng.randint(0, 7)))
        assert unescaped(escaped(text)) == text
        assert not any(re.match(r'[\s"]*[=@-]', cell) for cell in re.split("[;\t]", escaped(text)))


@pytest.mark.parametrize("locale", LOCALES)
def test_results_are_utf8_under_any_locale(cases, locale):
    done = python(
        locale, "styleseam", "verify", "--csv", cases / "files" / "csv-ids.csv", "--device", "cpu"
    )
    assert ids_of(done.stdout.decode("utf-8")) == ["Łódź-1"]


@pytest.mark.parametrize("locale", LOCALES)
def test_messages_are_utf8_under_any_locale(tmp_path, locale):
    truth = write_table(tmp_path / "truth.csv", ["ID", "LABEL"], [["Łódź-1", 1], ["b", 0]])
    answers = write_table(tmp_path / "answers.csv", ["ID", "LABEL"], [["b", 0]])
    done = python(locale, "pan_eval", "verification", "-p", answers, "-t", truth, "-o", tmp_path)
    assert "such as Łódź-1" in done.stderr.decode("utf-8")


def test_training_speaks_utf8_too():
    assert "Łódź" in python(LOCALES[0], "train", "Łódź").stderr.decode("utf-8")
