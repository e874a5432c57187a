import json
import math
import random
from dataclasses import replace
from unittest import mock

import numpy as np
import pytest
import torch

from pan_eval.measures import confusion, f1_macro
from styleseam import Verifier
from styleseam.model.loader import Model
from styleseam.style.calibration import Calibration
from tests.synthetic import SUBJECTS, labelled_pairs, write_csv
from train.__main__ import main as train
from train.corpus.genre import Genre
from train.corpus.names import NameMask
from train.corpus.samples import draw_trials
from train.corpus.writers import Writer, read_writers
from train.style.calibrating import Measured, fit_calibration
from train.verifier.base import Base
from train.verifier.paper_recipe import Settings, weighted_loss


def measured(likeness, same, tokens=80):
    return Measured(
        likeness[:, None], np.full((len(same), 2), tokens), same, np.ones(len(same))
    ).balanced()


def test_a_calibration_gives_a_likelihood_ratio_whatever_the_imbalance():
    rng = np.random.default_rng(0)
    same = rng.random(20_000) < 0.1
    calibration = fit_calibration(
        measured(rng.normal(size=len(same)) + 2 * same, same)
    )  # the true logit is 2x - 2
    np.testing.assert_allclose(
        calibration.logits(np.array([[1.0], [1.5]]), np.full((2, 2), 80)), [0, 1], atol=0.09
    )


def test_likeness_never_counts_against_one_author_and_other_lengths_keep_their_weights():
    same, start = np.arange(400) % 2 == 0, Calibration(np.ones((5, 3)))
    weights = fit_calibration(measured(-1.0 * same, same), start).weights
    assert weights[1, 0] == 0
    np.testing.assert_allclose(np.delete(weights, 1, 0), 1)


def test_names_are_swapped_consistently_and_other_words_are_kept():
    writers = [
        Writer("g", str(i), (f"On Monday the Name{chr(97 + i % 26) * (1 + i // 26)} left.",))
        for i in range(50)
    ]
    words = NameMask(writers)("On Monday Namea saw Namea .", random.Random(0)).split()
    assert words[:2] == ["On", "Monday"]
    assert words[2] == words[4] != "Namea"


def test_a_split_shares_no_writer_and_does_not_move_when_data_is_added(writers, tmp_path):
    before = read_writers([writers])
    rows = [{"author": f"new{i}", "text": f"Text {i}."} for i in range(50)]
    (tmp_path / "generated.jsonl").write_text("\n".join(map(json.dumps, rows)))
    after = read_writers([tmp_path, writers])
    assert len({writer.name for writer in before.fit + before.held_out}) == 80
    assert 8 < len(before.held_out) < 24
    assert set(before.fit) < set(after.fit)
    assert set(before.held_out) < set(after.held_out)


def test_in_a_trial_the_stranger_shares_the_topic_and_the_writer_does_not():
    topics = ("bees", "ships", "clocks")
    writers = [
        Writer("g", name, tuple(f"{name} {topic} " * 40 for topic in topics), topics)
        for name in ("ann", "bo", "cy")
    ]
    trials = list(draw_trials(Genre(writers), (60, 60), 30, random.Random(0)))
    assert len(trials) == 30
    for trial in trials:
        known, own, stranger = (
            text.split()[:2] for text in (trial.known, trial.own, trial.stranger)
        )
        assert (known[0], known[1]) == (own[0], stranger[1])
        assert known[0] != stranger[0]
        assert known[1] != own[1]


def test_a_users_pairs_recalibrate_a_model(run, tiny_verifier, tmp_path):
    pairs = [
        (a, b, i % 2 == 0) for i, (a, b, _) in enumerate(labelled_pairs(800)[::4])
    ]  # labels that mean nothing
    (tmp_path / "pairs.jsonl").write_text(
        "\n".join(json.dumps({"id": i, "pair": p[:2]}) for i, p in enumerate(pairs))
    )
    (tmp_path / "truth.jsonl").write_text(
        "\n".join(json.dumps({"id": i, "same": p[2]}) for i, p in enumerate(pairs))
    )
    run(
        train,
        "verifier",
        "--pairs",
        tmp_path,
        "--model",
        tiny_verifier,
        "--output",
        tmp_path / "m",
        "--threads",
        1,
    )
    before, after = (
        np.mean(
            [
                r.log10_likelihood_ratio
                for r in Verifier.load(model).verify_many(p[:2] for p in pairs[:20])
            ]
        )
        for model in (tiny_verifier, tmp_path / "m")
    )
    assert abs(after) < 0.2 < before


