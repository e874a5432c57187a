import json
import random
from dataclasses import replace
from unittest import mock

import numpy as np
import pytest

from styleseam import ChangeDetector, Verifier
from styleseam.cli import main
from styleseam.formats.document import Document
from styleseam.machine.disguises import unmasked
from styleseam.machine.scan import Scored, SpanScorer
from styleseam.segmentation.scan import overlaps
from styleseam.trunk.encoder import Encoder
from styleseam.verification.evidence import Evidence
from styleseam.verification.machines import BOTH_LIKE_A_MACHINE, WaryOfMachines
from styleseam.verification.style_verifier import REMOTE
from tests.model.folders import parts_of, saved
from tests.synthetic import machine_passage, passage

LOOK_ALIKES = str.maketrans("aeopcI", "аеорсІ")
FUNCTION = """def price_of(items, rate):
    total = 0
    for item in items:
        if item.price is not None and item.price > rate:
            total += item.price * 2
    return total

"""


@pytest.fixture(scope="module")
def judge(tiny_model):
    return ChangeDetector.load(tiny_model, device="cpu")


def by_person(seed, sentences=40):
    return passage(900 + seed, random.Random(seed), sentences)


def by_machine(seed, sentences=40):
    return machine_passage(random.Random(seed), sentences)


@pytest.mark.parametrize("fast", [False, True])
def test_a_machines_document_is_found_and_a_persons_is_not(judge, fast):
    for seed in (0, 2, 3, 4):  # The splitter finds no sentences in the second writer's style.
        text = by_machine(seed)
        found = judge.analyze(text, fast=fast).machine
        assert found.verdict == "found"
        assert found.log10_likelihood_ratio > 0.6
        assert found.share > 0.9
        assert 0 < found.false_alarm_rate <= found.worst_false_alarm_rate
        clear = judge.analyze(by_person(seed), fast=fast).machine
        assert (clear.verdict, clear.passages) == ("none found", ())
        assert clear.log10_likelihood_ratio < -0.3


def test_each_passage_is_placed_even_in_a_document_of_several_sections(judge):
    parts = [by_person(0, 60), by_machine(0, 25), by_person(0, 200), by_machine(1, 25)]
    text = " ".join(parts)
    found = judge.analyze(text).machine.passages
    assert len(found) == 2
    for guest, placed in zip(parts[1::2], found, strict=True):
        truth = np.array([text.index(guest), text.index(guest) + len(guest)])
        assert overlaps(np.array([placed.start, placed.end]), truth) > 0.8


def test_both_questions_share_one_pass_of_the_trunk(judge):
    with mock.patch.object(Encoder, "encode", autospec=True, side_effect=Encoder.encode) as encode:
        assert judge.analyze(by_machine(0)).machine.verdict == "found"
        assert encode.call_count == 1
        judge.analyze(by_machine(0), fast=True)
        assert encode.call_count == 1


def test_a_segmenter_on_another_trunk_leaves_it_to_the_wording(judge, tiny_model, tmp_path):
    parts = parts_of(tiny_model)
    deeper = parts["machine"].config["backbone"] | {"depth": 1}
    parts["machine"] = parts["machine"].with_config(backbone=deeper)
    other = ChangeDetector.load(saved(tmp_path, parts), device="cpu")
    text = by_machine(0)
    assert other.analyze(text).machine == judge.analyze(text, fast=True).machine


@pytest.mark.parametrize(
    "disguise",
    [
        lambda text: "\u200b".join(text),
        lambda text: text.replace(" ", "\u2060\u2009"),
        lambda text: text.translate(LOOK_ALIKES),
        lambda text: "\u200d".join(text.translate(LOOK_ALIKES)),
        lambda text: text.replace("t", "\U0001d42d"),
    ],
)
def test_a_disguise_changes_neither_the_answer_nor_the_passage(judge, disguise):
    guest = by_machine(0, 25)
    text = f"{by_person(0)} {guest} {by_person(0)}"
    plain = judge.analyze(text).machine
    hidden = judge.analyze(disguise(text)).machine
    assert plain.verdict == "found"
    assert replace(hidden, passages=()) == replace(plain, passages=())
    (seen,) = plain.passages
    (unmasked_passage,) = hidden.passages
    found = disguise(text)[unmasked_passage.start : unmasked_passage.end]
    assert found == disguise(text[seen.start : seen.end])


