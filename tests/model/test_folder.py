"""A folder may hold only some parts, and a bad one is refused with the name of the part."""

import json
import shutil
from unittest import mock

import pytest

from styleseam import ChangeDetector, StyleseamError, Verifier
from styleseam.cli import main
from styleseam.model.folder import FORMAT_VERSION, SHIPPED
from styleseam.model.loader import Model
from styleseam.model.weights import PARTS
from tests.model.folders import edit_config, nudged, parts_of, saved
from tests.synthetic import mixed_text

UNITS = ["We sold the engine.", "Nobody wanted it."]
COMMANDS = {
    "style": ["compare", "authors", "--distance", "style"],
    "verification": ["verify", "authors/Ann_1.txt", "authors/Bo_1.txt"],
    "segmentation": ["analyze", "authors/Ann_1.txt"],
    "changes": ["predict", "-i", "problems", "-o", "out"],
    "shuffled": ["predict", "-i", "problems", "-o", "out"],
    "machine": ["analyze", "authors/Ann_1.txt"],
    "attribution": ["authors", "add", "index", "authors"],
    "classroom": ["analyze", "authors"],
}
FITTED_ON_STYLE = ["verification", "segmentation", "changes", "attribution", "classroom"]


@pytest.fixture
def folder(tiny_model, tiny_shuffled, tiny_features, tiny_classroom, tmp_path):
    """Returns a folder with every part, which the test may harm."""
    parts = (
        parts_of(tiny_classroom)
        | parts_of(tiny_features)
        | parts_of(tiny_shuffled)
        | parts_of(tiny_model)
    )
    return saved(tmp_path / "model", parts)


