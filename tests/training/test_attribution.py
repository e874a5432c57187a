import json
import math
import random
from collections import Counter
from unittest import mock

import pytest
import torch

from styleseam import AuthorIndex, StyleseamError
from styleseam.attribution.features import Features
from styleseam.stylometry.tokens import plain
from tests.synthetic import SUBJECTS, passage
from train.__main__ import main as train
from train.attribution import lineups, methods, penalties
from train.attribution.learner import Learner, Settings
from train.attribution.sessions import PRESETS, build_sessions, parse_ratios, read_parts
from train.corpus.writers import read_writers
from train.workspace import Workspace

RNG = random.Random(0)
TEXTS = [(f"w{writer}", passage(writer, RNG, 2)) for writer in range(20) for _ in range(10)]


def test_sessions_follow_the_papers_shares():
    sessions = build_sessions([TEXTS], PRESETS["6"], 0)
    assert [len(session.authors) for session in sessions] == [10, 2, 2, 2, 2, 2]
    last = sessions[-1]
    assert (len(last.train), len(last.validation), len(last.test)) == (12, 4, 4)
    assert sorted(pair for s in sessions for pair in s.train + s.validation + s.test) == sorted(
        TEXTS
    )
    assert (
        sessions
        == build_sessions([TEXTS], PRESETS["6"], 0)
        != build_sessions([TEXTS], PRESETS["6"], 1)
    )
    with pytest.raises(StyleseamError, match="add up to 1"):
        parse_ratios("0.5,0.1")


def test_any_sessions_end_in_the_same_predictions(tmp_path):
    finals = []
    for name, ratios in PRESETS.items():
        sessions, index = build_sessions([TEXTS], ratios, 0), AuthorIndex(tmp_path / name)
        for session in sessions:
            index.add(session.train)
        asked = sorted(text for session in sessions for _, text in session.test)
        finals.append(
            [(a.candidates[0].author, a.none_of_them) for a in index.attribute_many(asked)]
        )
    assert finals[0] == finals[1] == finals[2]
    assert len({author for author, _ in finals[0]}) == 20


def two_sessions(name, backbone, folder):
    """The learner, and the parts of its network that moved in the second session."""
    space = Workspace.open(folder, folder, "cpu", 1, 0)
    first, second = build_sessions([TEXTS[:60]], (0.5, 0.5), 0)
    learner = Learner(methods.parse(name), first, Settings(backbone.name, 32, 1e-2, 6, 1), space)
    learner.learn(first, folder / "first.safetensors")
    before = {key: value.clone() for key, value in learner.network.state_dict().items()}
    learner.learn(second, folder / "second.safetensors")
    after = learner.network.state_dict()
    return learner, {
        key.partition(".")[0] for key in before if not torch.equal(before[key], after[key])
    }


@pytest.mark.parametrize(
    ("name", "moved"),
    [
        ("FT", {"backbone", "heads"}),
        ("FT+", {"backbone"}),
        ("FZ", {"heads"}),
        ("FZ+", set()),
        ("LWF", {"backbone"}),
        ("EWC", {"backbone"}),
        ("MAS", {"backbone"}),
        ("LWF-E2", {"backbone", "heads"}),
    ],
)
def test_frozen_weights_do_not_move(backbone, tmp_path, name, moved):
    assert two_sessions(name, backbone, tmp_path)[1] == moved


@pytest.mark.parametrize(("name", "remembers"), [("FT", False), ("FT-E3", True)])
def test_fine_tuning_learns_and_then_forgets_unless_it_replays(backbone, tmp_path, name, remembers):
    """Even the tiny backbone can learn each author's subject. Chance is 1/2, and then 1/4."""
    rng, subjects = random.Random(0), list(SUBJECTS.items())[:4]
    texts = [
        (author, " ".join(rng.choices(words, k=8))) for author, words in subjects for _ in range(40)
    ]
    first, second = build_sessions([texts], (0.5, 0.5), 0)
    space = Workspace.open(tmp_path, tmp_path, "cpu", 1, 0)
    learner = Learner(methods.parse(name), first, Settings(backbone.name, 32, 3e-3, 6, 4), space)
    learner.learn(first, tmp_path / "first.safetensors")
    assert learner.accuracy(first.test) > 0.9
    learner.learn(second, tmp_path / "second.safetensors")
    assert learner.accuracy(second.test) > 0.9
    assert learner.accuracy(first.test) > 0.9 if remembers else learner.accuracy(first.test) < 0.6


