import json
import math
import random

import numpy as np
import pytest
import torch

from pan_eval.measures import confusion, f1_macro
from styleseam import Verifier
from styleseam.stylometry import habits
from tests.synthetic import SUBJECTS, labelled_pairs, write_csv
from train.__main__ import main as train
from train.verifier.fusing import Measured, fit_fusion
from train.verifier.paper_recipe import Settings, weighted_loss
from train.verifier.samples import cut_all, pair_up
from train.writers import NameMask, Writer, read_writers


def test_the_fusion_gives_a_likelihood_ratio_whatever_the_imbalance():
    rng = np.random.default_rng(0)
    same = rng.random(20_000) < 0.1
    likeness = (rng.normal(size=len(same)) + 2 * same)[:, None]  # the true log ratio is 2x - 2
    fusion = fit_fusion([(Measured(likeness, np.full((len(same), 2), 80), same), np.ones(len(same)))], ["style vector"])
    ratios = fusion.log10_ratios(np.array([[1.0], [1.5]]), np.full((2, 2), 80))
    np.testing.assert_allclose(ratios, [0, 1 / math.log(10)], atol=0.04)


def test_what_sees_the_subject_has_no_say_on_long_texts():
    same = np.arange(400) % 2 == 0
    words = np.repeat([[80, 80], [1000, 1000]], 200, axis=0)
    weights = fit_fusion([(Measured(same[:, None] * 1.0, words, same), np.ones(len(same)))], ["words"]).weights[:, 0]
    assert weights[1] > 1
    assert weights[3] == 0


def test_the_skeleton_cannot_see_the_subject():
    a, b = (
        habits.items(
            f"The {noun} was {verb} by {name}.", frozenset(["the", "was", "by"]), ["skeleton n-grams", habits.TAGS]
        )
        for noun, verb, name in (("garden", "planted", "Maud"), ("engine", "repaired", "Oswald"))
    )
    assert all(np.array_equal(a[family], b[family]) for family in a)


def test_names_are_swapped_consistently_and_other_words_are_kept():
    writers = [Writer("g", str(i), (f"On Monday the Name{chr(97 + i % 26) * (1 + i // 26)} left.",)) for i in range(50)]
    words = NameMask(writers)("On Monday Namea saw Namea .", random.Random(0)).split()
    assert words[:2] == ["On", "Monday"]
    assert words[2] == words[4] != "Namea"


def test_parts_share_no_writer_and_pairs_share_no_passage(writers):
    parts = read_writers(writers)
    names = [writer.name for writer in parts.fit + parts.fusion + parts.test]
    assert len(names) == len(set(names)) == 80
    samples = cut_all(parts.fusion, {20: 3, 200: 2}, NameMask(parts.fit))
    pairs = pair_up(samples, like_subject=True)
    assert {same for _, _, same in pairs} == {True, False}
    for i, j, same in pairs:
        assert same == (samples[i].writer == samples[j].writer)
        assert not (same and samples[i].sources & samples[j].sources)


def test_a_users_pairs_recalibrate_a_model(run, tiny_verifier, tmp_path):
    pairs = [(a, b, i % 2 == 0) for i, (a, b, _) in enumerate(labelled_pairs(800)[::4])]  # labels that mean nothing
    (tmp_path / "pairs.jsonl").write_text("\n".join(json.dumps({"id": i, "pair": p[:2]}) for i, p in enumerate(pairs)))
    (tmp_path / "truth.jsonl").write_text("\n".join(json.dumps({"id": i, "same": p[2]}) for i, p in enumerate(pairs)))
    run(train, "verifier", "--pairs", tmp_path, "--model", tiny_verifier, "--output", tmp_path / "m", "--threads", 1)
    before, after = (
        np.mean([r.log10_likelihood_ratio for r in Verifier.load(model).verify_many(p[:2] for p in pairs[:20])])
        for model in (tiny_verifier, tmp_path / "m")
    )
    assert abs(after) < 0.2 < before


def train_the_reports_recipe(run, backbone, folder, pairs, *options):
    table = write_csv(folder / "a.csv", pairs)
    options = ["--backbone", backbone.name, "--learning-rate", 3e-3, "--threads", 1, *options]
    run(train, "verifier", "--recipe", "paper", "--pairs", table, "--output", folder / "m", *options)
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

    verifier, asked = train_the_reports_recipe(run, backbone, tmp_path, pairs(200, 0), *options), pairs(40, 1)
    said = [result.same for result in verifier.verify_many(pair[:2] for pair in asked)]
    assert f1_macro(confusion([pair[2] for pair in asked], said)) > 0.9  # chance is 0.5


def test_the_reports_recipe_does_not_take_the_share_of_pairs_for_evidence(run, backbone, tmp_path):
    """One text throughout, and a fifth labelled the same. Its logit alone would be a log10 ratio of -0.6."""
    pairs = [("the garden", "the engine", i % 5 == 0) for i in range(1000)]
    verifier = train_the_reports_recipe(run, backbone, tmp_path, pairs, "--epochs", 1, "--batch-size", 20)
    assert verifier.verify(*pairs[0][:2]).log10_likelihood_ratio == pytest.approx(0, abs=0.25)


@pytest.mark.parametrize(
    ("settings", "factor"), [(Settings(), 1), (Settings(class_weights=True), 2.5), (Settings(focal_gamma=2), 0.25)]
)
def test_the_reports_losses_by_hand(settings, factor):
    assert weighted_loss(torch.zeros(1), torch.tensor([True]), 0.2, settings).item() == pytest.approx(
        factor * math.log(2)
    )
