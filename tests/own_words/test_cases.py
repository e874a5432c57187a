"""The shipped model's answers on texts that hold words which are not their writer's own."""

import json

import pytest

from styleseam.cli import main
from tests.formats.reading import CASES


@pytest.fixture
def ask(run, monkeypatch):
    monkeypatch.chdir(CASES / "others")
    return lambda command: json.loads(run(main, *command.split(), "--json").stdout)


def reasons(spans):
    return {span["reason"] for span in spans}


def test_a_prompt_that_both_copied_is_no_evidence(ask):
    result = ask("verify prompt/chatty.txt prompt/formal.txt")
    assert result["log10_likelihood_ratio"] == pytest.approx(-1.64, abs=0.03)
    assert [reasons(spans) for spans in result["passed_over"]] == [{"shared text"}] * 2
    assert not result["warnings"]


def test_a_long_quotation_is_not_the_writers(ask):
    result = ask("verify text/chatty1.txt quotes/chatty-one-long-quote.txt")
    assert result["log10_likelihood_ratio"] == pytest.approx(1.3, abs=0.1)


def test_short_quotations_are_no_second_writer(ask):
    result = ask("analyze quotes/chatty-quoting.txt")
    assert result["verdict"] in ("none found", "inconclusive")
    assert [span["reason"] for span in result["passed_over"]] == ["quotation"] * 9


def test_an_essay_is_not_its_own_earlier_work(ask):
    known = ask("analyze known-self/essay.txt --known known-self --fast")["known"]
    assert known["log10_likelihood_ratio"] == pytest.approx(-1.01, abs=0.03)
    assert reasons(known["passed_over"][0]) == {"copy"}


def test_two_writers_are_not_pooled_as_one(run):
    folder = CASES / "others"
    refused = run(
        main, "analyze", folder / "text/formal1.txt", "--known", folder / "authors", status=1
    )
    assert "(chatty, formal)" in refused.stderr
    assert "name one" in refused.stderr


@pytest.mark.parametrize("language", ["nl", "de"])
def test_foreign_texts_are_not_judged(ask, language):
    result = ask(f"verify lang/{language}1.txt lang/{language}2.txt")
    assert (result["judged"], result["log10_likelihood_ratio"], result["probability"]) == (
        False,
        0,
        0.5,
    )
    assert [reasons(spans) for spans in result["passed_over"]] == [{"language"}] * 2
    assert ask(f"analyze lang/{language}1.txt")["verdict"] == "not judged"


def test_german_is_no_second_writer(ask):
    result = ask("analyze lang/english-abstract-then-german.txt")
    assert result["verdict"] == "none found"
    (span,) = result["passed_over"]
    assert (span["reason"], span["end"]) == ("language", len(result["text"].rstrip()))