def test_replay_holds_k_texts_an_author_and_style_widens_the_heads(backbone, tmp_path):
    learner, _ = two_sessions("Style-FT-E3", backbone, tmp_path)
    assert list(Counter(author for author, _ in learner.memory).values()) == [3] * 6
    assert learner.network.heads[0].in_features > 32


def test_the_weight_penalty_by_hand():
    value = penalties.drift(
        *({"w": torch.tensor(x)} for x in ([1.0, 2.0], [0.0, 4.0], [0.1, 0.01]))
    )
    assert value.item() == pytest.approx(5000 / 2 * (0.1 * 1 + 0.01 * 4))


def test_distillation_by_hand():
    # At a temperature of 0.5 the teacher says (0.8, 0.2) and the learner (0.1, 0.9).
    # The new author is left out.
    value = penalties.distillation(
        torch.tensor([[0, math.log(3), 7]]), torch.tensor([[math.log(2), 0]])
    )
    assert value.item() == pytest.approx(-0.8 * math.log(0.1) - 0.2 * math.log(0.9))


@pytest.mark.parametrize(
    ("kind", "own"), [("ewc", [(1 / (1 + math.e)) ** 2] * 2), ("mas", [3 / 5, 4 / 5])]
)
def test_importance_by_hand(kind, own):
    weight = torch.tensor([3.0, 4.0], requires_grad=True)
    mixed = penalties.update_importance(kind, {"w": weight}, [weight[None]], {"w": torch.ones(2)})
    assert mixed["w"].tolist() == pytest.approx([0.5 + 0.5 * value for value in own])


def test_the_command_reports_and_resumes(run, backbone, tmp_path):
    data = tmp_path / "texts.jsonl"
    data.write_text("".join(json.dumps({"author": a, "text": t}) + "\n" for a, t in TEXTS[:80]))
    arguments = [
        "attribution",
        "--data",
        data,
        "--sessions",
        "0.5,0.25,0.25",
        "--output",
        tmp_path / "out",
    ]
    arguments += [
        "--method",
        "FZ",
        "index",
        "closed-world",
        "--backbone",
        backbone.name,
        "--epochs",
        1,
        "--threads",
        1,
    ]
    printed = run(train, *arguments).stdout
    results = json.loads((tmp_path / "out/results.json").read_text())["methods"]
    first, _, last = accuracies = results["FZ"]["accuracies"]
    assert (results["FZ"]["PD"], results["FZ"]["AvgA"]) == pytest.approx(
        (first - last, sum(accuracies) / 3)
    )
    assert results["index"]["accuracies"][-1] > 90
    assert (tmp_path / "out/results.png").read_bytes().startswith(b"\x89PNG")
    with mock.patch("train.attribution.learner.fit", side_effect=AssertionError("trained again")):
        assert run(train, *arguments).stdout == printed
    assert "unknown method 'XY'" in run(train, *arguments, "XY", status=1).stderr


def test_the_features_read_only_writers_whom_the_encoder_has_not_seen(run, writers, tmp_path):
    held_out = {
        plain(text) for writer in read_writers([writers]).held_out for text in writer.passages
    }
    with (
        mock.patch("train.attribution.features.LINEUPS", 10),
        mock.patch("train.attribution.lineups.CROPPED", 0),
        mock.patch.object(Features, "vector", autospec=True, side_effect=Features.vector) as vector,
    ):
        run(
            train,
            "features",
            "--writers",
            writers,
            "--output",
            tmp_path / "f",
            "--size",
            60,
            "--threads",
            1,
        )
    assert set() < {call.args[1] for call in vector.call_args_list} <= held_out


def test_a_line_up_never_enrols_what_it_asks_about(writers):
    held_out = read_writers([writers]).held_out
    author = {text: writer.name for writer in held_out for text in writer.passages}
    with mock.patch("train.attribution.lineups.CROPPED", 0):
        drawn = list(lineups.draw(held_out, 30, random.Random(0)))
    for lineup in drawn:
        names = [author[texts[0]] for texts in lineup.known]
        assert not set(lineup.asked) & {text for texts in lineup.known for text in texts}
        assert lineup.truth == [
            names.index(author[t]) if author[t] in names else -1 for t in lineup.asked
        ]
    assert any(len({len(texts) for texts in lineup.known}) > 1 for lineup in drawn)


def test_a_corpus_text_without_prose_is_in_no_session(tmp_path):
    forwarded = "-----Original Message----- From: Ann Sent: Monday To: Bo Subject: Tea at four."
    lines = [json.dumps({"author": "w0", "text": text}) for text in (forwarded, TEXTS[0][1])]
    (tmp_path / "corpus.jsonl").write_text("\n".join(lines))
    assert read_parts(tmp_path / "corpus.jsonl") == [TEXTS[:1]]