@pytest.fixture
def refusal(run, tmp_path, monkeypatch):
    """Returns a function that runs a command which needs a part, and returns its error."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "authors").mkdir()
    for seed, author in enumerate(["Ann", "Bo", "Cy"]):
        (tmp_path / "authors" / f"{author}_1.txt").write_text(mixed_text(seed))
    (tmp_path / "problems").mkdir()
    (tmp_path / "problems" / "problem-1.txt").write_text("\n".join(UNITS))

    def invoke(part, model):
        printed = run(main, *COMMANDS[part], "--model", model, status=1).stderr
        assert printed.count("Error: ") == 1
        return printed.splitlines()[-1]

    return invoke


def delete(folder, name):
    (folder / f"{name}.safetensors").unlink()


def truncate(folder, name):
    file = folder / f"{name}.safetensors"
    file.write_bytes(file.read_bytes()[:100])


def flip_a_bit(folder, name):
    file = folder / f"{name}.safetensors"
    data = bytearray(file.read_bytes())
    data[-1] ^= 1
    file.write_bytes(data)


def take_another_models(folder, name):
    shutil.copy(SHIPPED / f"{name}.safetensors", folder)


def edit_the_settings(folder, name):
    edit_config(folder, lambda config: config["parts"][name]["settings"].update(threshold=9))


def drop_the_checksum(folder, name):
    edit_config(folder, lambda config: config["parts"][name].pop("sha256"))


@pytest.mark.parametrize("name", PARTS)
@pytest.mark.parametrize(
    ("harm", "fault"),
    [
        (delete, "missing"),
        (truncate, "damaged"),
        (flip_a_bit, "damaged"),
        (take_another_models, "damaged"),
        (edit_the_settings, "damaged"),
        (drop_the_checksum, "damaged"),
    ],
)
def test_a_bad_part_is_refused_by_name_when_it_is_first_used(folder, name, harm, fault):
    harm(folder, name)
    model = Model.load(folder)
    with pytest.raises(StyleseamError) as caught:
        model.part(name)
    (line,) = str(caught.value).splitlines()
    assert line.startswith(f"{folder}: its {name} part is {fault}")


@pytest.mark.parametrize("name", PARTS)
@pytest.mark.parametrize(("harm", "fault"), [(delete, "missing"), (flip_a_bit, "damaged")])
def test_a_command_names_the_bad_part(refusal, folder, name, harm, fault):
    harm(folder, name)
    assert refusal(name, folder).startswith(f"Error: {folder}: its {name} part is {fault}")


@pytest.mark.parametrize("name", FITTED_ON_STYLE)
def test_a_part_that_was_fitted_on_another_style_is_named(refusal, folder, name, caplog):
    saved(folder, {"style": nudged(parts_of(folder)["style"])})
    assert f"its {name} part was fitted on the earlier style" in caplog.text
    assert f"its {name} part was fitted on another style part" in refusal(name, folder)


def test_a_part_never_takes_the_shipped_style_for_its_own(folder):
    edit_config(folder, lambda config: config["parts"].pop("style"))
    with pytest.raises(StyleseamError, match="its style part is missing"):
        Verifier.load(folder)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("{", "the model folder is damaged"),
        ("[]", '"format_version" in config.json is missing'),
        ('{"format_version": "3"}', '"format_version" in config.json is missing'),
        ('{"format_version": 3, "parts": {}}', '"parts" in config.json is missing, empty'),
        ('{"format_version": 3, "parts": {"stile": {}}}', "lists an unknown part, 'stile'"),
    ],
)
def test_a_bad_config_gets_one_line(tmp_path, config, message):
    (tmp_path / "config.json").write_text(config)
    with pytest.raises(StyleseamError, match=message) as caught:
        ChangeDetector.load(tmp_path)
    (line,) = str(caught.value).splitlines()
    assert line.startswith(f"{tmp_path}: ")


def test_a_config_may_be_saved_another_way(folder):
    expected = Model.load(folder).part("style").digest
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config, sort_keys=True), encoding="utf-16")
    assert Model.load(folder).part("style").digest == expected


@pytest.mark.parametrize("name", PARTS)
def test_a_folder_from_a_later_release_is_refused_as_such(refusal, tmp_path, name):
    later = tmp_path / "later"
    later.mkdir()
    config = {"format_version": FORMAT_VERSION + 1, "parts": {"unheard of": {}}}
    (later / "config.json").write_text(json.dumps(config))
    assert f"{later}: made by a newer styleseam" in refusal(name, later)


def test_a_folder_without_a_model_is_refused(refusal, tmp_path):
    for path in (tmp_path / "absent", tmp_path / "authors"):
        assert f"{path}: not a model folder" in refusal("segmentation", path)


@pytest.mark.parametrize(
    ("given", "name"),
    [("changes", "changes"), ("changes.safetensors", "changes"), ("verifier", "verification")],
)
def test_naming_a_part_says_which_folder_to_name(refusal, given, name):
    advice = f"{name} is a part of the model in {SHIPPED}; name that folder"
    assert refusal(name, SHIPPED / given).endswith(advice)


def test_the_parts_that_a_folder_lacks_are_the_shipped_ones(tiny_verifier):
    model = Model.load(tiny_verifier)
    assert model.used() == []
    own = {"style": tiny_verifier, "verification": tiny_verifier}
    assert {name: model.part(name).folder for name in PARTS} == dict.fromkeys(PARTS, SHIPPED) | own


def test_a_shipped_part_keeps_the_shipped_style_beside_the_users(tiny_verifier):
    own = ChangeDetector.load(tiny_verifier).analyze(mixed_text(), fast=True)
    assert own == ChangeDetector.load().analyze(mixed_text(), fast=True)
    assert own.verdict != "not judged"


@pytest.mark.parametrize("bug", [TypeError, KeyError, ValueError, RuntimeError])
def test_our_own_bug_is_not_called_damage(tiny_changes, bug):
    with (
        mock.patch("styleseam.changes.ensemble.Ensemble.new_gate", side_effect=bug),
        pytest.raises(bug),
    ):
        ChangeDetector.load(tiny_changes).predict(UNITS)
