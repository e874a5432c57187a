import random

import pytest
from safetensors import safe_open

from styleseam import AuthorIndex
from styleseam.attribution import records, store
from tests.synthetic import passage

RNG = random.Random(0)
TEXTS = [(f"w{writer}", passage(writer, RNG, 3)) for writer in range(900, 904) for _ in range(3)]
ASKED = passage(901, RNG, 1)


def test_an_index_without_ngrams_answers_as_a_full_one_does_when_they_are_left_out(tmp_path):
    AuthorIndex(tmp_path / "full").add(TEXTS)
    AuthorIndex(tmp_path / "style", style_only=True).add(TEXTS[:5])
    AuthorIndex(tmp_path / "style").add(TEXTS)
    answer = AuthorIndex(tmp_path / "style").attribute(ASKED)
    assert answer == AuthorIndex(tmp_path / "full", style_only=True).attribute(ASKED)
    assert answer != AuthorIndex(tmp_path / "full").attribute(ASKED)
    keys = safe_open(tmp_path / "style", "numpy").keys()
    assert {key for key in keys if not key.startswith(("fixed.style.", "fixed.alone."))} == {
        "counts",
        "digests",
        "fingerprint_counts",
        "fingerprints",
        "record_sizes",
        *(f"records.{author}" for author in range(4)),
        "profiles",
    }
    stored = store.read(tmp_path / "style")
    for author in records.unpack(stored.names, stored.arrays).values():
        assert [len(record.frequencies) for record in author.read_records()] == [0, 0, 0]


def test_only_the_ngrams_follow_a_name_in_the_text(tmp_path):
    """The two names leave the same shape."""
    texts = [f"{passage(900, RNG, 2)} We went to NAME, and then NAME came to us." for _ in range(4)]
    names = {"a": "Quorvath", "b": "Zelbruth"}
    AuthorIndex(tmp_path / "i").add(
        (a, text.replace("NAME", name)) for a, name in names.items() for text in texts[1:]
    )
    for author, name in names.items():
        best, blind = (
            AuthorIndex(tmp_path / "i", style_only=only)
            .attribute(texts[0].replace("NAME", name))
            .candidates[0]
            for only in (False, True)
        )
        assert (best.author, best.probability > 0.6) == (author, True)
        assert blind.probability == pytest.approx(0.5)


def test_a_full_index_says_that_it_stays_full(tmp_path, caplog):
    AuthorIndex(tmp_path / "i").add(TEXTS[:5])
    AuthorIndex(tmp_path / "i", style_only=True).add(TEXTS)
    AuthorIndex(tmp_path / "whole").add(TEXTS)
    assert "was created with n-grams" in caplog.text
    first, second = (
        AuthorIndex(tmp_path / name).attribute(ASKED).none_probability for name in ("i", "whole")
    )
    assert first == pytest.approx(second, abs=1e-4)
