import random
from dataclasses import replace

import numpy as np
import pytest

from styleseam import model_folder
from styleseam.changes import seams
from styleseam.changes.contrasts import CONTRASTED_CUTS, Contrasts
from styleseam.changes.everyday import EVERYDAY
from styleseam.verification.hybrid import Hybrid
from tests.synthetic import GENRES, passage
from train.__main__ import main as train
from train.everyday.deciding import fit_any, fit_comparer
from train.everyday.splicing import Spliced


@pytest.fixture(scope="module")
def verifier(tiny_verifier):
    with model_folder.opened(tiny_verifier, "verifier") as folder:
        return Hybrid.load(folder, device="cpu", threads=1, backbone=None)


def read(verifier, writers, genre):
    return verifier.profiler.read(verifier.encoder, [passage(w, random.Random(w), 20, genre) for w in writers])


@pytest.mark.parametrize(
    ("logits", "cuts"), [([-9], [0]), ([-5, -9, -4, -8], [0, 2]), ([3, -9, -8], [0, 2]), ([1, -9, 0, -2], [0, 2, 3])]
)
def test_the_two_likeliest_boundaries_are_always_cut(logits, cuts):
    assert seams.candidates(np.array(logits, dtype=float)) == cuts


def test_a_long_document_gets_no_more_contrasts_than_a_short_one(verifier):
    comparer = seams.Comparer(verifier, np.zeros((0, verifier.profiler.centre.size)))
    profiles, counts = read(verifier, range(40), GENRES[0]), []
    for cuts in (1, CONTRASTED_CUTS, 39):
        pieces = seams.Pieces(np.zeros(cuts), list(range(cuts)), profiles[: cuts + 1])
        counts.append(len(Contrasts.of(pieces, pieces.logits, comparer).signs))
    assert counts == [1, 21, 21]


def test_both_edges_of_a_guests_stretch_share_the_verdict(verifier):
    host, guest = read(verifier, (901, 902), GENRES[0])
    comparer = seams.Comparer(verifier, np.zeros((0, verifier.profiler.centre.size)))
    contrasts = Contrasts.of(seams.Pieces(np.zeros(3), [0, 1, 2], [host, guest, host, host]), np.zeros(3), comparer)
    assert contrasts.cut_signs([-100, *[0] * 8])[:, 1] == pytest.approx([1, 1, 0], abs=0.01)


def test_the_register_jumps_between_genres_and_not_within_one(verifier):
    blank = Spliced("", EVERYDAY, (), (), ())
    cases = [
        (replace(blank, corpus=genre), seams.Pieces(np.zeros(0), [], [profile]))
        for genre in GENRES
        for profile in read(verifier, range(30), genre)
    ]
    first, second = (read(verifier, range(900, 910), genre) for genre in GENRES)
    comparer = fit_comparer(cases, verifier)
    assert np.mean([*map(comparer.jump, first, second)]) > 0.5 > 0.1 > np.mean([*map(comparer.jump, first, first[1:])])
    assert fit_comparer(cases[:30], verifier).jump(first[0], second[0]) == 0


def test_one_telling_row_among_many_convicts_a_document():
    rng, truth = np.random.default_rng(0), np.arange(200) % 2 == 0
    signs = [np.column_stack([rng.normal(size=10) + 6 * guilty * np.eye(10)[0], np.ones(10)]) for guilty in truth]
    weights = fit_any(signs[:100], truth[:100])
    assert np.mean([np.logaddexp.reduce(each @ weights) > 0 for each in signs[100:]] == truth[100:]) > 0.95


def test_refitting_keeps_the_heads_and_fits_the_rules(
    run, tiny_everyday, tiny_changes, tiny_verifier, writers, download, tmp_path
):
    options = ["everyday", "--refit", "--verifier", tiny_verifier, "--writers", writers, "--data", download]
    options += ["--output", tmp_path / "new", "--held-out", 40, "--threads", 1]
    assert "no everyday expert" in run(train, *options, "--start", tiny_changes, status=1).output
    assert "only --held-out" in run(train, *options, "--heads", 1, status=2).output
    run(train, *options, "--start", tiny_everyday)
    with model_folder.opened(tiny_everyday, "changes") as old, model_folder.opened(tmp_path / "new", "changes") as new:
        for part in ("everyday.top.", "everyday.network.expert.heads.", "ensemble."):
            assert old.under(part)
            np.testing.assert_equal(new.under(part), old.under(part))
        assert new.config[EVERYDAY]["rules"] != old.config[EVERYDAY]["rules"]
    assert "refitted" in (tmp_path / "new" / "README.md").read_text()