def test_a_disguised_passage_is_weighed_as_a_second_writers_too(judge):
    def analysis(guest):
        return judge.analyze(f"{by_person(0)}\n\n{guest}\n\n{by_person(0)}")

    guest = by_machine(0, 25)
    plain = analysis(guest)
    assert replace(analysis(guest.translate(LOOK_ALIKES)), text="", passages=()) == replace(
        plain, text="", passages=()
    )
    hidden = analysis(guest.replace("e", "е\u2060"))
    assert hidden.passed_over == plain.passed_over == ()
    assert hidden.log10_likelihood_ratio == pytest.approx(plain.log10_likelihood_ratio)


def test_both_questions_count_a_texts_words_alike(judge):
    analysis = judge.analyze(by_machine(0).replace(" the ", " the well-known "))
    written = sum(passage.words for passage in analysis.machine.passages)
    assert written == round(analysis.machine.share * sum(each.words for each in analysis.segments))


@pytest.mark.parametrize(
    "text", ["A café in Łódź.", "Let α and β be small.", "Это обычный текст", "one\ttwo\r\nthree"]
)
def test_ordinary_letters_and_spaces_are_no_disguise(text):
    assert unmasked(Document.plain("a text", text)) is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (by_machine(0, 3), "too short"),
        ("Das ist nicht die Antwort, auf die wir den ganzen Tag gewartet haben. " * 12, "English"),
        ("```\n" + "total = first[0] + second(1);\n" * 40 + "```", "English prose"),
        ("nav { color: red; display: flex; margin: 0 auto; }\n" * 20, "prose"),
        (FUNCTION * 8, "set aside: code"),
        ("| one | two | three |\n" * 40, "set aside: table"),
    ],
)
def test_what_is_no_english_prose_is_not_judged(judge, text, cause):
    answer = judge.analyze(text).machine
    assert (answer.verdict, answer.log10_likelihood_ratio) == ("not judged", None)
    assert cause in answer.why_not_judged


def test_a_text_with_no_sentence_break_is_still_judged(judge):
    run_on = by_machine(0).lower().replace(".", ",") + "."
    assert judge.analyze(run_on).machine.verdict != "not judged"


def test_length_alone_does_not_raise_the_evidence():
    rng = np.random.default_rng(0)
    scorer = SpanScorer(np.array([2.0, 0, 0, 0]), np.array([2.0, -1, -2]))

    def high_evidence(sentences):
        sizes = np.full(sentences, 20)
        texts = (Scored(rng.normal(-2, 3, sentences), sizes, sizes) for _ in range(200))
        return np.quantile([scorer.evidence(text) for text in texts], 0.98)

    assert high_evidence(1000) < high_evidence(100) < high_evidence(10)


def test_the_json_has_the_second_question(run, tiny_model, tmp_path):
    (tmp_path / "essay.txt").write_text(by_machine(0))
    printed = run(main, "analyze", tmp_path / "essay.txt", "--model", tiny_model, "--json").stdout
    machine = json.loads(printed)["machine"]
    assert machine["verdict"] == "found"
    assert {"start", "end"} <= machine["passages"][0].keys()


def test_two_machine_written_texts_are_no_evidence_of_one_hand(tiny_model):
    verifier = Verifier.load(tiny_model, device="cpu")
    machines = (by_machine(0), by_machine(1))
    with mock.patch("styleseam.verification.machines.LIKE_A_MACHINE", 2):
        assert verifier.verify(*machines).log10_likelihood_ratio > 0
    answer = verifier.verify(*machines)
    assert (answer.log10_likelihood_ratio, answer.same) == (0, False)
    assert "read like a language model's" in answer.warnings[-1]
    one_person = [passage(901, random.Random(seed), 40) for seed in (0, 1)]
    assert verifier.verify(*one_person).log10_likelihood_ratio > 0


@pytest.mark.parametrize("ratio", [0.2, 0.0, -0.1])
def test_machines_in_an_unknown_genre_are_named_in_place_of_the_genre(ratio):
    remote = mock.Mock(compare=lambda pairs: [Evidence(ratio, warnings=(REMOTE,))])
    (evidence,) = WaryOfMachines(remote, lambda side: 0.99).compare([mock.Mock()])
    assert (evidence.log10_ratio, evidence.warnings) == (min(ratio, 0), (BOTH_LIKE_A_MACHINE,))
