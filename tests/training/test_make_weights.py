"""`make weights` is the shipped recipe, and it runs from nothing."""

import json
import random
import re
import shlex
import shutil
import subprocess
from pathlib import Path
from unittest import mock

import pytest

from styleseam import AuthorIndex, ChangeDetector, Verifier
from styleseam.model import folder
from styleseam.model.loader import Model
from styleseam.model.weights import PARTS
from tests import synthetic
from train import card
from train.__main__ import main as train
from train.changes import default_recipe as changes_recipe
from train.corpus.writers import Writer, Writers
from train.everyday import recipe as everyday_recipe
from train.machine import recipe as machine_recipe
from train.segmentation import recipe as segmentation_recipe
from train.shuffled import recipe as shuffled_recipe
from train.shuffled.command import DEPTH
from train.verifier import default_recipe as verifier_recipe

ROOT = Path(__file__).parents[2]
ADDED = {
    "verifier": {"style", "verification"},
    "features": {"attribution"},
    "segmentation": {"segmentation"},
    "shuffled": {"shuffled"},
    "machine": {"machine"},
    "changes": {"changes"},
    "router": set(),
    "classroom": {"classroom"},
    "rates": set(),
}
MEASURED = {"verification", "segmentation", "attribution"}


def make_weights(**variables):
    """Returns the arguments of each training command that `make weights` would run."""
    if not shutil.which("make"):
        pytest.skip("needs make")
    assignments = [f"{name}={value}" for name, value in variables.items()]
    printed = subprocess.check_output(["make", "-n", "weights", *assignments], cwd=ROOT, text=True)
    return [shlex.split(line) for line in re.findall(r"python -m train (.*)", printed)]


def shipped_chapter(name):
    return card.chapter_of(Model.load().part(name))


def listed_settings(text):
    line = re.search("^Settings: .*", text, re.MULTILINE)[0]
    return {name: value for name, value in re.findall(r"(\w+) `(.*?)`", line) if value != "()"}


def default_of(command, option):
    return next(each.default for each in train.commands[command].params if each.name == option)


def test_the_makefiles_commands_are_those_in_the_shipped_card():
    in_card = {
        tuple(shlex.split(line))
        for name in PARTS
        for line in re.findall(r"python -m train (.*)", shipped_chapter(name)["Command"])
    }
    assert set(map(tuple, make_weights(DATA="data"))) == in_card


@pytest.mark.parametrize(
    ("part", "section", "recipe"),
    [
        ("verification", "Model", verifier_recipe),
        ("segmentation", "Model", segmentation_recipe),
        ("shuffled", "Model", shuffled_recipe),
        ("machine", "Model", machine_recipe),
        ("changes", "Model", changes_recipe),
        ("changes", "Everyday expert", everyday_recipe),
    ],
)
def test_the_default_settings_are_the_shipped_ones(part, section, recipe):
    shipped = listed_settings(shipped_chapter(part)[section])
    assert listed_settings(card.settings(recipe.Settings())) == shipped


def test_the_default_depths_and_sizes_are_the_shipped_ones():
    for name, depth in (("segmentation", default_of("segmentation", "depth")), ("shuffled", DEPTH)):
        assert depth == Model.load().settings(name)["backbone"]["depth"]
    size = default_of("features", "size")
    assert f"{size:,} n-gram features" in shipped_chapter("attribution")["Model"]


def test_train_everyday_has_the_shipped_settings_for_as_many_genres():
    writers = Writers([Writer(f"genre {number}", "a", ("Text.",)) for number in range(13)], [])
    settings = everyday_recipe.Settings.like(
        segmentation_recipe.Settings(), writers, problems=None, epochs=None
    )
    assert settings == everyday_recipe.Settings()


@pytest.fixture(scope="module")
def no_shipped_model(tmp_path_factory):
    """Returns a context in which any use of a shipped part fails."""
    return lambda: mock.patch.object(folder, "SHIPPED", tmp_path_factory.mktemp("empty"))


