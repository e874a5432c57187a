import itertools
import random

import numpy as np
import pytest
import torch

from styleseam.changes.lines import END_SENTENCES, Lines
from styleseam.changes.pairs import AHEAD, Band, Pairs, _sums, attention_ahead
from styleseam.trunk.encoder import Encoder
from tests.synthetic import sentence

LONG = (
    "It went on for long enough to be taken for a paragraph, "
    "though it never came to a full stop before its very end."
)


@pytest.mark.parametrize(
    ("units", "sizes"),
    [
        (["One line.", "And a second. With a slip.", "A third.", "The last."], [1, 1, 1, 1]),
        (["One line. And more.", "A second. With more. And yet more."], [2, 3]),
        ([LONG, LONG, LONG, f"{LONG} {LONG}"], [1, 1, 1, 2]),
        ([LONG, LONG], [1, 1]),
    ],
)
def test_paragraphs_are_read_by_sentence(units, sizes):
    lines = Lines.of(units)
    assert (lines.sizes.tolist(), lines.paragraphs) == (sizes, max(sizes) > 1)
    assert "".join(lines.sentences) == "".join(units)


def test_a_long_paragraph_keeps_its_two_ends():
    written = [f"This is line number {number} of them. " for number in range(40)]
    lines = Lines.of(["".join(written), "Short. And done."])
    assert lines.sentences[:-2] == written[:END_SENTENCES] + written[-END_SENTENCES:]


def test_the_band_of_attention_follows_each_window(backbone):
    rng = random.Random(0)
    encoder = Encoder(backbone, device="cpu")
    (encoded,) = encoder.encode(
        [encoder.windower.windows([sentence(i, rng) for i in range(70)])], attention=True
    )
    band = attention_ahead(encoded)
    last = encoded.windows[-1]
    paid = encoded.attention[-1]
    assert last.first > 0
    assert not np.isnan(band[:-1, 1]).any()
    assert np.isnan(band[-2, 2:]).all()
    np.testing.assert_array_equal(band[last.first + 1, 2], [*paid[:, 1, 3], *paid[:, 3, 1]])


def test_sums_of_pairs_match_a_plain_loop_and_never_cross_documents():
    sizes = [[2, 1, 9, 3], [1, 1], [4, 2]]
    documents = [Pairs(None, torch.zeros(sum(each)), torch.tensor(each)) for each in sizes]
    band = Band.of(documents, torch.device("cpu"))
    hidden = torch.rand(23, AHEAD, 1, generator=torch.manual_seed(0))
    rows = iter(_sums(hidden, band))
    first = 0
    for each in sizes:
        unit = np.repeat(np.arange(len(each)), each)
        pairs = [(i, j) for i, j in itertools.combinations(range(len(unit)), 2) if j - i <= AHEAD]
        values = np.array([float(hidden[first + i, j - i - 1]) for i, j in pairs])
        a, b = unit[np.array(pairs).T]
        near = 1 / np.diff(pairs)[:, 0]
        for before in range(len(each) - 1):
            weights = [
                near * (a <= before) * (b > before),
                (a == b) * (a == before),
                (a == before) * (b == before + 1),
            ]
            assert next(rows)[[5, 6, 8]].tolist() == pytest.approx(
                [values @ w / (w.sum() + 0.3) for w in weights], abs=1e-5
            )
        first += len(unit)
    assert next(rows, None) is None
