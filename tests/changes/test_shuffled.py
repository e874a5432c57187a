import json
import random
import shutil
from unittest import mock

import numpy as np
import pytest
import torch

from pan_eval.__main__ import main as pan_eval
from pan_eval.measures import confusion, f1_macro
from styleseam import ChangeDetector, StyleseamError, atomic
from styleseam.changes.router import Router
from styleseam.changes.shuffled import chain, pooling
from styleseam.changes.shuffled.expert import SECTION_LINES, ShuffledExpert
from styleseam.changes.shuffled.gate import may_be_chained
from styleseam.cli import main as styleseam
from styleseam.model.loader import Model
from styleseam.model.weights import Weights
from styleseam.trunk.sections import SECTION_MARGIN
from tests.model.folders import parts_of, saved
from tests.synthetic import long_sentence, sentence

AUTHORS = np.repeat([0, 1, 0, 2, 0, 1], [6, 5, 4, 1, 5, 6])


def problem(seed, authors=AUTHORS, subject="kitchen"):
    rng = random.Random(seed)
    return [long_sentence(900 + 3 * seed + author, rng, subject) for author in authors]


@pytest.fixture(scope="module")
def shuffled(tiny_shuffled):
    return ChangeDetector.load(tiny_shuffled, device="cpu")


@pytest.fixture(scope="module")
def routed(tiny_everyday, tiny_shuffled, tmp_path_factory):
    """Returns a folder with Reddit's experts, the everyday one and the shuffled one."""
    parts = parts_of(tiny_everyday) | parts_of(tiny_shuffled)
    return saved(tmp_path_factory.mktemp("routed"), parts)


def test_it_groups_the_sentences_of_unseen_writers(shuffled):
    answers = list(shuffled.predict_many(map(problem, range(12)), hint="hard"))
    decisions = np.concatenate([answer.decisions for answer in answers])
    assert f1_macro(confusion(np.tile(np.diff(AUTHORS) != 0, 12), decisions)) > 0.85
    assert answers[0].experts == {"shuffled": 1}
    assert answers[5] == shuffled.predict(problem(5), hint="hard")


def test_the_shipped_expert_finds_the_one_cut_of_a_medium_problem():
    authors = np.repeat([0, 1], [23, 35])
    problems = [problem(seed, authors) for seed in range(5)]
    shipped = ChangeDetector.load(device="cpu")
    answers = shipped.predict_many(problems, level="shuffled", hint="medium")
    assert sum(np.flatnonzero(answer.decisions).tolist() == [22] for answer in answers) >= 4


@pytest.mark.parametrize(
    "units",
    [
        ["a", "b"],
        ["same"] * 5,
        problem(0)[:1] * 40,
        ["…", "\ufeff", "\ud800", "?" * 5000, "字"],
    ],
)
def test_any_problem_gets_a_whole_answer(shuffled, units):
    answer = shuffled.predict(units, hint="medium")
    assert len(answer.decisions) == len(units) - 1
    assert np.isfinite(answer.probabilities).all()
    assert any(answer.decisions)


def test_one_line_has_no_boundary(shuffled):
    assert shuffled.predict(problem(0)[:1], hint="hard").decisions == ()


def test_a_long_problem_is_grouped_a_section_at_a_time(routed):
    units = problem(0, np.repeat([0, 1, 2, 0], 175))
    with mock.patch.object(
        ShuffledExpert, "probabilities", autospec=True, side_effect=ShuffledExpert.probabilities
    ) as network:
        answer = ChangeDetector.load(routed, device="cpu").predict(units, hint="hard")
    assert (answer.experts, len(answer.decisions)) == ({"shuffled": 1}, 699)
    sizes = [call.args[1].shape[1] for call in network.call_args_list]
    assert max(sizes) <= SECTION_LINES + 2 * SECTION_MARGIN + 1
    assert sum(sizes) < 1.2 * len(units)


def test_it_is_no_other_expert(shuffled):
    with pytest.raises(StyleseamError, match="this model has shuffled"):
        shuffled.predict(problem(0), level="hard")


def test_the_gate_tells_stories_from_other_long_sentences_by_one_problem(routed):
    detector = ChangeDetector.load(routed, device="cpu")
    authors = np.repeat([0, 1], 40)
    assert detector.predict(problem(1, authors)).experts == {"shuffled": 1}
    assert "shuffled" not in detector.predict(problem(0, authors[30:50], "medium")).experts
    assert detector.predict(problem(0, authors), level="hard").experts == {"hard": 1}


def test_only_many_long_single_sentences_may_be_chained():
    lines = problem(0)
    assert may_be_chained(lines)
    assert not may_be_chained(lines[:5])
    assert not may_be_chained([*lines, "It was short.", "So was this."])
    assert not may_be_chained([f"It began. Then it went on. {line}" for line in lines])