def test_a_recalibration_that_does_not_win_leaves_the_verifier_as_it_was(
    run, tiny_verifier, tmp_path
):
    """The labels are the start's own decisions, and the fit is made to go wrong."""
    pairs = labelled_pairs(24)
    start = Verifier.load(tiny_verifier, device="cpu")
    results = start.verify_many((pair[:2] for pair in pairs), prior=None)
    pairs = [(*pair[:2], result.same) for pair, result in zip(pairs, results, strict=True)]
    options = ["--pairs", write_csv(tmp_path / "a.csv", pairs), "--model", tiny_verifier]

    def inverted(base, labelled):
        return fit(base, replace(labelled, same=~labelled.same))

    fit = Base.fit
    with mock.patch.object(Base, "fit", inverted):
        result = run(train, "verifier", *options, "--output", tmp_path / "m", "--threads", 1)
    assert "F1-macro is 1.000 with the starting weights" in result.stdout
    assert "the starting weights are kept" in (tmp_path / "m" / "README.md").read_text()
    old, new = (Model.load(path).part("verification") for path in (tiny_verifier, tmp_path / "m"))
    assert new.digest == old.digest


def train_the_reports_recipe(run, backbone, folder, pairs, *options):
    table = write_csv(folder / "a.csv", pairs)
    options = ["--backbone", backbone.name, "--learning-rate", 3e-3, "--threads", 1, *options]
    run(
        train, "verifier", "--recipe", "paper", "--pairs", table, "--output", folder / "m", *options
    )
    return Verifier.load(folder / "m", device="cpu", threads=1)


@pytest.mark.parametrize(
    ("endings", "options"),
    [
        (("tulip", "mayor"), ["--epochs", 6]),
        (("", "!" * 30), ["--max-tokens", 8, "--class-weights", "--focal-gamma", 1]),
    ],
    ids=["a word that the counts cannot see", "marks that the encoder does not reach"],
)
def test_the_reports_recipe_learns_from(run, backbone, tmp_path, endings, options):
    def pairs(count, seed):
        rng = random.Random(seed)

        def words():
            return " ".join(rng.choices(SUBJECTS["hard"], k=3))

        return [(words(), f"{words()} {endings[i % 4 == 0]}", i % 4 == 0) for i in range(count)]

    verifier, asked = (
        train_the_reports_recipe(run, backbone, tmp_path, pairs(200, 0), *options),
        pairs(40, 1),
    )
    said = [result.same for result in verifier.verify_many(pair[:2] for pair in asked)]
    assert f1_macro(confusion([pair[2] for pair in asked], said)) > 0.9  # chance is 0.5


def test_the_reports_recipe_does_not_take_the_share_of_pairs_for_evidence(run, backbone, tmp_path):
    """One pair throughout, a fifth labelled the same. Its logit alone is a log10 ratio of -0.6."""
    pairs = [("the garden", "the engine", i % 5 == 0) for i in range(1000)]
    verifier = train_the_reports_recipe(
        run, backbone, tmp_path, pairs, "--epochs", 1, "--batch-size", 20
    )
    assert verifier.verify(*pairs[0][:2]).log10_likelihood_ratio == pytest.approx(0, abs=0.25)


@pytest.mark.parametrize(
    ("settings", "factor"),
    [(Settings(), 1), (Settings(class_weights=True), 2.5), (Settings(focal_gamma=2), 0.25)],
)
def test_the_reports_losses_by_hand(settings, factor):
    assert weighted_loss(
        torch.zeros(1), torch.tensor([True]), 0.2, settings
    ).item() == pytest.approx(factor * math.log(2))
