import numpy as np

from styleseam.machine.scan import Scored
from train.machine.calibrating import WORST_FALSE_ALARMS, Trial, calibrate
from train.machine.corpus import LabelledText
from train.machine.examples import Example


def trials(source, by_machine, mean, count, rng):
    sizes = np.full(12, 20)
    return [
        Trial(source, by_machine, Scored(rng.normal(rng.normal(mean, 1), 1, 12), sizes, sizes))
        for _ in range(count)
    ]


def test_the_threshold_is_set_on_the_worst_genre_however_small():
    rng = np.random.default_rng(0)
    careful = trials("careful", False, 0, 100, rng)
    others = trials("casual", False, -4, 1500, rng) + trials("chatbot", True, 4, 300, rng)
    judge = calibrate([*careful, *others])

    def found(group):
        answers = [judge.judge(trial.scored, lambda start, stop: (start, stop)) for trial in group]
        return np.mean([answer.verdict == "found" for answer in answers])

    assert found(careful) <= WORST_FALSE_ALARMS
    assert found(trials("careful", False, 0, 300, rng)) < 0.04
    assert found(trials("chatbot", True, 4, 100, rng)) > 0.8
    assert (np.diff(judge.record.log10_ratios) >= 0).all()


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