def test_the_sentence_encoder_is_fetched_only_when_needed_and_the_error_says_how(
    run, routed, backbone, tmp_path
):
    parts = parts_of(routed)
    settings = parts["shuffled"].config["sentence_encoder"]
    on_hub = settings | {"backbone": settings["backbone"] | {"name": "a/b", "revision": "c" * 40}}
    parts["shuffled"] = parts["shuffled"].with_section("sentence_encoder", Weights(on_hub))
    model = saved(tmp_path / "model", parts)
    rng = random.Random(0)
    reddit = [sentence(writer, rng, "hard") for writer in AUTHORS]
    atomic.write_text(tmp_path / "2025" / "problem-1.txt", "\n".join(reddit))
    atomic.write_text(tmp_path / "2026" / "problem-1.txt", "\n".join(problem(1)))
    command = [styleseam, "predict", "--model", model, "-o", tmp_path / "out", "-i"]
    with mock.patch("huggingface_hub.hf_hub_download", side_effect=OSError) as download:
        run(*command, tmp_path / "2025")
        assert not download.called
        error = run(*command, tmp_path / "2026", status=1).stderr
        assert "hf download a/b config.json" in error
        assert "--sentence-encoder" in error

        copy = shutil.copytree(backbone.name, tmp_path / "copy")
        assert "shuffled 1" in run(*command, tmp_path / "2026", "--sentence-encoder", copy).stderr
        config = json.loads((copy / "config.json").read_text()) | {"hidden_act": "relu"}
        (copy / "config.json").write_text(json.dumps(config))
        error = run(*command, tmp_path / "2026", "--sentence-encoder", copy, status=1).stderr
        assert "give --sentence-encoder a copy of a/b" in error


def test_2026s_layout_is_solved_and_scored_in_pans_format(run, routed, tmp_path):
    for level in ("easy", "medium", "hard"):
        folder = tmp_path / "in" / level / "test"
        atomic.write_text(folder / "problem-1.txt", "\n".join(problem(1)))
        truth = {"authors": 3, "changes": (np.diff(AUTHORS) != 0).astype(int).tolist()}
        atomic.write_text(folder / "truth-problem-1.json", json.dumps(truth))
    output = tmp_path / "out"
    solved = run(styleseam, "predict", "--model", routed, "-i", tmp_path / "in", "-o", output)
    assert "Problems by expert: shuffled 3" in solved.stderr
    solution = json.loads((output / "hard" / "solution-problem-1.json").read_text())
    assert list(solution) == ["changes"]
    assert [type(change) for change in solution["changes"]] == [int] * (len(AUTHORS) - 1)

    scored = run(pan_eval, "changes", "-p", output, "-t", tmp_path / "in", "-o", output, "--json")
    scores = [level["f1"] for level in json.loads(scored.stdout)["levels"].values()]
    assert (output / "evaluation.prototext").read_text() == "".join(
        f'measure{{\n  key: "task{number}_f1_score"\n  value: "{score}"\n}}\n'
        for number, score in enumerate(scores, 1)
    )


def test_the_router_reaches_the_shipped_one_only_on_the_same_backbone(
    full, tiny_everyday, tiny_shuffled, monkeypatch
):
    units = problem(0)[:8]
    with mock.patch.object(Router, "route", return_value="shuffled"):
        assert full.predict(units).experts == {"everyday": 1}
        monkeypatch.setattr("styleseam.model.folder.SHIPPED", tiny_shuffled)
        detector = ChangeDetector.load(tiny_everyday, device="cpu")
        assert detector.predict(units).experts == {"shuffled": 1}


def test_blocks_are_means_of_pairs_around_each_boundary():
    pairs = torch.rand(1, 1, 9, 9, generator=torch.manual_seed(0))
    for at, row in enumerate(pooling.blocks(pairs)[0].unflatten(1, (3, -1)), 1):
        for (back, ahead), found in zip(pooling.BLOCKS, row.T, strict=True):
            before = slice(max(0, at - back), at)
            after = slice(at, at + ahead)
            sides = ((before, before), (after, after), (before, after))
            blocks = [pairs[0, 0, rows, columns] for rows, columns in sides]
            expected = [float(block.sum() / block.numel() ** 0.8) for block in blocks]
            assert found.tolist() == pytest.approx(expected, abs=1e-4)


def test_a_links_rank_is_worked_by_hand():
    cosines = np.array(
        [[1, 0.6, 0.1, 0.7], [0.6, 1, 0.0, 0.3], [0.1, 0.0, 1, 0.5], [0.7, 0.3, 0.5, 1]]
    )
    among_later = chain.links(cosines)[:, 4]
    assert among_later.tolist() == pytest.approx([1.5 / 3, 1.5 / 2, 0.5 / 1])


def test_the_part_names_both_of_its_backbones(tiny_shuffled):
    model = Model.load(tiny_shuffled)
    part = model.part("shuffled")
    assert (model.backbone(part).depth, model.sentence_backbone(part).depth) == (2, 4)
