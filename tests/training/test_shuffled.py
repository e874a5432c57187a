import json
import random
from unittest import mock

import numpy as np
import pytest

from pan_eval.changes import evaluate
from styleseam import atomic
from styleseam.cli import main as styleseam
from tests.model.folders import parts_of
from tests.synthetic import long_sentence
from train.__main__ import main as train
from train.corpus.problems import Problem
from train.corpus.writers import read_writers
from train.shuffled.fandoms import Names
from train.shuffled.pool import Pool
from train.shuffled.problems import Chaining, Shuffler, given_batches


@pytest.fixture(scope="module")
def pool(storytellers):
    writers = read_writers([storytellers]).fit
    return Pool.of([writer for writer in writers if writer.genre == "fiction"], [], 10**6)


@pytest.fixture(scope="module")
def vectors(pool):
    """Returns a subject for each sentence, with each author's near each other."""
    rng = np.random.default_rng(0)
    subjects = rng.normal(size=(len(pool.sentences), 16))
    for author in pool.authors:
        subjects[author.rows] += 0.9 * rng.normal(size=16)
    return subjects / np.linalg.norm(subjects, axis=1, keepdims=True)


def drawn(pool, vectors, shape):
    greedy = Chaining(nearest=(1,), unlike=(0,), dimensions=(1,))
    drawer = Shuffler(pool.authors, [vectors], greedy)
    rng = random.Random(0)
    return [drawer.draw(shape, 50, rng) for _ in range(20)]


@pytest.mark.parametrize("shape", ["easy", "medium", "hard", "loose"])
def test_drawn_problems_have_true_labels_and_long_sentences(pool, vectors, shape):
    owners = {row: number for number, author in enumerate(pool.authors) for row in author.rows}
    for problem in drawn(pool, vectors, shape):
        assert len(set(problem.rows)) == len(problem.rows) == 50
        assert min(len(pool.sentences[row]) for row in problem.rows) >= 100
        true_changes = np.diff([owners[row] for row in problem.rows]) != 0
        assert problem.changes.tolist() == true_changes.tolist()
        assert problem.changes.any()


def test_a_hard_problem_goes_on_with_the_nearest_unused_sentence(pool, vectors):
    for problem in drawn(pool, vectors, "hard"):
        cosines = vectors[problem.rows] @ vectors[problem.rows].T
        assert all(row[place + 1 :].argmax() == 0 for place, row in enumerate(cosines[:-1]))


def test_an_easy_problem_opens_with_a_change_and_changes_its_subject(pool, vectors):
    for problem in drawn(pool, vectors, "easy"):
        links = (vectors[problem.rows[1:]] * vectors[problem.rows[:-1]]).sum(1)
        assert problem.changes[0]
        assert links[problem.changes].max() < links[~problem.changes].mean()


def test_a_medium_problem_has_one_change(pool, vectors):
    assert {problem.changes.sum() for problem in drawn(pool, vectors, "medium")} == {1}


def test_a_fandoms_writers_share_their_characters_and_keep_their_other_words():
    passages = ["Then Ottoline saw Bram. Then Ottoline ran, and then then then Bram hid."]
    names = Names([*passages, "then " * 40])
    (recast,) = names.recast(passages, ["Quill", "Wren"], random.Random(0))
    assert recast in {
        f"Then {first} saw {second}. Then {first} ran, and then then then {second} hid."
        for first, second in (("Quill", "Wren"), ("Wren", "Quill"))
    }


def test_a_download_is_learned_in_its_own_order():
    units = tuple(f"line {number}" for number in range(6))
    pool = Pool.of([], [Problem("pan26", "hard", units, (0, 0, 1, 0, 1))], 0)
    ((problem,),) = given_batches(pool.given, 100)
    assert tuple(pool.sentences[row] for row in problem.rows) == units
    assert problem.changes.tolist() == [False, False, True, False, True]


def write_edition(root, train=30, validation=6):
    """Writes a download in which only the order tells: each run opens with the same subject."""
    rng = random.Random(0)
    for split, count in (("train", train), ("validation", validation)):
        for number in range(1, count + 1):
            opens = [place == 0 for _ in range(4) for place in range(rng.randint(3, 5))]
            lines = [long_sentence(7, rng, "hard" if first else "easy") for first in opens]
            folder = root / "hard" / split
            atomic.write_text(folder / f"problem-{number}.txt", "\n".join(lines))
            truth = {"authors": 4, "changes": [int(first) for first in opens[1:]]}
            atomic.write_text(folder / f"truth-problem-{number}.json", json.dumps(truth))
    return root


def test_one_command_makes_a_better_part_from_a_download(run, tiny_shuffled, tmp_path):
    data = write_edition(tmp_path / "pan26", train=60)
    tuned = tmp_path / "tuned"
    with (
        mock.patch("train.shuffled.learning.THRESHOLD_BATCHES", 6),
        mock.patch("train.shuffled.problems.BATCH_PROBLEMS", (2, 3)),
    ):
        options = ["--data", data, "--start", tiny_shuffled, "--output", tuned, "--threads", 1]
        assert "The new weights win" in run(train, "shuffled", *options).stdout
    scores = []
    for model in (tiny_shuffled, tuned):
        output = tmp_path / f"out-{model.name}"
        run(styleseam, "predict", "--model", model, "-i", data / "hard/validation", "-o", output)
        scores.append(evaluate(output, data / "hard/validation").levels["hard"].f1)
    assert scores[1] > scores[0] + 0.1
    assert list(parts_of(tuned)) == ["shuffled"]
    assert "60 problems" in (tuned / "README.md").read_text()


def test_the_start_is_kept_unless_it_loses(run, tiny_shuffled, tmp_path):
    options = ["--data", write_edition(tmp_path / "pan26", 6, 0), "--start", tiny_shuffled]
    with mock.patch("train.shuffled.learning.THRESHOLD_BATCHES", 2):
        printed = run(train, "shuffled", *options, "--steps", 1, "--output", tmp_path / "m").stdout
    assert "the starting weights are kept" in printed
    kept = parts_of(tmp_path / "m")["shuffled"].arrays
    start = parts_of(tiny_shuffled)["shuffled"].arrays
    assert all(np.array_equal(kept[name], start[name]) for name in start)


def test_a_download_trains_from_nothing_on_another_backbone(run, backbone, tmp_path):
    options = ["--backbone", backbone.name, "--depth", 2, "--sentence-encoder", backbone.name]
    data = write_edition(tmp_path / "pan26", 6, 1)
    with mock.patch("train.shuffled.learning.THRESHOLD_BATCHES", 2):
        run(train, "shuffled", "--data", data, *options, "--steps", 2, "--output", tmp_path / "m")
    assert "F1-macro on the validation split" in (tmp_path / "m" / "README.md").read_text()


def test_misuse_gets_one_line(run, writers, tmp_path):
    command = [train, "shuffled", "--output", tmp_path / "m"]
    assert "--data, --writers or both" in run(*command, status=2).stderr
    assert "LEVEL/train" in run(*command, "--data", tmp_path, status=1).stderr
    unknown_genre = run(*command, "--writers", writers, "--genre", "verse", status=1)
    assert "no genre named verse" in unknown_genre.stderr
    both = run(*command, "--writers", writers, "--start", tmp_path, status=2)
    assert "--start is tuned as it is" in both.stderr
