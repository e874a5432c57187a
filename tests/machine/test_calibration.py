import numpy as np

from styleseam.machine.scan import Scored
from train.machine.calibrating import WORST_FALSE_ALARMS, Trial, calibrate
from train.machine.corpus import LabelledText
from train.machine.examples import Example
from train.machine.passages import WithGuest
from train.machine.splices import splices


def trials(source, by_machine, mean, count, rng):
    sizes = np.full(12, 20)
    return [
        Trial(source, by_machine, Scored(rng.normal(rng.normal(mean, 1), 1, 12), sizes, sizes))
        for _ in range(count)
    ]


def judged(judge, scored):
    return judge.judge(scored, lambda start, stop: (start, stop), scored.words)


def test_the_threshold_is_set_on_the_worst_genre_however_small():
    rng = np.random.default_rng(0)
    careful = trials("careful", False, 0, 100, rng)
    others = trials("casual", False, -4, 1500, rng) + trials("chatbot", True, 4, 300, rng)
    judge = calibrate([*careful, *others], [])

    def found(group):
        answers = [judged(judge, trial.scored) for trial in group]
        return np.mean([answer.verdict == "found" for answer in answers])

    assert found(careful) <= WORST_FALSE_ALARMS
    assert found(trials("careful", False, 0, 300, rng)) < 0.04
    assert found(trials("chatbot", True, 4, 100, rng)) > 0.8
    assert (np.diff(judge.record.log10_ratios) >= 0).all()


def long_text(rng, level, guest_level=None):
    """Returns the scores of 600 words, of which 200 may be a guest's."""
    scores = rng.normal(level, 1, 30)
    if guest_level is not None:
        scores[10:20] += guest_level - level
    return Scored(scores, np.full(30, 20), np.full(30, 20))


def test_a_passage_counts_for_more_the_further_it_stands_out():
    rng = np.random.default_rng(0)
    levels = rng.uniform(-8, 0, 400)
    known = [Trial("people", False, long_text(rng, level)) for level in levels]
    known += trials("chatbot", True, 3, 300, rng)
    spliced = [
        WithGuest(long_text(rng, level, rng.normal(2, 1.5)), slice(10, 20)) for level in levels
    ]
    judge = calibrate(known, spliced)

    def places(scored):
        answer = judged(judge, scored)
        return [(passage.start, passage.end) for passage in answer.passages]

    assert judge.scorer.passage_weights[1] < 0
    assert places(long_text(rng, -6, 2)) == [(10, 20)]
    assert places(long_text(rng, -0.5)) == []
    assert places(long_text(rng, 4)) == [(0, 30)]


def test_a_splice_keeps_the_hosts_sentences_round_the_guests():
    def example(label, number):
        text = " ".join(f"The {label} wrote line {line} of text {number}." for line in range(60))
        return Example.of(LabelledText(label, label, text))

    made = splices([example(label, n) for label in ("human", "machine") for n in range(5)], 3)
    assert len({splice.guest.text for splice in made}) == 3
    for splice in made:
        by_machine = [row for row, line in enumerate(splice.sentences) if "machine" in line]
        assert by_machine == list(range(len(splice.sentences))[splice.guest_rows])
        assert 150 <= splice.guest.words <= 408


def test_markdown_titles_and_typography_leave_no_trace_in_an_example():
    plain = "It rained all day, and we stayed in. She didn't mind it at all."
    dressed = "# Wet Day\n\nIt **rained** all day—and we stayed in.  She didn’t mind it *at all* ."

    def read(text):
        sentences = Example.of(LabelledText("a source", "machine", text)).sentences
        return [sentence.replace("--", ", ") for sentence in sentences]

    assert read(dressed) == read(plain)


def test_a_mixed_text_is_labelled_by_its_spans():
    text = "A person began this story here. A model then went on with it."
    example = Example.of(LabelledText("a source", "mixed", text, spans=((32, len(text)),)))
    assert example.by_machine.tolist() == [False, True]