@pytest.fixture(scope="module")
def built(tmp_path_factory, run, backbone, no_shipped_model):
    """Returns the weights' folder, and its parts' entries and chapters after each command."""
    data = tmp_path_factory.mktemp("data")
    synthetic.write_writers(data / "writers", 100)
    (data / "genres").mkdir()
    few = synthetic.write_writers(data / "genres" / "train", 100)
    (few / "generated.jsonl").rename(few / "essays.jsonl")
    synthetic.write_storytellers(data / "more-writers", 20)
    synthetic.write_labelled(data / "machine" / "train")
    (data / "ling582").mkdir()
    synthetic.write_csv(data / "ling582" / "train.csv", synthetic.labelled_pairs(24))
    synthetic.write_download(data / "pan25", train=16, validation=2)
    for edition in ("pan24", "pan23"):
        synthetic.write_download(data / edition, train=3, validation=0)

    weights = data / "weights"
    trunk = f"--backbone {backbone.name} --depth 2 --threads 1"
    commands = make_weights(
        DATA=data,
        WEIGHTS=weights,
        VERIFIER_OPTIONS=f"{trunk} --groups 30 --rank 2 --networks 1 --epochs 2",
        FEATURES_OPTIONS="--size 300 --threads 1",
        SEGMENTATION_OPTIONS="--depth 2 --documents 60 --held-out 30 --heads 1 --threads 1",
        CLASSROOM_OPTIONS="--classes 10 --threads 1",
        SHUFFLED_OPTIONS=f"{trunk} --steps 4 --sentence-encoder {backbone.name} "
        f"--chain-encoder {backbone.name}",
        CHANGES_OPTIONS=f"{trunk} --heads 1 --epochs 1 --problems 90",
        MACHINE_OPTIONS=f"{trunk} --folds 2 --words 2000",
        ROUTER_OPTIONS="--threads 1",
        RATES_OPTIONS="--trials 24 --threads 1",
    )
    stages = {}
    with (
        no_shipped_model(),
        mock.patch.dict(
            "train.verifier.trials.LENGTHS", {(25, 25): 20, (130, 110): 20}, clear=True
        ),
        mock.patch("train.attribution.features.LINEUPS", 20),
        mock.patch("train.shuffled.learning.THRESHOLD_BATCHES", 3),
        mock.patch("train.wording.ITERATIONS", 4),
        mock.patch("train.shuffled.gating.PROBLEMS", 20),
        mock.patch("train.changes.default_recipe.GATE_STEPS", 10),
    ):
        for arguments in commands:
            run(train, *arguments)
            entries = json.loads((weights / "config.json").read_text())["parts"]
            model = Model.load(weights)
            stages[arguments[0]] = {
                name: (entry, card.chapter_of(model.part(name))) for name, entry in entries.items()
            }
    return weights, stages


def test_each_command_adds_its_parts_and_keeps_the_others_with_their_chapters(built):
    _, stages = built
    assert stages.keys() == ADDED.keys()
    before = {}
    for command, after in stages.items():
        assert after.keys() - before.keys() == ADDED[command]
        changed = {name for name in before if after[name] != before[name]}
        assert changed == {"rates": MEASURED, "router": {"changes"}}.get(command, set())
        if command != "router":
            assert all(after[name][0]["sha256"] == before[name][0]["sha256"] for name in before)
        assert all({"Model", "Data", "Command"} <= chapter.keys() for _, chapter in after.values())
        before = after
    assert before.keys() == set(PARTS)


def test_the_folder_answers_every_job_by_itself(built, no_shipped_model, tmp_path):
    weights, _ = built
    rng = random.Random(0)
    text = synthetic.mixed_text()
    with no_shipped_model():
        detector = ChangeDetector.load(weights, device="cpu")
        for level in ("easy", "medium", "hard", "everyday", "shuffled"):
            answer = detector.predict(text.split("\n\n"), level=level)
            assert (answer.experts, len(answer.decisions)) == ({level: 1.0}, 5)
        assert detector.analyze(text).segments

        verifier = Verifier.load(weights, device="cpu")
        known, own, stranger = (synthetic.passage(writer, rng, 14) for writer in (901, 901, 902))
        assert (
            verifier.verify(known, own).probability > verifier.verify(known, stranger).probability
        )

        index = AuthorIndex(tmp_path / "index", model=weights)
        index.add([(f"w{n}", synthetic.passage(n, rng, 14)) for n in (901, 902, 903) * 2])
        assert index.attribute(own).candidates[0].author == "w901"

        results = [
            verifier.verify(known, stranger),
            detector.analyze(stranger, known=known).known,
            index.attribute(own),
        ]
        assert all(0 < result.findings[0].misleading_rate < 0.5 for result in results)
