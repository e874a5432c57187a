"""Tuning on a user's own problems helps, or else leaves the model as it was."""

import itertools
import json
import random
import re
from unittest import mock

import numpy as np
import pytest
from scipy.special import expit

from pan_eval.changes import evaluate
from pan_eval.measures import f1_macro
from styleseam import ChangeDetector
from styleseam.changes.result import Changes
from styleseam.cli import main as styleseam
from styleseam.model.loader import Model
from styleseam.model.weights import Weights
from tests.synthetic import sentence
from train import card, parts
from train.__main__ import main as train
from train.corpus.problems import Problem, read_flat
from train.credits import OWN_DATA
from train.tuning import recipe, thresholds
from train.tuning.contest import LUCK, Contest
from train.tuning.everyday import FINE_TUNED
from train.tuning.logistic import refit

NEVER = 50.0  # a threshold that no logit reaches


def write_problems(folder, problems):
    folder.mkdir(parents=True, exist_ok=True)
    for number, (units, changes) in enumerate(problems, 1):
        (folder / f"problem-{number}.txt").write_text("\n".join(units))
        (folder / f"truth-problem-{number}.json").write_text(json.dumps({"changes": changes}))
    return folder


def spliced(count, seed, subject="kitchen"):
    """Three in four have four writers, and the others have one."""
    rng = random.Random(seed)
    for number in range(count):
        authors = rng.sample(range(600, 900), 4) if number % 4 else [600 + number] * 4
        writers = [author for author in authors for _ in range(3)]
        changes = [int(a != b) for a, b in itertools.pairwise(writers)]
        yield [sentence(writer, rng, subject) for writer in writers], changes


def spoiled(model, path, ending):
    """Copies a model, with the thresholds whose names end so out of reach."""
    weights = {name: part.weights for name, part in parts.for_predict(Model.load(model)).items()}
    changes = weights["changes"]
    high = {
        name: np.full_like(array, NEVER)
        for name, array in changes.arrays.items()
        if name.endswith(ending)
    }
    assert high
    parts.write(path, weights | {"changes": Weights(changes.config, changes.arrays | high)})
    return path


def tune(run, data, start, output, *options):
    arguments = ["--data", data, "--start", start, "--output", output, "--threads", 1]
    return run(train, "changes", *arguments, *options).stdout


def f1(run, model, data, output):
    run(styleseam, "predict", "--model", model, "-i", data, "-o", output, "--threads", 1)
    (result,) = evaluate(output, data).levels.values()
    return result.f1


def digests(model):
    return {name: Model.load(model).part(name).digest for name in ("changes", "style")}


@pytest.mark.parametrize(
    ("subject", "ending", "expert"),
    [("kitchen", "heads.threshold", "everyday expert"), ("easy", ".thresholds", "PAN's experts")],
)
def test_whichever_expert_answers_is_tuned(run, tiny_everyday, tmp_path, subject, ending, expert):
    start = spoiled(tiny_everyday, tmp_path / "start", ending)
    data = write_problems(tmp_path / "own", spliced(36, 0, subject))
    printed = tune(run, data, start, tmp_path / "tuned", "--epochs", 1)
    assert expert in printed
    verdict = re.search(r"On 12 held-out problems, F1-macro is 0\.\d+ .* they are kept\.", printed)
    assert verdict[0] in (tmp_path / "tuned" / "README.md").read_text()

    others = write_problems(tmp_path / "others", spliced(16, 1, subject))
    before = f1(run, start, others, tmp_path / "before")
    assert f1(run, tmp_path / "tuned", others, tmp_path / "after") > before + 0.1


def test_the_heads_learn_what_no_calibration_can(run, tiny_everyday, tmp_path):
    def cued(count, seed):
        """One writer throughout, and a change before each unit that starts with a number."""
        rng = random.Random(seed)
        for number in range(count):
            cues = [rng.choice(["", "", "12345 "]) for _ in range(8)] + ["12345 "]
            units = [cue + sentence(600 + number, rng, "kitchen") for cue in cues]
            yield units, [int(bool(cue)) for cue in cues[1:]]

    data = write_problems(tmp_path / "own", cued(45, 0))
    options = ["--epochs", 15, "--batch-size", 4, "--learning-rate", 3e-3]
    printed = tune(run, data, tiny_everyday, tmp_path / "tuned", *options)
    assert FINE_TUNED in printed
    assert recipe.ALWAYS_A_CHANGE in printed
    others = write_problems(tmp_path / "others", cued(12, 1))
    assert f1(run, tmp_path / "tuned", others, tmp_path / "out") > 0.85  # chance is 0.5


def test_weights_that_do_not_win_leave_the_start_with_its_terms(run, tiny_everyday, tmp_path):
    start = parts.for_predict(Model.load(tiny_everyday))
    parts.write(tmp_path / "start", {name: part.weights for name, part in start.items()})
    card.write(tmp_path / "start", {"changes": {"Data": "A corpus; for research use"}})
    documents = [units for units, _ in spliced(30, 0)]
    answers = ChangeDetector.load(tiny_everyday).predict_many(documents, level="everyday")
    own_answers = [[int(change) for change in answer.decisions] for answer in answers]
    data = write_problems(tmp_path / "fiction", zip(documents, own_answers, strict=True))

    printed = tune(run, data, tmp_path / "start", tmp_path / "tuned", "--epochs", 1)
    assert "the starting weights are kept" in printed
    assert digests(tmp_path / "tuned") == digests(tiny_everyday)
    text = (tmp_path / "tuned" / "README.md").read_text()
    for expected in ("starting weights are kept", "A corpus;", card.RESTRICTED_TERMS, OWN_DATA):
        assert expected in text


