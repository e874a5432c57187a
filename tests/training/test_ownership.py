import json
import shutil
from unittest import mock

import numpy as np
import pytest
import safetensors.numpy

from styleseam import StyleseamError, atomic
from styleseam.model import folder as model_folder
from styleseam.model.weights import Weights
from tests.synthetic import labelled_pairs, write_labelled
from train import card, ownership, parts
from train.__main__ import main as train
from train.attribution import benchmark
from train.workspace import Workspace

MODEL_FILES = ["README.md", "config.json", "changes.safetensors", "style.safetensors"]
RESULT_FILES = ["results.json", "results.md", "results.png"]
COMMANDS = {
    "changes": ("changes --data {download}", MODEL_FILES),
    "changes-paper": (
        "changes --recipe paper --data {download}",
        [*MODEL_FILES, "hard/config.json"],
    ),
    "classroom": ("classroom --writers {writers}", MODEL_FILES),
    "everyday": ("everyday --data {download} --writers {writers}", MODEL_FILES),
    "features": ("features --writers {writers}", MODEL_FILES),
    "machine": ("machine --data {labelled} --backbone {backbone} --depth 2", MODEL_FILES),
    "segmentation": ("segmentation --writers {writers}", MODEL_FILES),
    "shuffled": ("shuffled --writers {writers} --backbone {backbone} --depth 2", MODEL_FILES),
    "verifier": ("verifier --writers {writers}", MODEL_FILES),
    "verifier-pairs": ("verifier --pairs {pairs}", MODEL_FILES),
    "verifier-paper": (
        "verifier --recipe paper --pairs {pairs}",
        [*MODEL_FILES, "encoder/tokenizer.json"],
    ),
    "attribution": ("attribution --data {corpus} --sessions 0.5,0.5 --method index", RESULT_FILES),
}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def open_space(folder, **options):
    return Workspace.open(folder, None, "cpu", 1, 0, **options)


def write_model(path):
    weights = Weights({}, {"weights": np.ones(2)})
    model_folder.save(path, {"style": weights, "changes": weights})
    card.write(path, {"changes": {"Model": "A small one."}})
    return path


@pytest.fixture(scope="module")
def arguments(tmp_path_factory, download, writers, backbone):
    pairs = tmp_path_factory.mktemp("pairs")
    rows = list(enumerate(labelled_pairs(30)))
    (pairs / "pairs.jsonl").write_text(
        "\n".join(json.dumps({"id": i, "pair": row[:2]}) for i, row in rows)
    )
    (pairs / "truth.jsonl").write_text(
        "\n".join(json.dumps({"id": i, "same": row[2]}) for i, row in rows)
    )
    corpus = pairs / "corpus.jsonl"
    corpus.write_text(
        "\n".join(json.dumps({"author": f"a{i % 4}", "text": row[0]}) for i, row in rows)
    )
    places = {
        "download": download,
        "writers": writers,
        "pairs": pairs,
        "corpus": corpus,
        "labelled": write_labelled(pairs / "labelled", 2),
        "backbone": backbone.name,
    }
    return lambda name: [word.format(**places) for word in COMMANDS[name][0].split()]


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_refuses_a_folder_with_the_users_files_at_the_start(
    run, arguments, tmp_path, name
):
    project = tmp_path / "project"
    for file in COMMANDS[name][1]:
        atomic.write_text(project / file, '{"mine": true}')
    before = contents(tmp_path)
    (line,) = run(train, *arguments(name), "--output", project, status=1).stderr.splitlines()
    assert all(file.partition("/")[0] in line for file in COMMANDS[name][1])
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", MODEL_FILES)
@pytest.mark.parametrize("kind", ["text", "empty", "folder", "broken link"])
def test_one_file_of_the_users_in_a_model_folder_is_theirs(tmp_path, name, kind):
    folder = write_model(tmp_path / "model")
    (folder / name).unlink()
    if kind == "folder":
        (folder / name).mkdir()
    elif kind == "broken link":
        (folder / name).symlink_to("elsewhere")
    else:
        (folder / name).write_text("# Verifier\n\nMy notes.\n" if kind == "text" else "")
    with pytest.raises(StyleseamError, match=f"would replace .*{name}"):
        open_space(folder)


def test_weights_from_elsewhere_are_the_users_even_beside_our_config(tmp_path):
    folder = write_model(tmp_path / "model")
    safetensors.numpy.save_file({"weights": np.ones(2)}, folder / "changes.safetensors")
    with pytest.raises(StyleseamError, match=r"would replace changes\.safetensors,"):
        open_space(folder)


def test_the_shipped_folder_can_be_trained_again(tmp_path):
    copy = shutil.copytree(model_folder.SHIPPED, tmp_path / "model")
    (copy / "notes.txt").write_text("Mine.")
    assert open_space(copy).output == copy


@pytest.mark.parametrize("signed", [True, False])
@pytest.mark.parametrize(
    "edit", [lambda text: text + "My notes.\n", lambda text: text.replace("## Model", "## Mine")]
)
def test_a_card_is_the_users_once_they_edit_it(tmp_path, signed, edit):
    path = write_model(tmp_path) / "README.md"
    unsigned = f"# Verifier\n\n## Model\n\nA small one.\n\n## Terms\n\n{ownership.TERMS}\n"
    text = path.read_text() if signed else unsigned
    path.write_text(text, newline="\r\n")  # as git may check it out
    space = open_space(tmp_path)
    path.write_text(edit(text))
    with pytest.raises(StyleseamError, match=r"README\.md"):
        open_space(tmp_path)
    with pytest.raises(StyleseamError, match=r"README\.md"):
        parts.save_card(space, {})
    assert path.read_text() == edit(text)


def test_a_run_that_was_killed_while_saving_can_go_on(tmp_path):
    with (
        mock.patch.object(atomic, "write_text", side_effect=KeyboardInterrupt),
        pytest.raises(KeyboardInterrupt),
    ):
        write_model(tmp_path)
    (ownership.claimed(tmp_path / "encoder") / "config.json").write_text("{}")
    assert (tmp_path / "changes.safetensors").exists()
    space = open_space(tmp_path, writes=ownership.model_with_transformers(["encoder"]))
    assert space.output == tmp_path


def test_the_users_other_files_stay_in_the_output_and_the_work_folder(run, arguments, tmp_path):
    for name in MODEL_FILES:
        (tmp_path / name).write_text("Mine.")
    before = contents(tmp_path)
    for _ in range(2):
        run(
            train,
            *arguments("attribution"),
            "--output",
            tmp_path,
            "--work",
            tmp_path,
            "--threads",
            1,
        )
    assert before.items() <= contents(tmp_path).items()
    work = tmp_path / "README.md"
    with mock.patch.object(benchmark, "run", side_effect=AssertionError("started")):
        refused = run(
            train, *arguments("attribution"), "--output", tmp_path, "--work", work, status=1
        )
    assert "README.md: cannot write" in refused.stderr
