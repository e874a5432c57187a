import itertools

import numpy as np

from styleseam import ChangeDetector
from styleseam.model.loader import Model
from styleseam.segmentation.verdict import LENGTHS
from tests.synthetic import mixed_text
from train.__main__ import main as train
from train.corpus.writers import read_writers
from train.segmentation.calibrating import fit_thresholds
from train.splicing.documents import KINDS, documents
from train.splicing.splicer import Splicer
from train.splicing.strips import draw_strips


def test_splices_have_true_labels(writers):
    fit = read_writers([writers]).fit
    splicer = Splicer(fit)
    whole, strips = (
        documents(splicer, "generated", 120, "seed"),
        draw_strips(splicer, "generated", 60, "seed"),
    )
    assert {splice.kind for splice in whole} == set(KINDS)
    for splice in whole + strips:
        owners = [
            {
                (w.name, i)
                for w in fit
                for i, passage in enumerate(w.passages)
                if sentence in passage
            }
            for sentence in splice.prose.sentences
        ]
        names = [{name for name, _ in each} for each in owners]
        assert [not a & b for a, b in itertools.pairwise(names)] == (
            np.diff(splice.authors) != 0
        ).tolist()
        assert [not a & b for a, b in itertools.pairwise(owners)] == (
            np.diff(splice.sources) != 0
        ).tolist()
    assert all(
        any(splice.sources) and not any(splice.authors) for splice in whole if splice.kind == "own"
    )


def test_thresholds_keep_false_alarms_level_as_scores_rise_with_length():
    tokens = np.repeat(LENGTHS[:2], 2000)
    logits = np.random.default_rng(0).normal(size=len(tokens)) + np.repeat([-3, 2], 2000)
    np.testing.assert_allclose(fit_thresholds(logits, tokens), [np.log(2), 3.28, 3.28], atol=0.1)


def test_a_segmenter_of_its_own_analyses(run, writers, tiny_verifier, tmp_path):
    options = ["--writers", writers, "--verifier", tiny_verifier, "--output", tmp_path / "m"]
    sizes = ["--depth", 2, "--documents", 100, "--held-out", 60, "--heads", 1]
    run(train, "segmentation", *options, *sizes, "--threads", 1)
    detector = ChangeDetector.load(tmp_path / "m", device="cpu")
    assert detector.analyze(mixed_text()).verdict == "found"
    assert "python -m train" in (tmp_path / "m" / "README.md").read_text()


def test_refitting_keeps_the_experts_and_needs_no_data_if_there_is_a_router(
    run, tiny_everyday, tiny_changes, tiny_verifier, writers, download, tmp_path
):
    options = ["everyday", "--refit", "--verifier", tiny_verifier, "--writers", writers]
    options += ["--output", tmp_path / "new", "--held-out", 40, "--threads", 1]
    without_router = [*options, "--start", tiny_changes]
    assert "no router to keep" in run(train, *without_router, status=1).output
    assert "no everyday expert" in run(train, *without_router, "--data", download, status=1).output
    assert "only --held-out" in run(train, *options, "--heads", 1, status=2).output

    run(train, *options, "--start", tiny_everyday)
    old = Model.load(tiny_everyday)
    new = Model.load(tmp_path / "new")
    for name, section in [
        ("segmentation", "expert."),
        ("changes", "everyday.heads.0."),
        ("changes", "everyday.router."),
        ("changes", "ensemble."),
    ]:
        assert old.part(name).under(section)
        np.testing.assert_equal(new.part(name).under(section), old.part(name).under(section))
    before, after = (
        model.part("segmentation").arrays["full.record.logits"] for model in (old, new)
    )
    assert len(after) <= 40 < len(before)
    assert (tmp_path / "new" / "README.md").read_text().count("### Refitted") == 2