def test_a_card_that_is_derived_from_the_shipped_one_carries_its_terms(tmp_path):
    for name in Model.load().part("changes").folder.glob("*.safetensors"):
        card.write(tmp_path / name.stem, {name.stem: card.chapter_of(Model.load().part(name.stem))})
        assert card.RESTRICTED_TERMS in (tmp_path / name.stem / "README.md").read_text()
    card.write(tmp_path / "own", {"style": {"Data": OWN_DATA}})
    assert card.RESTRICTED_TERMS not in (tmp_path / "own" / "README.md").read_text()


@pytest.mark.parametrize("is_spoiled", [True, False])
def test_a_start_for_a_download_is_replaced_only_by_better_weights(
    run, tiny_everyday, download, tmp_path, is_spoiled
):
    start = tiny_everyday
    if is_spoiled:
        start = spoiled(tiny_everyday, tmp_path / "start", ".thresholds")
    with mock.patch("train.changes.default_recipe.GATE_STEPS", 10):
        printed = tune(run, download, start, tmp_path / "new", "--adapt-epochs", 0, "--limit", 8)
    assert ("The new weights win" in printed) == is_spoiled
    assert (digests(tmp_path / "new") != digests(start)) == is_spoiled
    old, new = (Model.load(path).part("changes") for path in (start, tmp_path / "new"))
    np.testing.assert_equal(new.under("everyday."), old.under("everyday."))


def test_a_flat_folder_that_cannot_be_tuned_on_gets_one_line(run, writers, tmp_path):
    data = write_problems(tmp_path / "own", [*spliced(20, 0)] * 2)
    options = ["changes", "--data", data, "--output", tmp_path / "m"]
    assert "needs 30 different problems" in run(train, *options, status=1).stderr
    assert "--depth does not apply" in run(train, *options, "--depth", 2, status=1).stderr
    assert "no level folders" in run(train, *options, "--writers", writers, status=2).stderr
    (data / "truth-problem-3.json").unlink()
    assert "truth-problem-3.json is missing" in run(train, *options, status=1).stderr
    assert not (tmp_path / "m").exists()


def test_a_validation_split_is_not_read_and_the_order_does_not_move_the_held_out(tmp_path):
    write_problems(tmp_path / "train", spliced(30, 0))
    write_problems(tmp_path / "validation", spliced(5, 1))
    problems = read_flat(tmp_path)
    fit, held_out = recipe.split(problems, tmp_path)
    assert (len(fit), len(held_out)) == (20, 10)
    assert recipe.split(problems[::-1], tmp_path) == (fit, held_out)


def test_luck_seldom_wins_a_contest_and_skill_does():
    rng = np.random.default_rng(0)

    def answers(errors):
        return rng.multinomial(20, [0.8 - errors, errors, errors, 0.2 - errors], size=30)

    wins = [Contest.of(answers(0.1), answers(0.1), f1_macro).is_won() for _ in range(300)]
    assert np.mean(wins) < 1.5 * LUCK
    assert Contest.of(answers(0.1), answers(0.04), f1_macro).is_won()
    assert "could be luck" in Contest(before=0.7, after=0.71, luck=0.4, cases=30).verdict()


def test_a_refit_follows_many_cases_and_resists_few():
    rng = np.random.default_rng(0)
    features = np.column_stack([rng.normal(5, 2, 20_000), np.zeros(20_000), np.ones(20_000)])
    truth = rng.random(20_000) < expit(features @ [-1, 0, 4])
    start = np.array([1.0, 3, -5])
    np.testing.assert_allclose(refit(start, features, truth), [-1, 3, 4], atol=0.15)
    assert refit(start, features[:5], truth[:5])[0] > 0.5


def test_the_shuffled_experts_threshold_follows_a_shift_in_its_logits():
    rng = np.random.default_rng(0)
    logits = rng.normal(0, 2, 5000)
    problem = Problem("own", "", (), tuple(rng.random(5000) < expit(logits)))
    answer = Changes(tuple(expit(logits + 1.5)), (), {"shuffled": 1})
    start = Weights({}, {"thresholds": np.zeros(4)})
    tuned = thresholds.rethreshold_shuffled(start, [(problem, answer)])
    np.testing.assert_allclose(tuned.arrays["thresholds"], [1.5, 0, 0, 0], atol=0.2)


def test_a_tuned_shuffled_part_lasts_until_a_run_that_does_not_win(
    run, tiny_everyday, tiny_shuffled, tmp_path
):
    shuffled = Model.load(tiny_shuffled).part("shuffled")
    never = Weights(shuffled.config, shuffled.arrays | {"thresholds": np.full(4, NEVER)})
    weights = {name: p.weights for name, p in parts.for_predict(Model.load(tiny_everyday)).items()}
    parts.write(tmp_path / "start", weights | {"shuffled": never})
    data = write_problems(tmp_path / "own", spliced(45, 0))
    with mock.patch("styleseam.changes.router.Router.route", return_value="shuffled"):
        printed = tune(run, data, tmp_path / "start", tmp_path / "tuned")
        assert "The shuffled expert's threshold was fitted again" in printed
        assert Model.load(tmp_path / "tuned").part("shuffled").arrays["thresholds"][0] < NEVER
        with mock.patch.object(Contest, "is_won", return_value=False):
            tune(run, data, tmp_path / "start", tmp_path / "tuned")
    assert Model.load(tmp_path / "tuned").part("shuffled").arrays["thresholds"][0] == NEVER
