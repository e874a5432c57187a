import itertools
import random

import numpy as np
import pytest

from pan_eval.measures import b_cubed, confusion, f1_macro
from styleseam import AuthorIndex, ChangeDetector, StyleseamError
from tests.synthetic import mixed_text, passage, sentence
from train.everyday.splicing import splicers
from train.writers import load_writers

ODD = [
    "",
    " ",
    "\n",
    "\n\n",
    "\r\n",
    "# ",
    "```",
    "<s>",
    "\u2028",
    "\ud800",
    "😀 é 字. ",
    "| a | b |",
    "- ",
    "1. ",
    "\t",
]


def stream(writers, rng, subject="kitchen"):
    return [sentence(writer, rng, subject) for writer in writers for _ in range(6)]


def test_the_expert_learns_changes_and_leaves_one_author_alone(full):
    rng = random.Random(0)
    mixed = list(full.predict_many((stream([w, w + 50, w], rng) for w in range(900, 920)), level="everyday"))
    truth = np.diff(np.repeat([0, 1, 0], 6)) != 0
    assert f1_macro(confusion(np.tile(truth, 20), [said for each in mixed for said in each.decisions])) > 0.8
    alone = [stream([w], rng) + stream([w], rng, "voyage") for w in range(900, 920)]
    assert sum(any(each.decisions) for each in full.predict_many(alone, level="everyday")) <= 5


def test_the_router_overrules_a_hint_but_not_a_level(full):
    rng = random.Random(0)
    ordinary, pan = stream([900, 901], rng), stream([900, 901], rng, "medium")
    assert full.predict(ordinary) == full.predict(ordinary, level="everyday")
    assert full.predict(ordinary, hint="hard").experts == {"everyday": 1}
    assert full.predict(ordinary, level="hard").experts == {"hard": 1}
    assert full.predict(pan, hint="hard") == full.predict(pan, level="hard", hint="hard")
    assert list(full.predict_many([pan, ordinary, [], pan])) == [
        full.predict(each) for each in (pan, ordinary, [], pan)
    ]


def test_a_higher_sensitivity_never_finds_less(full):
    documents = [stream([w, w + w % 2], random.Random(w)) for w in range(900, 912)]
    counts = [
        [sum(each.decisions) for each in full.predict_many(documents, level="everyday", sensitivity=sensitivity)]
        for sensitivity in (1e-12, 0.5, 1 - 1e-12)
    ]
    assert (np.diff(counts, axis=0) >= 0).all()
    assert sum(counts[0]) < sum(counts[1]) < sum(counts[2])


def test_a_returning_author_is_recognised_and_named(full, tiny_features, tmp_path):
    text, rng = mixed_text(), random.Random(5)
    result = full.analyze(text, unit="paragraph")
    assert [segment.author for segment in result.segments] == ["A", "B", "A"]
    assert result.authors == 2
    assert all(boundary.habits for boundary in result.boundaries if boundary.change)
    index = AuthorIndex(tmp_path / "index", model=tiny_features)
    names = {901: "Ann", 902: "Bo", **{writer: f"w{writer}" for writer in range(910, 920)}}
    index.add((name, passage(writer, rng, 12, "kitchen")) for writer, name in names.items() for _ in range(4))
    assert [s.author for s in full.analyze(text, unit="paragraph", index=index).segments] == ["Ann", "Bo", "Ann"]


@pytest.mark.parametrize("seed", range(20))
def test_segments_rejoin_to_any_text(full, seed):
    rng = random.Random(seed)
    parts = rng.choices(ODD, k=rng.randint(0, 20)) + [passage(w, rng, 3) + " " for w in range(seed % 5)]
    text = "".join(rng.sample(parts, len(parts)))
    result = full.analyze(text, unit=rng.choice(["sentence", "paragraph"]), sensitivity=0.9)
    assert "".join(text[segment.start : segment.end] for segment in result.segments) == text
    assert [b.offset for b in result.boundaries if b.change] == [segment.start for segment in result.segments[1:]]
    assert all(a.author != b.author for a, b in itertools.pairwise(result.segments))
    assert all(0 <= boundary.probability <= 1 for boundary in result.boundaries)


def test_short_and_foreign_texts_succeed_with_a_warning(full):
    short = full.analyze("Far too short. Really.")
    assert (len(short.segments), short.probability) == (1, None)
    assert "too short" in short.warnings[0]
    assert "English" in full.analyze("Der Hafen lag still im Morgenlicht, als er kam. " * 8).warnings[0]
    assert not full.analyze(mixed_text()).warnings


def test_a_model_without_the_expert_says_how_to_add_it(tiny_changes):
    with pytest.raises(StyleseamError, match="python -m train everyday"):
        ChangeDetector.load(tiny_changes).analyze("A text.")


def test_splices_have_one_author_or_several_and_true_labels(writers):
    parts, mask = load_writers(writers)
    (splicer,) = splicers(parts.fit, mask)
    documents = splicer.documents(200, "seed")
    assert {len(set(document.authors)) for document in documents} == {1, 2, 3, 4}
    for document in documents:
        owners = [{w.name for w in parts.fit if any(unit in p for p in w.passages)} for unit in document.units]
        assert [int(not a & b) for a, b in itertools.pairwise(owners)] == list(document.changes)


def test_b_cubed_worked_by_hand():
    assert b_cubed([1, 1, 2, 2], [7, 7, 8, 8]) == 1
    assert b_cubed([1, 1, 2, 2], [7, 7, 7, 8]) == pytest.approx(2 * (2 / 3) * (3 / 4) / (2 / 3 + 3 / 4))
